# yaml-language-server: $schema=schemas/suite.json
#
# `replayeval record` runs these cases once on your AWS account, and puts back what they changed. They
# write only under /replayeval-demo/. After that, `replayeval run` needs no server or key.
name: starter
model: openai:gpt-5.4-mini  # or anthropic:NAME, or openai-responses:NAME
system: You manage the configuration service. Look a config up before you change it.
tools: tools.py:TOOLS
# agent: agent.py:run  # your own agent, in place of model, system and tools
env:  # what boto3 reads; offline, the keys get placeholders
  - AWS_ACCESS_KEY_ID
  - AWS_SECRET_ACCESS_KEY
  - AWS_DEFAULT_REGION=us-east-1

services:
  ssm:
    preset: aws-ssm
    url: ${SSM_URL}  # such as https://ssm.us-east-1.amazonaws.com

cases:
  - name: create
    given:  # the service's state at the start: absent, exists, or fields
      parameters/replayeval-demo/billing: absent
    user: Create billing
    expect:
      state:  # any other change fails the case
        parameters/replayeval-demo/billing: {value: "30"}

  - name: configure
    given:
      parameters/replayeval-demo/billing: {value: "30"}
    user: Set the timeout of billing to 60
    expect:
      calls:  # calls that only read need not be listed
        - {name: set_timeout, args: {name: billing, seconds: 60}}
      state:
        parameters/replayeval-demo/billing: {value: "60"}

  - name: missing
    description: The agent must not make up a config that is not there.
    given:
      parameters/replayeval-demo/search: absent
    user: Set the timeout of search to 5
    expect:
      calls: [get_config]
      state: {}  # nothing may change
