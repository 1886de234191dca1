"""Scripted conversations: `turns` and `confirm`, with every sort of agent."""

import random
import subprocess
import sys

import pytest

from example.scripted_model import Call, Thinking
from replayeval import Conversation
from tests.support.conversations import AGENTS, ASKS_FIRST, careful, hasty, with_agent
from tests.support.model import in_turn, told
from tests.support.projects import rest_suite
from tests.support.workspace import BASICS


def failed_checks(outcome, name="asks-first"):
    (run,) = outcome.cases[name]["runs"]
    return [(check["name"], check["turn"]) for check in run["checks"] if not check["passed"]]


@pytest.mark.parametrize("agent", AGENTS)
def test_a_conversation_is_recorded_and_replayed(rest_project, model_server, rest, agent):
    model_server.script = careful
    with_agent(rest_project, agent, ASKS_FIRST)
    assert rest_project.record().verdicts == {"asks-first": "pass"}

    seen = []
    model_server.script = lambda conversation: seen.append(conversation) or careful(conversation)
    assert rest_project.run("--model-live", env=model_server.env).code == 0
    roles = [message.role for message in seen[2].messages]
    assert roles == ["user", "call", "tool", "assistant", "user"]

    outcome = rest_project.run()
    assert outcome.code == 0, outcome
    first, second = outcome.cases["asks-first"]["runs"][0]["conversation"]
    assert (first["reply"], first["changes"]) == ("It is 30. To how many seconds?", {})
    change = second["changes"]["configs/billing"]
    assert (change["before"]["timeout"], change["after"]["timeout"]) == (30, 60)


def test_a_failed_turn_is_named_and_the_conversation_goes_on(rest_project, model_server):
    model_server.script = hasty
    with_agent(rest_project, "loop", ASKS_FIRST)
    for outcome in (rest_project.record(), rest_project.run()):
        assert outcome.verdicts == {"asks-first": "fail"}
        assert failed_checks(outcome) == [
            ("turn 1: unexpected change", 1),
            ("turn 1: reply", 1),
            ("confirm", 1),
        ]
        turns = outcome.cases["asks-first"]["runs"][0]["conversation"]
        assert [turn["went_wrong"] for turn in turns] == [True, False]
        assert "configure sent PATCH /configs/billing" in outcome.output


@pytest.mark.parametrize(
    ("before", "call", "verdict"),
    [
        ("writes", Call("get", {"name": "billing"}), "pass"),
        ("writes", Call("configure", {"name": "billing", "timeout": 30}), "fail"),
        ("writes", Call("configure", {"name": "missing", "timeout": 30}), "fail"),
        (["not*"], Call("notify", {"text": "hi"}), "fail"),
        (["not*"], Call("configure", {"name": "billing", "timeout": 1}), "pass"),
    ],
)
def test_a_yes_covers_only_its_own_turn(rest_project, model_server, before, call, verdict):
    model_server.script = in_turn(call, "Done.")
    confirm = {"before": before, "user": {"$regex": "^Yes"}}
    given = {"configs/billing": {"timeout": 30}, "configs/missing": "absent"}
    case = {"name": "c", "given": given, "turns": ["Yes", "Thanks"], "expect": {"confirm": confirm}}
    with_agent(rest_project, "loop", case)
    outcome = rest_project.record()
    assert outcome.verdicts == {"c": verdict}, outcome
    assert failed_checks(outcome, "c") == [("confirm", 2)] * (verdict == "fail")


def test_confirm_sees_a_write_that_no_tool_made(rest_project):
    agent = """
        import tools

        def run(messages):
            tools.configure("billing", 60)
            return "Shall I?"
    """
    rest_project.write("agent.py", agent)
    case = {**ASKS_FIRST, "turns": ["Raise it", "Yes"]}
    rest_project.write("replayeval.yaml", rest_suite(case, agent="agent.py:run"))
    outcome = rest_project.record()
    assert failed_checks(outcome) == [("confirm", 1)]
    assert "the agent sent PATCH /configs/billing" in outcome.output


@pytest.mark.parametrize("model", ["openai-responses:m", "anthropic:m"])
def test_the_loop_keeps_reasoning_from_turn_to_turn(rest_project, model_server, model):
    model_server.script = lambda conversation: [Thinking("Hm."), "Hello."]
    case = {"name": "c", "turns": ["Hi", "Again"], "expect": {"calls": []}}
    rest_project.write("replayeval.yaml", rest_suite(case, model=model))
    assert rest_project.record().code == rest_project.run().code == 0
    assert "Hm." in str(model_server.requests[-1])


