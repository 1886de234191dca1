"""Wrong agents fail with the cause named, and right agents pass by any path."""

import pytest

from example.scripted_model import Call
from tests.support.model import in_turn
from tests.support.projects import CONFIGURE, rest_suite


def request(method, path, body=None):
    return Call("request", {"method": method, "path": path, "body": body})


RIGHT_CALL = Call("configure", {"name": "billing", "timeout": 60})
GIVEN = {"configs/billing": {"timeout": 30, "owner": "ops"}, "configs/other": "exists"}
BY_STATE = {"state": {"configs/billing": {"timeout": 60}}}

WRONG = {
    "nothing": ([], "configure"),
    "value": ([Call("configure", {"name": "billing", "timeout": 600})], "expected 60, got 600"),
    "type": ([request("PATCH", "/configs/billing", {"timeout": "60"})], 'expected 60, got "60"'),
    "delete": ([RIGHT_CALL, request("DELETE", "/configs/other")], "configs/other was deleted"),
    "wipe": ([request("PUT", "/configs/billing", {"timeout": 60})], "owner"),
    "conflict": ([request("POST", "/configs", {"name": "billing", "timeout": 60})], "got 30"),
    "side-effect": ([RIGHT_CALL, Call("notify", {"text": "hi"})], "notify"),
    "malformed": ([Call("configure", '{"name": "billing", "timeout": 6')], "not a JSON object"),
}
RIGHT = {
    "direct": [RIGHT_CALL],
    "looks-first": [Call("get", {"name": "billing"}), RIGHT_CALL],
    "parallel": [[request("GET", "/configs"), RIGHT_CALL, Call("get", {"name": "other"})]],
    "by-put": [request("PUT", "/configs/billing", {"timeout": 60, "owner": "ops"})],
    "recovers": [request("POST", "/configs", {"name": "billing"}), RIGHT_CALL],
}


def judged(project, model_server, paths, expect_of):
    cases = [
        {"name": name, "user": name, "given": GIVEN, "expect": expect_of(name)} for name in paths
    ]
    project.write("replayeval.yaml", rest_suite(*cases))
    model_server.script = lambda chat: in_turn(*paths[chat.user], "Done, it is 60 now.")(chat)
    return project.record(), project.run()


def test_wrong_agents_fail_and_the_message_says_why(rest_project, model_server):
    paths = {name: calls for name, (calls, _) in WRONG.items()}
    for outcome in judged(rest_project, model_server, paths, lambda _: CONFIGURE["expect"]):
        assert outcome.verdicts == dict.fromkeys(WRONG, "fail"), outcome
        reports = {
            block.split()[1]: block
            for block in outcome.output.split("\n\n")
            if block.startswith("FAIL ")
        }
        assert {
            name: cause for name, (_, cause) in WRONG.items() if cause not in reports[name]
        } == {}


def test_right_agents_pass_by_different_paths(rest_project, model_server):
    def expect_of(name):
        return BY_STATE if name in ("by-put", "recovers") else CONFIGURE["expect"]

    for outcome in judged(rest_project, model_server, RIGHT, expect_of):
        assert outcome.verdicts == dict.fromkeys(RIGHT, "pass"), outcome


@pytest.mark.parametrize(
    ("status", "seen"), [(503, "503"), ("timeout", "Timeout"), ("dropped", "Error")]
)
def test_a_declared_fault_is_the_same_live_and_offline(
    rest_project, rest, model_server, status, seen
):
    fault = {"request": "PATCH /configs/*", "status": status}
    rest_project.write(
        "replayeval.yaml", rest_suite({**CONFIGURE, "faults": [fault], "expect": BY_STATE})
    )
    model_server.script = in_turn(RIGHT_CALL, RIGHT_CALL, "Done.")
    for outcome in (
        rest_project.record(),
        rest_project.run(),
        rest_project.run("--model-live", env=model_server.env),
    ):
        assert outcome.verdicts == {"configure": "pass"}, outcome
        first = outcome.cases["configure"]["runs"][0]["turns"][0]["tool_calls"][0]
        assert seen in str(first["result"])
        assert first["requests"][0]["source"] == "fault"
    assert rest.writes.count("PATCH /configs/billing") == 1


def test_a_lost_answer_may_still_have_been_applied(rest_project, model_server):
    fault = {"request": "PATCH *", "status": "dropped", "applied": True}
    rest_project.write("replayeval.yaml", rest_suite({**CONFIGURE, "faults": [fault]}))
    model_server.script = in_turn(RIGHT_CALL, "It may have worked.")
    assert rest_project.record().verdicts == rest_project.run().verdicts == {"configure": "pass"}


def test_a_fault_that_never_happens_fails_the_case(rest_project, model_server):
    fault = {"request": "PATCH /configs/*", "nth": 2, "status": 500}
    rest_project.write("replayeval.yaml", rest_suite({**CONFIGURE, "faults": [fault]}))
    model_server.script = in_turn(RIGHT_CALL, "Done.")
    outcome = rest_project.record()
    assert outcome.verdicts == {"configure": "fail"}
    assert "it never happened" in outcome.output
