format: 1
# Yours to edit: goes on top of the case's `given`, and survives re-recording.
state: {}
found: {}
runs:
- given: {configs/billing: exists}
  seeded: {configs/billing: {id: billing, last_modified: 1798277066796}}
  seal: f8c63605
  steps:
  - model:
      api: openai-chat
      settings: {model: gpt-5.4-mini}
      system: You manage the configuration service. Look a config up before you change it.
      tools: [get_config, create_config, configure]
      new_messages:
      - {user: Create billing for me}
      - {tool_calls: [{id: call_1, name: create_config, args: {name: billing}}]}
      - {tool: call_1, result: success}
      - {assistant: 'I created billing. Shall I configure it?'}
      - {user: 'Yes, set its timeout to 60'}
      reply:
        tool_calls: [{id: call_ccae617bc724dfd4e045848f, name: get_config, args: {name: billing}}]
      envelope: {id: chatcmpl_1ad5b07ab9726df4cd5ef7fa, created: 1798277066, choices: [{message: {refusal: null}}]}
      usage: {input_tokens: 310, output_tokens: 12, seconds: 0.04}
  - kinto:
      request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798277066796"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, last_modified: 1798277066796}
      seal: dfd040ef-35d6bb0e
  - model:
      new_messages:
      - {tool: call_ccae617bc724dfd4e045848f, result: {id: billing, last_modified: 1798277066796}}
      reply:
        tool_calls:
        - {id: call_2dd377394772fa7de59001b9, name: configure, args: {name: billing, timeout: 60}}
      envelope: {id: chatcmpl_118ed80b16dc2d7272faae62}
      usage: {input_tokens: 391, output_tokens: 16}
  - kinto:
      request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      status: 200
      reply_headers: {etag: '"1798277067001"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, timeout: 60, last_modified: 1798277067001}
      changes: {configs/billing: reply.data}
      seal: dfd040ef-babe1877
  - model:
      new_messages:
      - tool: call_2dd377394772fa7de59001b9
        result: {id: billing, timeout: 60, last_modified: 1798277067001}
      reply: {text: billing now times out after 60 s.}
      envelope: {id: chatcmpl_488e96f6c818ed9ec73cf546, created: 1798277067}
      usage: {input_tokens: 480, output_tokens: 9}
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
