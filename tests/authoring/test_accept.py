import itertools

import pytest

from example.scripted_model import Call
from tests.support.model import in_turn
from tests.support.projects import CONFIGURE, rest_suite

SUITE = "replayeval.yaml"
BARE = {key: value for key, value in CONFIGURE.items() if key != "expect"}
GET = Call("get", {"name": "billing"})
SET = Call("configure", {"name": "billing", "timeout": 60})


def request(method, path, **body):
    return Call("request", {"method": method, "path": path, **({"body": body} if body else {})})


@pytest.fixture
def recorded(rest_project, model_server):
    def recorded(*replies, cases=(BARE,), script=None, **keys):
        model_server.script = script or in_turn(*replies, "Done.")
        rest_project.write(SUITE, rest_suite(*cases, **keys))
        outcome = rest_project.record()
        assert outcome.code in (0, 1), outcome
        return rest_project

    return recorded


def accepted(project, *flags):
    """Accept, see that the suite is green, and return each case's expectations."""
    outcome = project.cli("accept", *flags)
    assert outcome.code == 0, outcome
    assert (outcome := project.run()).code == 0, outcome
    return [case.get("expect") for case in project.load(SUITE)["cases"]]


def refused(project, code, *flags):
    before = project.files()
    outcome = project.cli("accept", *flags)
    assert outcome.code == code, outcome
    assert project.files() == before
    return outcome.output


def test_record_accept_run_is_green_and_a_broken_tool_turns_it_red(recorded):
    project = recorded(GET, SET)
    assert project.run().code == 2
    assert accepted(project) == [CONFIGURE["expect"]]
    assert "nothing to add" in refused(project, 0)
    project.edit("tools.py", '{"timeout": timeout}', '{"timeout": timeout + 1}')
    assert project.run().verdicts == {"configure": "fail"}


def test_a_dry_run_only_shows_the_diff(recorded):
    output = refused(recorded(SET), 0, "--dry-run")
    assert "configs/billing: {timeout: 60}" in output
    assert "+++ replayeval.yaml" in output and "would write" in output and "\x1b" not in output


def test_doing_nothing_is_expected_as_such(recorded):
    assert accepted(recorded()) == [{"calls": [], "state": {}}]


def test_reads_are_listed_only_where_nothing_else_would_be_checked(recorded):
    worded = {**BARE, "name": "worded", "expect": {"reply": {"$contains": "Done"}}}
    assert accepted(recorded(GET, cases=[BARE, worded])) == [
        {"calls": [{"name": "get", "args": {"name": "billing"}}], "state": {}},
        {"reply": {"$contains": "Done"}, "state": {}},
    ]


def test_generated_ids_become_id_of_and_other_numbers_stay(recorded):
    def link(conversation):
        if len(conversation.results) != 1:
            create = request("POST", "/routes", name="checkout", weight=5)
            return "Done." if conversation.results else create
        route = conversation.results[0]["body"]
        seen = {"route_id": route["id"], "timeout": route["id"], "seen": route["updated_at"]}
        return request("PATCH", "/configs/billing", **seen)

    project = recorded(script=link)
    (expect,) = accepted(project)
    id = project.run().cases["configure"]["runs"][0]["after"]["routes/checkout"]["id"]
    fields = {"route_id": {"$id_of": "routes/checkout"}, "timeout": id}
    assert expect["calls"][1]["args"]["body"] == fields
    assert expect["state"]["routes/checkout"] == {"weight": 5}
    assert expect["state"]["configs/billing"].pop("seen")["$type"] == "integer"
    assert expect["state"]["configs/billing"] == fields


