# First written by `replayeval record` against the scripted stand-ins in stand_ins.py.
format: 1
# Yours to edit: goes on top of the case's `given`, and survives re-recording.
state: {}
found: {}
runs:
- given: {configs/billing: {timeout: 10, owner: payments}}
  seeded:
    configs/billing:
      name: billing
      timeout: 10
      owner: payments
      updated_at: '2026-12-26T11:18:16.206264+00:00'
  seal: c61656c1
  complete: true
  steps:
  - model:
      api: openai-chat
      settings: {model: gpt-5.4-mini, seed: 42}
      system: You manage the configuration service. Look a config up before you change it.
      tools: [get_config, create_config, set_timeout]
      new_messages:
      - {user: Create billing}
      - {tool_calls: [{id: call_1, name: create_config, args: {name: billing}}]}
      - {tool: call_1, result: created}
      - {assistant: 'I created billing. Shall I configure it?'}
      - {user: 'Yes, set the timeout of billing to 60'}
      reply:
        tool_calls: [{id: call_751c609ce298, name: get_config, args: {name: billing}, spelling: spaced}]
      envelope: {id: scripted-3f4dbb37c4f9, created: 1798283896, model: scripted-stand-in, $drop: [usage]}
      usage: {seconds: 0.01}
  - config:
      request: GET /configs/billing
      own_headers: {authorization: Bearer redacted-var-CONFIG_TOKEN}
      status: 200
      reply: {name: billing, timeout: 10, owner: payments, updated_at: '2026-12-26T11:18:16.206264+00:00'}
      reply_layout: spaced
      other_headers: {server: BaseHTTP/0.6 Python/3.11.7, date: 'Sat, 26 Dec 2026 11:18:16 GMT'}
      seal: e68eab12-89da49a4
  - model:
      new_messages:
      - tool: call_751c609ce298
        result:
          name: billing
          timeout: 10
          owner: payments
          updated_at: '2026-12-26T11:18:16.206264+00:00'
      reply:
        tool_calls:
        - id: call_22b6d085dc77
          name: set_timeout
          args: {name: billing, seconds: 60}
          spelling: spaced
      envelope: {id: scripted-71000718df95}
      usage: {seconds: 0.01}
  - config:
      request: PATCH /configs/billing
      json: {timeout: 60}
      own_headers: {authorization: Bearer redacted-var-CONFIG_TOKEN}
      status: 200
      reply: {name: billing, timeout: 60, owner: payments, updated_at: '2026-12-26T11:18:16.227085+00:00'}
      reply_layout: spaced
      other_headers: {server: BaseHTTP/0.6 Python/3.11.7, date: 'Sat, 26 Dec 2026 11:18:16 GMT'}
      changes: {configs/billing: reply}
      seal: e68eab12-11b18643
  - model:
      new_messages:
      - tool: call_22b6d085dc77
        result:
          name: billing
          timeout: 60
          owner: payments
          updated_at: '2026-12-26T11:18:16.227085+00:00'
      reply: {text: The timeout of billing is now 60 seconds.}
      envelope: {id: scripted-63dd88801ea1}
      usage: {seconds: 0.01}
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
      description: Create a config with the default settings.
      parameters:
        additionalProperties: false
        properties: {name: {type: string}}
        required: [name]
        type: object
  set_timeout:
    type: function
    function:
      name: set_timeout
      description: Set a config's timeout.
      parameters:
        additionalProperties: false
        properties: {name: {type: string}, seconds: {type: integer}}
        required: [name, seconds]
        type: object
