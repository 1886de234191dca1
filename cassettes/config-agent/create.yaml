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
      new_messages:
      - {user: Hey}
      - {assistant: 'Hello! How can I help you?'}
      - {user: Create billing for me}
      reply:
        tool_calls: [{id: call_7e2aa3d2e104f9bcf1e8df74, name: create_config, args: {name: billing}}]
      envelope: {id: chatcmpl_0349f249046fe9fdd6e8c8c4, created: 1798283861, choices: [{message: {refusal: null}}]}
      usage: {input_tokens: 404, output_tokens: 13, seconds: 0.01, cost: 0.0003615}
  - kinto:
      request: PUT /collections/configs/records/billing
      json: {data: {}}
      own_headers: {authorization: redacted-var-KINTO_AUTH}
      status: 201
      reply_headers: {etag: '"1798283861706"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, last_modified: 1798283861706}
      other_headers: {date: 'Sat, 26 Dec 2026 11:17:41 GMT', last-modified: 'Sat, 26 Dec 2026 11:17:41 GMT', server: waitress}
      changes: {configs/billing: reply.data}
      seal: 00000000-bd546c0d
  - model:
      new_messages:
      - {tool: call_7e2aa3d2e104f9bcf1e8df74, result: {id: billing, last_modified: 1798283861706}}
      reply: {text: 'I created billing. Shall I configure it?'}
      envelope: {id: chatcmpl_82a4aea1bc86e7fa7c88794f}
      usage: {input_tokens: 482, output_tokens: 11, seconds: 0.01, cost: 0.000411}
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
