"""Requests to a live service pass the guard, and then leave through the client's own transport."""

import asyncio
import gzip
import socketserver
import ssl
import threading
import time
from dataclasses import replace

import aiohttp
import boto3
import httpx
import pytest
import requests
from botocore.config import Config

from replayeval.core.http import NoResponse, Response
from replayeval.traffic import sending
from replayeval.traffic.outcomes import Forward, Guarded
from replayeval.traffic.scope import Scope
from replayeval.traffic.upstream import Overrides, TlsFiles
from tests.traffic.parts import EVENTS, Case, RawServer, answer, chunk


class LiveCase(Scope):
    """Sends each request on, as the guard of a live service does, after an optional edit."""

    def __init__(self, edit=lambda request: request, **overrides):
        self.seen_by_guard, self.streams, self.lock = [], [], threading.Lock()
        self._edit, self._overrides = edit, Overrides(**overrides)
        super().__init__(self._handle, pytest.fail, fenced=True)

    def _handle(self, request):
        def guard(send):
            with self.lock:
                self.seen_by_guard.append(response := send(self._edit(request)))
            return Forward(self.streams.append) if getattr(response, "cut", False) else response

        return Guarded(guard, self._overrides)


def test_an_unchanged_request_keeps_its_bytes_and_the_answer_is_decoded(client, server):
    packed = gzip.compress(b"sent")
    server.script = answer(gzip.compress(b"live"), "Content-Encoding: gzip")
    with LiveCase() as case:
        seen = client.fetch(f"{server.url}/a%2Fb?q=1", "PUT", packed, {"Content-Encoding": "gzip"})
    assert seen.body == b"live"
    assert case.seen_by_guard == [Response(200, {}, b"live")]
    ((method, target, _, body),) = server.requests
    assert (method, target, body) == ("PUT", "/a%2Fb?q=1", packed)


def test_the_guard_may_change_the_request(client, server):
    def edit(request):
        return replace(request, url=f"{server.url}/other", body=b"a longer body")

    with LiveCase(edit):
        assert client.fetch(f"{server.url}/x", "PUT", b"short", {"X-A": "1"}).body == b"live"
    ((_, target, headers, body),) = server.requests
    assert (target, headers["x-a"], body) == ("/other", "1", b"a longer body")


def test_each_hop_of_a_redirect_passes_the_guard(client, server):
    moved = answer(b"", "Location: /new", status="302 Found")
    server.script = lambda got: got.wfile.write(moved if got.path == "/x" else answer(b"there"))
    with LiveCase() as case:
        assert client.fetch(f"{server.url}/x").body == b"there"
    assert [response.status for response in case.seen_by_guard] == [302, 200]


def test_the_client_s_certificates_are_used(make_client, trusting, tls_server):
    with make_client(tls=trusting) as client, LiveCase():
        assert client.fetch(tls_server.url).body == b"live"


def test_the_service_s_tls_wins(make_client, authority, trusting, serving, tmp_path):
    serving.verify_mode = ssl.CERT_REQUIRED
    authority.configure_trust(serving)
    authority.issue_cert("client").private_key_and_cert_chain_pem.write_to_path(tmp_path / "me")
    with_certificate = TlsFiles(trusting.file, str(tmp_path / "me"))
    with RawServer(serving) as server, make_client(tls=trusting) as client:
        with LiveCase():
            assert client.fetch(server.url).error is client.dropped
        with LiveCase(tls=with_certificate):
            assert client.fetch(server.url).body == b"live"


@pytest.mark.parametrize(("own", "of_service"), [(0.05, 60), (60, 0.05)])
def test_the_shorter_timeout_applies(client, server, own, of_service):
    server.script = lambda request: request.rfile.read()
    with LiveCase(timeout=of_service) as case:
        assert client.fetch(server.url, timeout=own).error in (client.timeout, TimeoutError)
    assert case.seen_by_guard == [NoResponse("timeout")]


def test_a_cut_body(client, server):
    server.script = answer(b"half", length=100)
    with LiveCase() as case:
        seen = client.fetch(server.url)
    assert seen.error is client.cut
    assert [(got.body, got.cut) for got in case.streams] == [(seen.body, True)]


def test_a_chunked_answer_reaches_the_guard_whole(client, server):
    head = EVENTS.replace(b"text/event-stream", b"application/json")
    server.script = head + chunk(b'{"a":') + chunk(b"1}\n") + chunk(b"")
    with LiveCase() as case:
        assert client.fetch(server.url).body == b'{"a":1}\n'
    assert [(got.body, got.cut) for got in case.seen_by_guard] == [(b'{"a":1}\n', False)]


