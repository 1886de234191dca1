"""Answers, names and networks that recorders get wrong, from `record` through to `run`."""

import contextlib
import gzip
import json
import ssl
import threading

import brotli
import pytest
import trustme
import zstandard

from example.scripted_model import Call
from tests.support import rest as rest_module
from tests.support.model import in_turn
from tests.support.projects import CONFIGURE, rest_suite
from tests.support.rest import RestService

SET_TIMEOUT = in_turn(Call("configure", {"name": "billing", "timeout": 60}), "Done.")
READER = """
    import os
    import httpx

    api = httpx.Client(base_url=os.environ["CONFIG_URL"], follow_redirects=True)
    api.headers["Authorization"] = f"Bearer {os.environ['CONFIG_TOKEN']}"
    left_open = []

    def run(messages):
    """


def own_agent(project, body, expect, **case):
    project.write("agent.py", READER + "    " + body)
    case = {"name": "read", "user": "Go", "expect": expect, **case}
    project.write("replayeval.yaml", rest_suite(case, agent="agent.py:run"))


def assert_records_and_replays(project):
    for outcome in (project.record(), project.run()):
        assert outcome.code == 0, outcome


def answer_with(monkeypatch, rewrite):
    """Pass the service's answers through `rewrite(path, status, body) -> status, headers, body`."""

    def reply(self, status, value, headers=None):
        body = b"" if value is None else json.dumps(value).encode()
        status, headers, body = rewrite(self.path, status, body)
        self.send_response(status)
        framing = {"Content-Type": "application/json", "Content-Length": len(body)}
        for name, text in (framing | headers).items():
            self.send_header(name, text)
        self.end_headers()
        self.wfile.write(body)

    monkeypatch.setattr(rest_module._Handler, "reply", reply)


@pytest.mark.parametrize(
    ("label", "encode"),
    [
        ("gzip", bytes),
        ("gzip", gzip.compress),
        ("br", brotli.compress),
        ("zstd", zstandard.compress),
    ],
)
def test_a_service_that_compresses_or_only_says_so(
    rest_project, model_server, monkeypatch, label, encode
):
    headers = {"Content-Encoding": label}
    answer_with(monkeypatch, lambda _, status, body: (status, headers, body and encode(body)))
    rest_project.write("replayeval.yaml", rest_suite(CONFIGURE))
    model_server.script = SET_TIMEOUT
    assert_records_and_replays(rest_project)


def test_binary_redirects_queries_and_exact_numbers(rest_project, rest, monkeypatch):
    numbers = b'{"version":1.10,"serial":12345678901234567890123}'
    answers = {
        "/logo": (200, {"Content-Type": "image/png"}, b"\x89PNG\xff\x00"),
        "/old": (302, {"Location": f"{rest.url}/find?q=a"}, b""),
        "/find?q=a": (200, {}, numbers),
        "/find?q=b": (200, {}, b"[]"),
    }
    answer_with(monkeypatch, lambda path, status, body: answers.get(path, (status, {}, body)))
    body = "return repr([api.get(path).content for path in ('/find?q=b', '/logo', '/old')])"
    seen = repr([b"[]", b"\x89PNG\xff\x00", numbers])
    own_agent(rest_project, body, {"reply": {"$equals": seen}})
    assert_records_and_replays(rest_project)


def test_a_second_read_shows_the_write(rest_project):
    body = """url = "/configs/a"
        first, _, second = api.get(url), api.put(url, json={"timeout": 2}), api.get(url)
        return f"{first.json()['timeout']} then {second.json()['timeout']}"
    """
    given = {"configs/a": {"timeout": 1}}
    own_agent(rest_project, body, {"reply": {"$equals": "1 then 2"}}, given=given)
    assert_records_and_replays(rest_project)


