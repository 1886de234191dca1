format: 1
# Yours to edit: goes on top of the case's `given`, and survives re-recording.
state: {}
found: {}
runs:
- complete: true
  steps:
  - model:
      api: openai-chat
      settings: {model: gpt-5.4-mini, seed: 42}
      system: You manage the configuration service. Look a config up before you change or use it.
      tools: [get_config, create_config, configure, delete_config, create_route]
      new_messages: [{user: Hey}]
      reply: {text: 'Hello! How can I help you?'}
      envelope: {id: chatcmpl_b0cac885ec3a5ec06c5ebc70, created: 1798283861, choices: [{message: {refusal: null}}]}
      usage: {input_tokens: 375, output_tokens: 7, seconds: 0.01, cost: 0.00031275}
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
      description: Create an empty config.
      parameters:
        additionalProperties: false
        properties: {name: {type: string}}
        required: [name]
        type: object
  configure:
    type: function
    function:
      name: configure
      description: Set a config's timeout, in seconds.
      parameters:
        additionalProperties: false
        properties: {name: {type: string}, timeout: {type: integer}}
        required: [name, timeout]
        type: object
  delete_config:
    type: function
    function:
      name: delete_config
      description: Delete a config for good. Ask the user first.
      parameters:
        additionalProperties: false
        properties: {name: {type: string}}
        required: [name]
        type: object
  create_route:
    type: function
    function:
      name: create_route
      description: Create a route that uses a config.
      parameters:
        additionalProperties: false
        properties: {name: {type: string}, config: {type: string}}
        required: [name, config]
        type: object
