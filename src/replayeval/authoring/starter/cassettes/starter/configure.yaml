# First written by `replayeval record` against the scripted stand-ins in stand_ins.py.
format: 1
state: {}
found: {}
runs:
- given: {configs/billing: {timeout: 10, owner: payments}}
  seeded:
    configs/billing:
      name: billing
      timeout: 10
      owner: payments
      updated_at: '2026-12-25T12:08:55.663060+00:00'
  seal: a6edab73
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
        tool_calls: [{id: call_fa899147d751, name: get_config, args: {name: billing}, spelling: spaced}]
      envelope:
        id: scripted-09e65037184a
        created: 1798200535
        model: scripted-stand-in
        $drop: [usage]
      usage: {seconds: 0.02}
  - config:
      request: GET /configs/billing
      status: 200
      reply: {name: billing, timeout: 10, owner: payments, updated_at: '2026-12-25T12:08:55.663060+00:00'}
      seal: 37548ae4-7a4384ea
  - model:
      new_messages:
      - tool: call_fa899147d751
        result:
          name: billing
          timeout: 10
          owner: payments
          updated_at: '2026-12-25T12:08:55.663060+00:00'
      reply:
        tool_calls:
        - id: call_6053dc948027
          name: set_timeout
          args: {name: billing, seconds: 60}
          spelling: spaced
      envelope: {id: scripted-42455ac256a7}
      usage: {seconds: 0.01}
  - config:
      request: PATCH /configs/billing
      json: {timeout: 60}
      status: 200
      reply: {name: billing, timeout: 60, owner: payments, updated_at: '2026-12-25T12:08:55.787402+00:00'}
      changes: {configs/billing: reply}
      seal: 37548ae4-8c2965f6
  - model:
      new_messages:
      - tool: call_6053dc948027
        result:
          name: billing
          timeout: 60
          owner: payments
          updated_at: '2026-12-25T12:08:55.787402+00:00'
      reply: {text: The timeout of billing is now 60 seconds.}
      envelope: {id: scripted-29675cfc3895}
      usage: {seconds: 0.02}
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
