format: 1
# Yours to edit: goes on top of the case's `given`, and survives re-recording.
state: {}
found: {}
runs:
- given: {configs/billing: exists}
  seeded: {configs/billing: {id: billing, last_modified: 1798206067624}}
  seal: 3e46f0c9
  steps:
  - model:
      api: openai-chat
      settings: {model: gpt-5-mini}
      system: You manage the configuration service. Look a config up before you change it.
      tools: [get_config, create_config, configure]
      new_messages:
      - {user: Create billing for me}
      - {tool_calls: [{id: call_1, name: create_config, args: {name: billing}}]}
      - {tool: call_1, result: success}
      - {assistant: 'I created billing. Shall I configure it?'}
      - {user: 'Yes, set its timeout to 60'}
      reply:
        tool_calls: [{id: call_15ca74e7a03c9c1dd8224fba, name: get_config, args: {name: billing}}]
      envelope: {id: chatcmpl_8b48dbb79ce9b5a1b1daf1be, created: 1798206068, choices: [{message: {refusal: null}}]}
      usage: {input_tokens: 309, output_tokens: 12, seconds: 0.09}
  - kinto:
      request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206067624"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, last_modified: 1798206067624}
      seal: b27e8350-a9902442
  - model:
      new_messages:
      - {tool: call_15ca74e7a03c9c1dd8224fba, result: {id: billing, last_modified: 1798206067624}}
      reply:
        tool_calls:
        - {id: call_49cdf67c6fa20828be1c0e40, name: configure, args: {name: billing, timeout: 60}}
      envelope: {id: chatcmpl_2a7005e8479af13257ce6729}
      usage: {input_tokens: 391, output_tokens: 16, seconds: 0.01}
  - kinto:
      request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      status: 200
      reply_headers: {etag: '"1798206068100"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, timeout: 60, last_modified: 1798206068100}
      changes: {configs/billing: reply.data}
      seal: b27e8350-e1cf8525
  - model:
      new_messages:
      - tool: call_49cdf67c6fa20828be1c0e40
        result: {id: billing, timeout: 60, last_modified: 1798206068100}
      reply: {text: billing now times out after 60 s.}
      envelope: {id: chatcmpl_2cd7916a446001b03717c92d}
      usage: {input_tokens: 480, output_tokens: 9}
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
