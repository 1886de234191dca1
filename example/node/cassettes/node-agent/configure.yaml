format: 1
state: {}
found: {}
runs:
- given: {configs/billing: exists}
  seeded: {configs/billing: {id: billing, last_modified: 1798200322734}}
  seal: 9bcc7ba1
  steps:
  - model:
      api: openai-chat
      settings: {model: gpt-5-mini}
      system: You manage the configuration service. Look a config up before you change it.
      tools: [get_config, create_config, configure]
      new_messages:
      - {user: Create billing for me}
      - {tool_calls: [{id: call_1, name: create_config, args: {name: billing}}]}
      - {tool: call_1, result: success}
      - {assistant: 'I created billing. Shall I configure it?'}
      - {user: 'Yes, set its timeout to 60'}
      reply:
        tool_calls: [{id: call_60b5b91139955bea28be00ca, name: get_config, args: {name: billing}}]
      envelope:
        id: chatcmpl_8a771272905d65a966f1917d
        created: 1798200323
        choices: [{message: {refusal: null}}]
      usage: {input_tokens: 309, output_tokens: 12, seconds: 0.1}
  - kinto:
      request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798200322734"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, last_modified: 1798200322734}
      seal: c3969fdb-652dd9b4
  - model:
      new_messages:
      - {tool: call_60b5b91139955bea28be00ca, result: {id: billing, last_modified: 1798200322734}}
      reply:
        tool_calls:
        - {id: call_cb28fa5ae0232ad8db6f9907, name: configure, args: {name: billing, timeout: 60}}
      envelope: {id: chatcmpl_cb1466076f26c124fe30bb93}
      usage: {input_tokens: 391, output_tokens: 16, seconds: 0.01}
  - kinto:
      request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      status: 200
      reply_headers: {etag: '"1798200323295"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, timeout: 60, last_modified: 1798200323295}
      changes: {configs/billing: reply.data}
      seal: c3969fdb-4e681ed1
  - model:
      new_messages:
      - tool: call_cb28fa5ae0232ad8db6f9907
        result: {id: billing, timeout: 60, last_modified: 1798200323295}
      reply: {text: billing now times out after 60 s.}
      envelope: {id: chatcmpl_9aff7647704e65177b61c102}
      usage: {input_tokens: 480, output_tokens: 9, seconds: 0.01}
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
