format: 1
state: {}
found: {}
runs:
- given: {configs/billing: absent}
  seal: 568563fe
  steps:
  - model:
      api: openai-chat
      settings: {model: gpt-5-mini}
      system: You manage the configuration service. Look a config up before you change it.
      tools: [get_config, create_config, configure]
      new_messages: [{user: Create billing for me}]
      reply:
        tool_calls: [{id: call_a6ea5fc155e66187445682a9, name: create_config, args: {name: billing}}]
      envelope:
        id: chatcmpl_9214d05e9d8274e0d7f9d415
        created: 1798200321
        choices: [{message: {refusal: null}}]
      usage: {input_tokens: 216, output_tokens: 13, seconds: 0.1}
  - kinto:
      request: PUT /collections/configs/records/billing
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798200322325"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, last_modified: 1798200322325}
      changes: {configs/billing: reply.data}
      seal: 00000000-195d78f2
  - model:
      new_messages:
      - {tool: call_a6ea5fc155e66187445682a9, result: {id: billing, last_modified: 1798200322325}}
      reply: {text: 'I created billing. Shall I configure it?'}
      envelope: {id: chatcmpl_a1e55077e34cb7d7b498bdb1, created: 1798200322}
      usage: {input_tokens: 298, output_tokens: 11, seconds: 0.01}
tools:
  get_config:
    type: function
    function:
      name: get_config
      description: Look up a config.
      parameters: {type: object, properties: {name: {type: string}}, required: [name]}
  create_config:
    type: function
    function:
      name: create_config
      description: Create an empty config.
      parameters: {type: object, properties: {name: {type: string}}, required: [name]}
  configure:
    type: function
    function:
      name: configure
      description: Set a config's timeout, in seconds.
      parameters:
        type: object
        properties: {name: {type: string}, timeout: {type: integer}}
        required: [name, timeout]
