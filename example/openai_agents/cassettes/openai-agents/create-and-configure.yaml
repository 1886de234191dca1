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
      api: openai-responses
      settings: {model: gpt-6.1-terra, text: {verbosity: low}}
      system: Hand each request to the agent whose job it is.
      tools: [transfer_to_configs]
      new_messages: [{user: Create billing for me}]
      reply:
        tool_calls:
        - id: call_f1919573e046ddd761543f57
          name: transfer_to_configs
          args: {}
          extra: {id: fc_ddb32317a0cdf43df24665c6}
      envelope: {id: resp_0c1df8caa4edf7d466672769, created_at: 1798283887, usage: {input_tokens_details: {cached_tokens: 0}, output_tokens_details: {reasoning_tokens: 0}}, error: null, $drop: [instructions, tools]}
      usage: {input_tokens: 113, output_tokens: 10, seconds: 0.01, cost: 0.000163}
  - model:
      system: You manage the configuration service. Look a config up before you change it.
      tools: [get_config, create_config, configure, delete_config]
      new_messages: [{tool: call_f1919573e046ddd761543f57, result: {assistant: configs}}]
      reply:
        tool_calls:
        - id: call_e093aa3ebe540e0d0ef52857
          name: create_config
          args: {name: billing}
          extra: {id: fc_b308640c795e38d6c9248a0f}
      envelope: {id: resp_9735b3fc2857bbd3b0def4ca}
      usage: {input_tokens: 432, output_tokens: 13, seconds: 0.01, cost: 0.000497}
  - kinto:
      request: PUT /collections/configs/records/billing
      json: {data: {}}
      own_headers: {authorization: redacted-var-KINTO_AUTH}
      status: 201
      reply_headers: {etag: '"1798283887495"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, last_modified: 1798283887495}
      other_headers: {date: 'Sat, 26 Dec 2026 11:18:07 GMT', last-modified: 'Sat, 26 Dec 2026 11:18:07 GMT', server: waitress}
      changes: {configs/billing: reply.data}
      seal: 00000000-083c34b2
  - model:
      new_messages:
      - {tool: call_e093aa3ebe540e0d0ef52857, result: {id: billing, last_modified: 1798283887495}}
      reply:
        text: I created billing. Shall I configure it?
        extra: {content: [{$drop: [logprobs]}], id: msg_10672a38c2a405579bd51035}
      envelope: {id: resp_e66424bd6478df6d8afebcf5}
      usage: {input_tokens: 517, output_tokens: 11, seconds: 0.01, cost: 0.000572}
  - model:
      system: Hand each request to the agent whose job it is.
      tools: [transfer_to_configs]
      new_messages: [{user: 'Yes, set its timeout to 60'}]
      reply:
        tool_calls:
        - id: call_4805e60f2dca6da2544a923c
          name: transfer_to_configs
          args: {}
          extra: {id: fc_1de7a3eea34225ff344b13eb}
      envelope: {id: resp_3590571256806421ebb7c499}
      usage: {input_tokens: 278, output_tokens: 10, seconds: 0.01, cost: 0.000328}
  - model:
      system: You manage the configuration service. Look a config up before you change it.
      tools: [get_config, create_config, configure, delete_config]
      new_messages: [{tool: call_4805e60f2dca6da2544a923c, result: {assistant: configs}}]
      reply:
        tool_calls:
        - id: call_07ac6ce275bd9e85b75ac117
          name: get_config
          args: {name: billing}
          extra: {id: fc_43a8ae0004f719ad44d7dbcd}
      envelope: {id: resp_a87c99bbca0467cde389bbe0}
      usage: {input_tokens: 597, output_tokens: 12, seconds: 0.01, cost: 0.000657}
  - kinto:
      request: GET /collections/configs/records/billing
      own_headers: {authorization: redacted-var-KINTO_AUTH}
      status: 200
      reply_headers: {etag: '"1798283887495"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, last_modified: 1798283887495}
      other_headers: {cache-control: 'no-cache, no-store', date: 'Sat, 26 Dec 2026 11:18:07 GMT', last-modified: 'Sat, 26 Dec 2026 11:18:07 GMT', server: waitress}
      seal: 7f60ca56-8cec8673
  - model:
      new_messages:
      - {tool: call_07ac6ce275bd9e85b75ac117, result: {id: billing, last_modified: 1798283887495}}
      reply:
        tool_calls:
        - id: call_18269cd5379ddbde4c0d43c0
          name: configure
          args: {name: billing, timeout: 60}
          extra: {id: fc_4ccfb1198cb9f7a5b2695619}
      envelope: {id: resp_7f86ac0ed827aa964b31b19f}
      usage: {input_tokens: 681, output_tokens: 16, seconds: 0.01, cost: 0.000761}
  - kinto:
      request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      own_headers: {authorization: redacted-var-KINTO_AUTH}
      status: 200
      reply_headers: {etag: '"1798283887551"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {id: billing, timeout: 60, last_modified: 1798283887551}
      other_headers: {date: 'Sat, 26 Dec 2026 11:18:07 GMT', last-modified: 'Sat, 26 Dec 2026 11:18:07 GMT', server: waitress}
      changes: {configs/billing: reply.data}
      seal: 7f60ca56-c3a49fb2
  - model:
      new_messages:
      - tool: call_18269cd5379ddbde4c0d43c0
        result: {id: billing, timeout: 60, last_modified: 1798283887551}
      reply:
        text: billing now times out after 60 s.
        extra: {content: [{$drop: [logprobs]}], id: msg_46d04b63e4e768b132b491af}
      envelope: {id: resp_0eb973e6e3f89d2c6837bf0c}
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
