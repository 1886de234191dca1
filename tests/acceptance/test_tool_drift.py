"""What is, and is not, a difference from the recording. The mutation test has the common edits."""

import pytest

from example.scripted_model import Call
from tests.support.model import in_turn
from tests.support.projects import CONFIGURE, rest_suite

PATCH = 'request("PATCH", f"/configs/{name}", {"timeout": timeout})'
CALLS = {"calls": ["configure"]}
FIRST, SECOND = (f"{digit * 8}-aaaa-4bbb-8ccc-dddddddddddd" for digit in "12")


@pytest.fixture
def project(rest_project, model_server):
    """Its tool answers "ok" whatever it has done."""
    model_server.script = in_turn(Call("configure", {"name": "billing", "timeout": 60}), "Done.")
    rest_project.edit("tools.py", f"return {PATCH}", f'{PATCH}\n    return "ok"')
    rest_project.edit("tools.py", "import os", "import os, time, uuid")
    return rest_project


def record(project, code=PATCH, *, service=None, **case):
    project.edit("tools.py", PATCH, code)
    case = {**CONFIGURE, "expect": CALLS, **case}
    project.write("replayeval.yaml", rest_suite(case, service=service))
    outcome = project.record()
    assert outcome.code == 0, outcome.output


def verdict_after(project, old, new, file="tools.py"):
    before = project.read(file)
    project.edit(file, old, new)
    verdict = project.run().verdicts["configure"]
    (project.path / file).write_text(before)
    return verdict


def test_a_difference_is_shown_by_field_and_can_be_excused(project):
    record(project)
    project.edit("tools.py", ": timeout}", ": timeout + 1}")
    outcome = project.run()
    assert outcome.code == 3
    assert "timeout: recorded 60, now 61\n    recorded in cassettes/demo/" in outcome.output
    assert "try it live: replayeval record --case configure\n" in outcome.output
    assert project.run("--allow-stale").code == 0
    assert project.record().cases["configure"]["recording"] == "changed"
    assert project.run().code == 0


def test_a_fixture_edit_that_the_model_would_not_see_is_no_difference(project):
    copy = 'request("POST", "/configs", {"name": "backup", "owner": get(name)["body"]["owner"]})'
    record(project, f"{copy}, {PATCH}")
    for old, new in (("ops", "finance"), ("30", "45"), ("owner: ops", "owner: ops, tier: 1")):
        assert verdict_after(project, old, new, "replayeval.yaml") == "pass"
    project.edit("replayeval.yaml", "30", "45")
    assert verdict_after(project, ": timeout}", ": timeout + 1}") == "stale"


def test_what_the_checks_decide_is_no_difference(project):
    code = f'{PATCH}, request("POST", "/configs", {{"name": "log", "size": 1, "by": "a", "n": 1}})'
    state = {"configs/billing": {"timeout": {"$min": 60}}, "configs/log": {"size": {"$min": 1}}}
    record(project, code, expect={"state": state, "may_change": ["configs/log.by"]})
    assert verdict_after(project, ": timeout}", ": timeout + 1}") == "pass"
    assert verdict_after(project, '"size": 1, "by": "a"', '"size": 2, "by": "b"') == "pass"
    assert verdict_after(project, '"n": 1', '"n": 2') == "stale"


def test_a_uuid_is_fresh_unless_it_came_from_the_service(project):
    fields = '{"team": get(name)["body"]["teams"][0], "run": str(uuid.uuid4()), "at": time.time()}'
    given = {"configs/billing": {"teams": [FIRST, SECOND]}}
    record(project, f'request("PATCH", "/configs/billing", {fields})', given=given)
    assert project.run().code == 0
    assert verdict_after(project, "[0]", "[1]") == "stale"
    assert verdict_after(project, "time.time()", "time.time() + 500_000") == "stale"


def test_a_create_that_is_rejected_before_an_update_is_no_difference(project):
    given = {**CONFIGURE["given"], "configs/other": "exists"}
    record(project, f'create("other"), {PATCH}', given=given)
    assert verdict_after(project, 'create("other")', "create(name)") == "pass"


def test_a_new_list_differs_only_where_other_people_had_items(project, rest):
    record(project, f'request("GET", "/routes"), {PATCH}')
    assert verdict_after(project, '"/routes"', '"/routes"), request("GET", "/configs"') == "pass"
    rest.add("/configs", name="theirs")
    assert project.record("--force").cases["configure"]["recording"] == "changed"
    assert verdict_after(project, '"/routes"', '"/routes"), request("GET", "/configs"') == "stale"
    assert "theirs" not in project.read("cassettes/demo/configure.yaml")
    rest.add("/configs", name="another")
    assert project.record("--force").cases["configure"]["recording"] == "unchanged"


def test_headers_can_be_ignored(project):
    record(project, service={"ignore_headers": ["X-Debug-*"]})
    assert verdict_after(project, "json=body", 'json=body, headers={"x-debug-a": "1"}') == "pass"
    assert verdict_after(project, "json=body", 'json=body, headers={"x-force": "1"}') == "stale"


def test_what_hooks_do_neither_differs_nor_hides_a_difference(project):
    project.edit(
        "tools.py",
        "TOOLS = ",
        'def before():\n    request("PATCH", "/configs/billing", {"owner": "hook"})\n'
        'def after():\n    request("DELETE", "/configs/billing")\nTOOLS = ',
    )
    record(project, setup="tools.py:before", teardown="tools.py:after")
    assert verdict_after(project, '"hook"', '"another"') == "pass"
    assert verdict_after(project, ": timeout}", ": 1}") == "stale"


def test_an_older_cassette_is_compared_as_far_as_it_goes(project):
    record(project)
    project.edit("cassettes/demo/configure.yaml", "  complete: true\n", "")
    assert verdict_after(project, "json=body", 'json=body, headers={"x-force": "1"}') == "pass"
    assert verdict_after(project, ": timeout}", ": 1}") == "stale"


@pytest.mark.parametrize(
    "body",
    ["raise SystemExit", "raise BaseException", "raise Halt", "return object()", "yield"],
)
def test_an_error_always_shows_its_reason(project, body):
    halt = "from replayeval.traffic.outcomes import Halt"
    project.write("agent.py", f"{halt}\ndef run(messages):\n    {body}\n")
    project.write("replayeval.yaml", rest_suite(CONFIGURE, agent="agent.py:run"))
    outcome = project.record()
    (run,) = outcome.cases["configure"]["runs"]
    assert run["verdict"] == "error"
    assert run["problems"][0]["message"] in outcome.output
