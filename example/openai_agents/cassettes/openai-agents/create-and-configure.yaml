format: 1
# Yours to edit: goes on top of the case's `given`, and survives re-recording.
state: {}
found: {}
runs:
- given: {configs/billing: absent}
  seal: 568563fe
  steps:
  - model:
      api: openai-responses
      settings: {model: gpt-6.1-terra, text: {verbosity: low}}
      system: Hand each request to the agent whose job it is.
      tools: [transfer_to_configs]
      new_messages: [{user: Create billing for me}]
      reply:
        tool_calls:
        - id: call_084c7dbc83e55b134d92270a
          name: transfer_to_configs
          args: {}
          extra: {id: fc_03f120b110a1095fe400ab1e}
      envelope: {id: resp_0207dcbe15169d11cb0ddace, created_at: 1798279143, usage: {input_tokens_details: {cached_tokens: 0}, output_tokens_details: {reasoning_tokens: 0}}, error: null, $drop: [instructions, tools]}
      usage: {input_tokens: 113, output_tokens: 10, seconds: 0.01, cost: 0.000163}
  - model:
      system: You manage the configuration service. Look a config up before you change it.
      tools: [get_config, create_config, configure, delete_config]
      new_messages: [{tool: call_084c7dbc83e55b134d92270a, result: {assistant: configs}}]
      reply:
        tool_calls:
        - id: call_416789cc3c1958bd0d1e6cb2
          name: create_config
          args: {name: billing}
          extra: {id: fc_e7bd65346bced092fa37eda1}
      envelope: {id: resp_a8235fac342c26207e02bdc2}
      usage: {input_tokens: 432, output_tokens: 13, seconds: 0.01, cost: 0.000497}
  - kinto:
      request: PUT /collections/configs/records/billing
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798279143654"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, last_modified: 1798279143654}
      other_headers: {date: 'Sat, 26 Dec 2026 09:59:03 GMT', last-modified: 'Sat, 26 Dec 2026 09:59:03 GMT', server: waitress}
      changes: {configs/billing: reply.data}
      seal: 00000000-46451623
  - model:
      new_messages:
      - {tool: call_416789cc3c1958bd0d1e6cb2, result: {id: billing, last_modified: 1798279143654}}
      reply:
        text: I created billing. Shall I configure it?
        extra: {content: [{$drop: [logprobs]}], id: msg_0c096ef5e3264121eec96e76}
      envelope: {id: resp_105d173729537b2438f52e45}
      usage: {input_tokens: 517, output_tokens: 11, seconds: 0.01, cost: 0.000572}
  - model:
      system: Hand each request to the agent whose job it is.
      tools: [transfer_to_configs]
      new_messages: [{user: 'Yes, set its timeout to 60'}]
      reply:
        tool_calls:
        - id: call_72e244ad9d2c79ab510c09d9
          name: transfer_to_configs
          args: {}
          extra: {id: fc_42e7790dbd6c44c88ecd9eee}
      envelope: {id: resp_a86b25520401c20797cff1cb}
      usage: {input_tokens: 278, output_tokens: 10, seconds: 0.01, cost: 0.000328}
  - model:
      system: You manage the configuration service. Look a config up before you change it.
      tools: [get_config, create_config, configure, delete_config]
      new_messages: [{tool: call_72e244ad9d2c79ab510c09d9, result: {assistant: configs}}]
      reply:
        tool_calls:
        - id: call_7516ea0f87499334206618d3
          name: get_config
          args: {name: billing}
          extra: {id: fc_0d41e3de80d232f3051f2f52}
      envelope: {id: resp_62578f8a95ea9f4c09de0f4d}
      usage: {input_tokens: 597, output_tokens: 12, seconds: 0.01, cost: 0.000657}
  - kinto:
      request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798279143654"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, last_modified: 1798279143654}
      other_headers: {cache-control: 'no-cache, no-store', date: 'Sat, 26 Dec 2026 09:59:03 GMT', last-modified: 'Sat, 26 Dec 2026 09:59:03 GMT', server: waitress}
      seal: 3c5001b9-0fb5358c
  - model:
      new_messages:
      - {tool: call_7516ea0f87499334206618d3, result: {id: billing, last_modified: 1798279143654}}
      reply:
        tool_calls:
        - id: call_2e013e3432216aa3d0a0b8ae
          name: configure
          args: {name: billing, timeout: 60}
          extra: {id: fc_d24da34aab3a6cbe2030b92c}
      envelope: {id: resp_9aea52af463b301450c25bf3}
      usage: {input_tokens: 681, output_tokens: 16, seconds: 0.01, cost: 0.000761}
  - kinto:
      request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      status: 200
      reply_headers: {etag: '"1798279143740"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, timeout: 60, last_modified: 1798279143740}
      other_headers: {date: 'Sat, 26 Dec 2026 09:59:03 GMT', last-modified: 'Sat, 26 Dec 2026 09:59:03 GMT', server: waitress}
      changes: {configs/billing: reply.data}
      seal: 3c5001b9-20de02d6
  - model:
      new_messages:
      - tool: call_2e013e3432216aa3d0a0b8ae
        result: {id: billing, timeout: 60, last_modified: 1798279143740}
      reply:
        text: billing now times out after 60 s.
        extra: {content: [{$drop: [logprobs]}], id: msg_a398a9a9653a525f5f9aba72}
      envelope: {id: resp_2f2efeb38a036826fc9ffa05}
      usage: {input_tokens: 774, output_tokens: 9, seconds: 0.01, cost: 0.000819}
tools:
  transfer_to_configs:
    name: transfer_to_configs
    parameters: {additionalProperties: false, type: object, properties: {}, required: []}
    strict: true
    type: function
    description: 'Handoff to the configs agent to handle the request. '
  get_config:
    name: get_config
    parameters:
      properties: {name: {title: Name, type: string}}
      required: [name]
      title: get_config_args
      type: object
      additionalProperties: false
    strict: true
    type: function
    description: Look up a config.
  create_config:
    name: create_config
    parameters:
      properties: {name: {title: Name, type: string}}
      required: [name]
      title: create_config_args
      type: object
      additionalProperties: false
    strict: true
    type: function
    description: Create an empty config.
  configure:
    name: configure
    parameters:
      properties: {name: {title: Name, type: string}, timeout: {title: Timeout, type: integer}}
      required: [name, timeout]
      title: configure_args
      type: object
      additionalProperties: false
    strict: true
    type: function
    description: Set a config's timeout, in seconds.
  delete_config:
    name: delete_config
    parameters:
      properties: {name: {title: Name, type: string}}
      required: [name]
      title: delete_config_args
      type: object
      additionalProperties: false
    strict: true
    type: function
    description: Delete a config.
