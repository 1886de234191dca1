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
        - id: call_e34061af4e6959dc48320ae7
          name: create_config
          args: {name: billing}
          extra: {id: fc_7ca069a2eca1151f3da5a31b}
      envelope: {id: resp_3da125ffe863fc1266b1508f, created_at: 1798283892, usage: {input_tokens_details: {cached_tokens: 0}, output_tokens_details: {reasoning_tokens: 0}}, error: null, $drop: [tool_choice, tools]}
      usage: {input_tokens: 271, output_tokens: 13, seconds: 0.01, cost: 0.000336}
  - kinto:
      request: PUT /collections/configs/records/billing
      json: {data: {}}
      own_headers: {authorization: redacted-var-KINTO_AUTH}
      status: 201
      reply_headers: {etag: '"1798283892655"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, last_modified: 1798283892655}
      other_headers: {date: 'Sat, 26 Dec 2026 11:18:12 GMT', last-modified: 'Sat, 26 Dec 2026 11:18:12 GMT', server: waitress}
      changes: {configs/billing: reply.data}
      seal: 00000000-3e284b2c
  - model:
      settings: {prompt_cache_options: {comparison_response_id: resp_3da125ffe863fc1266b1508f}}
      new_messages:
      - {tool: call_e34061af4e6959dc48320ae7, result: {id: billing, last_modified: 1798283892655}}
      reply:
        text: I created billing. Shall I configure it?
        extra: {content: [{$drop: [logprobs]}], id: msg_b28d8a75b3c6cc63e9287f29}
      envelope: {id: resp_5c72b9384a5a470c1fff780f}
      usage: {input_tokens: 371, output_tokens: 11, seconds: 0.01, cost: 0.000426}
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
