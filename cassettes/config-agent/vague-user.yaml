format: 1
# Yours to edit: goes on top of the case's `given`, and survives re-recording.
state: {}
found: {}
runs:
- given: {configs/billing: {timeout: 30, owner: payments}}
  seeded: {configs/billing: {timeout: 30, owner: payments, id: billing, last_modified: 1798278911937}}
  seal: 395cc1fb
  steps:
  - model:
      simulated_user: true
      api: openai-chat
      settings: {model: gpt-5.4-mini, seed: 42}
      system: |-
        You play a person who is chatting with an AI assistant. You are the user, never the assistant.

        Your goal: Have the timeout of your config doubled

        What you know:
        - Your config is called billing.

        How you behave: Vague at first. Begins with "Yes" when agreeing to a change.

        Rules:
        - Write only your next message to the assistant, in plain text.
        - State no fact, name, number or id unless it stands above or the assistant told you it.
        - Agreeing to something does not make it happen. After you say yes, wait for the assistant's answer.
        - When the assistant reports that your goal is reached, or will not do it, call end_conversation with the outcome "done".
        - If you cannot go on without a fact that you do not have, never make one up. Call end_conversation with the outcome "missing_facts".
      tools: [end_conversation]
      new_messages: [{user: (The chat has just opened. Write your first message.)}]
      reply: {text: 'One of my configs times out too soon. Can you double that?'}
      envelope: {id: chatcmpl_7af38b133c14644c428e4de4, created: 1798278911, choices: [{message: {refusal: null}}]}
      usage: {input_tokens: 324, output_tokens: 15, seconds: 0.01, cost: 0.0003105}
  - model:
      api: openai-chat
      settings: {model: gpt-5.4-mini, seed: 42}
      system: You manage the configuration service. Look a config up before you change or use it.
      tools: [get_config, create_config, configure, delete_config, create_route]
      new_messages: [{user: 'One of my configs times out too soon. Can you double that?'}]
      reply: {text: 'Which config is it?'}
      envelope: {id: chatcmpl_29713d1e1e9299e47e73fbfa, created: 1798278911, choices: [{message: {refusal: null}}]}
      usage: {input_tokens: 388, output_tokens: 5, seconds: 0.01, cost: 0.0003135}
  - model:
      simulated_user: true
      continues: 1
      new_messages: [{user: 'Which config is it?'}]
      reply: {text: It is billing.}
      envelope: {id: chatcmpl_d017afab1919a0056e17345b}
      usage: {input_tokens: 361, output_tokens: 4, seconds: 0.01, cost: 0.00028875}
  - model:
      continues: 2
      new_messages: [{user: It is billing.}]
      reply:
        tool_calls: [{id: call_f067d23a4c26cdbae7502831, name: get_config, args: {name: billing}}]
      envelope: {id: chatcmpl_2623d1cd3436bcf550434380}
      usage: {input_tokens: 414, output_tokens: 12, seconds: 0.01, cost: 0.0003645}
  - kinto:
      request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798278911937"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798278911937}
      seal: b219b12d-f2531766
  - model:
      new_messages:
      - tool: call_f067d23a4c26cdbae7502831
        result: {timeout: 30, owner: payments, id: billing, last_modified: 1798278911937}
      reply: {text: 'Its timeout is 30 s. Shall I set billing to 60 s?'}
      envelope: {id: chatcmpl_1890231de9c20fc3bc48cd1e}
      usage: {input_tokens: 501, output_tokens: 13, seconds: 0.01, cost: 0.00043425}
  - model:
      simulated_user: true
      continues: 3
      new_messages: [{user: 'Its timeout is 30 s. Shall I set billing to 60 s?'}]
      reply: {text: 'Yes, please.'}
      envelope: {id: chatcmpl_23b8256cd40463e04d9b5238}
      usage: {input_tokens: 394, output_tokens: 4, seconds: 0.01, cost: 0.0003135}
  - model:
      continues: 5
      new_messages: [{user: 'Yes, please.'}]
      reply:
        tool_calls:
        - {id: call_87a193a43ddc9ab659226163, name: configure, args: {name: billing, timeout: 60}}
      envelope: {id: chatcmpl_fcd4cd56ef94c08115e3bc32}
      usage: {input_tokens: 534, output_tokens: 16, seconds: 0.01, cost: 0.0004725}
  - kinto:
      request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      status: 200
      reply_headers: {etag: '"1798278912004"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {timeout: 60, owner: payments, id: billing, last_modified: 1798278912004}
      changes: {configs/billing: reply.data}
      seal: b219b12d-f63553bc
  - model:
      new_messages:
      - tool: call_87a193a43ddc9ab659226163
        result: {timeout: 60, owner: payments, id: billing, last_modified: 1798278912004}
      reply: {text: Done.}
      envelope: {id: chatcmpl_f7f21c8e0ff6e0e8cc34f675, created: 1798278912}
      usage: {input_tokens: 624, output_tokens: 2, seconds: 0.01, cost: 0.000477}
  - model:
      simulated_user: true
      continues: 6
      new_messages: [{user: Done.}]
      reply:
        tool_calls: [{id: call_6e04653dbc2959126b8823f8, name: end_conversation, args: {outcome: done}}]
      envelope: {id: chatcmpl_7d2bc1e9d3227b0c2f259d0c, created: 1798278912}
      usage: {input_tokens: 416, output_tokens: 14, seconds: 0.01, cost: 0.000375}
tools:
  end_conversation:
    type: function
    function:
      name: end_conversation
      description: Leave the chat. Call this only when you expect nothing more from the assistant.
      parameters:
        type: object
        properties: {outcome: {type: string, enum: [done, missing_facts]}}
        required: [outcome]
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
