format: 1
# Yours to edit: goes on top of the case's `given`, and survives re-recording.
state: {}
found: {}
runs:
- given: {configs/billing: exists}
  seeded: {configs/billing: {id: billing, last_modified: 1798206076027}}
  seal: b06c02ba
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
        - id: call_1f6aea768a081a2e8d749147
          name: get_config
          args: {name: billing}
          extra: {id: fc_6a736f639f60316fad4d4f36}
      envelope: {id: resp_121f0819c983974fd52acc9e, created_at: 1798206076, error: null, usage: {input_tokens_details: {cached_tokens: 0}, output_tokens_details: {reasoning_tokens: 0}}, $drop: [tool_choice, tools]}
      usage: {input_tokens: 352, output_tokens: 12, seconds: 0.01}
  - kinto:
      request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206076027"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, last_modified: 1798206076027}
      seal: 607bc93d-25214fb1
  - model:
      settings: {prompt_cache_options: {comparison_response_id: resp_121f0819c983974fd52acc9e}}
      new_messages:
      - {tool: call_1f6aea768a081a2e8d749147, result: {id: billing, last_modified: 1798206076027}}
      reply:
        tool_calls:
        - id: call_3c5bd3320b5cd2f9f212d6fe
          name: configure
          args: {name: billing, timeout: 60}
          extra: {id: fc_a5d6145c383dcffe48e47bc6}
      envelope: {id: resp_37253e890cb5b323c4909ab3}
      usage: {input_tokens: 452, output_tokens: 16, seconds: 0.01}
  - kinto:
      request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      status: 200
      reply_headers: {etag: '"1798206076103"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, timeout: 60, last_modified: 1798206076103}
      changes: {configs/billing: reply.data}
      seal: 607bc93d-de089fdb
  - model:
      settings: {prompt_cache_options: {comparison_response_id: resp_37253e890cb5b323c4909ab3}}
      new_messages:
      - tool: call_3c5bd3320b5cd2f9f212d6fe
        result: {id: billing, timeout: 60, last_modified: 1798206076103}
      reply:
        text: billing now times out after 60 s.
        extra: {id: msg_457149245889152fea55897c, content: [{$drop: [logprobs]}]}
      envelope: {id: resp_fef17d08c73336287dc6be8d}
      usage: {input_tokens: 537, output_tokens: 9, seconds: 0.01}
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
