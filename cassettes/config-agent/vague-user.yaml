format: 1
# Yours to edit: goes on top of the case's `given`, and survives re-recording.
state: {}
found: {}
runs:
- given: {configs/billing: {timeout: 30, owner: payments}}
  seeded: {configs/billing: {timeout: 30, owner: payments, id: billing, last_modified: 1798283862675}}
  seal: fd951afa
  complete: true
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
      envelope: {id: chatcmpl_6c9fdab7108c0cb7450fe6ec, created: 1798283862, choices: [{message: {refusal: null}}]}
      usage: {input_tokens: 324, output_tokens: 15, seconds: 0.01, cost: 0.0003105}
  - model:
      api: openai-chat
      settings: {model: gpt-5.4-mini, seed: 42}
      system: You manage the configuration service. Look a config up before you change or use it.
      tools: [get_config, create_config, configure, delete_config, create_route]
      new_messages: [{user: 'One of my configs times out too soon. Can you double that?'}]
      reply: {text: 'Which config is it?'}
      envelope: {id: chatcmpl_962bc86181a0daca71311caf, created: 1798283862, choices: [{message: {refusal: null}}]}
      usage: {input_tokens: 388, output_tokens: 5, seconds: 0.01, cost: 0.0003135}
  - model:
      simulated_user: true
      continues: 1
      new_messages: [{user: 'Which config is it?'}]
      reply: {text: It is billing.}
      envelope: {id: chatcmpl_18116c3f4d37b09ab5ade61f}
      usage: {input_tokens: 361, output_tokens: 4, seconds: 0.01, cost: 0.00028875}
  - model:
      continues: 2
      new_messages: [{user: It is billing.}]
      reply:
        tool_calls: [{id: call_6898fc466ccd59fed9cd2cdb, name: get_config, args: {name: billing}}]
      envelope: {id: chatcmpl_c8c93dd607edf89181e56634}
      usage: {input_tokens: 414, output_tokens: 12, seconds: 0.01, cost: 0.0003645}
  - kinto:
      request: GET /collections/configs/records/billing
      own_headers: {authorization: redacted-var-KINTO_AUTH}
      status: 200
      reply_headers: {etag: '"1798283862675"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798283862675}
      other_headers: {cache-control: 'no-cache, no-store', date: 'Sat, 26 Dec 2026 11:17:42 GMT', last-modified: 'Sat, 26 Dec 2026 11:17:42 GMT', server: waitress}
      seal: ffccc99a-f7472dea
  - model:
      new_messages:
      - tool: call_6898fc466ccd59fed9cd2cdb
        result: {timeout: 30, owner: payments, id: billing, last_modified: 1798283862675}
      reply: {text: 'Its timeout is 30 s. Shall I set billing to 60 s?'}
      envelope: {id: chatcmpl_80888115c2a8e5a893835354}
      usage: {input_tokens: 501, output_tokens: 13, seconds: 0.01, cost: 0.00043425}
  - model:
      simulated_user: true
      continues: 3
      new_messages: [{user: 'Its timeout is 30 s. Shall I set billing to 60 s?'}]
      reply: {text: 'Yes, please.'}
      envelope: {id: chatcmpl_2a81371a8437c64eba638558}
      usage: {input_tokens: 394, output_tokens: 4, seconds: 0.01, cost: 0.0003135}
  - model:
      continues: 5
      new_messages: [{user: 'Yes, please.'}]
      reply:
        tool_calls:
        - {id: call_6b0510458c76003cf0cda906, name: configure, args: {name: billing, timeout: 60}}
      envelope: {id: chatcmpl_39a6e1fe8833d93345b9b2f0}
      usage: {input_tokens: 534, output_tokens: 16, seconds: 0.01, cost: 0.0004725}
  - kinto:
      request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      own_headers: {authorization: redacted-var-KINTO_AUTH}
      status: 200
      reply_headers: {etag: '"1798283862726"'}
      reply:
        permissions:
          write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
        data: {timeout: 60, owner: payments, id: billing, last_modified: 1798283862726}
      other_headers: {date: 'Sat, 26 Dec 2026 11:17:42 GMT', last-modified: 'Sat, 26 Dec 2026 11:17:42 GMT', server: waitress}
      changes: {configs/billing: reply.data}
      seal: ffccc99a-fdb134d7
  - model:
      new_messages:
      - tool: call_6b0510458c76003cf0cda906
        result: {timeout: 60, owner: payments, id: billing, last_modified: 1798283862726}
      reply: {text: Done.}
      envelope: {id: chatcmpl_b66cb6576607639db6b6cffa}
      usage: {input_tokens: 624, output_tokens: 2, seconds: 0.01, cost: 0.000477}
  - model:
      simulated_user: true
      continues: 6
      new_messages: [{user: Done.}]
      reply:
        tool_calls: [{id: call_9887711e1eb96161184fd447, name: end_conversation, args: {outcome: done}}]
      envelope: {id: chatcmpl_fadf85eaeb6573d8abb75452}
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
