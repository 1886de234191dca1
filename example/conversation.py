"""The example's first three cases, in Python: replayeval run example/conversation.py:suite"""

from replayeval import Conversation, Suite

chat = Conversation()
chat.user("Hey").case("greet", calls=[], reply={"$regex": r"\w"})
chat.assistant("Hello! How can I help you?")

chat.user("Create billing for me")
create = {"name": "create_config", "args": {"name": "billing"}}
absent, exists = {"configs/billing": "absent"}, {"configs/billing": "exists"}
chat.case("create", given=absent, calls=[create], state=exists)
chat.tool_call("create_config", {"name": "billing"}, id="call_1").tool_result("success")
chat.assistant("I created billing. Shall I configure it?")

chat.user("Yes, set its timeout to 60")
configure = {"name": "configure", "args": {"name": "billing", "timeout": 60}}
billing = {"configs/billing": {"timeout": 30, "owner": "payments"}}
configured = {"configs/billing": {"timeout": 60}}
chat.case("configure", given=billing, calls=[configure], state=configured)

kinto = {
    "url": "${KINTO_URL}",
    "headers": {"Authorization": "${KINTO_AUTH}"},
    "envelope": "data",
    "resources": {
        "configs": {"path": "/collections/configs/records/{name}", "create": "PUT"},
        "routes": {"path": "/collections/routes/records/{id}", "key": "name"},
    },
}
suite = Suite(
    name="config-agent",
    model="openai:gpt-5.4-mini",
    system="You manage the configuration service. Look a config up before you change or use it.",
    tools="tools.py:TOOLS",
    services={"kinto": kinto},
    cases=chat.cases,
)
