"""What a tool does that neither the model nor the final state would show."""

import pytest

from example.scripted_model import Call
from replayeval.core.http import Response
from replayeval.traffic.loopback import LoopbackServer
from tests.support.model import in_turn
from tests.support.projects import CONFIGURE, rest_suite

PATCH = 'return request("PATCH", f"/configs/{name}", {"timeout": timeout})'
STATE = CONFIGURE["expect"]["state"]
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


def test_what_was_already_there_is_not_absent_for_being_unread(project, rest):
    rest.add("/configs", name="legacy", timeout=5)
    unread = {"kept": {"timeout": 5}, "gone": "absent"}
    cases = [
        {**CONFIGURE, "name": name, "expect": {"state": {**STATE, "configs/legacy": value}}}
        for name, value in unread.items()
    ]
    project.write("replayeval.yaml", rest_suite(*cases))
    for outcome in (project.record(), project.run()):
        assert outcome.verdicts == {"kept": "pass", "gone": "fail"}


@pytest.fixture
def on_kinto(project, kinto):
    """Kinto's URL has a base path, and its ids go in `id`, whatever the path calls them."""
    config = {
        "headers": {"Authorization": "${CONFIG_TOKEN}"},
        "resources": {"configs": {"path": "/collections/{name}", "envelope": "data"}},
    }
    given = {**GIVEN, "configs/billing": {"self": "/v1/buckets/cfg/collections/billing"}}
    project.write("replayeval.yaml", rest_suite({**CONFIGURE, "given": given}, service=config))
    project.live |= {"CONFIG_URL": kinto.bucket_url, "CONFIG_TOKEN": kinto.headers["Authorization"]}
    project.edit("tools.py", 'f"Bearer {', 'f"{')
    project.edit("tools.py", "json=body)", 'json=body and {"data": body})')
    project.edit("tools.py", "path, json", 'path.replace("/configs", "/collections"), json')
    return project


def test_a_link_from_the_root_of_the_server_is_followed_offline(on_kinto):
    link = 'get(name)["body"]["data"]["self"]'
    before_the_patch(on_kinto, f"api.get(api.base_url.join({link})).raise_for_status()")
    assert on_kinto.record().code == 0
    assert on_kinto.run().code == 0
    on_kinto.edit("tools.py", link, '"/v9/collections/billing"')
    outcome = on_kinto.run()
    assert outcome.verdicts == {"configure": "unknown"}
    assert "url: ${HOST}/v9" in outcome.output


def test_neither_cursors_nor_what_was_learned_make_a_second_recording_differ(on_kinto):
    before_the_patch(on_kinto, 'api.get(api.get("/collections?_limit=1").headers["next-page"])')
    assert on_kinto.record().code == 0
    files = on_kinto.files()
    assert on_kinto.record("--force").code == 0
    assert on_kinto.files() == files


def test_a_service_that_has_everything_is_not_worth_borrowing_from(project, rest):
    rest.fail("GET /configs", 200, times=100)
    outcome = project.record()
    assert outcome.code == 2
    assert "cannot exist" in outcome.output
    assert not rest.writes


def test_a_subprocess_is_not_handed_the_live_service(project, rest):
    command = '[sys.executable, "-c", "", f"{api.base_url}/configs/prod"]'
    before_the_patch(project, "import subprocess, sys", f"subprocess.run({command})")
    outcome = project.record()
    assert outcome.verdicts == {"configure": "error"}
    assert "a subprocess for" in outcome.output


def test_a_lost_write_is_stale_where_only_calls_are_checked(project):
    case = {**CONFIGURE, "expect": {"calls": [{"name": "configure"}]}}
    project.write("replayeval.yaml", rest_suite(case))
    write = PATCH.removeprefix("return ")
    project.edit("tools.py", PATCH, f'{write}\n    return "ok"')
    assert project.record().code == 0
    assert "note" not in project.run().output
    project.edit("tools.py", write, "")
    outcome = project.run()
    assert outcome.verdicts == {"configure": "stale"}
    assert "timeout: recorded 60, now 30" in outcome.output


def test_another_model_starts_from_the_same_state(project, model_server):
    project.write("replayeval.yaml", rest_suite({**CONFIGURE, "given": {}}))
    project.write(
        "cassettes/demo/configure.yaml",
        {"format": 1, "state": {"configs/billing": "exists"}, "runs": []},
    )
    assert project.record().code == 0
    outcome = project.run("--model-live", "--model", "openai:other", env=model_server.env)
    assert outcome.code == 0
    assert "derived" not in outcome.output


def test_importing_the_tools_cannot_write_to_the_service(project, rest):
    project.edit("tools.py", "TOOLS = ", 'get("early"), create("early")\nTOOLS = ')
    outcome = project.record()
    assert outcome.code == 2
    assert "POST" in outcome.output
    assert "move it to a `setup` hook" in outcome.output
    assert rest.requests == ["GET /configs/early"]


def test_a_tool_with_its_own_idea_of_the_address_is_told_so(project, rest):
    project.edit("tools.py", 'os.environ["CONFIG_URL"]', repr(rest.url))
    assert project.record().code == 0
    assert "same variable as the suite's `url`" in project.run().output
