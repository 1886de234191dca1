"""What a tool does that neither the model nor the final state would show."""

import pytest

from example.scripted_model import Call
from replayeval.core.http import Response
from replayeval.traffic.loopback import LoopbackServer
from tests.support.model import in_turn
from tests.support.projects import CONFIGURE, rest_suite

PATCH = 'return request("PATCH", f"/configs/{name}", {"timeout": timeout})'
GIVEN = {"configs/billing": {"timeout": 30}, "configs/other": "exists"}


@pytest.fixture
def project(rest_project, model_server):
    model_server.script = in_turn(Call("configure", {"name": "billing", "timeout": 60}), "Done.")
    rest_project.write("replayeval.yaml", rest_suite({**CONFIGURE, "given": GIVEN}))
    return rest_project


@pytest.fixture
def elsewhere(project):
    issued = iter(range(100))

    def answer(request):
        token = {"access_token": f"planted-access-{next(issued)}"}
        return Response.of_json(200, token if request.url == "/token" else {})

    with LoopbackServer(answer) as server:
        project.edit("tools.py", "api = ", f'ELSEWHERE = "{server.url}"\ncache = []\napi = ')
        yield


def before_the_patch(project, *lines):
    project.edit("tools.py", PATCH, "\n    ".join([*lines, PATCH]))


def test_deleting_another_resource_and_creating_it_again_is_a_change(project):
    before_the_patch(project, 'request("DELETE", "/configs/other"), create("other")')
    for outcome in (project.record(), project.run()):
        assert outcome.verdicts == {"configure": "fail"}
        assert "unexpected change: configs/other was deleted and created again" in outcome.output


def test_replacing_a_listed_resource_is_one_way_to_change_it(project):
    before_the_patch(project, 'request("DELETE", f"/configs/{name}"), create(name)')
    outcome = project.record()
    assert outcome.code == 0
    assert "configs/billing was deleted and created again" in outcome.output


def test_a_notification_that_is_no_longer_sent_is_stale(project, elsewhere):
    notify = 'httpx.post(ELSEWHERE + "/hook", json={"changed": name})'
    before_the_patch(project, notify, 'httpx.get(ELSEWHERE + "/status")')
    assert project.record().code == 0
    project.edit("tools.py", 'httpx.get(ELSEWHERE + "/status")', "")
    assert project.run().code == 0
    project.edit("tools.py", notify, "")
    outcome = project.run()
    assert outcome.verdicts == {"configure": "stale"}
    assert "/hook was not sent" in outcome.output


def test_a_token_that_one_case_fetched_and_cached_serves_any_case(project, elsewhere):
    project.write("replayeval.yaml", rest_suite(CONFIGURE, {**CONFIGURE, "name": "again"}))
    before_the_patch(project, 'cache or cache.append(httpx.post(ELSEWHERE + "/token").json())')
    assert project.record().code == 0
    assert project.run("--case", "again").code == 0
    files = project.files()
    assert project.record("--force").code == 0
    assert project.files() == files


def test_a_write_that_only_another_case_recorded_is_unknown(project, elsewhere):
    project.write("replayeval.yaml", rest_suite(CONFIGURE, {**CONFIGURE, "name": "again"}))
    before_the_patch(project, 'cache or cache.append(httpx.post(ELSEWHERE + "/hook"))')
    assert project.record().code == 0
    assert project.run("--case", "again").verdicts == {"again": "unknown"}


def test_a_value_that_no_recording_can_settle_comes_with_its_cure(project):
    result = 'return [os.environ.get("DB_PASSWORD", ""), str(__import__("uuid").uuid4())]'
    project.edit("tools.py", PATCH, f"{PATCH.removeprefix('return ')}\n    {result}")
    project.live["DB_PASSWORD"] = "planted-db-password"
    assert project.record().code == 0
    output = project.run().output
    assert "If your code reads DB_PASSWORD, list it under the suite's `env`" in output
    assert "match it under `volatile`" in output
    (project.path / "cassettes/demo/_services/config.yaml").unlink()
    assert "_services/config.yaml is missing" in project.run().output
