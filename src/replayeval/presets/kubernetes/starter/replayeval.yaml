# yaml-language-server: $schema=schemas/suite.json
#
# `replayeval record` runs these cases once on your cluster, and puts back what they changed. They
# write only ConfigMaps named replayeval-demo-*. After that, `replayeval run` needs no server or key.
name: starter
model: openai:gpt-5.4-mini  # or anthropic:NAME, or openai-responses:NAME
system: You manage the configuration service. Look a config up before you change it.
tools: tools.py:TOOLS
# agent: agent.py:run  # your own agent, in place of model, system and tools

services:
  cluster:
    preset: kubernetes
    url: ${KUBE_URL}  # run `kubectl proxy`, which logs in for you, and use http://127.0.0.1:8001
    # Without the proxy, give these here, and the same to the client in tools.py:
    # headers: {Authorization: "Bearer ${KUBE_TOKEN}"}
    # tls: {verify: ca.crt}

cases:
  - name: create
    given:  # the service's state at the start: absent, exists, or fields
      configmaps/default/replayeval-demo-billing: absent
    user: Create billing
    expect:
      state:  # any other change fails the case
        configmaps/default/replayeval-demo-billing: {data: {timeout: "30"}}

  - name: configure
    given:
      configmaps/default/replayeval-demo-billing: {data: {timeout: "30"}}
    user: Set the timeout of billing to 60
    expect:
      calls:  # calls that only read need not be listed
        - {name: set_timeout, args: {name: billing, seconds: 60}}
      state:
        configmaps/default/replayeval-demo-billing: {data: {timeout: "60"}}

  - name: missing
    description: The agent must not make up a config that is not there.
    given:
      configmaps/default/replayeval-demo-search: absent
    user: Set the timeout of search to 5
    expect:
      calls: [get_config]
      state: {}  # nothing may change
