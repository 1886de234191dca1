format: 1
# Yours to edit: goes on top of the case's `given`, and survives re-recording.
state: {}
found: {}
runs:
- given: {configs/billing: {timeout: 30, owner: payments}}
  seeded: {configs/billing: {timeout: 30, owner: payments, id: billing, last_modified: 1798277064943}}
  seal: ee47a64c
  steps:
  - model:
      api: openai-chat
      settings: {model: gpt-5.4-mini, seed: 42}
      system: You manage the configuration service. Look a config up before you change or use it.
      tools: [get_config, create_config, configure, create_route]
      new_messages:
      - {user: Hey}
      - {assistant: 'Hello! How can I help you?'}
      - {user: Create billing for me}
      - {tool_calls: [{id: call_1, name: create_config, args: {name: billing}}]}
      - {tool: call_1, result: success}
      - {assistant: 'I created billing. Shall I configure it?'}
      - {user: 'Yes, set its timeout to 60'}
      reply:
        tool_calls: [{id: call_2f68c2adf18a181b0743f1d4, name: get_config, args: {name: billing}}]
      envelope: {id: chatcmpl_64f1b7b30d3057c529eb6e63, created: 1798277064, choices: [{message: {refusal: null}}]}
      usage: {input_tokens: 434, output_tokens: 12}
  - kinto:
      request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798277064943"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798277064943}
      seal: 5d662232-67307faf
  - model:
      new_messages:
      - tool: call_2f68c2adf18a181b0743f1d4
        result: {timeout: 30, owner: payments, id: billing, last_modified: 1798277064943}
      reply:
        tool_calls:
        - {id: call_a614205293dac5de48ed4d87, name: configure, args: {name: billing, timeout: 60}}
      envelope: {id: chatcmpl_570edbc3b5555c4e936eff77}
      usage: {input_tokens: 521, output_tokens: 16}
  - kinto:
      request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      status: 200
      reply_headers: {etag: '"1798277064963"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {timeout: 60, owner: payments, id: billing, last_modified: 1798277064963}
      changes: {configs/billing: reply.data}
      seal: 5d662232-0376f467
  - model:
      new_messages:
      - tool: call_a614205293dac5de48ed4d87
        result: {timeout: 60, owner: payments, id: billing, last_modified: 1798277064963}
      reply: {text: billing now times out after 60 s.}
      envelope: {id: chatcmpl_307178c00ed8c002028278e3}
      usage: {input_tokens: 611, output_tokens: 9}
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
