"""What each client sends and sees, and that it sees the same on record and on replay."""

import asyncio
import base64
import gzip
import io
import threading
import urllib.request
import zlib
from dataclasses import replace

import aiohttp
import httpx
import pytest
import requests
import urllib3

from replayeval.core import limits
from replayeval.core.http import NoResponse, Response
from replayeval.traffic.outcomes import Halt
from replayeval.traffic.scope import Scope
from tests.traffic.clients import Urllib3
from tests.traffic.parts import EVENTS, OK, Case, answer, chunk

JSON = b'{"timeout": 60}'
BINARY = bytes(range(256))
GZIP = "Content-Encoding: gzip"
DEFLATE = "Content-Encoding: deflate"


def record_and_replay(client, server, method="GET", **options):
    with Case() as live:
        recorded = client.fetch(f"{server.url}/x", method, **options)
    with Case(*live.recorded) as offline:
        replayed = client.fetch("http://config.invalid/x", method, **options)
    for seen in (recorded, replayed):  # Only a stored body's length is known in advance.
        seen.headers.pop("content-length", None)
        seen.headers.pop("transfer-encoding", None)
    assert recorded == replayed
    assert not live.escapes + offline.escapes
    return replayed


def test_the_handler_sees_one_form_of_request(client):
    with Case(OK) as case:
        seen = client.fetch("http://Config.invalid:80/a%2Fb?q=1&q=2#f", "PUT", JSON, {"X-A": "1"})
    (request,) = case.requests
    assert (request.method, request.url) == ("PUT", "http://config.invalid/a%2Fb?q=1&q=2")
    assert (request.body, request.headers["x-a"]) == (JSON, "1")
    assert not {"host", "content-length"} & set(request.headers)
    assert (seen.status, seen.reason, seen.body) == (200, "OK", b"mock")


@pytest.mark.parametrize(
    ("sent", "status", "body"),
    [
        pytest.param(answer(gzip.compress(JSON), GZIP), 200, JSON, id="gzip"),
        pytest.param(answer(zlib.compress(JSON), DEFLATE), 200, JSON, id="deflate"),
        pytest.param(answer(JSON, GZIP), 200, JSON, id="mislabelled"),
        pytest.param(answer(b"", GZIP), 200, b"", id="empty-compressed"),
        pytest.param(answer(BINARY), 200, BINARY, id="binary"),
        pytest.param(answer(b"x" * 2_000_000), 200, b"x" * 2_000_000, id="long"),
        pytest.param(answer(b"", GZIP, status="204 Fine"), 204, b"", id="no-content"),
        pytest.param(answer(b"no", status="404 Nope"), 404, b"no", id="own-reason"),
        pytest.param(answer(b"?", status="599 Odd"), 599, b"?", id="unknown-status"),
        pytest.param(b"HTTP/1.0 200 OK\r\n\r\nto the end", 200, b"to the end", id="until-close"),
    ],
)
def test_bodies(client, server, sent, status, body):
    server.script = sent
    seen = record_and_replay(client, server)
    assert (seen.status, seen.body, seen.error) == (status, body, None)
    assert "content-encoding" not in seen.headers


def test_head(client, server):
    server.script = answer(b"", length=500)
    seen = record_and_replay(client, server, "HEAD")
    assert (seen.status, seen.body, seen.error) == (200, b"", None)


@pytest.mark.parametrize("sent", [EVENTS + chunk(b"half"), answer(b"half", length=100)])
def test_a_cut_body_arrives_and_then_fails(client, server, sent):
    server.script = sent
    seen = record_and_replay(client, server)
    assert (seen.status, seen.body, seen.error) == (200, b"half", client.cut)


def test_a_dropped_connection(client, server):
    server.script = b""
    assert record_and_replay(client, server).error is client.dropped


def test_a_timeout(client, server):
    server.script = lambda request: request.rfile.read()
    assert record_and_replay(client, server, timeout=0.05).error is client.timeout


def test_each_hop_of_a_redirect_is_an_exchange_and_cookies_follow(client, server):
    cookies = ["Set-Cookie: a=1; Expires=Wed, 09 Jun 2094 10:18:14 GMT", "Set-Cookie: b=2"]
    moved = answer(b"", "Location: /new", *cookies, status="302 Found")
    server.script = lambda request: request.wfile.write(
        moved if request.path == "/x" else answer(JSON)
    )
    with Case() as live:
        assert client.fetch(f"{server.url}/x").body == JSON
    with Case(*live.recorded) as offline:
        assert client.fetch("http://config.invalid/x").body == JSON
    for case in (live, offline):
        assert [request.path for request in case.requests] == ["/x", "/new"]
        if isinstance(client, Urllib3):
            continue  # It keeps no cookies.
        assert sorted(case.requests[1].headers["cookie"].split("; ")) == ["a=1", "b=2"]


def test_a_body_that_can_be_read_once_reaches_both_handler_and_server(client, server):
    with Case() as case:
        seen = client.fetch(server.url, "POST", iter([b"one ", b"two"]))
    assert seen.body == b"live"
    assert [case.requests[0].body] == [sent[3] for sent in server.requests] == [b"one two"]


