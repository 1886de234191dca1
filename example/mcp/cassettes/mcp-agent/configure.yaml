format: 1
state: {}
found: {}
runs:
- given: {configs/billing: exists}
  seeded: {configs/billing: {id: billing, last_modified: 1798200677911}}
  seal: 2ed318bd
  steps:
  - model:
      api: openai-responses
      settings: {model: gpt-6.1-terra}
      system: You manage the configuration service. Look a config up before you change it.
      tools: [get_config, create_config, configure]
      new_messages:
      - {user: Create billing for me}
      - {tool_calls: [{id: call_1, name: create_config, args: {name: billing}}]}
      - {tool: call_1, result: success}
      - {assistant: 'I created billing. Shall I configure it?'}
      - {user: 'Yes, set its timeout to 60'}
      reply:
        tool_calls:
        - id: call_847bce11380ae4a7436c98c3
          name: get_config
          args: {name: billing}
          extra: {id: fc_e8c978bb8d7ad62b5712e590}
      envelope:
        id: resp_38a1d17ecad3d315bedfc979
        created_at: 1798200681
        error: null
        usage: {input_tokens_details: {cached_tokens: 0}, output_tokens_details: {reasoning_tokens: 0}}
        $drop: [instructions, tools]
      usage: {input_tokens: 295, output_tokens: 12, seconds: 0.02}
  - kinto:
      request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798200677911"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, last_modified: 1798200677911}
      seal: 4cb20a1a-91d620f2
  - model:
      new_messages:
      - {tool: call_847bce11380ae4a7436c98c3, result: {id: billing, last_modified: 1798200677911}}
      reply:
        tool_calls:
        - id: call_0d5d0a71b3ab5e5be741dfee
          name: configure
          args: {name: billing, timeout: 60}
          extra: {id: fc_8570c9ad44304e594f0f8476}
      envelope: {id: resp_fb1e0cec0bb1b7d91965088a}
      usage: {input_tokens: 379, output_tokens: 16, seconds: 0.01}
  - kinto:
      request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      status: 200
      reply_headers: {etag: '"1798200681758"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, timeout: 60, last_modified: 1798200681758}
      changes: {configs/billing: reply.data}
      seal: 4cb20a1a-b821a263
  - model:
      new_messages:
      - tool: call_0d5d0a71b3ab5e5be741dfee
        result: {id: billing, timeout: 60, last_modified: 1798200681758}
      reply:
        text: billing now times out after 60 s.
        extra: {id: msg_6938d66bd27c873e352ff146, content: [{$drop: [logprobs]}]}
      envelope: {id: resp_a30e883b8fe113c7c78304e0}
      usage: {input_tokens: 471, output_tokens: 9, seconds: 0.01}
tools:
  get_config:
    type: function
    name: get_config
    description: Look up a config.
    parameters: {type: object, properties: {name: {type: string}}, required: [name]}
    strict: false
  create_config:
    type: function
    name: create_config
    description: Create an empty config.
    parameters: {type: object, properties: {name: {type: string}}, required: [name]}
    strict: false
  configure:
    type: function
    name: configure
    description: Set a config's timeout, in seconds.
    parameters:
      type: object
      properties: {name: {type: string}, timeout: {type: integer}}
      required: [name, timeout]
    strict: false
