"""TLS, proxies and HTTP/2 record through the client's own transport, and replay without it."""

import selectors
import socket
import socketserver
import ssl
from contextlib import closing

import h2.config
import h2.connection
import h2.events
import httpx
import httpx2
import pytest
import trustme

from replayeval.traffic.interception import intercept
from tests.traffic.clients import CLIENTS
from tests.traffic.parts import OK, Case, RawServer


def assert_records_and_replays(client, url):
    with Case(fenced=False) as live:
        assert client.fetch(url).body == b"live"
    with intercept(offline=True), Case(*live.recorded) as offline:
        assert client.fetch(url).body == b"live"
    assert [request.url for request in live.requests + offline.requests] == [url, url]
    assert live.escapes + offline.escapes == []
    return live.requests[0]


def test_tls(make_client, trusting, tls_server):
    with make_client(tls=trusting) as client:
        assert_records_and_replays(client, f"{tls_server.url}/x")
    assert len(tls_server.requests) == 1


def test_closing_a_forwarded_connection_is_no_escape(make_client, trusting, tls_server):
    def keep_alive(request):
        request.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nlive")
        request.close_connection = False

    tls_server.script = keep_alive
    with Case(fenced=True) as case, make_client(tls=trusting) as client:
        assert [client.fetch(tls_server.url).body for _ in range(2)] == [b"live"] * 2
    assert case.escapes == []


def test_a_certificate_is_still_checked(make_client, tls_server, tmp_path):
    wary = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    trustme.CA().cert_pem.write_to_path(path := tmp_path / "other.pem")
    wary.file = str(path)
    with make_client(tls=wary) as client, Case(fenced=False):
        assert client.fetch(tls_server.url).error is client.dropped
    assert tls_server.requests == []


def test_http_proxy_variable(make_client, server, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://ann:pw@127.0.0.1:{server.port}")
    with make_client() as client:
        request = assert_records_and_replays(client, "http://config.invalid/x")
    ((_, target, headers, _),) = server.requests
    assert target == "http://config.invalid/x"
    assert "proxy-authorization" in headers
    assert "proxy-authorization" not in request.headers


def test_https_proxy_variable(make_client, trusting, server, tls_server, monkeypatch):
    def tunnel(request):
        request.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        far = socket.create_connection(tls_server.server_address)
        with far, selectors.DefaultSelector() as selector:
            selector.register(far, selectors.EVENT_READ, request.connection)
            selector.register(request.connection, selectors.EVENT_READ, far)
            while data := (ready := selector.select()[0][0]).fileobj.recv(65536):
                ready.data.sendall(data)

    server.script = tunnel
    monkeypatch.setenv("https_proxy", server.url)
    with make_client(tls=trusting) as client:
        assert_records_and_replays(client, "https://config.invalid/x")
    assert [sent[:2] for sent in server.requests] == [("CONNECT", "config.invalid:443")]


class Http2Only(socketserver.BaseRequestHandler):
    def handle(self):
        peer = h2.connection.H2Connection(h2.config.H2Configuration(client_side=False))
        peer.initiate_connection()
        while data := self.request.recv(65536):
            for event in peer.receive_data(data):
                if isinstance(event, h2.events.StreamEnded):
                    peer.send_headers(event.stream_id, [(":status", "200")])
                    peer.send_data(event.stream_id, b"live", end_stream=True)
            self.request.sendall(peer.data_to_send())


@pytest.mark.parametrize("name", [name for name in CLIENTS if name.startswith("httpx")])
def test_http2(name, wait, trusting, serving):
    serving.set_alpn_protocols(["h2"])
    with RawServer(serving) as server:
        server.RequestHandlerClass = Http2Only
        with closing(CLIENTS[name](wait, tls=trusting, http2=True)) as client:
            for _ in range(2):  # The second time is on a pooled connection.
                assert_records_and_replays(client, f"{server.url}/x")


@pytest.mark.parametrize("library", [httpx, httpx2])
def test_an_offline_client_loads_certificates_only_if_it_comes_to_need_them(
    library, wait, trusting, tls_server, monkeypatch
):
    loads, load = [], ssl.SSLContext.load_verify_locations

    def counted(context, *args, **options):
        loads.append(context)
        return load(context, *args, **options)

    monkeypatch.setattr(ssl.SSLContext, "load_verify_locations", counted)
    monkeypatch.setenv("SSL_CERT_FILE", trusting.file)
    with intercept(offline=True), Case(OK):
        plain, asynchronous = library.Client(), library.AsyncClient()
        assert plain.get(tls_server.url).text == "mock"
    assert loads == []
    with closing(plain):
        assert plain.get(tls_server.url).text == "live"
    assert wait(asynchronous.get(tls_server.url)).text == "live"
    wait(asynchronous.aclose())
    assert len(loads) == 2
