format: 1
# Yours to edit: goes on top of the case's `given`, and survives re-recording.
state: {}
found: {}
runs:
- given: {configs/billing: exists}
  seeded: {configs/billing: {id: billing, last_modified: 1798283878244}}
  seal: c87fe987
  complete: true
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
        - id: call_c245fc6a610fd284229591d4
          name: get_config
          args: {name: billing}
          extra: {id: fc_4d13a54b6104d6289473434f}
      envelope: {id: resp_665ed08c5adf22392035b935, created_at: 1798283879, usage: {input_tokens_details: {cached_tokens: 0}, output_tokens_details: {reasoning_tokens: 0}}, error: null, $drop: [instructions, tools]}
      usage: {input_tokens: 295, output_tokens: 12, seconds: 0.01, cost: 0.000355}
  - kinto:
      request: GET /collections/configs/records/billing
      own_headers: {authorization: redacted-var-KINTO_AUTH}
      status: 200
      reply_headers: {etag: '"1798283878244"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, last_modified: 1798283878244}
      other_headers: {cache-control: 'no-cache, no-store', date: 'Sat, 26 Dec 2026 11:17:59 GMT', last-modified: 'Sat, 26 Dec 2026 11:17:58 GMT', server: waitress}
      seal: 6271d8c5-ebfa6a21
  - model:
      new_messages:
      - {tool: call_c245fc6a610fd284229591d4, result: {id: billing, last_modified: 1798283878244}}
      reply:
        tool_calls:
        - id: call_e029adae0ee01c52141c65b0
          name: configure
          args: {name: billing, timeout: 60}
          extra: {id: fc_5582b704b32b50ad9c0f5257}
      envelope: {id: resp_f4188f93eb3e0249a3819434}
      usage: {input_tokens: 379, output_tokens: 16, seconds: 0.01, cost: 0.000459}
  - kinto:
      request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      own_headers: {authorization: redacted-var-KINTO_AUTH}
      status: 200
      reply_headers: {etag: '"1798283879149"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, timeout: 60, last_modified: 1798283879149}
      other_headers: {date: 'Sat, 26 Dec 2026 11:17:59 GMT', last-modified: 'Sat, 26 Dec 2026 11:17:59 GMT', server: waitress}
      changes: {configs/billing: reply.data}
      seal: 6271d8c5-93352368
  - model:
      new_messages:
      - tool: call_e029adae0ee01c52141c65b0
        result: {id: billing, timeout: 60, last_modified: 1798283879149}
      reply:
        text: billing now times out after 60 s.
        extra: {content: [{$drop: [logprobs]}], id: msg_e8cbf25727b7d3c1d7e1aa5a}
      envelope: {id: resp_124e259b020a3207bf0c1313}
      usage: {input_tokens: 471, output_tokens: 9, seconds: 0.01, cost: 0.000516}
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
