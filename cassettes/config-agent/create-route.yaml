format: 1
# Yours to edit: goes on top of the case's `given`, and survives re-recording.
state: {}
found: {}
runs:
- given:
    configs/billing: {timeout: 30, owner: payments}
    routes/search: {config: {$id_of: configs/billing}}
    routes/checkout: absent
  seeded:
    configs/billing: {timeout: 30, owner: payments, id: billing, last_modified: 1798201231636}
    routes/search:
      name: search
      config: billing
      id: 47c2d413-6477-4d46-8531-f45246d3a78c
      last_modified: 1798201231810
  seal: 636c96bd
  steps:
  - model:
      api: openai-chat
      settings: {model: gpt-5-mini, seed: 42}
      system: You manage the configuration service. Look a config up before you change or use it.
      tools: [get_config, create_config, configure, create_route]
      new_messages: [{user: Add a route checkout that uses billing}]
      reply:
        tool_calls: [{id: call_eedb03bb5954bd5c419596ad, name: get_config, args: {name: billing}}]
      envelope: {id: chatcmpl_8f235866c4488f204ef44cb3, created: 1798201231, choices: [{message: {refusal: null}}]}
      usage: {input_tokens: 319, output_tokens: 12}
  - kinto:
      request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798201231636"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798201231636}
      seal: 0bfe75b5-5a554a54
  - model:
      new_messages:
      - tool: call_eedb03bb5954bd5c419596ad
        result: {timeout: 30, owner: payments, id: billing, last_modified: 1798201231636}
      reply:
        tool_calls:
        - id: call_a18c665c22ab72f360b99845
          name: create_route
          args: {name: checkout, config: billing}
      envelope: {id: chatcmpl_bb881d22072eb1697ec3826e}
      usage: {input_tokens: 406, output_tokens: 18}
  - kinto:
      request: POST /collections/routes/records
      json: {data: {name: checkout, config: billing}}
      status: 201
      reply_headers: {etag: '"1798201231865"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data:
          name: checkout
          config: billing
          id: 0ae23a54-637d-4f23-a358-0fe05e403460
          last_modified: 1798201231865
      changes: {routes/checkout: reply.data}
      seal: 0bfe75b5-752c993b
  - model:
      new_messages:
      - tool: call_a18c665c22ab72f360b99845
        result:
          name: checkout
          config: billing
          id: 0ae23a54-637d-4f23-a358-0fe05e403460
          last_modified: 1798201231865
      reply: {text: The route checkout now uses billing.}
      envelope: {id: chatcmpl_587faa7e437d3a3489e0ea5c}
      usage: {input_tokens: 508, output_tokens: 10}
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
