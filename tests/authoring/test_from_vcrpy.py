"""The steps of docs/from-vcrpy.md, on a cassette that the real vcrpy wrote."""

import subprocess
import sys

from example.scripted_model import Call
from tests.support.model import in_turn
from tests.support.projects import CONFIGURE, rest_suite

AGENT = """
    import json, os, urllib.request

    def post(url, body, method="POST"):
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(url, json.dumps(body).encode(), headers, method=method)
        return json.load(urllib.request.urlopen(request))

    def run(messages):
        url = os.environ.get("OPENAI_BASE_URL", "https://api.openai.com/v1") + "/chat/completions"
        while True:
            message = post(url, {"model": "m", "messages": messages})["choices"][0]["message"]
            messages.append(message)
            if not message.get("tool_calls"):
                return message["content"]
            for call in message["tool_calls"]:
                args = json.loads(call["function"]["arguments"])
                item = f"{os.environ['CONFIG_URL']}/configs/{args.pop('name')}"
                result = json.dumps(post(item, args, "PATCH"))
                messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
"""
OLD_TEST = f"""
import agent, vcr
with vcr.use_cassette("old.yaml"):
    agent.run([{{"role": "user", "content": {CONFIGURE["user"]!r}}}])
"""


def test_an_old_cassette_becomes_a_passing_case(workspace, rest, model_server):
    rest.timestamps = False
    rest.add("/configs", name="billing", timeout=30, owner="ops")
    model_server.script = in_turn(Call("configure", {"name": "billing", "timeout": 60}), "Done.")
    workspace.write("agent.py", AGENT)
    env = {**model_server.env, "CONFIG_URL": rest.url}
    subprocess.run([sys.executable, "-c", OLD_TEST], cwd=workspace.path, env=env, check=True)
    case = {key: value for key, value in CONFIGURE.items() if key != "expect"}
    workspace.write("replayeval.yaml", rest_suite(case, agent="agent.py:run"))

    for command in (
        f"import old.yaml -o cassettes/demo/configure.yaml --service config={rest.url}",
        "accept",
        "run",
    ):
        assert (outcome := workspace.cli(*command.split())).code == 0, outcome
    assert workspace.load("replayeval.yaml")["cases"] == [CONFIGURE]
