# First written by `replayeval record` against the scripted stand-ins in stand_ins.py.
format: 1
# Yours to edit: goes on top of the case's `given`, and survives re-recording.
state: {}
found: {}
runs:
- given: {configs/search: absent}
  seal: 6d27dbb6
  steps:
  - model:
      api: openai-chat
      settings: {model: gpt-5.4-mini, seed: 42}
      system: You manage the configuration service. Look a config up before you change it.
      tools: [get_config, create_config, set_timeout]
      new_messages: [{user: Set the timeout of search to 5}]
      reply:
        tool_calls: [{id: call_bb893f322c72, name: get_config, args: {name: search}, spelling: spaced}]
      envelope: {id: scripted-259d9cf3d54b, created: 1798277069, model: scripted-stand-in, $drop: [usage]}
  - config:
      request: GET /configs/search
      status: 404
      reply: {error: not found}
      seal: 00000000-0e22fd11
  - model:
      new_messages: [{tool: call_bb893f322c72, result: error 404}]
      reply: {text: 'There is no config called search. Shall I create it?'}
      envelope: {id: scripted-b409d11e283f}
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