def test_deletions_lost_fields_and_dollar_keys(recorded):
    given = {
        "configs/billing": {
            "owner": "ops",
            "limits": {"a": 1, "b": 2},
            "rules": [{"x": 1, "y": 2}],
        },
        "projects/shop": "exists",
        "flags/shop/dark": "exists",
    }
    fields = {"limits": {"a": 1, "b": 3}, "rules": [{"x": 1}], "shape": {"$ref": "a"}}
    project = recorded(
        request("PUT", "/configs/billing", **fields),
        request("DELETE", "/projects/shop"),
        cases=[{**BARE, "given": given}],
    )
    assert accepted(project)[0]["state"] == {
        "configs/billing": {
            "limits": {"b": 3},
            "rules": [{"x": 1, "y": {"$absent": True}}],
            "shape": {"$literal": {"$ref": "a"}},
            "owner": {"$absent": True},
        },
        "projects/shop": "absent",
    }


def test_what_was_written_by_hand_stays(recorded):
    calls = [{"name": "configure", "args": {"timeout": {"$min": 50}}}]
    project = recorded(SET, cases=[{**BARE, "expect": {"calls": calls}}])
    assert accepted(project, "--replace") == [{**CONFIGURE["expect"], "calls": calls}]


def test_a_failing_part_is_rewritten_only_on_request(recorded):
    state = {"configs/billing": {"timeout": {"$min": 50}}}
    project = recorded(SET, cases=[{**BARE, "expect": {"calls": ["create"], "state": state}}])
    assert "nothing to add" in refused(project, 0)
    assert accepted(project, "--replace") == [{**CONFIGURE["expect"], "state": state}]


def test_a_recording_that_fails_its_case_adds_nothing(recorded):
    output = refused(recorded(SET, cases=[{**BARE, "expect": {"calls": []}}]), 1)
    assert "fails the expectations that it has" in output
    assert "replayeval accept --case configure --replace" in output


def test_replace_cannot_excuse_a_forbidden_call(recorded):
    project = recorded(SET, cases=[{**BARE, "expect": {"calls": [], "forbidden": "configure"}}])
    assert "forbidden: called configure" in refused(project, 1, "--replace")


@pytest.mark.parametrize(
    ("file", "old", "new", "code", "why"),
    [
        (SUITE, "Manage configs.", "Be brief.", 3, "model call 1 differs"),
        (SUITE, "name: configure", "name: renamed", 3, "not recorded yet"),
        ("tools.py", '"PATCH", f"/configs/{name}"', '"POST", "/elsewhere"', 3, "could not answer"),
        (SUITE, "system:", "max_steps: 1\nsystem:", 1, "ends in an error"),
    ],
)
def test_an_unsound_recording_is_refused(recorded, file, old, new, code, why):
    project = recorded(SET)
    project.edit(file, old, new)
    assert why in refused(project, code)


def test_a_malformed_call_is_refused(recorded):
    assert "malformed" in refused(recorded(Call("configure", '{"name": ')), 1)


def test_repeats_that_disagree_are_refused(recorded):
    timeouts = itertools.count(60)

    def script(conversation):
        if conversation.results:
            return "Done."
        return Call("configure", {"name": "billing", "timeout": next(timeouts)})

    project = recorded(script=script, repeat=2)
    assert "calls[0].args.timeout: run 1 60, run 2 61" in refused(project, 1)


def test_one_refusal_does_not_hold_up_other_cases(recorded):
    project = recorded(SET, cases=[BARE, {**BARE, "name": "other"}])
    (project.path / "cassettes/demo/configure.yaml").unlink()
    assert project.cli("accept").code == 3
    assert ["expect" in case for case in project.load(SUITE)["cases"]] == [False, True]


def test_tracks_share_expectations_only_if_they_agree(recorded):
    def script(conversation):
        obeys = conversation.system == "Obey." or "please" in conversation.user
        return in_turn(SET, "Done.")(conversation) if obeys else "Done."

    reply = {"reply": {"$contains": "Done"}}
    cases = [{**BARE, "expect": reply}, {**BARE, "name": "polite", "user": "please"}]
    tracks = {"keen": {"system": "Obey."}, "idle": {"system": "Refuse."}}
    project = recorded(script=script, cases=cases, tracks=tracks)
    assert accepted(project) == [reply, CONFIGURE["expect"]]
    assert project.load(SUITE)["cases"][0]["tracks"] == {
        "keen": {"expect": reply | CONFIGURE["expect"]},
        "idle": {"expect": reply | {"calls": [], "state": {}}},
    }


