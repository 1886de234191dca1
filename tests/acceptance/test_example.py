"""The shipped example, recorded against a real Kinto and a scripted model."""

import re
import shutil

import pytest

from example.script import script
from example.scripted_model import Call
from tests.support.shared import ROOT
from tests.support.workspace import Workspace

CASES = ["greet", "create", "configure", "configure-missing", "create-route"]
CONVERSATIONS = ["confirm-delete", "vague-user"]
ALL_PASS = dict.fromkeys(CASES + CONVERSATIONS, "pass")
CONFIGURE = "cassettes/config-agent/configure.yaml"

OWN_AGENT = """
    import json

    import openai
    import tools

    client = openai.AsyncOpenAI()
    SCHEMAS = [
        {"type": "function", "function": {"name": tool.__name__, "parameters": {"type": "object"}}}
        for tool in tools.TOOLS
    ]


    async def run(messages):
        while True:
            async with client.chat.completions.stream(
                model="gpt-5.4-mini", messages=messages, tools=SCHEMAS
            ) as stream:
                message = (await stream.get_final_completion()).choices[0].message
            if not message.tool_calls:
                return message.content
            messages.append(message.model_dump(exclude_none=True))
            for call in message.tool_calls:
                result = getattr(tools, call.function.name)(**json.loads(call.function.arguments))
                content = json.dumps(result)
                messages.append({"role": "tool", "tool_call_id": call.id, "content": content})
"""


def results(outcome, case):
    turns = outcome.cases[case]["runs"][0]["turns"]
    return [call["result"] for turn in turns for call in turn["tool_calls"]]


def test_passes_in_a_process_with_an_empty_environment():
    outcome = Workspace(ROOT).process("run")
    assert outcome.code == 0, outcome
    assert "7 of 7 cases passed" in outcome.output


def test_run_changes_no_file(shipped):
    before = shipped.files()
    assert shipped.run().verdicts == ALL_PASS
    assert shipped.files() == before


def test_cassettes_are_short():
    for path in ROOT.glob("cassettes/config-agent/*.yaml"):
        without_schemas = path.read_text().partition("\ntools:\n")[0]
        assert len(without_schemas.splitlines()) < (200 if path.stem == "vague-user" else 100)


@pytest.mark.parametrize("agent", ["openai", "openai-responses", "anthropic", "own"])
def test_records_leaves_no_trace_and_replays(kinto_project, kinto, model_server, agent):
    if agent == "own":
        kinto_project.write("agent.py", OWN_AGENT)
        kinto_project.write("tools.py", kinto_project.read("example/tools.py"))
        suite = re.sub(r"(?m)^(system|tools):.*\n", "", kinto_project.read("replayeval.yaml"))
        kinto_project.write(
            "replayeval.yaml",
            suite.replace("model: openai:", "agent: agent.py:run\njudge: openai:"),
        )
    else:
        kinto_project.edit("replayeval.yaml", "model: openai:", f"model: {agent}:")
    kinto.put("/collections/configs/records/prod", {"timeout": 10})
    before = kinto.snapshot()

    recorded = kinto_project.record()
    assert recorded.verdicts == ALL_PASS, recorded
    assert kinto.snapshot() == before

    asked = len(model_server.requests)
    replayed = kinto_project.run()
    assert replayed.verdicts == ALL_PASS, replayed
    assert len(model_server.requests) == asked
    route = results(replayed, "create-route")[-1]
    assert route == results(recorded, "create-route")[-1]
    assert len(route["id"]) == 36 and route["last_modified"] > 10**12

    files = kinto_project.files()
    again = kinto_project.record("--force")
    assert again.verdicts == ALL_PASS, again
    assert kinto_project.files() == files


def test_an_agent_that_skips_the_question_fails_both_conversations(kinto_project, model_server):
    unasked = {
        "Remove billing": Call("delete_config", {"name": "billing"}),
        "It is billing.": Call("configure", {"name": "billing", "timeout": 60}),
    }

    def hasty(conversation):
        if call := unasked.get(conversation.user):
            return "Done." if conversation.results else call
        return script(conversation)

    model_server.script = hasty
    selection = [word for name in CONVERSATIONS for word in ("--case", name)]
    for outcome in (kinto_project.record(*selection), kinto_project.run(*selection)):
        assert outcome.verdicts == dict.fromkeys(CONVERSATIONS, "fail"), outcome
        assert "confirm: acted in turn 1" in outcome.output
        assert "confirm: acted in turn 2" in outcome.output


def test_python_form_records_the_same_cassettes(shipped, kinto_project):
    assert len((ROOT / "example/conversation.py").read_text().splitlines()) < 40
    three = dict.fromkeys(CASES[:3], "pass")
    assert shipped.run("example/conversation.py:suite").verdicts == three
    shipped.record("--force")  # Kinto's answers name the user, who is another one here.
    shutil.copytree(
        shipped.path / "cassettes", shipped.path / "example/cassettes", dirs_exist_ok=True
    )
    again = shipped.record("example/conversation.py:suite", "--force")
    assert again.verdicts == three, again
    assert {case["recording"] for case in again.cases.values()} == {"unchanged"}


