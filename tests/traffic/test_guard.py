"""Traffic that no supported client sends."""

import asyncio
import http.client
import socket
import tempfile
import threading
from contextlib import closing, suppress

import aiohttp
import pytest

from replayeval.traffic.interception import intercept
from replayeval.traffic.loopback import LoopbackServer
from replayeval.traffic.outcomes import Blocked
from replayeval.traffic.scope import unintercepted
from tests.traffic.parts import OK, Case

GET = b"GET / HTTP/1.1\r\nHost: x\r\n\r\n"


def by_socket(host, port):
    with socket.socket() as sock:
        sock.connect((host, port))
        sock.sendall(GET)
        return sock.recv(1000)


def by_http_client(host, port):
    with closing(http.client.HTTPConnection(host, port)) as connection:
        connection.request("GET", "/")
        return connection.getresponse().read()


def by_asyncio(host, port):
    async def talk():
        reader, writer = await asyncio.open_connection(host, port)
        with closing(writer):
            writer.write(GET)
            return await reader.read(1000)

    return asyncio.run(talk())


def by_datagram(host, port):
    with socket.socket(type=socket.SOCK_DGRAM) as sock:
        sock.sendto(b"count:1", (host, port))


def by_websocket(host, port):
    async def talk():
        async with aiohttp.ClientSession() as session:
            await session.ws_connect(f"ws://{host}:{port}/")

    asyncio.run(talk())


TALKERS = [by_socket, by_http_client, by_asyncio]


def places(case):
    return {(escape.host, escape.port) for escape in case.escapes}


@pytest.mark.parametrize("talk", [*TALKERS, by_datagram, by_websocket])
@pytest.mark.parametrize("host", ["127.0.0.1", "config.invalid"])
def test_a_fence_blocks_and_reports_even_if_the_error_is_swallowed(talk, host, server):
    with Case(OK) as case, suppress(Exception):
        talk(host, server.port)
    assert places(case) == {(host, server.port)}
    assert server.requests == []


@pytest.mark.parametrize("look_up", [socket.gethostbyname, socket.gethostbyname_ex])
def test_look_ups_are_blocked(look_up):
    with Case(OK) as case, pytest.raises(Blocked):
        look_up("config.invalid")
    assert places(case) == {("config.invalid", None)}


@pytest.mark.skipif(not hasattr(socket, "AF_UNIX"), reason="needs Unix sockets")
def test_unix_sockets_are_blocked():
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(path := f"{folder}/s")
        listener.listen()
        with Case(OK) as case, socket.socket(socket.AF_UNIX) as sock, pytest.raises(Blocked):
            sock.connect(path)
    assert places(case) == {(path, None)}


@pytest.mark.parametrize("fenced", [True, False])
def test_a_connection_from_before_the_case_is_blocked(server, fenced):
    address = ("127.0.0.1", server.port)
    with socket.create_connection(address) as sock:
        with Case(OK, fenced=fenced, guarded_hosts=[address]) as case:
            for send in (sock.send, sock.sendall):
                with pytest.raises(Blocked):
                    send(GET)
        assert places(case) == {address}
    assert server.requests == []


def test_a_pooled_connection_is_blocked_in_a_thread_from_before_the_case(server):
    go = threading.Event()

    def late():
        go.wait()
        with suppress(Blocked):
            connection.request("GET", "/")

    with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
        connection.connect()
        thread = threading.Thread(target=late)
        thread.start()
        with Case(OK) as case:
            go.set()
            thread.join()
    assert places(case) == {("127.0.0.1", server.port)}


@pytest.mark.parametrize("talk", TALKERS)
def test_our_own_servers_are_inside_the_fence(talk):
    with Case(OK) as case, LoopbackServer(lambda _: OK) as ours:
        assert talk("127.0.0.1", ours.port).endswith(b"mock")
    assert case.escapes == []


def test_a_socket_pair_is_not_network():
    with Case(OK) as case:
        left, right = socket.socketpair()
        with left, right:
            left.sendall(b"x")
            assert right.recv(1) == b"x"
        assert asyncio.run(asyncio.to_thread(int, "1")) == 1
    assert case.escapes == []


def test_offline_blocks_outside_every_case(server):
    with intercept(offline=True), pytest.raises(Blocked, match="offline"):
        by_socket("127.0.0.1", server.port)


@pytest.mark.parametrize("talk", TALKERS)
@pytest.mark.parametrize(
    ("guarded", "used"), [("localhost", "127.0.0.1"), ("127.0.0.1", "localhost")]
)
def test_a_live_service_is_guarded_under_any_of_its_names(talk, guarded, used, server):
    with Case(fenced=False, guarded_hosts=[(guarded, server.port)]) as case, suppress(Exception):
        talk(used, server.port)
    assert "write guard" in case.escapes[0].message
    assert server.requests == []


def test_behind_a_fence_the_guard_itself_looks_nothing_up(monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", pytest.fail)
    with Case(OK, guarded_hosts=[("config.invalid", 80)]), pytest.raises(Blocked, match="offline"):
        by_socket("other.invalid", 80)


def test_a_live_case_may_reach_other_hosts(server):
    with Case(fenced=False, guarded_hosts=[("127.0.0.1", server.port + 1)]) as case:
        assert by_http_client("127.0.0.1", server.port) == b"live"
    assert case.escapes == []


def test_a_guarded_host_is_open_to_what_we_send(client, server):
    with Case(fenced=False, guarded_hosts=[("127.0.0.1", server.port)]) as case:
        assert client.fetch(f"http://localhost:{server.port}").body == b"live"
        with unintercepted():
            assert by_http_client("127.0.0.1", server.port) == b"live"
    assert case.escapes == []
