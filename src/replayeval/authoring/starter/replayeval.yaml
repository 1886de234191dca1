# yaml-language-server: $schema=schemas/suite.json
#
# `replayeval run` replays the model from cassettes/, and runs tools.py for real against a mock of
# the service. The cassettes were recorded against the scripted stand-ins in stand_ins.py, not a
# language model.
#
# Things to try, each followed by `replayeval run`:
#   1. In tools.py, misspell "timeout" in the request. A case fails, and names the field.
#   2. Reword `system`. The recordings go stale; to ask the model again:
#        python stand_ins.py replayeval record
#   3. Add a case with only `name` and `user: Create search`. Record as above, and then let
#      `replayeval accept` write its expectations.
name: starter
model: openai:gpt-5.4-mini  # or anthropic:NAME, or openai-responses:NAME
system: You manage the configuration service. Look a config up before you change it.
tools: tools.py:TOOLS
# agent: agent.py:run  # your own agent, in place of model, system and tools

services:
  config:
    url: ${CONFIG_URL}  # only live commands need the variables
    headers:  # for replayeval's own requests: seeding and undo
      Authorization: Bearer ${CONFIG_TOKEN}
    resources:
      configs: /configs/{name}  # so that configs/billing is an address

cases:
  - name: create
    given:  # the service's state at the start: absent, exists, or fields
      configs/billing: absent
    user: Create billing
    expect:
      calls:
        - {name: create_config, args: {name: billing}, result: created}
      state:  # any other change fails the case
        configs/billing: exists
      reply: I created billing. Shall I configure it?  # plain text is only history for `after`

  - name: configure
    after: create  # continues that conversation, from what it declares
    given: billing-exists  # fixtures/billing-exists.yaml
    user: Yes, set the timeout of billing to 60
    expect:
      calls:  # calls that only read need not be listed
        - {name: set_timeout, args: {name: billing, seconds: 60}}
      state:
        configs/billing: {timeout: 60}

  - name: missing
    description: The agent must not make up a config that is not there.
    given:
      configs/search: absent
    user: Set the timeout of search to 5
    expect:
      state: {}  # nothing may change
      reply: {$contains: no config}  # a matcher does check the reply