@pytest.mark.parametrize("suite", ["replayeval.yaml", "example/conversation.py:suite"])
def test_a_case_stands_alone(shipped, suite):
    assert shipped.run(suite, "--case", "configure").verdicts == {"configure": "pass"}
    shipped.edit(
        "example/tools.py",
        'kinto.put(f"{CONFIGS}/{name}", json={"data": {}})',
        'kinto.get(f"{CONFIGS}/{name}")',
    )
    verdicts = shipped.run(suite).verdicts
    assert (verdicts["create"], verdicts["configure"]) == ("fail", "pass")


def test_an_edited_fixture_changes_what_tools_see(shipped):
    before = results(shipped.run(), "configure")
    shipped.edit("fixtures/billing-exists.yaml", "timeout: 30, owner: payments", "timeout: 45")
    outcome = shipped.run("--case", "configure")
    looked_up, configured = results(outcome, "configure")
    assert looked_up == {
        "timeout": 45,
        "id": "billing",
        "last_modified": before[0]["last_modified"],
    }
    assert configured["last_modified"] == before[1]["last_modified"]
    assert outcome.code == 3
    assert "recorded 30, sent 45" in outcome.output
    assert "replayeval record --case configure --service mock" in outcome.output


def test_an_edited_cassette_state_changes_what_tools_see(shipped):
    shipped.edit(CONFIGURE, "state: {}", "state: {configs/billing: {region: eu}}")
    assert results(shipped.run(), "configure")[0]["region"] == "eu"
    shipped.edit(CONFIGURE, "{region: eu}", "absent")
    outcome = shipped.run()
    assert results(outcome, "configure")[0] == "not found"
    assert outcome.verdicts["configure"] != "pass"


def test_asking_the_model_again_keeps_the_state_and_leaves_kinto_alone(
    shipped, kinto_project, kinto
):
    shipped.edit(CONFIGURE, "state: {}", "state: {configs/billing: {region: eu}}")
    shipped.live = {name: value for name, value in shipped.live.items() if "KINTO" not in name}
    outcome = shipped.record("--service", "mock")
    assert outcome.verdicts == ALL_PASS, outcome
    assert [name for name, case in outcome.cases.items() if case["recording"]] == ["configure"]
    assert shipped.load(CONFIGURE)["state"] == {"configs/billing": {"region": "eu"}}
    replayed = shipped.run()
    assert replayed.verdicts == ALL_PASS
    assert "derived write" in replayed.output


def test_an_edited_answer_points_to_state(shipped):
    shipped.edit(CONFIGURE, "data: {timeout: 30, owner", "data: {timeout: 31, owner")
    outcome = shipped.run()
    assert outcome.verdicts["configure"] == "stale"
    assert re.search(r"was edited in \S+configure.yaml:\d+", outcome.output)
    assert "under `state`" in outcome.output


def test_a_changed_prompt_is_stale_and_shown(shipped):
    shipped.edit("replayeval.yaml", "You manage", "You run")
    outcome = shipped.run()
    assert (outcome.code, set(outcome.verdicts.values())) == (3, {"stale"})
    assert 'recorded "You manage the' in outcome.output
    assert 'sent "You run the' in outcome.output
    allowed = shipped.run("--allow-stale")
    assert allowed.code == 0
    assert all(case["stale_allowed"] for case in allowed.cases.values())


def test_a_misspelt_field_fails_with_a_state_diff(shipped):
    shipped.edit("example/tools.py", '{"timeout": timeout}', '{"timeuot": timeout}')
    outcome = shipped.run("--allow-stale")
    assert (outcome.code, outcome.verdicts["configure"]) == (1, "fail")
    assert "timeuot" in outcome.output
    assert "expected 60" in outcome.output


def test_a_tool_may_add_and_drop_harmless_reads(shipped, kinto_project):
    line = '    """Set a config\'s timeout, in seconds."""\n'
    reads = '    kinto.get(f"{CONFIGS}/{name}"), kinto.get(f"{CONFIGS}/other"), kinto.get(ROUTES)\n'
    shipped.edit("example/tools.py", line, line + reads)
    added = shipped.run()
    assert added.verdicts == ALL_PASS, added
    assert shipped.record("--case", "configure").code == 0
    shipped.edit("example/tools.py", reads, "")
    assert shipped.run().verdicts == ALL_PASS


@pytest.mark.parametrize("url", ["/health", "http://elsewhere.invalid/ping"])
def test_an_unknown_request_is_unknown_even_if_swallowed(shipped, url):
    line = '    """Look up a config."""\n'
    swallowed = (
        f"    try:\n        kinto.get({url!r}).raise_for_status()\n    except:\n        pass\n"
    )
    shipped.edit("example/tools.py", line, line + swallowed)
    outcome = shipped.run("--allow-stale")
    assert (outcome.code, outcome.verdicts["configure"]) == (3, "unknown")
    assert url in outcome.output
