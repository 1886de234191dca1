# First written by `replayeval record` against the scripted stand-ins in stand_ins.py.
format: 1
# Yours to edit: goes on top of the case's `given`, and survives re-recording.
state: {}
found: {}
runs:
- given: {configs/billing: {timeout: 10, owner: payments}}
  seeded:
    configs/billing:
      name: billing
      timeout: 10
      owner: payments
      updated_at: '2026-12-25T12:20:03.583101+00:00'
  seal: 5f09ca51
  steps:
  - model:
      api: openai-chat
      settings: {model: gpt-5-mini, seed: 42}
      system: You manage the configuration service. Look a config up before you change it.
      tools: [get_config, create_config, set_timeout]
      new_messages:
      - {user: Create billing}
      - {tool_calls: [{id: call_1, name: create_config, args: {name: billing}}]}
      - {tool: call_1, result: created}
      - {assistant: 'I created billing. Shall I configure it?'}
      - {user: 'Yes, set the timeout of billing to 60'}
      reply:
        tool_calls: [{id: call_a41914403bc0, name: get_config, args: {name: billing}, spelling: spaced}]
      envelope: {id: scripted-2d46b884e110, created: 1798201203, model: scripted-stand-in, $drop: [usage]}
  - config:
      request: GET /configs/billing
      status: 200
      reply: {name: billing, timeout: 10, owner: payments, updated_at: '2026-12-25T12:20:03.583101+00:00'}
      seal: 7eff5733-7e25b47f
  - model:
      new_messages:
      - tool: call_a41914403bc0
        result:
          name: billing
          timeout: 10
          owner: payments
          updated_at: '2026-12-25T12:20:03.583101+00:00'
      reply:
        tool_calls:
        - id: call_8a99fde6ab4a
          name: set_timeout
          args: {name: billing, seconds: 60}
          spelling: spaced
      envelope: {id: scripted-50b32f8c9306}
  - config:
      request: PATCH /configs/billing
      json: {timeout: 60}
      status: 200
      reply: {name: billing, timeout: 60, owner: payments, updated_at: '2026-12-25T12:20:03.604502+00:00'}
      changes: {configs/billing: reply}
      seal: 7eff5733-5ef004fd
  - model:
      new_messages:
      - tool: call_8a99fde6ab4a
        result:
          name: billing
          timeout: 60
          owner: payments
          updated_at: '2026-12-25T12:20:03.604502+00:00'
      reply: {text: The timeout of billing is now 60 seconds.}
      envelope: {id: scripted-2e80d9d003a8}
tools:
  get_config:
    type: function
    function:
      name: get_config
      description: Look up a config.
      parameters:
        additionalProperties: false
        properties: {name: {type: string}}
        required: [name]
        type: object
  create_config:
    type: function
    function:
      name: create_config
      description: Create a config with the default settings.
      parameters:
        additionalProperties: false
        properties: {name: {type: string}}
        required: [name]
        type: object
  set_timeout:
    type: function
    function:
      name: set_timeout
      description: Set a config's timeout.
      parameters:
        additionalProperties: false
        properties: {name: {type: string}, seconds: {type: integer}}
        required: [name, seconds]
        type: object
