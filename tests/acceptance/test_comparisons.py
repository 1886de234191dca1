"""Repeats, models, tracks, baselines, shards, the judge and `capture`."""

import itertools
import json

import pytest

from example.scripted_model import Call
from tests.support.model import in_turn
from tests.support.projects import CONFIGURE, rest_suite


def setting(timeout):
    return in_turn(Call("configure", {"name": "billing", "timeout": timeout}), "Done.")


@pytest.fixture
def project(rest_project, model_server):
    rest_project.write("replayeval.yaml", rest_suite(CONFIGURE))
    model_server.script = setting(60)
    return rest_project


def all_cases(project):
    return json.loads((project.path.parent / "project-result.json").read_bytes())["cases"]


def test_five_repeats_are_five_recordings(project, model_server):
    timeouts = itertools.cycle([60, 60, 6, 60, 6])
    model_server.script = lambda chat: "Done." if chat.results else setting(next(timeouts))(chat)
    project.record("--repeat", "5")
    case = project.run().cases["configure"]
    assert [run["verdict"] for run in case["runs"]] == ["pass", "pass", "fail", "pass", "fail"]
    assert (case["verdict"], case["statistics"]["passes"]) == ("fail", 3)
    for rule, verdict in {"majority": "pass", "last": "fail"}.items():
        project.write("replayeval.yaml", rest_suite(CONFIGURE, pass_rule=rule))
        assert project.run().verdicts == {"configure": verdict}
    too_few = project.run("--repeat", "6")
    assert too_few.code == 3 and "holds 5 of the 6 runs" in too_few.output


def test_models_side_by_side_each_have_a_cassette(project, model_server):
    model_server.script = lambda chat: setting(60 if chat.model == "gpt-5-mini" else 6)(chat)
    models = ["--model", "openai:gpt-5-mini", "--model", "anthropic:other"]
    project.record(*models)
    assert project.run(*models).code == 1
    own, other = all_cases(project)
    assert (own["verdict"], own["cassette"]) == ("pass", "cassettes/demo/configure.yaml")
    assert (other["verdict"], other["model"]) == ("fail", "anthropic:other")
    assert other["cassette"].startswith("cassettes/demo/configure@anthropic-other")


def test_tracks_have_their_own_prompt_and_expectations(project, model_server):
    model_server.script = lambda chat: "I may not." if "Never" in chat.system else setting(60)(chat)
    case = {**CONFIGURE, "tracks": {"read-only": {"expect": {"calls": []}}}}
    tracks = {"full": {}, "read-only": {"system": "Never write.", "tools": "tools.py:get"}}
    project.write("replayeval.yaml", rest_suite(case, tracks=tracks))
    assert (project.record().code, project.run().code) == (0, 0)
    assert [case["track"] for case in all_cases(project)] == ["full", "read-only"]
    assert len(model_server.requests[-1]["tools"]) == 1


@pytest.mark.parametrize("first", [{}, {"full": {}}], ids=["no track", "another track"])
def test_a_new_track_starts_from_the_cassettes_state(project, first):
    project.write("replayeval.yaml", rest_suite(CONFIGURE, tracks=first))
    cassette = project.record().cases["configure"]["cassette"]
    project.edit(cassette, "state: {}", "state: {configs/billing: {owner: finance}}")
    tracks = {**first, "terse": {"system": "Be terse."}}
    project.write("replayeval.yaml", rest_suite(CONFIGURE, tracks=tracks))
    (run,) = project.record("--track", "terse").cases["configure"]["runs"]
    assert run["before"]["configs/billing"]["owner"] == "finance"
    kept = project.load("cassettes/demo/configure+terse.yaml")["state"]
    assert kept == {"configs/billing": {"owner": "finance"}}


def test_a_baseline_lists_regressions(project):
    project.record()
    project.cli("run", "--json", "before.json")
    project.edit("tools.py", '{"timeout": timeout}', '{"timeout": timeout + 1}')
    outcome = project.run("--baseline", "before.json")
    assert outcome.cases["configure"]["baseline"] == "pass"
    assert "1 regression" in outcome.output


def test_two_merged_shards_equal_one_whole_run(project):
    project.write("replayeval.yaml", rest_suite(*({**CONFIGURE, "name": name} for name in "abc")))
    project.record("--case", "a", "--case", "c")
    whole = project.cli("run", "--json", "whole.json")
    for number in "12":
        project.cli("run", "--shard", f"{number}/2", "--json", f"{number}.json")
    merged = project.cli("report", "2.json", "1.json", "--json", "merged.json")
    assert project.read("merged.json") == project.read("whole.json")
    assert merged.code == whole.code == 3


@pytest.mark.parametrize(("flags", "seeds"), [((), {42}), (("--seed", "7"), {7})])
def test_the_seed_is_sent_and_a_replay_needs_no_flag(project, model_server, flags, seeds):
    project.record(*flags)
    assert {request["seed"] for request in model_server.requests} == seeds
    assert project.run().code == 0
    assert project.run("--seed", "8").code == 3


def test_the_judge_is_recorded_and_never_answers_another_question(project, model_server):
    verdict = '{"reason": "It says so.", "pass": true}'
    model_server.script = lambda chat: setting(60)(chat) if chat.tools else verdict
    case = {**CONFIGURE, "expect": {"reply": {"$judge": "It confirms the change."}}}
    project.write("replayeval.yaml", rest_suite(case))
    recorded = project.record()
    assert recorded.code == 0, recorded
    assert (project.run().code, len(model_server.requests)) == (0, 3)
    project.edit("replayeval.yaml", "confirms", "denies")
    assert project.run("--allow-stale").verdicts == {"configure": "stale"}


def test_a_live_model_meets_the_mock_and_never_the_service(project, rest, model_server):
    project.record()
    sent, files = len(rest.requests), project.files()
    look = Call("get", {"name": "billing"})
    model_server.script = in_turn(
        look, Call("configure", {"name": "billing", "timeout": 60}), look, "Done."
    )
    outcome = project.run("--model-live", env=project.live)
    assert outcome.verdicts == {"configure": "pass"}, outcome
    assert (len(rest.requests), project.files()) == (sent, files)


def test_capture_writes_arcades_shape(project):
    first = {
        "name": "first",
        "user": "Hi",
        "expect": {"calls": [{"name": "get", "args": {"name": "a"}, "result": {"n": 1}}]},
    }
    second = {"name": "second", "after": "first", "user": "Set it", "given": CONFIGURE["given"]}
    project.write("replayeval.yaml", rest_suite(first, second))
    flags = ["--case", "second", "--repeat", "2", "--include-context", "-o", "out.json"]
    outcome = project.cli("capture", *flags, env=project.live)
    assert outcome.code == 0 and '"timeout":60' in outcome.output
    calls = [{"name": "configure", "args": {"name": "billing", "timeout": 60}}]
    function = {"name": "get", "arguments": {"name": "a"}}
    history = [
        {"role": "user", "content": "Hi"},
        {
            "role": "assistant",
            "content": None,
            "tool_calls": [{"id": "call_1", "type": "function", "function": function}],
        },
        {"role": "tool", "tool_call_id": "call_1", "content": {"n": 1}},
    ]
    captured = {
        "case_name": "second",
        "user_message": "Set it",
        "tool_calls": calls,
        "runs": [{"tool_calls": calls}] * 2,
        "system_message": "Manage configs.",
        "additional_messages": history,
    }
    capture = {
        "suite_name": "demo",
        "model": "gpt-5-mini",
        "provider": "openai",
        "captured_cases": [captured],
    }
    assert json.loads(project.read("out.json")) == {"type": "capture", "captures": [capture]}
