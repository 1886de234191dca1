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
      updated_at: '2026-12-26T09:24:29.194087+00:00'
  seal: eed2cd0b
  steps:
  - model:
      api: openai-chat
      settings: {model: gpt-5.4-mini, seed: 42}
      system: You manage the configuration service. Look a config up before you change it.
      tools: [get_config, create_config, set_timeout]
      new_messages:
      - {user: Create billing}
      - {tool_calls: [{id: call_1, name: create_config, args: {name: billing}}]}
      - {tool: call_1, result: created}
      - {assistant: 'I created billing. Shall I configure it?'}
      - {user: 'Yes, set the timeout of billing to 60'}
      reply:
        tool_calls: [{id: call_7c96bb61ce8c, name: get_config, args: {name: billing}, spelling: spaced}]
      envelope: {id: scripted-3f9a73fa40f7, created: 1798277069, model: scripted-stand-in, $drop: [usage]}
  - config:
      request: GET /configs/billing
      status: 200
      reply: {name: billing, timeout: 10, owner: payments, updated_at: '2026-12-26T09:24:29.194087+00:00'}
      seal: 700244df-5a4b3bf8
  - model:
      new_messages:
      - tool: call_7c96bb61ce8c
        result:
          name: billing
          timeout: 10
          owner: payments
          updated_at: '2026-12-26T09:24:29.194087+00:00'
      reply:
        tool_calls:
        - id: call_cf812d1d8567
          name: set_timeout
          args: {name: billing, seconds: 60}
          spelling: spaced
      envelope: {id: scripted-eb112df3249c}
  - config:
      request: PATCH /configs/billing
      json: {timeout: 60}
      status: 200
      reply: {name: billing, timeout: 60, owner: payments, updated_at: '2026-12-26T09:24:29.209304+00:00'}
      changes: {configs/billing: reply}
      seal: 700244df-a8915be7
  - model:
      new_messages:
      - tool: call_cf812d1d8567
        result:
          name: billing
          timeout: 60
          owner: payments
          updated_at: '2026-12-26T09:24:29.209304+00:00'
      reply: {text: The timeout of billing is now 60 seconds.}
      envelope: {id: scripted-ae906d3c8b1e}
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
