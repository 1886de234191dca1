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
      system: You manage the configuration service. Look a config up before you change or use it.
      tools: [get_config, create_config, configure, delete_config, create_route]
      new_messages: [{user: Set billing's timeout to 60}]
      reply:
        tool_calls: [{id: call_b112ef28e380c65ca322c108, name: get_config, args: {name: billing}}]
      envelope: {id: chatcmpl_9b235416c63f20954eff2995, created: 1798283861, choices: [{message: {refusal: null}}]}
      usage: {input_tokens: 381, output_tokens: 12, seconds: 0.01, cost: 0.00033975}
  - kinto:
      request: GET /collections/configs/records/billing
      own_headers: {authorization: redacted-var-KINTO_AUTH}
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
      other_headers: {date: 'Sat, 26 Dec 2026 11:17:41 GMT', server: waitress}
      seal: 00000000-00e8efb3
  - model:
      new_messages: [{tool: call_b112ef28e380c65ca322c108, result: not found}]
      reply: {text: 'There is no config called billing. Shall I create it?'}
      envelope: {id: chatcmpl_e38f3109fe6dd48d23471495}
      usage: {input_tokens: 447, output_tokens: 14, seconds: 0.01, cost: 0.00039825}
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
