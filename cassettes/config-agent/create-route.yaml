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
    configs/billing: {timeout: 30, owner: payments, id: billing, last_modified: 1798283862025}
    routes/search:
      name: search
      config: billing
      id: fec52b2e-54cb-4b5f-998c-7804ad048c38
      last_modified: 1798283862157
  seal: daa8e864
  complete: true
  steps:
  - model:
      api: openai-chat
      settings: {model: gpt-5.4-mini, seed: 42}
      system: You manage the configuration service. Look a config up before you change or use it.
      tools: [get_config, create_config, configure, delete_config, create_route]
      new_messages: [{user: Add a route checkout that uses billing}]
      reply:
        tool_calls: [{id: call_4b160ac19ae062ac03aea8f0, name: get_config, args: {name: billing}}]
      envelope: {id: chatcmpl_e2c50012116007941b0999e3, created: 1798283862, choices: [{message: {refusal: null}}]}
      usage: {input_tokens: 383, output_tokens: 12, seconds: 0.01, cost: 0.00034125}
  - kinto:
      request: GET /collections/configs/records/billing
      own_headers: {authorization: redacted-var-KINTO_AUTH}
      status: 200
      reply_headers: {etag: '"1798283862025"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798283862025}
      other_headers: {cache-control: 'no-cache, no-store', date: 'Sat, 26 Dec 2026 11:17:42 GMT', last-modified: 'Sat, 26 Dec 2026 11:17:42 GMT', server: waitress}
      seal: 7a8ba3bf-a2c670f2
  - model:
      new_messages:
      - tool: call_4b160ac19ae062ac03aea8f0
        result: {timeout: 30, owner: payments, id: billing, last_modified: 1798283862025}
      reply:
        tool_calls:
        - id: call_15c1e3d0696cb0bcefa42b17
          name: create_route
          args: {name: checkout, config: billing}
      envelope: {id: chatcmpl_3f5845b70a654f8324e6219f}
      usage: {input_tokens: 470, output_tokens: 18, seconds: 0.01, cost: 0.0004335}
  - kinto:
      request: POST /collections/routes/records
      json: {data: {name: checkout, config: billing}}
      own_headers: {authorization: redacted-var-KINTO_AUTH}
      status: 201
      reply_headers: {etag: '"1798283862202"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data:
          name: checkout
          config: billing
          id: a4d9da47-f5e8-473f-b2c7-d4cbd20b48b1
          last_modified: 1798283862202
      other_headers: {date: 'Sat, 26 Dec 2026 11:17:42 GMT', last-modified: 'Sat, 26 Dec 2026 11:17:42 GMT', server: waitress}
      changes: {routes/checkout: reply.data}
      seal: 7a8ba3bf-f6addbd1
  - model:
      new_messages:
      - tool: call_15c1e3d0696cb0bcefa42b17
        result:
          name: checkout
          config: billing
          id: a4d9da47-f5e8-473f-b2c7-d4cbd20b48b1
          last_modified: 1798283862202
      reply: {text: The route checkout now uses billing.}
      envelope: {id: chatcmpl_e12fb3408bc25a69d5c665dd}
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
