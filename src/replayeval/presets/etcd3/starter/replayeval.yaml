# yaml-language-server: $schema=schemas/suite.json
#
# `replayeval record` runs these cases once on your etcd, and puts back what they changed. They
# write only under replayeval-demo/. After that, `replayeval run` needs no server or key.
name: starter
model: openai:gpt-5.4-mini  # or anthropic:NAME, or openai-responses:NAME
system: You manage the configuration service. Look a config up before you change it.
tools: tools.py:TOOLS
# agent: agent.py:run  # your own agent, in place of model, system and tools

services:
  etcd:
    preset: etcd3
    url: ${ETCD_URL}  # such as http://127.0.0.1:2379

cases:
  - name: create
    given:  # the service's state at the start: absent, exists, or fields
      kv/replayeval-demo/billing: absent
    user: Create billing
    expect:
      state:  # any other change fails the case
        kv/replayeval-demo/billing: {value: {timeout: 30}}

  - name: configure
    given:
      kv/replayeval-demo/billing: {value: {timeout: 30}}
    user: Set the timeout of billing to 60
    expect:
      calls:  # calls that only read need not be listed
        - {name: set_timeout, args: {name: billing, seconds: 60}}
      state:
        kv/replayeval-demo/billing: {value: {timeout: 60}}

  - name: missing
    description: The agent must not make up a config that is not there.
    given:
      kv/replayeval-demo/search: absent
    user: Set the timeout of search to 5
    expect:
      calls: [get_config]
      state: {}  # nothing may change
