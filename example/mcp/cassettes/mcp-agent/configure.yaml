format: 1
# Yours to edit: goes on top of the case's `given`, and survives re-recording.
state: {}
found: {}
runs:
- given: {configs/billing: exists}
  seeded: {configs/billing: {id: billing, last_modified: 1798206061095}}
  seal: 74696a93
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
        - id: call_ac87d4add0cbb62aabc8f985
          name: get_config
          args: {name: billing}
          extra: {id: fc_1faf11e6a385643a4677d969}
      envelope: {id: resp_ddc6aa3df65fece66d3f1f92, created_at: 1798206062, error: null, usage: {input_tokens_details: {cached_tokens: 0}, output_tokens_details: {reasoning_tokens: 0}}, $drop: [instructions, tools]}
      usage: {input_tokens: 295, output_tokens: 12}
  - kinto:
      request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206061095"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, last_modified: 1798206061095}
      seal: 1f198c5e-e98e323e
  - model:
      new_messages:
      - {tool: call_ac87d4add0cbb62aabc8f985, result: {id: billing, last_modified: 1798206061095}}
      reply:
        tool_calls:
        - id: call_fd86ad3ef8dbd893e0eaf024
          name: configure
          args: {name: billing, timeout: 60}
          extra: {id: fc_c1f07449875ec46551dc2744}
      envelope: {id: resp_23e3b9bebcf048bf238bbfa4, created_at: 1798206063}
      usage: {input_tokens: 379, output_tokens: 16}
  - kinto:
      request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      status: 200
      reply_headers: {etag: '"1798206063157"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, timeout: 60, last_modified: 1798206063157}
      changes: {configs/billing: reply.data}
      seal: 1f198c5e-7a2cee0a
  - model:
      new_messages:
      - tool: call_fd86ad3ef8dbd893e0eaf024
        result: {id: billing, timeout: 60, last_modified: 1798206063157}
      reply:
        text: billing now times out after 60 s.
        extra: {id: msg_813064f800fb2585c19a9ddb, content: [{$drop: [logprobs]}]}
      envelope: {id: resp_b805ab1b47a2bedbbb2457ad}
      usage: {input_tokens: 471, output_tokens: 9}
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
