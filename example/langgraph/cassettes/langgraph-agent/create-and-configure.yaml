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
      tools: [get_config, create_config, configure, delete_config]
      new_messages:
      - {system: You manage the configuration service. Look a config up before you change it.}
      - {user: Create billing for me}
      reply:
        tool_calls:
        - id: call_00c4a40647eeac1d1fba1db8
          name: create_config
          args: {name: billing}
          extra: {id: fc_a9a59cd6b1c30278551e16f5}
      envelope: {id: resp_8fc51d7dcbb7f7bf61679a8f, created_at: 1798279149, usage: {input_tokens_details: {cached_tokens: 0}, output_tokens_details: {reasoning_tokens: 0}}, error: null, $drop: [tools]}
      usage: {input_tokens: 281, output_tokens: 13, seconds: 0.02, cost: 0.000346}
  - kinto:
      request: PUT /collections/configs/records/billing
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798279149271"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, last_modified: 1798279149271}
      other_headers: {date: 'Sat, 26 Dec 2026 09:59:09 GMT', last-modified: 'Sat, 26 Dec 2026 09:59:09 GMT', server: waitress}
      changes: {configs/billing: reply.data}
      seal: 00000000-269fe292
  - model:
      new_messages:
      - {tool: call_00c4a40647eeac1d1fba1db8, result: {id: billing, last_modified: 1798279149271}}
      reply:
        text: I created billing. Shall I configure it?
        extra: {content: [{$drop: [logprobs]}], id: msg_f257bb42dcc03d47f2b282db}
      envelope: {id: resp_0d3cd7bb1312d3f316a7ad41}
      usage: {input_tokens: 367, output_tokens: 11, seconds: 0.01, cost: 0.000422}
  - model:
      new_messages: [{user: 'Yes, set its timeout to 60'}]
      reply:
        tool_calls:
        - id: call_29a4125c4eed70a9d94990a7
          name: get_config
          args: {name: billing}
          extra: {id: fc_79f694867ffaa202c1051a28}
      envelope: {id: resp_7d70303f9a1d70d5c736036a}
      usage: {input_tokens: 434, output_tokens: 12, seconds: 0.01, cost: 0.000494}
  - kinto:
      request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798279149271"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, last_modified: 1798279149271}
      other_headers: {cache-control: 'no-cache, no-store', date: 'Sat, 26 Dec 2026 09:59:09 GMT', last-modified: 'Sat, 26 Dec 2026 09:59:09 GMT', server: waitress}
      seal: 9f4f0cb8-1a8ddb28
  - model:
      new_messages:
      - {tool: call_29a4125c4eed70a9d94990a7, result: {id: billing, last_modified: 1798279149271}}
      reply:
        tool_calls:
        - id: call_21de4deedbc7f86132a27972
          name: configure
          args: {name: billing, timeout: 60}
          extra: {id: fc_20fb5cc15ec74ed1495d39a5}
      envelope: {id: resp_138d71d84c2014bc6172b4fc}
      usage: {input_tokens: 518, output_tokens: 16, seconds: 0.01, cost: 0.000598}
  - kinto:
      request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      status: 200
      reply_headers: {etag: '"1798279149341"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, timeout: 60, last_modified: 1798279149341}
      other_headers: {date: 'Sat, 26 Dec 2026 09:59:09 GMT', last-modified: 'Sat, 26 Dec 2026 09:59:09 GMT', server: waitress}
      changes: {configs/billing: reply.data}
      seal: 9f4f0cb8-51dc8be9
  - model:
      new_messages:
      - tool: call_21de4deedbc7f86132a27972
        result: {id: billing, timeout: 60, last_modified: 1798279149341}
      reply:
        text: billing now times out after 60 s.
        extra: {content: [{$drop: [logprobs]}], id: msg_92399516d69c4af33241408a}
      envelope: {id: resp_9ab7e007c7118260bc3fbde8}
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
