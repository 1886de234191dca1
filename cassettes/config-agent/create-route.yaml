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
    configs/billing: {timeout: 30, owner: payments, id: billing, last_modified: 1798277065134}
    routes/search:
      name: search
      config: billing
      id: 8b8bbbd3-61d6-4190-bab0-062e90e52814
      last_modified: 1798277065243
  seal: e941de99
  steps:
  - model:
      api: openai-chat
      settings: {model: gpt-5.4-mini, seed: 42}
      system: You manage the configuration service. Look a config up before you change or use it.
      tools: [get_config, create_config, configure, create_route]
      new_messages: [{user: Add a route checkout that uses billing}]
      reply:
        tool_calls: [{id: call_6e2bc33cf25ca973cf57579c, name: get_config, args: {name: billing}}]
      envelope: {id: chatcmpl_90a45f49c6e50a6d729946f4, created: 1798277065, choices: [{message: {refusal: null}}]}
      usage: {input_tokens: 319, output_tokens: 12}
  - kinto:
      request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798277065134"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798277065134}
      seal: 61b97013-3343ad55
  - model:
      new_messages:
      - tool: call_6e2bc33cf25ca973cf57579c
        result: {timeout: 30, owner: payments, id: billing, last_modified: 1798277065134}
      reply:
        tool_calls:
        - id: call_4552ab1e505f4a5610972d3e
          name: create_route
          args: {name: checkout, config: billing}
      envelope: {id: chatcmpl_e69ef53520ee6fd5944d77af}
      usage: {input_tokens: 406, output_tokens: 18}
  - kinto:
      request: POST /collections/routes/records
      json: {data: {name: checkout, config: billing}}
      status: 201
      reply_headers: {etag: '"1798277065285"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data:
          name: checkout
          config: billing
          id: ea65c06e-5c21-4521-9059-5fab210e3791
          last_modified: 1798277065285
      changes: {routes/checkout: reply.data}
      seal: 61b97013-3a186e49
  - model:
      new_messages:
      - tool: call_4552ab1e505f4a5610972d3e
        result:
          name: checkout
          config: billing
          id: ea65c06e-5c21-4521-9059-5fab210e3791
          last_modified: 1798277065285
      reply: {text: The route checkout now uses billing.}
      envelope: {id: chatcmpl_f7c0b12ba01b55f7dc9a4544}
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