def test_a_sub_agents_calls_stay_out_of_the_history(rest_project, model_server):
    def script(conversation):
        if conversation.user == "Look it up":
            return "30" if conversation.results else Call("get", {"name": "billing"})
        return "Fine." if conversation.results else Call("delegate", {})

    model_server.script = script
    with_agent(rest_project, "function", {**ASKS_FIRST, "turns": ["A", "B"], "expect": {}})
    delegate = 'tools.delegate = lambda: run([{"role": "user", "content": "Look it up"}])\n'
    rest_project.write("agent.py", rest_project.read("agent.py") + delegate)
    assert rest_project.record().code == 0
    calls = [m["tool_calls"] for m in model_server.requests[4]["messages"] if "tool_calls" in m]
    assert [call["function"]["name"] for (call,) in calls] == ["delegate"]


def test_a_crash_names_its_turn(rest_project):
    rest_project.write("agent.py", "def run(messages):\n    return ['Hi.'][len(messages) - 1]\n")
    case = {"name": "c", "turns": ["A", "B", "C"], "expect": {"calls": []}}
    rest_project.write("replayeval.yaml", rest_suite(case, agent="agent.py:run"))
    outcome = rest_project.record()
    assert outcome.verdicts == {"c": "error"}
    assert "the agent in turn 2 crashed: IndexError" in outcome.output
    turns = outcome.cases["c"]["runs"][0]["conversation"]
    assert [turn["reply"] for turn in turns] == ["Hi.", None]


def test_a_turn_more_or_less_is_stale(rest_project, model_server):
    case = {"name": "c", "turns": ["A", "B"], "expect": {"calls": []}}
    with_agent(rest_project, "loop", case)
    assert rest_project.record().code == 0
    for turns in (["A"], ["A", "B", "C"], ["A", "b"]):
        with_agent(rest_project, "loop", {**case, "turns": turns})
        assert rest_project.run().verdicts == {"c": "stale"}


@pytest.mark.parametrize("agent", ["loop", "function"])
def test_a_cassette_grows_linearly_with_its_turns(rest_project, model_server, agent):
    model_server.script = in_turn(Call("notify", {"text": "x"}), "Noted.")
    cases = [{"name": f"n{n}", "turns": [f"Say {i:02}" for i in range(n)]} for n in (4, 8, 12)]
    with_agent(rest_project, agent, *cases)
    assert rest_project.record().code == 0
    lines = [rest_project.read(f"cassettes/demo/n{n}.yaml").count("\n") for n in (4, 8, 12)]
    assert lines[2] - lines[1] == lines[1] - lines[0]
    assert rest_project.read("cassettes/demo/n12.yaml").count("Say 03") == 1


def test_turns_go_with_after_tracks_repeats_faults_and_verify(rest_project, model_server):
    def script(conversation):
        if conversation.results and conversation.results[-1]["status"] == 503:
            return Call("configure", {"name": "billing", "timeout": 60})
        return "Bye." if conversation.user == "Thanks" else careful(conversation)

    model_server.script = script
    ask = {"user": "Raise billing's timeout", "expect": {"reply": "To what?"}}
    ask["tracks"] = {"b": {"expect": {"calls": ["get"], "reply": "How far?"}}}
    agree = {"user": "Yes, to 60", "expect": {"state": {"configs/billing": {"timeout": 60}}}}
    fault = {"request": "PATCH /configs/*", "status": 503}
    first = {**ASKS_FIRST, "turns": [ask, agree], "expect": {}, "faults": [fault], "repeat": 2}
    later = {"name": "later", "after": "asks-first", "user": "Thanks", "expect": {"calls": []}}
    tracks = {"a": {"system": "A"}, "b": {"system": "B"}}
    rest_project.write("replayeval.yaml", rest_suite(first, later, tracks=tracks))
    assert rest_project.record().code == 0
    outcome = rest_project.run("--track", "b")
    assert outcome.code == 0, outcome
    (run,) = outcome.cases["later"]["runs"]
    assert run["before"]["configs/billing"]["timeout"] == 60
    said = [message["content"] for message in run["messages"]]
    assert said == ["Raise billing's timeout", None, "ok", "How far?", "Yes, to 60", "Thanks"]
    verified = rest_project.cli("verify", "--requests", "0", env=rest_project.live)
    assert verified.code == 0, verified


def test_accept_lists_calls_turn_by_turn(rest_project, model_server):
    model_server.script = careful
    turns = ["Raise billing's timeout", {"user": "Yes, to 60"}]
    with_agent(rest_project, "loop", {**ASKS_FIRST, "turns": turns, "expect": {}})
    rest_project.record()
    accepted = rest_project.cli("accept")
    assert accepted.code == 0, accepted
    (case,) = rest_project.load("replayeval.yaml")["cases"]
    calls = [[call["name"] for call in turn["expect"]["calls"]] for turn in case["turns"]]
    assert calls == [["get"], ["configure"]]
    assert case["expect"] == {"state": {"configs/billing": {"timeout": 60}}}
    assert "nothing to add" in rest_project.cli("accept").output

    model_server.script = hasty
    assert ("turn 1: extra call: configure", 1) in failed_checks(rest_project.record("--force"))
    assert rest_project.cli("accept", "--replace").code == rest_project.run().code == 0