def test_a_stream_that_never_ends_is_read_as_it_comes_and_closed_with_the_case(
    rest_project, monkeypatch
):
    closed = threading.Semaphore(0)

    def stream(self, *_):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write(b"data: first\n\n")
        with contextlib.suppress(ConnectionResetError):  # How a close with data unread arrives.
            self.rfile.read(1)
        closed.release()

    monkeypatch.setattr(rest_module._Handler, "reply", stream)
    rest_project.write(
        "agent.py",
        READER
        + """    feed = api.build_request("GET", os.environ["FEED_URL"])
        left_open.extend(api.send(feed, stream=True) for _ in range(2))
        left_open.append(lines := left_open[0].iter_lines())
        return next(lines)
    """,
    )
    case = {"name": "feed", "user": "Go", "expect": {"reply": {"$equals": "data: first"}}}
    rest_project.write("replayeval.yaml", rest_suite(case, agent="agent.py:run", env=["FEED_URL"]))
    with RestService() as feed:
        rest_project.live["FEED_URL"] = f"{feed.url}/events"
        assert_records_and_replays(rest_project)
        assert closed.acquire(timeout=10) and closed.acquire(timeout=10)


def test_any_case_name_gets_a_file_of_its_own(rest_project):
    names = [
        "a/b",
        "../a",
        "..",
        "a.b",
        "A.b",
        "x" * 300,
        "x" * 301,
        "con",
        "é",
        "a@b",
        "_services",
    ]
    cases = [{"name": name, "user": name, "expect": {"calls": []}} for name in names]
    rest_project.write("replayeval.yaml", rest_suite(*cases))
    assert_records_and_replays(rest_project)
    files = [path.name for path in (rest_project.path / "cassettes/demo").glob("*.yaml")]
    assert len({name.lower() for name in files}) == len(names)
    assert rest_project.run().verdicts == dict.fromkeys(names, "pass")


@pytest.mark.parametrize(
    ("name", "old", "new", "shown"),
    [
        ("replayeval.yaml", "gpt-5.4-mini", "gpt-6", ["model", '"gpt-5.4-mini"', '"gpt-6"']),
        ("replayeval.yaml", "\ncases:", "\nparams: {tool_choice: none}\ncases:", ["tool_choice"]),
        ("example/tools.py", "timeout: int", "timeout: float", ['"integer"', '"number"']),
    ],
)
def test_a_changed_request_is_stale_with_both_values(shipped, name, old, new, shown):
    shipped.edit(name, old, new)
    outcome = shipped.run("--case", "greet")
    assert outcome.verdicts == {"greet": "stale"}, outcome
    assert all(text in outcome.output for text in shown), outcome


def test_a_service_behind_a_private_authority(rest_project, rest, model_server, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(rest_project.path / "ca.pem")
    accept = rest._server.get_request

    def accept_tls():
        connection, address = accept()
        return context.wrap_socket(connection, server_side=True), address

    monkeypatch.setattr(rest._server, "get_request", accept_tls)
    rest_project.live["CONFIG_URL"] = rest.url.replace("http", "https")
    model_server.script = SET_TIMEOUT
    rest_project.write("replayeval.yaml", rest_suite(CONFIGURE))
    untrusted = rest_project.record()
    assert untrusted.code != 0 and "certificate verify failed" in untrusted.output, untrusted

    rest_project.write(
        "replayeval.yaml", rest_suite(CONFIGURE, service={"tls": {"verify": "ca.pem"}})
    )
    assert_records_and_replays(rest_project)


def test_a_service_that_only_a_proxy_reaches(rest_project, rest, model_server):
    # The service takes absolute URLs, so it can be its own proxy.
    proxy = {"HTTP_PROXY": rest.url, "NO_PROXY": "127.0.0.1"}
    rest_project.live |= {**proxy, "CONFIG_URL": "http://config.test"}
    rest_project.write("replayeval.yaml", rest_suite(CONFIGURE))
    model_server.script = SET_TIMEOUT
    recorded = rest_project.record()
    assert recorded.code == 0, recorded
    assert "PATCH http://config.test/configs/billing" in rest.requests
    sent = len(rest.requests)
    assert (rest_project.run(env=proxy).code, len(rest.requests)) == (0, sent)
