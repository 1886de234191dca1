import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPConnection, IncompleteRead, RemoteDisconnected

import pytest

from replayeval.core import limits
from replayeval.core.errors import UsageError
from replayeval.core.http import NoResponse, Request, Response
from replayeval.traffic.loopback import LoopbackServer
from replayeval.traffic.outcomes import Forward, Halt
from replayeval.traffic.proxying import ForwardTo
from tests.traffic.parts import EVENTS, OK, chunk


def connect(server, timeout=10):
    return closing(HTTPConnection("127.0.0.1", server.port, timeout=timeout))


def ask(connection, target="/", method="GET", body=None):
    connection.request(method, target, body)
    return connection.getresponse()


def send_raw(server, data):
    with socket.create_connection(("127.0.0.1", server.port), timeout=10) as sock:
        sock.sendall(data)
        return sock.recv(65536)


def echo(request):
    return Response(200, {}, f"{request} ".encode() + request.body)


@pytest.mark.parametrize("target", ["//a/../b%2Fc;x?q=%20+&q", "/%ff", "/a?"])
def test_the_target_arrives_as_sent(target):
    with LoopbackServer(echo) as server, connect(server) as connection:
        assert ask(connection, target).read() == f"GET {target} ".encode()


def test_one_connection_carries_any_method_and_framing():
    with LoopbackServer(echo) as server, connect(server) as connection:
        assert ask(connection, "/", "PURGE", b"a").read() == b"PURGE / a"
        first = connection.sock
        assert ask(connection, "/", "HEAD").read() == b""
        assert ask(connection, "/", "POST", iter([b"b", b"c"])).read() == b"POST / bc"
        assert connection.sock is first


def test_connections_are_served_side_by_side():
    together = threading.Barrier(32)

    def handler(request):
        together.wait(10)
        return echo(request)

    def fetch(number):
        with connect(server) as connection:
            return ask(connection, f"/{number}").read()

    with LoopbackServer(handler) as server, ThreadPoolExecutor(32) as pool:
        assert list(pool.map(fetch, range(32))) == [b"GET /%d " % n for n in range(32)]


def test_cookies_get_a_line_each_and_a_header_cannot_add_another():
    headers = {"set-cookie": "a=1, b=2", "etag": "x\r\nevil: 1", "content-length": "99"}
    with LoopbackServer(lambda _: Response(200, headers)) as server, connect(server) as connection:
        got = ask(connection).headers
    assert got.get_all("set-cookie") == ["a=1", "b=2"]
    assert (got["evil"], got["content-length"]) == (None, "0")


@pytest.mark.parametrize(
    ("outcome", "error"),
    [
        (NoResponse("dropped"), RemoteDisconnected),
        (NoResponse("timeout"), TimeoutError),
        (Response(200, {}, b"half", cut=True), IncompleteRead),
    ],
)
def test_faults(outcome, error):
    timeout = 0.05 if error is TimeoutError else 10
    with (
        LoopbackServer(lambda _: outcome) as server,
        connect(server, timeout) as connection,
        pytest.raises(error),
    ):
        ask(connection).read()


@pytest.mark.parametrize(("error", "status"), [(Halt("why"), 501), (ValueError("why"), 500)])
def test_a_handler_that_raises(error, status):
    def handler(_):
        raise error

    with LoopbackServer(handler) as server, connect(server) as connection:
        response = ask(connection)
        assert response.status == status
        assert b"why" in response.read()


def test_bad_requests_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "BODY_BYTES", 3)
    put = b"PUT / HTTP/1.1\r\nHost: x\r\nContent-Length: 4\r\n"
    with LoopbackServer(echo) as server:
        assert send_raw(server, b"nonsense\r\n\r\n").startswith(b"HTTP/1.1 400")
        assert send_raw(server, put + b"\r\nfour").startswith(b"HTTP/1.1 413")
        assert send_raw(server, put + b"Expect: 100-continue\r\n\r\n").startswith(b"HTTP/1.1 100")


def test_a_port_that_is_taken():
    with (
        LoopbackServer(echo) as first,
        pytest.raises(UsageError, match=f"cannot listen on 127.0.0.1:{first.port}"),
        LoopbackServer(echo, port=first.port),
    ):
        pass


def test_stopping_closes_idle_connections():
    with LoopbackServer(lambda _: OK) as server:
        connection = HTTPConnection("127.0.0.1", server.port, timeout=10)
        ask(connection).read()
    with closing(connection):
        assert connection.sock.recv(1) == b""


def test_forwarding_streams_and_stopping_closes_the_stream(server):
    recorded, hung_up = [], threading.Event()

    def script(request):
        request.wfile.write(EVENTS + chunk(b"one\nt") + chunk(b"wo\n"))
        with suppress(OSError):
            request.rfile.read()
        hung_up.set()

    def handler(request):
        real = Request("POST", server.url + request.url, {"x-key": "k"}, request.body)
        return ForwardTo(Forward(recorded.append), real, lambda lines: lines.replace(b"two", b"2"))

    server.script = script
    with LoopbackServer(handler) as ours, connect(ours) as connection:
        response = ask(connection, "/events", "POST", b"hi")
        assert [response.readline(), response.readline()] == [b"one\n", b"2\n"]
    assert [answer.body for answer in recorded] == [b"one\ntwo\n"]
    ((_, target, headers, body),) = server.requests
    assert (target, headers["x-key"], body) == ("/events", "k", b"hi")
    assert hung_up.wait(10)