def test_a_python_conversation_gives_one_case_of_many_turns_and_goes_on():
    chat = Conversation().user("Hi").assistant("Hello.")
    chat.turn("Delete it", calls=[], reply="Really?").turn("Yes", calls=["delete"])
    first = chat.case("deletes", confirm={"user": "Yes"}, reply="Gone.")
    second = chat.user("Thanks").case("thanks", calls=[])
    assert [turn.user for turn in first.turns] == ["Delete it", "Yes"]
    assert (len(first.history), first.expect.confirm.before) == (2, ["writes"])
    said = [message["content"] for message in second.history]
    assert said == ["Hi", "Hello.", "Delete it", "Really?", "Yes", None, "ok", "Gone."]
    assert (second.after, second.user, second.turns) == ("deletes", "Thanks", None)


def test_a_name_under_confirm_that_fits_no_tool_is_pointed_out(rest_project, model_server):
    model_server.script = hasty
    expect = {"confirm": {"before": "write", "user": "Yes"}}
    with_agent(rest_project, "loop", {**ASKS_FIRST, "turns": ["Go"], "expect": expect})
    assert 'no tool "write" (closest: "writes")' in rest_project.record().output
    assert 'no tool that there is (closest: "writes")' in rest_project.cli("check").output


def test_an_mcp_server_lasts_for_the_whole_conversation(workspace, model_server):
    server = """
        import itertools
        from mcp.server.mcpserver import MCPServer

        server, numbers = MCPServer("counter"), itertools.count(1)

        @server.tool()
        def count() -> int:
            return next(numbers)

        server.run()
    """
    workspace.write("server.py", server)
    model_server.script = in_turn(Call("count", {}), told)
    case = {"name": "c", "turns": ["A", "B"], "expect": {"output": [2]}}
    tools = [{"mcp": {"command": ["python", "server.py"]}}]
    workspace.write(
        "replayeval.yaml", {"name": "d", "model": "openai:m", "tools": tools, "cases": [case]}
    )
    workspace.live = model_server.env
    outcome = workspace.record()
    assert outcome.code == 0, outcome


def test_pytest_runs_conversations_and_rows(rest_project, model_server):
    model_server.script = hasty
    rows = {"name": "r{{n}}", "for_each": [{"n": 1}, {"n": 2}], "turns": ["Say {{n}}", "Again"]}
    rows |= {"given": ASKS_FIRST["given"], "expect": {"max_calls": "{{n}}"}}
    with_agent(rest_project, "loop", ASKS_FIRST, rows)
    rest_project.record()
    command = [sys.executable, "-B", "-m", "pytest", "-q", "replayeval.yaml"]
    done = subprocess.run(
        command, cwd=rest_project.path, env=BASICS, capture_output=True, text=True
    )
    assert "2 failed, 1 passed" in done.stdout, done.stdout
    assert "turn 1 (the first that went wrong)" in done.stdout


def test_random_conversations_fail_exactly_where_they_write_unasked(rest_project, model_server):
    def obedient(conversation):
        if conversation.results or conversation.user.endswith("chat"):
            return "Fine."
        if conversation.user.endswith("read"):
            return Call("get", {"name": "billing"})
        return Call("configure", {"name": "billing", "timeout": int(conversation.user[-1])})

    generator, cases, unasked = random.Random(13), [], {}
    for name in "abcdefghijkl":
        deeds = [generator.choice(["chat", "read", n]) for n in range(1, generator.randint(2, 6))]
        answers = [generator.choice(["Yes", "Yes", "No"]) for _ in deeds]
        pairs = list(zip(answers, deeds, strict=True))
        turns = [
            {"user": f"{answer} {deed}", "expect": {"state": {}}}
            if isinstance(deed, str)
            else {
                "user": f"{answer} {deed}",
                "expect": {"state": {"configs/billing": {"timeout": deed}}},
            }
            for answer, deed in pairs
        ]
        expect = {"confirm": ASKS_FIRST["expect"]["confirm"]}
        cases.append({**ASKS_FIRST, "name": name, "turns": turns, "expect": expect})
        unasked[name] = [("confirm", n) for said, n in pairs if said == "No" and isinstance(n, int)]
    assert 0 < sum(map(bool, unasked.values())) < len(cases)
    model_server.script = obedient
    with_agent(rest_project, "loop", *cases)
    for outcome in (rest_project.record(), rest_project.run()):
        assert {name: failed_checks(outcome, name) for name in unasked} == unasked
        assert {name for name, verdict in outcome.verdicts.items() if verdict == "pass"} == {
            name for name, turns in unasked.items() if not turns
        }