@pytest.mark.parametrize(("method", "first"), [("GET", b'{"a":'), ("PUT", b"")])
def test_a_slow_answer_is_not_taken_for_a_stream(server, method, first, monkeypatch):
    monkeypatch.setattr(sending, "STREAM_SECONDS", 0.2)

    def script(request):
        head = EVENTS.replace(b"text/event-stream", b"application/json")
        request.wfile.write(head + (first and chunk(first)))
        time.sleep(0.3)
        request.wfile.write(chunk(b'{"a":1}\n'.removeprefix(first)) + chunk(b""))

    server.script = script
    with LiveCase() as case:
        requests.request(method, server.url)
    assert [(got.body, got.cut) for got in case.seen_by_guard] == [(b'{"a":1}\n', False)]


@pytest.mark.parametrize("kind", [b"text/event-stream", b"application/json"])
def test_a_stream_passes_on_while_it_is_open(client, server, kind, monkeypatch):
    monkeypatch.setattr(sending, "STREAM_SECONDS", 0.05)
    go_on, hung_up = threading.Event(), threading.Event()

    def script(request):
        request.wfile.write(EVENTS.replace(b"text/event-stream", kind) + chunk(b'{"n":1}\n'))
        go_on.wait(10)
        request.wfile.write(chunk(b'{"n":2}\n'))
        try:
            request.rfile.read()
        finally:
            hung_up.set()

    server.script = script
    with LiveCase() as case:
        *_, read = client.open(server.url)
        assert read() == b'{"n":1}\n'
        assert not case.lock.locked()
        go_on.set()
        assert read() == b'{"n":2}\n'
    assert [stream.body for stream in case.streams] == [b'{"n":1}\n{"n":2}\n']
    assert hung_up.wait(10)
    with pytest.raises(client.cut):
        read()


def test_unix_sockets(tmp_path, server, wait):
    path = str(tmp_path / "s")

    async def with_async_clients():
        async with httpx.AsyncClient(transport=httpx.AsyncHTTPTransport(uds=path)) as first:
            await first.get("http://config.invalid/httpx-async")
        async with aiohttp.ClientSession(connector=aiohttp.UnixConnector(path)) as second:
            await second.get("http://config.invalid/aiohttp")

    with socketserver.UnixStreamServer(path, server.RequestHandlerClass) as unix:
        unix.script, unix.requests = answer(b"live"), []
        threading.Thread(target=unix.serve_forever, args=(0.002,), daemon=True).start()
        with LiveCase(), httpx.Client(transport=httpx.HTTPTransport(uds=path)) as client:
            client.get("http://config.invalid/httpx")
            wait(with_async_clients())
        unix.shutdown()
    assert [sent[1] for sent in unix.requests] == ["/httpx", "/httpx-async", "/aiohttp"]


def test_a_blocking_client_beside_an_async_one_on_the_same_loop(server, wait):
    async def blocking():
        return requests.get(f"http://localhost:{server.port}").text

    async def waiting():
        async with aiohttp.request("GET", f"http://localhost:{server.port}") as response:
            return await response.text()

    async def both():
        return await asyncio.gather(waiting(), blocking(), waiting())

    with LiveCase():
        assert wait(both()) == ["live"] * 3


def test_boto3_signs_what_is_sent_and_replays(server):
    def read(url):
        ssm = boto3.Session("dummy-id", "dummy-key", region_name="us-east-1").client(
            "ssm", endpoint_url=url, config=Config(retries={"total_max_attempts": 1})
        )
        return ssm.get_parameter(Name="/a")["Parameter"]["Value"]

    server.script = answer(b'{"Parameter": {"Value": "30"}}')
    with LiveCase() as live:
        assert read(server.url) == "30"
    with Case(*live.seen_by_guard) as offline:
        assert read("https://ssm.invalid") == "30"
    assert server.requests[0][2]["authorization"].startswith("AWS4-HMAC-SHA256 ")
    assert offline.requests[0].headers["x-amz-target"] == "AmazonSSM.GetParameter"


def test_requests_replays_without_its_certificate_files():
    with Case(Response(200)):
        assert requests.get("https://config.invalid", verify="/no/ca.pem", cert="/no/me.pem").ok
