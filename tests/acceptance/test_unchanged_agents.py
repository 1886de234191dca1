"""An unchanged agent replays, whatever its tools make afresh or read from an answer."""

import base64
import json
import socketserver
import threading
import time
import uuid
from email.utils import formatdate

import pytest

from example.scripted_model import Call
from replayeval.core.http import Response
from replayeval.runner.commands import trial_replay
from replayeval.traffic.loopback import LoopbackServer
from tests.support.model import in_turn
from tests.support.projects import CONFIGURE, rest_suite

PATCH = 'return request("PATCH", f"/configs/{name}", {"timeout": timeout})'
HEX = "[0-9a-f]{32}"
A_DAY = 86400


class Project:
    """One tool, `configure`, that first talks to a second host. `answer` is that host."""

    def __init__(self, files):
        self.files, self.requests = files, []
        self.answer = lambda _: Response.of_json(200, {})

    def handle(self, request):
        self.requests.append(request)
        return self.answer(request)

    def tool(self, *lines, cases=(CONFIGURE,), **keys):
        self.files.write("replayeval.yaml", rest_suite(*cases, **keys))
        self.files.edit("tools.py", PATCH, "\n    ".join([*lines, PATCH]))

    def assert_replays(self):
        for outcome in (self.files.record(), self.files.run()):
            assert outcome.code == 0, outcome.output


@pytest.fixture
def project(rest_project, model_server):
    model_server.script = in_turn(Call("configure", {"name": "billing", "timeout": 60}), "Done.")
    made = Project(rest_project)
    with LoopbackServer(made.handle) as server:
        top = f'other = httpx.Client(base_url="{server.url}")\ncache = {{}}\napi = '
        rest_project.edit("tools.py", "api = ", top)
        rest_project.edit("tools.py", "import os", "import base64, json, os, time, uuid")
        yield made


def echo(request):
    return Response(200, {"content-type": "application/json"}, request.body)


def jwt(**claims):
    middle = base64.urlsafe_b64encode(json.dumps(claims).encode()).decode().rstrip("=")
    return f"eyJhbGciOiJIUzI1NiJ9.{middle}.{uuid.uuid4().hex}"


class TestFreshValues:
    @pytest.mark.parametrize(
        ("line", "pattern"),
        [
            ('other.get("/x", params={"nonce": uuid.uuid4().hex})', HEX),
            ('other.post("/x", data={"signature": uuid.uuid4().hex})', HEX),
            ('other.post("/x", json={"at": time.time()})', r"\d{10}\.\d+"),
            ('other.post("/x", files={"f": uuid.uuid4().hex.encode()})', HEX),
            ('api.get(f"/configs/{name}", params={"_": time.time_ns()})', r"_=\d+"),
        ],
    )
    def test_they_replay_once_declared(self, project, line, pattern):
        project.tool(f"{line}.raise_for_status()", volatile=[pattern])
        project.assert_replays()

    def test_they_do_not_stop_a_live_model_on_the_mock(self, project):
        read = 'api.get(f"/configs/{name}", params={"_": time.time_ns()})'
        project.tool(f'assert {read}.headers["server"]', volatile=[r"\d{19}"])
        project.assert_replays()
        project.files.edit("replayeval.yaml", "timeout: 30", "timeout: 45")
        assert project.files.record("--service", "mock").code == 0

    def test_without_a_declaration_the_message_names_the_field(self, project):
        project.tool('other.get("/x", params={"run": uuid.uuid4().hex})')
        assert project.files.record().code == 0
        assert "only in: run. If your code makes that afresh" in project.files.run().output

    @pytest.mark.parametrize(
        ("value", "pattern"), [("uuid.uuid4().hex", HEX), ("time.time_ns() % 10**6", r'"id": \d+')]
    )
    def test_the_client_hears_its_own_value_back(self, project, value, pattern):
        project.answer = echo
        check = 'assert other.post("/rpc", json={"id": id}).json()["id"] == id'
        project.tool(f"id = {value}", check, volatile=[pattern])
        project.assert_replays()

    def test_a_new_item_is_found_under_its_fresh_name_and_no_other(self, project):
        case = {**CONFIGURE, "expect": {"calls": ["configure"]}}
        read = 'assert get(job)["body"]["name"] == job'
        project.tool('create(job := "job-" + uuid.uuid4().hex)', read, cases=[case], volatile=[HEX])
        project.assert_replays()
        assert project.files.cli("verify", "--requests", 0, env=project.files.live).code == 0
        project.files.edit(
            "tools.py", read, 'assert get("job-" + uuid.uuid4().hex)["status"] == 200'
        )
        assert project.files.run().code != 0

    @pytest.mark.parametrize("wrong", ["ids[1]", "uuid.uuid4().hex"])
    def test_an_id_from_an_answer_is_not_fresh(self, project, wrong):
        ids = [uuid.uuid4().hex for _ in range(2)]
        project.answer = lambda _: Response.of_json(200, ids)
        lines = ['ids = other.get("/jobs").json()', 'other.delete("/jobs/" + ids[0])']
        project.tool(*lines, volatile=[HEX])
        project.assert_replays()
        project.files.edit("tools.py", "ids[0]", wrong)
        assert project.files.run().verdicts == {"configure": "unknown"}

    def test_another_password_is_not_excused(self, project):
        sent = 'json={"password": "planted-first-51f0", "nonce": uuid.uuid4().hex}'
        project.tool(f'other.post("/x", {sent})', volatile=[HEX])
        project.assert_replays()
        project.files.edit("tools.py", "planted-first", "planted-other")
        assert project.files.run().verdicts == {"configure": "unknown"}


