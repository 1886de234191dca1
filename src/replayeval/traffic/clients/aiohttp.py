"""aiohttp. It is handed a connection in memory, so all that happens above one stays its own."""

from __future__ import annotations

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

import aiohttp
from aiohttp.client_proto import ResponseHandler
from aiohttp.connector import Connection

from replayeval.traffic.decoding import decodable
from replayeval.traffic.messages import plain_request, plain_url
from replayeval.traffic.patching import Method, wrap
from replayeval.traffic.relay import AsyncUpstream, deliver_async
from replayeval.traffic.reply import Cut, Reply, Unanswered
from replayeval.traffic.scope import scope_for

_tasks: set[asyncio.Task[None]] = set()  # A loop holds its tasks only weakly.


def patch(library: Any) -> None:
    wrap(library.BaseConnector, "connect")(_intercepting)


def _intercepting(original: Method) -> Method:
    async def connect(connector: Any, req: Any, traces: Any, timeout: Any) -> Any:
        url = plain_url(str(req.url))
        # A WebSocket is no exchange that could be stored. It is left to the guard.
        if "upgrade" in req.headers or (scope := scope_for(req.method, url)) is None:
            return await original(connector, req, traces, timeout)
        body = await req.body.as_bytes() if isinstance(req.body, aiohttp.Payload) else req.body
        plain = plain_request(req.method, url, req.headers.items(), bytes(body))
        if isinstance(req.body, aiohttp.Payload):
            await _replace_body(req, body)

        async def send() -> AsyncUpstream:
            return await _exchange(await original(connector, req, traces, timeout), req, timeout)

        try:
            reply = await deliver_async(scope.handler(plain), plain, scope, send)
        except Unanswered as failure:
            kind = (
                aiohttp.ServerTimeoutError if failure.timed_out else aiohttp.ServerDisconnectedError
            )
            raise kind(str(failure)) from failure.__cause__
        return _MemoryConnection(connector, req, reply)

    return connect


async def _replace_body(req: Any, body: bytes) -> None:
    """A forwarded request is written twice, to the server and to memory, and a file reads once."""
    if not isinstance(req.body, aiohttp.BytesPayload):
        spent, req._body = req.body, aiohttp.BytesPayload(body, content_type=req.body.content_type)
        await spent.close()


async def _exchange(connection: Any, req: Any, timeout: Any) -> AsyncUpstream:
    if offer := req.headers.get("accept-encoding"):
        req.headers["Accept-Encoding"] = decodable(offer)
    connection.protocol.set_response_params(
        skip_payload=req.method == "HEAD",
        read_until_eof=True,
        auto_decompress=False,
        read_timeout=timeout.sock_read,
    )
    try:
        response = await req.send(connection)
        await response.start(connection)
    except BaseException:
        connection.close()
        raise

    async def close() -> None:
        response.close()

    return AsyncUpstream(response.status, response.raw_headers, response.content.iter_any(), close)


class _MemoryConnection(Connection):
    """Never joins the connector's pool, where a later request would take it for a socket."""

    def __init__(self, connector: Any, req: Any, reply: Reply) -> None:
        loop = asyncio.get_running_loop()
        protocol = ResponseHandler(loop)
        self._wire = _Wire(protocol, reply)
        protocol.connection_made(self._wire)
        super().__init__(connector, req.connection_key, protocol, loop)

    def __del__(self, _warnings: Any = None) -> None:
        """There is no socket to warn about."""

    def close(self) -> None:
        self._notify_release()
        self._protocol = None
        self._wire.close()

    release = close


class _Wire(asyncio.Transport):
    """Discards the request, which the handler has had, and plays the reply to aiohttp's parser."""

    def __init__(self, protocol: ResponseHandler, reply: Reply) -> None:
        super().__init__()
        self._protocol, self._reply = protocol, reply
        self._closed = False
        self._player = _spawn(self._play())

    async def _play(self) -> None:
        protocol, reply = self._protocol, self._reply
        protocol.data_received(reply.wire_head())
        with suppress(Cut):
            async for chunk in reply:
                protocol.data_received(reply.wire_chunk(chunk))
            if reply.chunked:
                protocol.data_received(reply.wire_chunk(b""))
            return
        # aiohttp drops unread data when it learns of an error, so wait until it asks for more.
        while protocol._payload is not None and protocol._payload._waiter is None:
            await asyncio.sleep(0.002)
        protocol.connection_lost(None)

    def close(self) -> None:
        if not self._closed and not self._player.get_loop().is_closed():
            self._closed = True
            if self._player is not asyncio.current_task(self._player.get_loop()):
                self._player.cancel()
                _spawn(self._reply.aclose(), self._player.get_loop())

    abort = close

    def is_closing(self) -> bool:
        return False  # The reply can be over before the request has been written.

    def _ignore(self, *args: Any, **kwargs: Any) -> None:
        pass

    write = writelines = pause_reading = resume_reading = _ignore


def _spawn(
    work: Coroutine[Any, Any, None], loop: asyncio.AbstractEventLoop | None = None
) -> asyncio.Task[None]:
    task = (loop or asyncio.get_running_loop()).create_task(work)
    _tasks.add(task)
    task.add_done_callback(_tasks.discard)
    return task
