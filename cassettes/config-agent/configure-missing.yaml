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
      system: You manage the configuration service. Look a config up before you change or use it.
      tools: [get_config, create_config, configure, create_route]
      new_messages: [{user: Set billing's timeout to 60}]
      reply:
        tool_calls: [{id: call_d81539cdabd5f8596d86b437, name: get_config, args: {name: billing}}]
      envelope: {id: chatcmpl_552237e1c96342ff24f7c200, created: 1798277065, choices: [{message: {refusal: null}}]}
      usage: {input_tokens: 317, output_tokens: 12}
  - kinto:
      request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
      seal: 00000000-66a8d37f
  - model:
      new_messages: [{tool: call_d81539cdabd5f8596d86b437, result: not found}]
      reply: {text: 'There is no config called billing. Shall I create it?'}
      envelope: {id: chatcmpl_57b893bf16ba2923d2b585ab}
      usage: {input_tokens: 383, output_tokens: 14}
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
