format: 1
state: {}
found: {}
runs:
- given: {configs/billing: exists}
  seeded: {configs/billing: {id: billing, last_modified: 1798200526166}}
  seal: 24ec19a0
  steps:
  - model:
      api: openai-responses
      settings:
        model: gpt-6.1-terra
        include: [reasoning.encrypted_content]
        reasoning: {context: all_turns}
        tool_choice: auto
      tools: [get_config, create_config, configure]
      new_messages:
      - {system: You manage the configuration service. Look a config up before you change it.}
      - {user: Create billing for me}
      - {tool_calls: [{id: call_1, name: create_config, args: {name: billing}}]}
      - {tool: call_1, result: success}
      - {assistant: 'I created billing. Shall I configure it?'}
      - {user: 'Yes, set its timeout to 60'}
      reply:
        tool_calls:
        - id: call_8f424e87b360f69f795dece5
          name: get_config
          args: {name: billing}
          extra: {id: fc_7e6d19be6a8020fb2204f974}
      envelope:
        id: resp_72e273f774b3b9f300f608b9
        created_at: 1798200526
        error: null
        usage: {input_tokens_details: {cached_tokens: 0}, output_tokens_details: {reasoning_tokens: 0}}
        $drop: [tool_choice, tools]
      usage: {input_tokens: 352, output_tokens: 12, seconds: 0.03}
  - kinto:
      request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798200526166"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, last_modified: 1798200526166}
      seal: a7c1b977-24aa2448
  - model:
      settings: {prompt_cache_options: {comparison_response_id: resp_72e273f774b3b9f300f608b9}}
      new_messages:
      - {tool: call_8f424e87b360f69f795dece5, result: {id: billing, last_modified: 1798200526166}}
      reply:
        tool_calls:
        - id: call_698b0e8bee72e213d4345f9e
          name: configure
          args: {name: billing, timeout: 60}
          extra: {id: fc_6b1ad393f58e5c9fc6216717}
      envelope: {id: resp_5c4cc2391235dcb9800404a3}
      usage: {input_tokens: 452, output_tokens: 16, seconds: 0.02}
  - kinto:
      request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      status: 200
      reply_headers: {etag: '"1798200526481"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, timeout: 60, last_modified: 1798200526481}
      changes: {configs/billing: reply.data}
      seal: a7c1b977-6e22ba37
  - model:
      settings: {prompt_cache_options: {comparison_response_id: resp_5c4cc2391235dcb9800404a3}}
      new_messages:
      - tool: call_698b0e8bee72e213d4345f9e
        result: {id: billing, timeout: 60, last_modified: 1798200526481}
      reply:
        text: billing now times out after 60 s.
        extra: {id: msg_a1bf39494e07bd75e24fd80d, content: [{$drop: [logprobs]}]}
      envelope: {id: resp_7aaf28b8bd6ac3c3242cfca3}
      usage: {input_tokens: 537, output_tokens: 9, seconds: 0.02}
tools:
  get_config:
    name: get_config
    parameters:
      additionalProperties: false
      properties: {name: {type: string}}
      required: [name]
      type: object
    type: function
    description: Look up a config.
    strict: true
  create_config:
    name: create_config
    parameters:
      additionalProperties: false
      properties: {name: {type: string}}
      required: [name]
      type: object
    type: function
    description: Create an empty config.
    strict: true
  configure:
    name: configure
    parameters:
      additionalProperties: false
      properties: {name: {type: string}, timeout: {type: integer}}
      required: [name, timeout]
      type: object
    type: function
    description: Set a config's timeout, in seconds.
    strict: true
