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
      api: openai-chat
      settings: {model: gpt-5.4-mini}
      system: You manage the configuration service. Look a config up before you change it.
      tools: [get_config, create_config, configure]
      new_messages: [{user: Create billing for me}]
      reply:
        tool_calls: [{id: call_56e2dab096cda9e1f175eb7c, name: create_config, args: {name: billing}}]
      envelope: {id: chatcmpl_ecdbe03e2403931c8fe42252, created: 1798283882, choices: [{message: {refusal: null}}]}
      usage: {input_tokens: 216, output_tokens: 13, seconds: 0.04, cost: 0.0002205}
  - kinto:
      request: PUT /collections/configs/records/billing
      json: {data: {}}
      own_headers: {authorization: redacted-var-KINTO_AUTH}
      status: 201
      reply_headers: {etag: '"1798283882872"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, last_modified: 1798283882872}
      other_headers: {date: 'Sat, 26 Dec 2026 11:18:02 GMT', last-modified: 'Sat, 26 Dec 2026 11:18:02 GMT', server: waitress}
      changes: {configs/billing: reply.data}
      seal: 00000000-d6298d79
  - model:
      new_messages:
      - {tool: call_56e2dab096cda9e1f175eb7c, result: {id: billing, last_modified: 1798283882872}}
      reply: {text: 'I created billing. Shall I configure it?'}
      envelope: {id: chatcmpl_fc0376df5dd3293eda6a300d}
      usage: {input_tokens: 298, output_tokens: 11, seconds: 0.01, cost: 0.000273}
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
