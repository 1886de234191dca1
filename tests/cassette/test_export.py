"""`export`, judged by vcrpy itself and by importing the result again."""

import json
import runpy
import sys

import pytest
import requests
import vcr

from example.scripted_model import Call
from replayeval.cassette.file import load_cassette, save_cassette
from replayeval.cassette.recording import Cassette, HttpStep, ModelStep, Recording
from replayeval.core.http import NoResponse, Request, Response
from replayeval.providers.calls import ANTHROPIC, CHAT
from replayeval.providers.replies import read_reply
from tests.support import wire
from tests.support.model import in_turn, told
from tests.support.projects import CONFIGURE, rest_suite
from tests.support.shared import SHARED

CASSETTE = "cassettes/demo/configure.yaml"
TRAFFIC = sorted(SHARED.glob("*model-traffic/*.yaml"))
AGENT = """
    import tools
    from pydantic_ai import Agent

    agent = Agent("MODEL", tools=[tools.get, tools.configure])
"""


@pytest.mark.parametrize("model", ["openai-chat:m", "openai-responses:m", "anthropic:m"])
def test_vcrpy_replays_an_export_under_the_same_agent(rest_project, model_server, rest, model):
    configure = Call("configure", {"name": "billing", "timeout": 60})
    model_server.script = in_turn(configure, Call("get", {"name": "billing"}), told)
    rest_project.write("agent.py", AGENT.replace("MODEL", model))
    fault = {"request": "PATCH /configs/billing", "status": 503, "applied": True}
    case = {**CONFIGURE, "faults": [fault]}
    rest_project.write("replayeval.yaml", rest_suite(case, agent="agent.py:agent"))
    (recorded,) = rest_project.record().cases["configure"]["runs"]
    urls = ["--service", f"config={rest.url}", "--model-url", model_server.env["OPENAI_BASE_URL"]]
    outcome = rest_project.cli("export", CASSETTE, "-o", "vcr.yaml", *urls)
    assert outcome.output == "wrote vcr.yaml (6 requests)\n"

    with rest_project.entered(rest_project.live), vcr.use_cassette("vcr.yaml", record_mode="none"):
        sys.path.insert(0, str(rest_project.path))
        result = runpy.run_path("agent.py")["agent"].run_sync(CONFIGURE["user"])
    parts = (part for message in result.all_messages() for part in message.parts)
    returned = [part.content for part in parts if part.part_kind == "tool-return"]
    assert result.output == recorded["reply"]
    assert returned == json.loads(recorded["reply"]) and returned[0]["status"] == 503


@pytest.mark.skipif(not TRAFFIC, reason="../shared has no model traffic")
@pytest.mark.parametrize("path", TRAFFIC, ids=lambda path: path.stem)
def test_real_traffic_loses_no_call_on_its_way_out_and_back(workspace, path):
    def calls(name):
        steps = load_cassette(workspace.path / name).runs[0].steps
        return [
            (step.call.api, step.call.deployment, step.call.request, read_reply(step.call))
            if isinstance(step, ModelStep)
            else step
            for step in steps
        ]

    workspace.cli("import", path, "-o", "first.yaml")
    for exported in ("vcr.yaml", "session.har"):
        workspace.cli("export", "first.yaml", "-o", exported)
        assert "warning" not in workspace.cli("import", exported, "-o", "second.yaml").output
        assert calls("second.yaml") == calls("first.yaml")


def export(workspace, steps, *flags):
    save_cassette(workspace.path / "case.yaml", Cassette([Recording(steps)]))
    return workspace.cli("export", "case.yaml", *flags)


@pytest.mark.parametrize(
    ("api", "given", "url"),
    [
        (CHAT, "", "https://api.openai.com/v1/chat/completions"),
        (CHAT, "http://a.test:1", "http://a.test:1/v1/chat/completions"),
        (CHAT, "http://a.test/v1beta/openai/", "http://a.test/v1beta/openai/chat/completions"),
        (CHAT, "http://a.test/chat/completions?v=1", "http://a.test/chat/completions?v=1"),
        (ANTHROPIC, "http://a.test/claude", "http://a.test/claude/v1/messages"),
        (ANTHROPIC, "http://a.test/v1", "http://a.test/v1/messages"),
    ],
)
def test_the_model_url_is_taken_as_its_sdk_would_take_it(workspace, api, given, url):
    step = wire.step(api, wire.request(api, wire.user("Hi")), "Hello")
    export(workspace, [step], "-o", "out.har", "--model-url", given)
    (entry,) = json.loads(workspace.read("out.har"))["log"]["entries"]
    assert entry["request"]["url"] == url


def test_vcrpy_gives_the_agent_its_own_answer_and_not_a_hooks(workspace):
    request = Request("GET", "http://a.test/flag")
    steps = [
        HttpStep(request, Response.of_json(200, "before"), by_hook=True),
        HttpStep(request, Response.of_json(200, "after")),
    ]
    export(workspace, steps, "-o", "vcr.yaml")
    with vcr.use_cassette(workspace.path / "vcr.yaml", record_mode="none"):
        assert [requests.get(request.url).json() for _ in steps] == ["after", "before"]


def test_what_is_missing_from_an_export_is_named(shipped):
    lost = HttpStep(Request("GET", "http://a.test/slow"), NoResponse("timeout"))
    assert "GET http://a.test/slow is left out" in export(shipped, [lost], "-o", "a.yaml").output
    source = "cassettes/config-agent/configure.yaml"
    output = shipped.cli("export", source, "-o", "a.har", "--service", "kinta=http://a.test").output
    assert '"kinta" (closest: "kinto")' in output and "--service kinto=URL" in output


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["-o", "out.txt"], "must end in .yaml for vcrpy, or in .har"),
        (["-o", "case.yaml"], "would replace the cassette"),
        (["-o", "a.har", "--service", "config"], "takes a name and a URL"),
        (["-o", "a.har", "--model-url", "localhost:1"], "--model-url takes a URL"),
    ],
)
def test_a_mistaken_command_writes_nothing(workspace, flags, cause):
    outcome = export(workspace, [], *flags)
    assert outcome.code == 2 and cause in outcome.output
    assert list(workspace.files()) == ["case.yaml"]
