format: 1
# Yours to edit: goes on top of the case's `given`, and survives re-recording.
state: {}
found: {}
runs:
- given: {configs/billing: exists}
  seeded: {configs/billing: {id: billing, last_modified: 1798283893003}}
  seal: 34ef7e58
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
      - {tool_calls: [{id: call_1, name: create_config, args: {name: billing}}]}
      - {tool: call_1, result: success}
      - {assistant: 'I created billing. Shall I configure it?'}
      - {user: 'Yes, set its timeout to 60'}
      reply:
        tool_calls:
        - id: call_c7d03bcf8ee612751d110740
          name: get_config
          args: {name: billing}
          extra: {id: fc_dcf0d40c2c03b64df9e1a5ef}
      envelope: {id: resp_96dbb5116a67b2dc7bb16d47, created_at: 1798283893, usage: {input_tokens_details: {cached_tokens: 0}, output_tokens_details: {reasoning_tokens: 0}}, error: null, $drop: [tool_choice, tools]}
      usage: {input_tokens: 352, output_tokens: 12, seconds: 0.01, cost: 0.000412}
  - kinto:
      request: GET /collections/configs/records/billing
      own_headers: {authorization: redacted-var-KINTO_AUTH}
      status: 200
      reply_headers: {etag: '"1798283893003"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, last_modified: 1798283893003}
      other_headers: {cache-control: 'no-cache, no-store', date: 'Sat, 26 Dec 2026 11:18:13 GMT', last-modified: 'Sat, 26 Dec 2026 11:18:13 GMT', server: waitress}
      seal: c88a3208-bc643ec0
  - model:
      settings: {prompt_cache_options: {comparison_response_id: resp_96dbb5116a67b2dc7bb16d47}}
      new_messages:
      - {tool: call_c7d03bcf8ee612751d110740, result: {id: billing, last_modified: 1798283893003}}
      reply:
        tool_calls:
        - id: call_3b84de0b21debb62cb58d4a8
          name: configure
          args: {name: billing, timeout: 60}
          extra: {id: fc_8f1c4500cc1218291f7a4e0c}
      envelope: {id: resp_b085c7197dd3981e492855e7}
      usage: {input_tokens: 452, output_tokens: 16, seconds: 0.01, cost: 0.000532}
  - kinto:
      request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      own_headers: {authorization: redacted-var-KINTO_AUTH}
      status: 200
      reply_headers: {etag: '"1798283893067"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, timeout: 60, last_modified: 1798283893067}
      other_headers: {date: 'Sat, 26 Dec 2026 11:18:13 GMT', last-modified: 'Sat, 26 Dec 2026 11:18:13 GMT', server: waitress}
      changes: {configs/billing: reply.data}
      seal: c88a3208-cd903dc1
  - model:
      settings: {prompt_cache_options: {comparison_response_id: resp_b085c7197dd3981e492855e7}}
      new_messages:
      - tool: call_3b84de0b21debb62cb58d4a8
        result: {id: billing, timeout: 60, last_modified: 1798283893067}
      reply:
        text: billing now times out after 60 s.
        extra: {content: [{$drop: [logprobs]}], id: msg_fac58d87a40c2e33cc0f7646}
      envelope: {id: resp_6e61ecac7f4d6779a287e54d}
      usage: {input_tokens: 537, output_tokens: 9, seconds: 0.01, cost: 0.000582}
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
