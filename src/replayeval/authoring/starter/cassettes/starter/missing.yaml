# First written by `replayeval record` against the scripted stand-ins in stand_ins.py.
format: 1
# Yours to edit: goes on top of the case's `given`, and survives re-recording.
state: {}
found: {}
runs:
- given: {configs/search: absent}
  seal: 6d27dbb6
  complete: true
  steps:
  - model:
      api: openai-chat
      settings: {model: gpt-5.4-mini, seed: 42}
      system: You manage the configuration service. Look a config up before you change it.
      tools: [get_config, create_config, set_timeout]
      new_messages: [{user: Set the timeout of search to 5}]
      reply:
        tool_calls: [{id: call_6e39027933a2, name: get_config, args: {name: search}, spelling: spaced}]
      envelope: {id: scripted-70ee3a4ca11a, created: 1798283896, model: scripted-stand-in, $drop: [usage]}
      usage: {seconds: 0.01}
  - config:
      request: GET /configs/search
      own_headers: {authorization: Bearer redacted-var-CONFIG_TOKEN}
      status: 404
      reply: {error: not found}
      reply_layout: spaced
      other_headers: {server: BaseHTTP/0.6 Python/3.11.7, date: 'Sat, 26 Dec 2026 11:18:16 GMT'}
      seal: 00000000-407f1b3e
  - model:
      new_messages: [{tool: call_6e39027933a2, result: error 404}]
      reply: {text: 'There is no config called search. Shall I create it?'}
      envelope: {id: scripted-81357657015a}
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
