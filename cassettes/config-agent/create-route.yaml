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
    configs/billing: {timeout: 30, owner: payments, id: billing, last_modified: 1798206051350}
    routes/search:
      name: search
      config: billing
      id: e11c426e-7e36-4fe8-a19f-99522713ff4e
      last_modified: 1798206051537
  seal: fb6dc67e
  steps:
  - model:
      api: openai-chat
      settings: {model: gpt-5-mini, seed: 42}
      system: You manage the configuration service. Look a config up before you change or use it.
      tools: [get_config, create_config, configure, create_route]
      new_messages: [{user: Add a route checkout that uses billing}]
      reply:
        tool_calls: [{id: call_99bc06f8ee662cdc3121eb80, name: get_config, args: {name: billing}}]
      envelope: {id: chatcmpl_d60f2aa0415d4997088f6130, created: 1798206051, choices: [{message: {refusal: null}}]}
      usage: {input_tokens: 319, output_tokens: 12, seconds: 0.01}
  - kinto:
      request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206051350"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798206051350}
      seal: d4b4042f-07c03505
  - model:
      new_messages:
      - tool: call_99bc06f8ee662cdc3121eb80
        result: {timeout: 30, owner: payments, id: billing, last_modified: 1798206051350}
      reply:
        tool_calls:
        - id: call_2f2312f827e206691b5b127e
          name: create_route
          args: {name: checkout, config: billing}
      envelope: {id: chatcmpl_e3694aee7b2875f193f806e1}
      usage: {input_tokens: 406, output_tokens: 18}
  - kinto:
      request: POST /collections/routes/records
      json: {data: {name: checkout, config: billing}}
      status: 201
      reply_headers: {etag: '"1798206051602"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data:
          name: checkout
          config: billing
          id: 4e22123d-498a-44f1-b6cd-82449d9ac7a7
          last_modified: 1798206051602
      changes: {routes/checkout: reply.data}
      seal: d4b4042f-2c3dc9e2
  - model:
      new_messages:
      - tool: call_2f2312f827e206691b5b127e
        result:
          name: checkout
          config: billing
          id: 4e22123d-498a-44f1-b6cd-82449d9ac7a7
          last_modified: 1798206051602
      reply: {text: The route checkout now uses billing.}
      envelope: {id: chatcmpl_304f8069d9b7cbd9493d3719}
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