def test_an_upload_replays_and_another_does_not(project):
    project.tool('other.post("/upload", files={"file": ("a.txt", b"hello")})')
    project.assert_replays()
    project.files.edit("tools.py", "hello", "other")
    assert project.files.run().verdicts == {"configure": "unknown"}


def test_any_header_and_the_exact_bytes(project):
    body = b'{\n  "a": "\\u00e9"\n}\n'
    headers = {"content-type": "application/json", "x-shard": "7", "set-cookie": "csrf=Zq81bb27cc"}
    project.answer = lambda _: Response(200, headers, body)
    project.tool(
        'got = other.get("/a.json")',
        f'assert (got.content, got.headers["x-shard"]) == ({body!r}, "7") and got.cookies["csrf"]',
    )
    project.assert_replays()
    assert "Zq81bb27cc" not in project.files.read("cassettes/demo/configure.yaml")


def test_a_header_of_the_service_is_there_when_its_answer_is_derived(project):
    project.tool('assert api.get(f"/configs/{name}").headers["server"]')
    project.assert_replays()
    project.files.edit("replayeval.yaml", "owner: ops", "owner: web")
    outcome = project.files.run("--allow-stale")
    assert outcome.code == 0
    assert "KeyError" not in outcome.output


def test_a_service_on_a_unix_socket(project, rest, tmp_path_factory):
    path = str(tmp_path_factory.mktemp("s") / "s")
    project.tool(service={"socket": "${CONFIG_SOCKET}"})
    own_transport = f"transport=httpx.HTTPTransport(uds={path!r}), base_url=os."
    project.files.edit("tools.py", "base_url=os.", own_transport)
    project.files.live |= {"CONFIG_URL": "http://config.invalid", "CONFIG_SOCKET": path}

    class Handler(rest._server.RequestHandlerClass):
        disable_nagle_algorithm = False

    with socketserver.ThreadingUnixStreamServer(path, Handler) as server:
        server.service, server.daemon_threads = rest, True
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            project.assert_replays()
        finally:
            server.shutdown()
    assert "PATCH /configs/billing" in rest.writes
    assert rest.snapshot() == {}


