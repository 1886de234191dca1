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
      updated_at: '2026-12-25T13:41:20.474968+00:00'
  seal: 261a7004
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
        tool_calls: [{id: call_0509782d5fa4, name: get_config, args: {name: billing}, spelling: spaced}]
      envelope: {id: scripted-906a4201eae6, created: 1798206080, model: scripted-stand-in, $drop: [usage]}
  - config:
      request: GET /configs/billing
      status: 200
      reply: {name: billing, timeout: 10, owner: payments, updated_at: '2026-12-25T13:41:20.474968+00:00'}
      seal: ebd668d6-4c01959f
  - model:
      new_messages:
      - tool: call_0509782d5fa4
        result:
          name: billing
          timeout: 10
          owner: payments
          updated_at: '2026-12-25T13:41:20.474968+00:00'
      reply:
        tool_calls:
        - id: call_72a6f8fbbfd0
          name: set_timeout
          args: {name: billing, seconds: 60}
          spelling: spaced
      envelope: {id: scripted-a28f4384e922}
  - config:
      request: PATCH /configs/billing
      json: {timeout: 60}
      status: 200
      reply: {name: billing, timeout: 60, owner: payments, updated_at: '2026-12-25T13:41:20.510431+00:00'}
      changes: {configs/billing: reply}
      seal: ebd668d6-da4e2bda
  - model:
      new_messages:
      - tool: call_72a6f8fbbfd0
        result:
          name: billing
          timeout: 60
          owner: payments
          updated_at: '2026-12-25T13:41:20.510431+00:00'
      reply: {text: The timeout of billing is now 60 seconds.}
      envelope: {id: scripted-44b1c4c49ce7}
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
