# First written by `replayeval record` against the scripted stand-ins in stand_ins.py.
format: 1
# Yours to edit: goes on top of the case's `given`, and survives re-recording.
state: {}
found: {}
runs:
- given: {configs/billing: absent}
  seal: 568563fe
  complete: true
  steps:
  - model:
      api: openai-chat
      settings: {model: gpt-5.4-mini, seed: 42}
      system: You manage the configuration service. Look a config up before you change it.
      tools: [get_config, create_config, set_timeout]
      new_messages: [{user: Create billing}]
      reply:
        tool_calls:
        - {id: call_e325c8d7e0f7, name: create_config, args: {name: billing}, spelling: spaced}
      envelope: {id: scripted-8f1fcfd04c51, created: 1798283896, model: scripted-stand-in, $drop: [usage]}
      usage: {seconds: 0.01}
  - config:
      request: POST /configs
      json: {name: billing}
      own_headers: {authorization: Bearer redacted-var-CONFIG_TOKEN}
      status: 201
      reply: {name: billing, timeout: 30, updated_at: '2026-12-26T11:18:16.108691+00:00'}
      reply_layout: spaced
      other_headers: {server: BaseHTTP/0.6 Python/3.11.7, date: 'Sat, 26 Dec 2026 11:18:16 GMT'}
      changes: {configs/billing: reply}
      seal: 00000000-601ca8ab
  - model:
      new_messages:
      - tool: call_e325c8d7e0f7
        result: {name: billing, timeout: 30, updated_at: '2026-12-26T11:18:16.108691+00:00'}
      reply: {text: 'I created billing. Shall I configure it?'}
      envelope: {id: scripted-738cbb84d478}
      usage: {seconds: 0.01}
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
