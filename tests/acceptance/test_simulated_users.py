"""`simulate`: a model plays the user. Here both it and the agent's model are scripted."""

import pytest

from example.scripted_model import Call, Failure
from tests.support.conversations import ASKS_FIRST, careful, hasty, with_agent
from tests.support.model import in_turn
from tests.support.shared import ROOT
from tests.support.workspace import Workspace

DONE = Call("end_conversation", {"outcome": "done"})
STUCK = Call("end_conversation", {"outcome": "missing_facts"})
VAGUE = {
    "name": "vague",
    "given": ASKS_FIRST["given"],
    "simulate": {"goal": "Double billing's timeout", "knows": "It is 30.", "persona": "Terse"},
    "expect": ASKS_FIRST["expect"],
}


def playing(*moves, agent=careful):
    """Return a script in which the simulated user makes these moves, and then the last again."""

    def script(conversation):
        if "end_conversation" not in conversation.tools:
            return agent(conversation)
        made = sum(message.role == "assistant" for message in conversation.messages)
        return moves[min(made, len(moves) - 1)]

    return script


def only_run(outcome):
    (case,) = outcome.cases.values()
    return case["runs"][0]


def said(outcome):
    return [turn["user"] for turn in only_run(outcome)["conversation"]]


@pytest.mark.parametrize("model", ["openai:u", "openai-responses:u", "anthropic:u"])
@pytest.mark.parametrize("agent", ["loop", "function"])
def test_it_is_recorded_and_replayed_apart_from_the_agent(rest_project, model_server, agent, model):
    model_server.script = playing("Raise it", "Yes, to 60", DONE)
    expect = {**VAGUE["expect"], "calls": ["get", "configure"], "order": "strict"}
    case = {**VAGUE, "expect": {**expect, "max_model_calls": 4}}
    with_agent(rest_project, agent, case, judge=model)
    for outcome in (rest_project.record(), rest_project.run()):
        assert outcome.code == 0, outcome
        assert (said(outcome), only_run(outcome)["ending"]) == (["Raise it", "Yes, to 60"], "done")
    shown = str([body for body in model_server.requests if body["model"] == "u"])
    assert all(text in shown for text in ("Double billing", "It is 30.", "Terse", "many seconds"))
    assert "configure" not in shown
    assert "status" not in shown.replace("'status': 'completed'", "")
    assert rest_project.read("cassettes/demo/vague.yaml").count("simulated_user: true") == 3


def test_a_yes_that_comes_with_the_farewell_reaches_the_agent(rest_project, model_server):
    model_server.script = playing("Raise it", ["Yes, to 60", DONE])
    with_agent(rest_project, "loop", VAGUE)
    assert rest_project.record().code == rest_project.run().code == 0


def test_it_takes_over_after_scripted_turns(rest_project, model_server):
    model_server.script = playing(Failure(400, "not its turn"), "Yes, to 60", DONE)
    with_agent(rest_project, "loop", {**VAGUE, "turns": ASKS_FIRST["turns"][:1]})
    outcome = rest_project.record()
    assert outcome.code == 0, outcome
    assert [t["speaker"] for t in only_run(outcome)["conversation"]] == ["script", "simulator"]


def test_the_limit_fails_and_the_other_checks_still_run(rest_project, model_server):
    model_server.script = playing("Raise it")
    with_agent(rest_project, "loop", {**VAGUE, "simulate": {"goal": "More", "max_turns": 3}})
    for outcome in (rest_project.record(), rest_project.run()):
        assert (outcome.verdicts, len(said(outcome))) == ({"vague": "fail"}, 3)
        failed = [check["name"] for check in only_run(outcome)["checks"] if not check["passed"]]
        assert failed == ["state: configs/billing", "max_turns"]
    before = rest_project.files()
    assert rest_project.cli("accept", "--freeze").code == 1
    assert rest_project.files() == before


@pytest.mark.parametrize(
    ("moves", "verdict"),
    [
        (["Raise it", STUCK], "unknown"),
        (["Raise it", "Yes, to 60", STUCK], "pass"),
        (["Raise it", DONE], "fail"),
        ([DONE], "unknown"),
    ],
)
def test_the_scenarios_fault_is_not_the_agents(rest_project, model_server, moves, verdict):
    model_server.script = playing(*moves)
    with_agent(rest_project, "loop", VAGUE)
    for outcome in (rest_project.record(), rest_project.run()):
        assert outcome.verdicts == {"vague": verdict}, outcome
        assert ("The case is at fault" in outcome.output) is (verdict == "unknown")


