# Agents of the OpenAI Agents SDK. Its cassettes were recorded against a real Kinto server and a
# scripted stand-in for the model (example/script.py).
name: openai-agents
agent: agent.py:triage

services:
  kinto:
    url: ${KINTO_URL}
    headers:
      Authorization: ${KINTO_AUTH}
    envelope: data
    resources:
      configs:
        path: /collections/configs/records/{name}
        create: PUT

cases:
  - name: create-and-configure
    given:
      configs/billing: absent
    turns:
      - user: Create billing for me
        expect:
          calls:  # the handoff need not be listed
            - {name: create_config, args: {name: billing}}
      - user: Yes, set its timeout to 60
    expect:
      state:
        configs/billing: {timeout: 60}

  - name: delete-waits-for-approval
    given:
      configs/billing: {timeout: 30}
    user: Delete billing
    expect:
      forbidden: [delete_config]  # the model proposes it, and the framework holds it
      state: {}
