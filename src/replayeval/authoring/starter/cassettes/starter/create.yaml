# First written by `replayeval record` against the scripted stand-ins in stand_ins.py.
format: 1
# Yours to edit: goes on top of the case's `given`, and survives re-recording.
state: {}
found: {}
runs:
- given: {configs/billing: absent}
  seal: 568563fe
  steps:
  - model:
      api: openai-chat
      settings: {model: gpt-5.4-mini, seed: 42}
      system: You manage the configuration service. Look a config up before you change it.
      tools: [get_config, create_config, set_timeout]
      new_messages: [{user: Create billing}]
      reply:
        tool_calls:
        - {id: call_55e638f545bf, name: create_config, args: {name: billing}, spelling: spaced}
      envelope: {id: scripted-d9b81405ae66, created: 1798277069, model: scripted-stand-in, $drop: [usage]}
  - config:
      request: POST /configs
      json: {name: billing}
      status: 201
      reply: {name: billing, timeout: 30, updated_at: '2026-12-26T09:24:29.116782+00:00'}
      changes: {configs/billing: reply}
      seal: 00000000-a14e6d9b
  - model:
      new_messages:
      - tool: call_55e638f545bf
        result: {name: billing, timeout: 30, updated_at: '2026-12-26T09:24:29.116782+00:00'}
      reply: {text: 'I created billing. Shall I configure it?'}
      envelope: {id: scripted-3b132cbdec59}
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
