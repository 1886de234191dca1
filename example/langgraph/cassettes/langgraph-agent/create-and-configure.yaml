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
      settings: {model: gpt-6.1-terra}
      tools: [get_config, create_config, configure, delete_config]
      new_messages:
      - {system: You manage the configuration service. Look a config up before you change it.}
      - {user: Create billing for me}
      reply:
        tool_calls:
        - id: call_cd1954a6ca1cbe09bf66f7e8
          name: create_config
          args: {name: billing}
          extra: {id: fc_b6b7d888b456976820154969}
      envelope: {id: resp_92dbc78ce6d1e796671e8759, created_at: 1798283871, usage: {input_tokens_details: {cached_tokens: 0}, output_tokens_details: {reasoning_tokens: 0}}, error: null, $drop: [tools]}
      usage: {input_tokens: 281, output_tokens: 13, seconds: 0.02, cost: 0.000346}
  - kinto:
      request: PUT /collections/configs/records/billing
      json: {data: {}}
      own_headers: {authorization: redacted-var-KINTO_AUTH}
      status: 201
      reply_headers: {etag: '"1798283871746"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, last_modified: 1798283871746}
      other_headers: {date: 'Sat, 26 Dec 2026 11:17:51 GMT', last-modified: 'Sat, 26 Dec 2026 11:17:51 GMT', server: waitress}
      changes: {configs/billing: reply.data}
      seal: 00000000-1455ca19
  - model:
      new_messages:
      - {tool: call_cd1954a6ca1cbe09bf66f7e8, result: {id: billing, last_modified: 1798283871746}}
      reply:
        text: I created billing. Shall I configure it?
        extra: {content: [{$drop: [logprobs]}], id: msg_537290682c1f663309b8a355}
      envelope: {id: resp_f655eba17ea68ef6f731b4c9}
      usage: {input_tokens: 367, output_tokens: 11, seconds: 0.01, cost: 0.000422}
  - model:
      new_messages: [{user: 'Yes, set its timeout to 60'}]
      reply:
        tool_calls:
        - id: call_ef462083c06cc34e34675849
          name: get_config
          args: {name: billing}
          extra: {id: fc_946ffdacba3ab3650e5f96cd}
      envelope: {id: resp_121d5910bee6a51873f35122}
      usage: {input_tokens: 434, output_tokens: 12, seconds: 0.01, cost: 0.000494}
  - kinto:
      request: GET /collections/configs/records/billing
      own_headers: {authorization: redacted-var-KINTO_AUTH}
      status: 200
      reply_headers: {etag: '"1798283871746"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, last_modified: 1798283871746}
      other_headers: {cache-control: 'no-cache, no-store', date: 'Sat, 26 Dec 2026 11:17:51 GMT', last-modified: 'Sat, 26 Dec 2026 11:17:51 GMT', server: waitress}
      seal: c340b78b-bb6a4206
  - model:
      new_messages:
      - {tool: call_ef462083c06cc34e34675849, result: {id: billing, last_modified: 1798283871746}}
      reply:
        tool_calls:
        - id: call_ca5dbb6f07f06a9079c94290
          name: configure
          args: {name: billing, timeout: 60}
          extra: {id: fc_da7148e3402cb32d553aaa58}
      envelope: {id: resp_0b699d43d3a9bff5340183d8}
      usage: {input_tokens: 518, output_tokens: 16, seconds: 0.01, cost: 0.000598}
  - kinto:
      request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      own_headers: {authorization: redacted-var-KINTO_AUTH}
      status: 200
      reply_headers: {etag: '"1798283871815"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, timeout: 60, last_modified: 1798283871815}
      other_headers: {date: 'Sat, 26 Dec 2026 11:17:51 GMT', last-modified: 'Sat, 26 Dec 2026 11:17:51 GMT', server: waitress}
      changes: {configs/billing: reply.data}
      seal: c340b78b-3ff3e965
  - model:
      new_messages:
      - tool: call_ca5dbb6f07f06a9079c94290
        result: {id: billing, timeout: 60, last_modified: 1798283871815}
      reply:
        text: billing now times out after 60 s.
        extra: {content: [{$drop: [logprobs]}], id: msg_9c4d9e04be53f36e008dd194}
      envelope: {id: resp_8fa5c92d6cfb415b6b04efa5}
      usage: {input_tokens: 611, output_tokens: 9, seconds: 0.01, cost: 0.000656}
tools:
  get_config:
    type: function
    name: get_config
    description: Look up a config.
    parameters: {properties: {name: {type: string}}, required: [name], type: object}
    strict: false
  create_config:
    type: function
    name: create_config
    description: Create an empty config.
    parameters: {properties: {name: {type: string}}, required: [name], type: object}
    strict: false
  configure:
    type: function
    name: configure
    description: Set a config's timeout, in seconds.
    parameters:
      properties: {name: {type: string}, timeout: {type: integer}}
      required: [name, timeout]
      type: object
    strict: false
  delete_config:
    type: function
    name: delete_config
    description: Delete a config.
    parameters: {properties: {name: {type: string}}, required: [name], type: object}
    strict: false
