format: 1
# Yours to edit: goes on top of the case's `given`, and survives re-recording.
state: {}
found: {}
runs:
- given: {configs/billing: exists}
  seeded: {configs/billing: {id: billing, last_modified: 1798283883042}}
  seal: 58abbc40
  complete: true
  steps:
  - model:
      api: openai-chat
      settings: {model: gpt-5.4-mini}
      system: You manage the configuration service. Look a config up before you change it.
      tools: [get_config, create_config, configure]
      new_messages:
      - {user: Create billing for me}
      - {tool_calls: [{id: call_1, name: create_config, args: {name: billing}}]}
      - {tool: call_1, result: success}
      - {assistant: 'I created billing. Shall I configure it?'}
      - {user: 'Yes, set its timeout to 60'}
      reply:
        tool_calls: [{id: call_7b1441c802604d3ec396f9ba, name: get_config, args: {name: billing}}]
      envelope: {id: chatcmpl_a11a0e75a834ec2761e34f13, created: 1798283883, choices: [{message: {refusal: null}}]}
      usage: {input_tokens: 310, output_tokens: 12, seconds: 0.04, cost: 0.0002865}
  - kinto:
      request: GET /collections/configs/records/billing
      own_headers: {authorization: redacted-var-KINTO_AUTH}
      status: 200
      reply_headers: {etag: '"1798283883042"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, last_modified: 1798283883042}
      other_headers: {cache-control: 'no-cache, no-store', date: 'Sat, 26 Dec 2026 11:18:03 GMT', last-modified: 'Sat, 26 Dec 2026 11:18:03 GMT', server: waitress}
      seal: 0d341ed5-fa15ec0d
  - model:
      new_messages:
      - {tool: call_7b1441c802604d3ec396f9ba, result: {id: billing, last_modified: 1798283883042}}
      reply:
        tool_calls:
        - {id: call_aa14ec2b860f4fa1398c5bc9, name: configure, args: {name: billing, timeout: 60}}
      envelope: {id: chatcmpl_202278c024c5c4b4db0892eb}
      usage: {input_tokens: 391, output_tokens: 16, seconds: 0.01, cost: 0.00036525}
  - kinto:
      request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      own_headers: {authorization: redacted-var-KINTO_AUTH}
      status: 200
      reply_headers: {etag: '"1798283883319"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, timeout: 60, last_modified: 1798283883319}
      other_headers: {date: 'Sat, 26 Dec 2026 11:18:03 GMT', last-modified: 'Sat, 26 Dec 2026 11:18:03 GMT', server: waitress}
      changes: {configs/billing: reply.data}
      seal: 0d341ed5-664dd389
  - model:
      new_messages:
      - tool: call_aa14ec2b860f4fa1398c5bc9
        result: {id: billing, timeout: 60, last_modified: 1798283883319}
      reply: {text: billing now times out after 60 s.}
      envelope: {id: chatcmpl_0796f822549fc43d8af955da}
      usage: {input_tokens: 480, output_tokens: 9, seconds: 0.01, cost: 0.0004005}
tools:
  get_config:
    type: function
    function:
      name: get_config
      description: Look up a config.
      parameters: {type: object, properties: {name: {type: string}}, required: [name]}
  create_config:
    type: function
    function:
      name: create_config
      description: Create an empty config.
      parameters: {type: object, properties: {name: {type: string}}, required: [name]}
  configure:
    type: function
    function:
      name: configure
      description: Set a config's timeout, in seconds.
      parameters:
        type: object
        properties: {name: {type: string}, timeout: {type: integer}}
        required: [name, timeout]
