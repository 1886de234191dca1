"""Checks that depend on what the runner hands to scoring, recorded and then replayed."""

from example.scripted_model import Call
from tests.support.model import in_turn
from tests.support.projects import rest_suite

CHECKS = """
    async def flag_went_too(run):
        return "flags/shop/dark" in run.before and "flags/shop/dark" not in run.after
"""


def test_children_go_with_their_parent_and_an_async_check_sees_it(rest_project, model_server):
    expect = {"state": {"projects/shop": "absent"}, "checks": ["checks.py:flag_went_too"]}
    case = {
        "name": "drop",
        "user": "Drop",
        "given": {"flags/shop/dark": "exists"},
        "expect": expect,
    }
    rest_project.write("replayeval.yaml", rest_suite(case))
    rest_project.write("checks.py", CHECKS)
    delete = Call("request", {"method": "DELETE", "path": "/projects/shop"})
    model_server.script = in_turn(delete, "Done.")
    for outcome in (rest_project.record(), rest_project.run()):
        assert outcome.verdicts == {"drop": "pass"}, outcome

    rest_project.edit("checks.py", "run.after", "run.aftre")
    crashed = rest_project.run()
    assert (crashed.code, crashed.verdicts) == (1, {"drop": "error"})
    assert "2/3 checks passed, 1 crashed" in crashed.output
    assert "checks.py:2" in crashed.output


def test_returns_catches_success_claimed_after_a_409(rest_project, model_server):
    expect = {"calls": [{"name": "create", "returns": {"status": 201}}]}
    case = {"name": "dup", "user": "Create", "given": {"configs/a": "exists"}, "expect": expect}
    rest_project.write("replayeval.yaml", rest_suite(case))
    model_server.script = in_turn(Call("create", {"name": "a"}), "I created it.")
    for outcome in (rest_project.record(), rest_project.run()):
        assert outcome.code == 1
        assert "returns.status: expected 201, got 409" in outcome.output