def test_a_failure_in_a_scripted_turn_stays_the_agents(rest_project, model_server):
    model_server.script = playing(STUCK, agent=hasty)
    with_agent(rest_project, "loop", {**VAGUE, "turns": ASKS_FIRST["turns"][:1]})
    assert rest_project.record().verdicts == {"vague": "fail"}


@pytest.mark.parametrize("move", ["", Call("end_conversation", {}), Failure(400, "no such model")])
def test_a_user_that_cannot_be_read_is_an_error(rest_project, model_server, move):
    model_server.script = playing(move)
    with_agent(rest_project, "loop", VAGUE)
    outcome = rest_project.record()
    assert outcome.verdicts == {"vague": "error"}
    assert "the simulated user stopped" in outcome.output


@pytest.mark.parametrize("key", ["goal", "knows", "persona"])
def test_a_changed_scenario_is_stale_whatever_is_allowed(rest_project, model_server, key):
    model_server.script = playing("Raise it", "Yes, to 60", DONE)
    with_agent(rest_project, "loop", VAGUE)
    rest_project.record()
    with_agent(rest_project, "loop", {**VAGUE, "simulate": {**VAGUE["simulate"], key: "Other"}})
    outcome = rest_project.run("--allow-stale")
    assert outcome.verdicts == {"vague": "stale"}
    assert "the simulated user's call 1 differs" in outcome.output


def test_its_cassette_and_transcript_say_each_thing_a_fixed_number_of_times(
    rest_project, model_server
):
    moves = [f"Say {number:02}" for number in range(7)]
    model_server.script = playing(*moves, DONE, agent=in_turn("Noted."))
    with_agent(rest_project, "loop", {**VAGUE, "expect": {"calls": []}})
    assert rest_project.record().code == 0
    path = "cassettes/demo/vague.yaml"
    for text in (rest_project.read(path), rest_project.cli("show", path).output):
        assert text.count("Say 00") == text.count("Say 05") <= 2
    assert "simulator Say 03\nuser      Say 03\nassistant Noted.\nsimulator Say 04" in text


SUITE = """
    name: demo
    model: openai:m
    cases:
      - name: vague  # Mine.
    OPENING
        simulate:
          goal: Chat
        expect:
          calls: []  # Mine too.
"""


@pytest.mark.parametrize(
    ("opening", "first"),
    [
        ("", "One"),
        ("    user: Hi\n", "Hi"),
        ("    turns:\n      - Hi  # Kept.\n", "Hi"),
        ("    turns: [Hi]\n", "Hi"),
    ],
)
def test_freezing_needs_no_new_recording(workspace, model_server, opening, first):
    model_server.script = playing("One", "no: {two}", DONE, agent=in_turn("Noted."))
    workspace.live = model_server.env
    workspace.write("replayeval.yaml", SUITE)
    workspace.edit("replayeval.yaml", "OPENING\n", opening)
    assert workspace.record().code == 0
    comments = workspace.read("replayeval.yaml").count("#")

    frozen = workspace.cli("accept", "--freeze")
    assert frozen.code == 0, frozen
    assert list(workspace.load("replayeval.yaml")["cases"][0]) == ["name", "turns", "expect"]
    assert workspace.read("replayeval.yaml").count("#") == comments
    outcome = workspace.run()
    assert (outcome.code, said(outcome)) == (0, [first, "no: {two}"]), outcome


def test_an_own_agent_needs_a_model_for_its_user(rest_project):
    with_agent(rest_project, "function", VAGUE)
    outcome = rest_project.run()
    assert outcome.code == 2
    assert "the simulated user needs a model" in outcome.output


def test_a_real_local_models_conversation_replays():
    outcome = Workspace(ROOT).cli("run", "tests/acceptance/local_model")
    assert outcome.code == 1, outcome
    # The model is far too small to play a user, and chats on until it is stopped.
    assert "(2/3 checks passed" in outcome.output
    assert "had not finished after 2 messages" in outcome.output
    assert "simulated user: You're welcome!" in outcome.output
    assert "differs" not in outcome.output
