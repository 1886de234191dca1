format: 1
state: {}
found: {}
runs:
- given: {configs/billing: absent}
  seal: 568563fe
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
      reply:
        tool_calls:
        - id: call_1b1f9ff86681d82f14091924
          name: create_config
          args: {name: billing}
          extra: {id: fc_7cb64da771edf9d20adc369b}
      envelope:
        id: resp_b9b0af27e48b7d2401fbeb81
        created_at: 1798200523
        error: null
        usage: {input_tokens_details: {cached_tokens: 0}, output_tokens_details: {reasoning_tokens: 0}}
        $drop: [tool_choice, tools]
      usage: {input_tokens: 271, output_tokens: 13, seconds: 0.02}
  - kinto:
      request: PUT /collections/configs/records/billing
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798200524569"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, last_modified: 1798200524569}
      changes: {configs/billing: reply.data}
      seal: 00000000-9eb90582
  - model:
      settings: {prompt_cache_options: {comparison_response_id: resp_b9b0af27e48b7d2401fbeb81}}
      new_messages:
      - {tool: call_1b1f9ff86681d82f14091924, result: {id: billing, last_modified: 1798200524569}}
      reply:
        text: I created billing. Shall I configure it?
        extra: {id: msg_79fa2645a4a4d75ba90121d6, content: [{$drop: [logprobs]}]}
      envelope: {id: resp_9b3067b85b0a8dd854e17445, created_at: 1798200524}
      usage: {input_tokens: 371, output_tokens: 11, seconds: 0.03}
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
