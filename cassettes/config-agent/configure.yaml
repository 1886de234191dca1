format: 1
# Yours to edit: goes on top of the case's `given`, and survives re-recording.
state: {}
found: {}
runs:
- given: {configs/billing: {timeout: 30, owner: payments}}
  seeded: {configs/billing: {timeout: 30, owner: payments, id: billing, last_modified: 1798283861867}}
  seal: 1f7a1840
  complete: true
  steps:
  - model:
      api: openai-chat
      settings: {model: gpt-5.4-mini, seed: 42}
      system: You manage the configuration service. Look a config up before you change or use it.
      tools: [get_config, create_config, configure, delete_config, create_route]
      new_messages:
      - {user: Hey}
      - {assistant: 'Hello! How can I help you?'}
      - {user: Create billing for me}
      - {tool_calls: [{id: call_1, name: create_config, args: {name: billing}}]}
      - {tool: call_1, result: success}
      - {assistant: 'I created billing. Shall I configure it?'}
      - {user: 'Yes, set its timeout to 60'}
      reply:
        tool_calls: [{id: call_3c77a7571740fddef5689664, name: get_config, args: {name: billing}}]
      envelope: {id: chatcmpl_2db5c6ef78e76af16715ff04, created: 1798283861, choices: [{message: {refusal: null}}]}
      usage: {input_tokens: 498, output_tokens: 12, seconds: 0.01, cost: 0.0004275}
  - kinto:
      request: GET /collections/configs/records/billing
      own_headers: {authorization: redacted-var-KINTO_AUTH}
      status: 200
      reply_headers: {etag: '"1798283861867"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798283861867}
      other_headers: {cache-control: 'no-cache, no-store', date: 'Sat, 26 Dec 2026 11:17:41 GMT', last-modified: 'Sat, 26 Dec 2026 11:17:41 GMT', server: waitress}
      seal: ff386807-5d2125ee
  - model:
      new_messages:
      - tool: call_3c77a7571740fddef5689664
        result: {timeout: 30, owner: payments, id: billing, last_modified: 1798283861867}
      reply:
        tool_calls:
        - {id: call_0eb098e594c25b88782a1a63, name: configure, args: {name: billing, timeout: 60}}
      envelope: {id: chatcmpl_f5fcd60e0d6d25a56c5beb88}
      usage: {input_tokens: 585, output_tokens: 16, seconds: 0.01, cost: 0.00051075}
  - kinto:
      request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      own_headers: {authorization: redacted-var-KINTO_AUTH}
      status: 200
      reply_headers: {etag: '"1798283861907"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {timeout: 60, owner: payments, id: billing, last_modified: 1798283861907}
      other_headers: {date: 'Sat, 26 Dec 2026 11:17:41 GMT', last-modified: 'Sat, 26 Dec 2026 11:17:41 GMT', server: waitress}
      changes: {configs/billing: reply.data}
      seal: ff386807-8e6f2179
  - model:
      new_messages:
      - tool: call_0eb098e594c25b88782a1a63
        result: {timeout: 60, owner: payments, id: billing, last_modified: 1798283861907}
      reply: {text: billing now times out after 60 s.}
      envelope: {id: chatcmpl_49b51980d03017f349db214d}
      usage: {input_tokens: 675, output_tokens: 9, seconds: 0.01, cost: 0.00054675}
tools:
  get_config:
    type: function
    function:
      name: get_config
      description: Look up a config.
      parameters:
        additionalProperties: false
        properties: {name: {type: string}}
        required: [name]
        type: object
  create_config:
    type: function
    function:
      name: create_config
      description: Create an empty config.
      parameters:
        additionalProperties: false
        properties: {name: {type: string}}
        required: [name]
        type: object
  configure:
    type: function
    function:
      name: configure
      description: Set a config's timeout, in seconds.
      parameters:
        additionalProperties: false
        properties: {name: {type: string}, timeout: {type: integer}}
        required: [name, timeout]
        type: object
  delete_config:
    type: function
    function:
      name: delete_config
      description: Delete a config for good. Ask the user first.
      parameters:
        additionalProperties: false
        properties: {name: {type: string}}
        required: [name]
        type: object
  create_route:
    type: function
    function:
      name: create_route
      description: Create a route that uses a config.
      parameters:
        additionalProperties: false
        properties: {name: {type: string}, config: {type: string}}
        required: [name, config]
        type: object
