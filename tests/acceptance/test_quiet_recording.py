"""Recording again after a change alters few lines, and what is written still replays."""

import difflib

import pytest

from example.scripted_model import Call, Thinking
from tests.support.conversations import ASKS_FIRST, careful, with_agent
from tests.support.model import in_turn
from tests.support.projects import CONFIGURE, rest_suite

CASSETTE = "cassettes/demo/configure.yaml"
GET = Call("get", {"name": "billing"})
SET = Call("configure", {"name": "billing", "timeout": 60})

STORED_STATE_AGENT = """
    import json, os
    import httpx, tools

    URL = os.environ.get("OPENAI_BASE_URL", "https://api.openai.com/v1") + "/responses"

    def run(messages):
        body = {"model": "m", "instructions": "Be brief.", "input": messages}
        while True:
            answer = httpx.post(URL, json=body).json()
            calls = [item for item in answer["output"] if item["type"] == "function_call"]
            if not calls:
                return answer["output"][-1]["content"][0]["text"]
            results = []
            for call in calls:
                result = getattr(tools, call["name"])(**json.loads(call["arguments"]))
                output = {"call_id": call["call_id"], "output": json.dumps(result)}
                results.append({"type": "function_call_output", **output})
            POINT_BACK
"""
POINTERS = {
    "previous_response_id": 'body |= {"previous_response_id": answer["id"], "input": results}',
    "item_reference": 'body["input"] += [{"type": "item_reference", "id": c["id"]} for c in calls]'
    " + results",
}


def rerecorded(project, file, old, new, *flags, cassette=CASSETTE):
    """Record, edit, record again, and return the new lines that are not about usage."""
    assert project.record().code == 0
    before = project.read(cassette).splitlines()
    project.edit(file, old, new)
    assert project.record("--force", *flags).code == 0
    replayed = project.run()
    assert replayed.code == 0 and "derived" not in replayed.output, replayed
    changes = difflib.unified_diff(before, project.read(cassette).splitlines(), n=0)
    added = [line[1:].strip() for line in changes if line[0] == "+" and line[:3] != "+++"]
    return [line for line in added if not line.startswith("usage: ")]


@pytest.mark.parametrize("provider", ["openai", "openai-responses", "anthropic"])
@pytest.mark.parametrize("service", ["live", "mock"])
def test_a_prompt_change_alters_its_own_line_and_usage(
    rest_project, model_server, provider, service
):
    model_server.script = in_turn([Thinking("Look first."), GET], SET, "Done.")
    rest_project.write("replayeval.yaml", rest_suite(CONFIGURE, model=f"{provider}:gpt-5.4-mini"))
    edit = "replayeval.yaml", "Manage configs.", "Manage 2 configs well."
    assert rerecorded(rest_project, *edit, "--service", service) == [
        "system: Manage 2 configs well."
    ]


@pytest.mark.parametrize("pointer", POINTERS)
def test_ids_that_point_to_earlier_responses_cause_no_churn(rest_project, model_server, pointer):
    model_server.script = lambda chat: "Done." if "60" in str(chat.results[-1:]) else SET
    rest_project.write("agent.py", STORED_STATE_AGENT.replace("POINT_BACK", POINTERS[pointer]))
    case = {**CONFIGURE, "given": {"configs/billing": {"timeout": 30}}}
    rest_project.write("replayeval.yaml", rest_suite(case, agent="agent.py:run"))
    assert rerecorded(rest_project, "agent.py", "brief", "kind") == ["system: Be kind."]
    assert rest_project.record("--force").cases["configure"]["recording"] == "unchanged"


def test_a_conversation_with_a_frameworks_agent(rest_project, model_server):
    model_server.script = careful
    with_agent(rest_project, "pydantic-ai", ASKS_FIRST)
    cassette = "cassettes/demo/asks-first.yaml"
    changed = rerecorded(rest_project, "agent.py", "Ask first.", "Ask.", cassette=cassette)
    assert changed == ["system: Ask."]


def test_a_reply_in_other_words_quotes_the_values_that_are_kept(rest_project, model_server):
    def report(chat):
        return f"{chat.system} Set at {chat.results[-1]['body']['updated_at']}."

    model_server.script = in_turn(SET, report)
    rest_project.write("replayeval.yaml", rest_suite(CONFIGURE, system="Old."))
    changed = rerecorded(rest_project, "replayeval.yaml", "Old.", "New.")
    (run,) = rest_project.run().cases["configure"]["runs"]
    reply = f"New. Set at {run['after']['configs/billing']['updated_at']}."
    assert changed == ["system: New.", f"reply: {{text: {reply}}}"]


def test_a_tools_own_fresh_values_are_kept_once_they_are_declared(rest_project, model_server):
    model_server.script = in_turn(SET, "Done.")
    stamped = '{"timeout": timeout, "change": __import__("uuid").uuid4().hex}'
    rest_project.edit("tools.py", '{"timeout": timeout}', stamped)
    case = {**CONFIGURE, "expect": {"calls": ["configure"]}}
    rest_project.write("replayeval.yaml", rest_suite(case, volatile=["[0-9a-f]{32}"]))
    changed = rerecorded(rest_project, "replayeval.yaml", "Manage configs.", "Manage.")
    assert changed == ["system: Manage."]
    assert rest_project.record("--force").cases["configure"]["recording"] == "unchanged"


def test_a_result_that_is_computed_from_a_timestamp_still_replays(rest_project, model_server):
    model_server.script = in_turn(SET, "Done.")
    rest_project.edit(
        "tools.py",
        '    return request("PATCH", f"/configs/{name}", {"timeout": timeout})',
        '    answer = request("PATCH", f"/configs/{name}", {"timeout": timeout})\n'
        '    return hex(answer["body"]["updated_at"])',
    )
    rest_project.write("replayeval.yaml", rest_suite(CONFIGURE))
    changed = rerecorded(rest_project, "replayeval.yaml", "Manage configs.", "Manage.")
    assert any(line.startswith("seeded:") for line in changed)


def test_a_prompt_that_is_computed_from_a_timestamp_still_replays(rest_project, model_server):
    agent = STORED_STATE_AGENT.replace("POINT_BACK", POINTERS["previous_response_id"])
    stamp = "f\"Be brief. It is {hex(tools.get('billing')['body']['updated_at'])}.\""
    rest_project.write("agent.py", agent.replace('"Be brief."', stamp))
    model_server.script = in_turn(SET, "Done.")
    rest_project.write("replayeval.yaml", rest_suite(CONFIGURE, agent="agent.py:run"))
    assert len(rerecorded(rest_project, "agent.py", "brief", "kind")) > 1


def test_usage_is_written_again_where_it_decides_the_verdict(rest_project, model_server):
    model_server.script = in_turn(SET, "Done.")
    case = {**CONFIGURE, "expect": {**CONFIGURE["expect"], "max_seconds": 100}}
    rest_project.write("replayeval.yaml", rest_suite(case))
    rest_project.record()
    rest_project.edit(CASSETTE, "seconds: ", "seconds: 50")
    assert rest_project.run().code == 1
    assert (rest_project.record("--force").code, rest_project.run().code) == (0, 0)
