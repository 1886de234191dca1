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
    configs/billing: {timeout: 30, owner: payments, id: billing, last_modified: 1798204249013}
    routes/search:
      name: search
      config: billing
      id: be0ad0a4-ffd0-4606-91f3-417fcc5d964a
      last_modified: 1798204249213
  seal: 584e150b
  steps:
  - model:
      api: openai-chat
      settings: {model: gpt-5-mini, seed: 42}
      system: You manage the configuration service. Look a config up before you change or use it.
      tools: [get_config, create_config, configure, create_route]
      new_messages: [{user: Add a route checkout that uses billing}]
      reply:
        tool_calls: [{id: call_9edd0513993cc12b3385c9b4, name: get_config, args: {name: billing}}]
      envelope: {id: chatcmpl_7953fc226e50fd7c24a66d16, created: 1798204250, choices: [{message: {refusal: null}}]}
      usage: {input_tokens: 319, output_tokens: 12, seconds: 0.01}
  - kinto:
      request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798204249013"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798204249013}
      seal: 9509266c-30b9cb4f
  - model:
      new_messages:
      - tool: call_9edd0513993cc12b3385c9b4
        result: {timeout: 30, owner: payments, id: billing, last_modified: 1798204249013}
      reply:
        tool_calls:
        - id: call_2f0854e322869b7db1ca0b94
          name: create_route
          args: {name: checkout, config: billing}
      envelope: {id: chatcmpl_468b75f5166e52cfd0f8adc0}
      usage: {input_tokens: 406, output_tokens: 18}
  - kinto:
      request: POST /collections/routes/records
      json: {data: {name: checkout, config: billing}}
      status: 201
      reply_headers: {etag: '"1798204250586"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data:
          name: checkout
          config: billing
          id: 1061d84b-a243-4457-bc78-c65f70733991
          last_modified: 1798204250586
      changes: {routes/checkout: reply.data}
      seal: 9509266c-b3f32593
  - model:
      new_messages:
      - tool: call_2f0854e322869b7db1ca0b94
        result:
          name: checkout
          config: billing
          id: 1061d84b-a243-4457-bc78-c65f70733991
          last_modified: 1798204250586
      reply: {text: The route checkout now uses billing.}
      envelope: {id: chatcmpl_f8726a397f03b19db19f83cc}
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
