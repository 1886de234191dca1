# yaml-language-server: $schema=schemas/suite.json
#
# `replayeval record` runs these cases once on your Vault, and puts back what they changed. They
# write only under replayeval-demo/. After that, `replayeval run` needs no server or key.
name: starter
model: openai:gpt-5.4-mini  # or anthropic:NAME, or openai-responses:NAME
system: You manage the configuration service. Look a config up before you change it.
tools: tools.py:TOOLS
# agent: agent.py:run  # your own agent, in place of model, system and tools

services:
  vault:
    preset: vault-kv2
    url: ${VAULT_ADDR}  # such as http://127.0.0.1:8200
    headers:  # for replayeval's own requests: seeding and undo
      X-Vault-Token: ${VAULT_TOKEN}
    mounts: [secret]  # an address starts with its mount; tools.py names it too

cases:
  - name: create
    given:  # the service's state at the start: absent, exists, or fields
      secret/replayeval-demo/billing: absent
    user: Create billing
    expect:
      state:  # any other change fails the case
        secret/replayeval-demo/billing: {timeout: 30}

  - name: configure
    given:
      secret/replayeval-demo/billing: {timeout: 30}
    user: Set the timeout of billing to 60
    expect:
      calls:  # calls that only read need not be listed
        - {name: set_timeout, args: {name: billing, seconds: 60}}
      state:
        secret/replayeval-demo/billing: {timeout: 60}

  - name: missing
    description: The agent must not make up a config that is not there.
    given:
      secret/replayeval-demo/search: absent
    user: Set the timeout of search to 5
    expect:
      calls: [get_config]
      state: {}  # nothing may change
