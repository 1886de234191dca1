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
        - id: call_3bf9a86236729805c7408375
          name: create_config
          args: {name: billing}
          extra: {id: fc_c2a9540afe1ac51a38b455d5}
      envelope: {id: resp_fc05621fb21244dd9349f0a4, created_at: 1798206075, error: null, usage: {input_tokens_details: {cached_tokens: 0}, output_tokens_details: {reasoning_tokens: 0}}, $drop: [tool_choice, tools]}
      usage: {input_tokens: 271, output_tokens: 13, seconds: 0.01}
  - kinto:
      request: PUT /collections/configs/records/billing
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798206075797"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, last_modified: 1798206075797}
      changes: {configs/billing: reply.data}
      seal: 00000000-9e9b5716
  - model:
      settings: {prompt_cache_options: {comparison_response_id: resp_fc05621fb21244dd9349f0a4}}
      new_messages:
      - {tool: call_3bf9a86236729805c7408375, result: {id: billing, last_modified: 1798206075797}}
      reply:
        text: I created billing. Shall I configure it?
        extra: {id: msg_c15688d8dc3292c7b434e78f, content: [{$drop: [logprobs]}]}
      envelope: {id: resp_d9516c576264433adbb32ce8}
      usage: {input_tokens: 371, output_tokens: 11, seconds: 0.01}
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
