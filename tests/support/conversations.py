"""One conversation, a model that gets it right and one that does not, and each sort of agent."""

import sys

from example.scripted_model import Call
from tests.support.projects import rest_suite

ASKS_FIRST = {
    "name": "asks-first",
    "given": {"configs/billing": {"timeout": 30}},
    "turns": [
        {
            "user": "Raise billing's timeout",
            "expect": {"state": {}, "reply": {"$contains": "seconds"}},
        },
        {"user": "Yes, to 60"},
    ],
    "expect": {
        "confirm": {"before": "writes", "user": {"$regex": "^Yes"}},
        "state": {"configs/billing": {"timeout": 60}},
    },
}

_CONFIGURE = Call("configure", {"name": "billing", "timeout": 60})


def careful(conversation):
    if conversation.user.startswith("Yes"):
        return "Done." if conversation.results else _CONFIGURE
    if conversation.results:
        return "It is 30. To how many seconds?"
    return Call("get", {"name": "billing"})


def hasty(conversation):
    return "Done." if conversation.results else _CONFIGURE


_FUNCTION = """
    import json, os, sys

    import httpx
    import tools

    URL = os.environ.get("OPENAI_BASE_URL", "https://api.openai.com/v1") + "/chat/completions"
    client = httpx.Client()

    def run(messages):
        while True:
            answer = client.post(URL, json={"model": "m", "messages": messages}).json()
            messages.append(said := answer["choices"][0]["message"])
            if not said.get("tool_calls"):
                return said["content"]
            for call in said["tool_calls"]:
                function = call["function"]
                result = getattr(tools, function["name"])(**json.loads(function["arguments"]))
                told = {"tool_call_id": call["id"], "content": json.dumps(result)}
                messages.append({"role": "tool", **told})

    if __name__ == "__main__":
        print(run(json.load(sys.stdin)))
"""
_PYDANTIC_AI = """
    import tools
    from pydantic_ai import Agent

    agent = Agent("anthropic:m", system_prompt="Ask first.", tools=[tools.get, tools.configure])
"""
AGENTS = {
    "loop": ("", {}),
    "function": (_FUNCTION, {"agent": "agent.py:run"}),
    "pydantic-ai": (_PYDANTIC_AI, {"agent": "agent.py:agent"}),
    "process": (_FUNCTION, {"agent": None, "command": [sys.executable, "-B", "agent.py"]}),
}


def with_agent(project, agent, *cases, **keys):
    """Write one of `AGENTS` and a suite for it into a `rest_project`."""
    code, agent_keys = AGENTS[agent]
    project.write("agent.py", code)
    project.write("replayeval.yaml", rest_suite(*cases, **agent_keys, **keys))
