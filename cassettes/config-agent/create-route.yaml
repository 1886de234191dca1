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
    configs/billing: {timeout: 30, owner: payments, id: billing, last_modified: 1798278911534}
    routes/search:
      name: search
      config: billing
      id: a2f45709-d253-49ab-9d75-49aa41521722
      last_modified: 1798278911636
  seal: 162b29a1
  steps:
  - model:
      api: openai-chat
      settings: {model: gpt-5.4-mini, seed: 42}
      system: You manage the configuration service. Look a config up before you change or use it.
      tools: [get_config, create_config, configure, delete_config, create_route]
      new_messages: [{user: Add a route checkout that uses billing}]
      reply:
        tool_calls: [{id: call_71fbdb1495d62aa878b89dc6, name: get_config, args: {name: billing}}]
      envelope: {id: chatcmpl_b09011533a5c691015786f47, created: 1798278911, choices: [{message: {refusal: null}}]}
      usage: {input_tokens: 383, output_tokens: 12, seconds: 0.01, cost: 0.00034125}
  - kinto:
      request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798278911534"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798278911534}
      seal: cc3ceffb-4a406076
  - model:
      new_messages:
      - tool: call_71fbdb1495d62aa878b89dc6
        result: {timeout: 30, owner: payments, id: billing, last_modified: 1798278911534}
      reply:
        tool_calls:
        - id: call_530bd6f6a1b995312bb6ec60
          name: create_route
          args: {name: checkout, config: billing}
      envelope: {id: chatcmpl_a28647d64cb5115a02529073}
      usage: {input_tokens: 470, output_tokens: 18, seconds: 0.01, cost: 0.0004335}
  - kinto:
      request: POST /collections/routes/records
      json: {data: {name: checkout, config: billing}}
      status: 201
      reply_headers: {etag: '"1798278911667"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data:
          name: checkout
          config: billing
          id: 44837519-da29-4254-a9f3-59dfeea2914f
          last_modified: 1798278911667
      changes: {routes/checkout: reply.data}
      seal: cc3ceffb-fe183220
  - model:
      new_messages:
      - tool: call_530bd6f6a1b995312bb6ec60
        result:
          name: checkout
          config: billing
          id: 44837519-da29-4254-a9f3-59dfeea2914f
          last_modified: 1798278911667
      reply: {text: The route checkout now uses billing.}
      envelope: {id: chatcmpl_50eac9e28091f1a4962b24d8}
      usage: {input_tokens: 572, output_tokens: 10, seconds: 0.01, cost: 0.000474}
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
