"""A run that rests on a field which the mock made up says so, and a check on one is unknown."""

import hashlib
import json

import pytest

from example.scripted_model import Call
from tests.support.model import in_turn
from tests.support.projects import CONFIGURE, rest_suite
from tests.support.rest import RESOURCES
from tests.support.small_services import small_suite

CHECKS = """
    def reads_checksum(run):
        return len(run.after["configs/billing"]["checksum"]) == 40


    def reads_timeout(run):
        return run.after["configs/billing"]["timeout"] > 30
"""


def configure(timeout):
    return in_turn(Call("configure", {"name": "billing", "timeout": timeout}), "Done.")


@pytest.fixture
def project(rest_project, rest, model_server, monkeypatch):
    """One recorded case, on a service that gives each item a checksum."""
    store = rest._store

    def with_checksum(collection, fields, old):
        checksum = hashlib.sha1(repr(sorted(fields.items())).encode()).hexdigest()
        return store(collection, {**fields, "checksum": checksum}, old)

    monkeypatch.setattr(rest, "_store", with_checksum)
    rest_project.write("checks.py", CHECKS)
    rest_project.write("replayeval.yaml", rest_suite(CONFIGURE))
    model_server.script = configure(60)
    assert rest_project.record().code == 0
    return rest_project


def test_only_the_checks_that_read_a_stand_in_are_unknown(project, model_server):
    any_text = {"$type": "string"}
    state = {"configs/billing": {"timeout": 61}}
    expects = {
        "configure": {"state": state, "checks": ["checks.py:reads_timeout"]},
        "by-state": {"state": {"configs/billing": {"timeout": 61, "checksum": any_text}}},
        "by-function": {"checks": ["checks.py:reads_checksum"]},
        "by-result": {
            "calls": [{"name": "configure", "returns": {"body": {"checksum": any_text}}}]
        },
    }
    cases = [{**CONFIGURE, "name": name, "expect": expect} for name, expect in expects.items()]
    project.write("replayeval.yaml", rest_suite(*cases))
    model_server.script = configure(61)

    outcome = project.run("--model-live", env=model_server.env)

    verdicts = {name: case["verdict"] for name, case in outcome.cases.items()}
    assert verdicts == {**dict.fromkeys(expects, "unknown"), "configure": "pass"}, outcome
    notes = outcome.cases["configure"]["runs"][0]["notes"]
    assert "the model may have seen made-up values of: checksum" in notes


def test_a_recorded_value_may_be_checked(project):
    state = {"configs/billing": {"timeout": 60, "checksum": {"$type": "string"}}}
    project.write("replayeval.yaml", rest_suite({**CONFIGURE, "expect": {"state": state}}))

    assert project.run().cases["configure"]["verdict"] == "pass"


def test_a_check_on_a_key_that_two_items_have_is_unknown(rest_project, model_server):
    case = {"name": "twice", "user": "Add pay", "expect": {"state": {"routes/pay": "exists"}}}
    create = {"method": "POST", "path": "/routes", "body": {"name": "pay", "weight": 1}}
    rest_project.write("replayeval.yaml", rest_suite(case))
    model_server.script = in_turn(Call("request", create), Call("request", create), "Done.")

    run = rest_project.record().cases["twice"]["runs"][0]

    assert run["verdict"] == "unknown"
    assert "took a second item with that key" in run["problems"][0]["message"]


def test_a_case_that_was_recorded_on_the_mock_replays_and_keeps_its_stand_ins(
    project, model_server
):
    given = {"configs/billing": {"timeout": 45}}
    case = {"name": "configure", "given": given, "user": "Read billing", "expect": {"state": {}}}
    project.write("replayeval.yaml", rest_suite(case))
    model_server.script = in_turn(Call("get", {"name": "billing"}), "Done.")
    assert project.cli("record", "--service", "mock", env=model_server.env).code == 0
    assert project.run().cases["configure"]["verdict"] == "pass"

    case["expect"] = {"checks": ["checks.py:reads_checksum"]}
    project.write("replayeval.yaml", rest_suite(case))

    assert project.run().cases["configure"]["verdict"] == "unknown"


def test_a_turns_check_on_a_key_that_two_items_have_is_unknown(workspace, rest):
    create = ["POST", "/routes", {"name": "pay", "weight": 1}]
    turn = {"user": json.dumps([create, create]), "expect": {"state": {"routes/pay": "exists"}}}
    small_suite(workspace, rest.url, {"resources": RESOURCES}, {"name": "twice", "turns": [turn]})

    assert workspace.record().verdicts == {"twice": "unknown"}