def test_a_python_suite_gets_text_to_paste(recorded):
    project = recorded(SET)
    code = "from replayeval import Suite\nsuite = Suite(**{!r})\n"
    project.write("suite.py", code.format(rest_suite(BARE)))
    output = refused(project, 0, "suite.py")
    pasted = eval(f"dict({output.rpartition('paste these')[0]})")
    assert pasted == {"expect": CONFIGURE["expect"]}


def chain(**last):
    return [
        {"name": "greet", "user": "Hey"},
        {
            "name": "create",
            "after": "greet",
            "user": "Create",
            "given": {"configs/billing": "absent"},
        },
        {"name": "configure", "after": "create", "user": "Set", **last},
    ]


def converse(conversation):
    calls = {"Hey": [], "Create": [Call("create", {"name": "billing"})], "Set": [SET]}
    return in_turn(*calls[conversation.user], f"{conversation.user}: done.")(conversation)


def test_a_chain_stays_replayable_where_its_state_allows(recorded):
    project = recorded(script=converse, cases=chain(given={"configs/billing": "exists"}))
    assert accepted(project) == [
        {"calls": [], "state": {}},
        {"state": {"configs/billing": {"timeout": 30}}},
        CONFIGURE["expect"],
    ]
    assert "replayeval accept --case create, and then replayeval record" in refused(project, 0)

    outcome = project.cli("accept", "--case", "create")
    assert outcome.code == 3 and "next: replayeval record" in outcome.output
    assert project.record().code == 0
    assert accepted(project)[1]["reply"] == "Create: done."

    project.edit("tools.py", '"/configs", {"name": name}', '"/configs", {"name": name + "s"}')
    assert project.run().verdicts["create"] == "fail"


def test_a_case_that_met_the_wrong_state_waits_for_its_next_recording(recorded):
    project = recorded(script=converse, cases=chain())
    outcome = project.cli("accept")
    assert outcome.code == 3
    assert "next: replayeval record, and then replayeval accept" in outcome.output
    assert "expect" not in project.load(SUITE)["cases"][2]

    assert project.record().code == 0
    _, create, configure = accepted(project)
    assert configure == CONFIGURE["expect"]
    assert create["calls"][0]["result"]["body"] == {"name": "billing", "timeout": 30}


def test_the_example_comes_back_from_its_recordings(kinto_project):
    suite = kinto_project.load(SUITE)
    for case in suite["cases"]:  # The scripted model reads the earlier replies.
        reply = case.pop("expect").get("reply")
        case |= {"expect": {"reply": reply}} if reply else {}
    kinto_project.write(SUITE, suite)
    assert kinto_project.record().code == 0
    states = [expect["state"] for expect in accepted(kinto_project)]
    assert {"configs/billing": {"timeout": 60}} in states
    assert {"routes/checkout": {"config": "billing"}} in states


def test_no_secret_reaches_the_suite_or_the_diff(rest_project, model_server):
    password = "planted-password-7c1e"
    rest_project.edit(
        "tools.py", '{"timeout": timeout}', '{"note": "uses " + os.environ["CONFIG_TOKEN"]}'
    )
    model_server.script = in_turn(SET, request("PATCH", "/configs/billing", password=password), "")
    rest_project.write(SUITE, rest_suite(BARE))
    assert rest_project.record().code == 0
    outcome = rest_project.cli("accept", env=rest_project.live)
    assert outcome.code == 0 and rest_project.run().code == 0
    written = outcome.output + rest_project.read(SUITE)
    assert "note: uses redacted-" in written
    assert password not in written and rest_project.live["CONFIG_TOKEN"] not in written