class TestTokens:
    SIGN_IN = 'cache or cache.update(other.post("/token").json())'
    AGAIN = {**CONFIGURE, "name": "again"}

    @pytest.fixture(autouse=True)
    def issuing(self, project):
        def answer(request):
            token = {"access_token": uuid.uuid4().hex}
            return Response.of_json(200, token if request.url == "/token" else {})

        project.answer = answer

    def test_one_from_long_ago_has_as_long_to_live_as_it_had(self, project, monkeypatch):
        def answer(_):
            ends = int(time.time()) + 3600
            cookie = f"sid={uuid.uuid4().hex}; Expires={formatdate(ends, usegmt=True)}"
            token = {"access_token": jwt(exp=ends), "expires_on": str(ends)}
            return Response.of_json(200, token, {"set-cookie": cookie})

        project.answer = answer
        project.tool(
            self.SIGN_IN,
            'claims = base64.urlsafe_b64decode(cache["access_token"].split(".")[1] + "==")',
            "(cookie,) = other.cookies.jar",
            'for ends in json.loads(claims)["exp"], int(cache["expires_on"]), cookie.expires:',
            "    assert 3500 < ends - time.time() < 3700",
            'other.post("/introspect", data={"token": cache["access_token"]}).raise_for_status()',
        )
        project.assert_replays()
        clock = time.time
        monkeypatch.setattr(time, "time", lambda: clock() + 30 * A_DAY)
        assert project.files.run().code == 0

    def test_cases_that_were_recorded_with_different_ones_replay_together(self, project):
        use = 'other.get("/x", params={"access_token": cache["access_token"]}).raise_for_status()'
        project.tool(self.SIGN_IN, use, cases=[CONFIGURE, self.AGAIN])
        for name in ("configure", "again"):
            assert project.files.record("--case", name).code == 0
        assert project.files.run().code == 0

    def test_a_challenge_that_another_case_met(self, project):
        challenge = Response(401, {"www-authenticate": 'Digest realm="r", nonce="81bb27cc"'})
        project.answer = lambda got: Response(204) if "authorization" in got.headers else challenge
        auth = 'cache.setdefault("auth", httpx.DigestAuth("ann", "pw"))'
        project.tool(
            f'other.get("/x", auth={auth}).raise_for_status()', cases=[CONFIGURE, self.AGAIN]
        )
        project.assert_replays()
        assert project.files.run("--case", "again").code == 0
        project.files.edit("tools.py", auth, "None")
        assert project.files.run().code != 0

    def test_a_session_that_another_case_opened(self, project):
        project.answer = lambda _: Response(204, {"set-cookie": f"sid={uuid.uuid4().hex}"})
        sign_in = 'other.cookies or other.post("/login").raise_for_status()'
        project.tool(sign_in, cases=[CONFIGURE, self.AGAIN])
        project.assert_replays()
        assert project.files.run("--case", "again").code == 0

    def test_the_replay_that_record_starts_with_leaves_no_placeholder(self, project, monkeypatch):
        monkeypatch.setattr(trial_replay, "can_fork", lambda: False)
        use = 'other.get("/x", headers={"Authorization": "Bearer " + cache["access_token"]})'
        project.tool(self.SIGN_IN, use)
        assert project.files.record().code == 0
        project.files.write("replayeval.yaml", rest_suite(CONFIGURE, self.AGAIN))
        outcome = project.files.record()
        assert outcome.verdicts == {"configure": "pass", "again": "pass"}
        assert [request.url for request in project.requests] == ["/token", "/x"] * 2

    def test_nor_does_it_when_the_sign_in_is_in_a_case_that_is_not_selected(self, project):
        use = 'other.get("/x", headers={"Authorization": "Bearer " + cache["access_token"]})'
        again = {**self.AGAIN, "tags": ["some"]}
        project.tool(self.SIGN_IN, use, cases=[CONFIGURE, again])
        assert project.files.record().code == 0
        alone = project.files.run("--case", "again")
        assert alone.code == 0, alone.output
        new = {**again, "name": "new"}
        project.files.write("replayeval.yaml", rest_suite(CONFIGURE, again, new))
        outcome = project.files.record("--tag", "some")
        assert outcome.verdicts == {"again": "pass", "new": "pass"}, outcome.output
        assert outcome.cases["again"]["recording"] is None

    def test_verify_signs_in_for_real(self, project, rest):
        project.answer = lambda _: Response.of_json(200, {"access_token": rest.token})
        use = 'api.headers["Authorization"] = "Bearer " + cache["access_token"]'
        project.tool(self.SIGN_IN, use, cases=[CONFIGURE, self.AGAIN])
        assert project.files.record().code == 0
        outcome = project.files.cli("verify", "--requests", 0, env=project.files.live)
        assert (outcome.code, len(project.requests)) == (0, 2), outcome.output