def test_a_compressed_request_is_decoded_for_the_handler_alone(client, server):
    packed = gzip.compress(JSON)
    headers = {"Content-Encoding": "gzip", "Accept-Encoding": "compress, gzip"}
    with Case() as case:
        client.fetch(server.url, "POST", packed, headers)
    assert case.requests[0].body == JSON
    assert "content-encoding" not in case.requests[0].headers
    _, _, sent_headers, sent_body = server.requests[0]
    assert (sent_body, sent_headers["accept-encoding"]) == (packed, "gzip")


def test_halt_passes_through(client, wait):
    def handler(_):
        raise Halt

    with Scope(handler, pytest.fail, fenced=True), pytest.raises(Halt):
        client.fetch("http://config.invalid/")


def test_an_endless_body_is_cut_off_and_reported(client, server, monkeypatch):
    monkeypatch.setattr(limits, "BODY_BYTES", 2**20)
    server.script = answer(gzip.compress(bytes(2**23)), GZIP)
    with Case() as case:
        assert client.fetch(server.url).error is client.cut
    assert "more than 1 MB" in case.escapes[0].message


class TestOpenStreams:
    @pytest.fixture
    def hung_up(self, server):
        closed = threading.Event()

        def script(request):
            request.wfile.write(EVENTS + chunk(b"first"))
            try:
                request.rfile.read()
            finally:
                closed.set()

        server.script = script
        return closed

    HEAD = Response(200, {"content-type": "text/event-stream"})

    def test_chunks_pass_on_at_once_and_the_end_of_the_case_closes(self, client, server, hung_up):
        with Case() as case:
            *_, read = client.open(server.url)
            assert read() == b"first"
            assert case.recorded == []
        assert case.recorded == [replace(self.HEAD, body=b"first")]
        assert hung_up.wait(10)

    def test_one_that_is_never_read(self, client, server, hung_up):
        with Case() as case:
            _held = client.open(server.url)
        assert [replace(answer, body=b"") for answer in case.recorded] == [self.HEAD]
        assert hung_up.wait(10)

    def test_ending_a_hung_case_wakes_its_reader(self, client, server, hung_up):
        with Case() as case:
            *_, read = client.open(server.url, timeout=60)
            assert read() == b"first"
            threading.Timer(0.02, case.end).start()
            with pytest.raises(client.cut):
                read()
        assert case.recorded == [replace(self.HEAD, body=b"first")]
        assert hung_up.wait(10)

    def test_a_read_that_its_caller_gave_up_on_is_not_recorded_as_complete(
        self, server, hung_up, wait
    ):
        async def read():
            async with (
                httpx.AsyncClient(verify=False) as client,
                client.stream("GET", server.url) as response,
                asyncio.timeout(None) as deadline,
            ):
                async for _ in response.aiter_bytes():
                    deadline.reschedule(0)

        with Case() as case, pytest.raises(TimeoutError):
            wait(read())
        assert case.recorded == [replace(self.HEAD, body=b"first", cut=True)]

    def test_a_short_answer_is_recorded_whole_though_unread(self, client, server):
        with Case() as case:
            client.open(server.url)
        assert [response.body for response in case.recorded] == [b"live"]


def test_credentials_in_a_url_become_a_header(wait):
    url = "http://ann:pw@config.invalid/x"

    async def with_aiohttp():
        async with aiohttp.ClientSession() as session, session.get(url):
            pass

    with Case(OK) as case:
        httpx.get(url, verify=False)
        requests.get(url)
        wait(with_aiohttp())
    sent = [(request.url, request.headers["authorization"]) for request in case.requests]
    assert (
        sent == [("http://config.invalid/x", f"Basic {base64.b64encode(b'ann:pw').decode()}")] * 3
    )


def test_the_total_timeout_of_aiohttp_is_the_same_on_replay(server, wait):
    async def get():
        try:
            async with aiohttp.request("GET", server.url, timeout=aiohttp.ClientTimeout(0.05)):
                return None
        except TimeoutError as error:
            return repr(error)

    server.script = lambda request: request.rfile.read()
    with Case() as live:
        recorded = wait(get())
    with Case(*live.recorded):
        assert wait(get()) == recorded == "TimeoutError()"


def test_aiohttp_uploads_a_file_once(server, wait):
    async def upload():
        async with aiohttp.ClientSession() as session:
            form = {"name": "a", "file": io.BytesIO(BINARY)}
            async with session.post(server.url, data=form) as response:
                return await response.read()

    with Case() as case:
        assert wait(upload()) == b"live"
    assert [case.requests[0].body] == [sent[3] for sent in server.requests]
    assert BINARY in case.requests[0].body


def test_urllib_still_refuses_a_url_that_was_not_escaped():
    with Case(OK) as case, pytest.raises(Exception, match="control characters"):
        urllib.request.urlopen("http://config.invalid/configs/two words")
    assert case.requests == []


class TestRetriesOfRequests:
    @pytest.fixture
    def session(self):
        with requests.Session() as session:
            retry = urllib3.Retry(total=2, status_forcelist=[503])
            session.mount("http://", requests.adapters.HTTPAdapter(max_retries=retry))
            yield session

    def test_they_recover_from_faults(self, session):
        with Case(Response(503), NoResponse("dropped"), OK):
            assert session.get("http://config.invalid/").text == "mock"

    def test_each_live_try_is_recorded(self, session, server):
        server.script = answer(b"", status="503 Busy")
        with Case() as case, pytest.raises(requests.exceptions.RetryError):
            session.get(server.url)
        assert len(case.recorded) == len(server.requests) == 3
