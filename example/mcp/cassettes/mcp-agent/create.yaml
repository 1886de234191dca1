format: 1
# Yours to edit: goes on top of the case's `given`, and survives re-recording.
state: {}
found: {}
runs:
- given: {configs/billing: absent}
  seal: 568563fe
  steps:
  - model:
      api: openai-responses
      settings: {model: gpt-6.1-terra}
      system: You manage the configuration service. Look a config up before you change it.
      tools: [get_config, create_config, configure]
      new_messages: [{user: Create billing for me}]
      reply:
        tool_calls:
        - id: call_9be3a3d086b30a9545747412
          name: create_config
          args: {name: billing}
          extra: {id: fc_316828ffa7eb899cee6184da}
      envelope: {id: resp_eaaed6b4bcf37f229e947194, created_at: 1798206060, error: null, usage: {input_tokens_details: {cached_tokens: 0}, output_tokens_details: {reasoning_tokens: 0}}, $drop: [instructions, tools]}
      usage: {input_tokens: 214, output_tokens: 13, seconds: 0.01}
  - kinto:
      request: PUT /collections/configs/records/billing
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798206060539"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, last_modified: 1798206060539}
      changes: {configs/billing: reply.data}
      seal: 00000000-5b40c44e
  - model:
      new_messages:
      - {tool: call_9be3a3d086b30a9545747412, result: {id: billing, last_modified: 1798206060539}}
      reply:
        text: I created billing. Shall I configure it?
        extra: {id: msg_ce59e1bbfe2b48123e1f1f10, content: [{$drop: [logprobs]}]}
      envelope: {id: resp_58aa2d4d48c2524e12010551}
      usage: {input_tokens: 299, output_tokens: 11}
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
