"""aiohttp. It is handed a connection in memory, so all that happens above one stays its own."""

from __future__ import annotations

import asyncio
import copy
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

import aiohttp
from aiohttp.client_proto import ResponseHandler
from aiohttp.connector import Connection
from aiohttp.helpers import TimerNoop

from replayeval.traffic.delivery import deliver_async
from replayeval.traffic.messages import WireRequest, is_websocket, plain_url
from replayeval.traffic.patching import Method, wrap
from replayeval.traffic.reply import ClientReply, Cut, Unanswered
from replayeval.traffic.scope import scope_for
from replayeval.traffic.upstream import AsyncUpstream, Overrides

_HAS_REUSABLE_BODIES = hasattr(aiohttp.Payload, "as_bytes")  # From aiohttp 3.12 on.


def patch(library: Any) -> None:
    wrap(library.BaseConnector, "connect")(_intercepting)


def _intercepting(original: Method) -> Method:
    async def connect(connector: Any, req: Any, traces: Any, timeout: Any) -> Any:
        url = plain_url(str(req.url))
        scope = None if is_websocket(req.method, req.headers) else scope_for(req.method, url)
        if scope is None:
            return await original(connector, req, traces, timeout)
        body = await _bytes_of(req.body) if isinstance(req.body, aiohttp.Payload) else req.body
        sent = WireRequest.of(req.method, url, req.headers.items(), bytes(body))
        if isinstance(req.body, aiohttp.Payload):
            await _replace_body(req, body)

        async def forward() -> AsyncUpstream:
            native = _native_request(req, sent.outgoing())
            connection = await original(connector, native, traces, timeout)
            return await _exchange(connection, native, timeout.sock_read)

        async def send(outgoing: WireRequest, overrides: Overrides) -> AsyncUpstream:
            native = _on_this_loop(_native_request(req, outgoing), overrides)
            # The client's own timer for `total` cannot fire, because its loop is waiting.
            seconds = overrides.shortened(timeout.total)
            async with asyncio.timeout(seconds):
                connection = await original(_unpooled(connector), native, [], timeout)
                return await _exchange(connection, native, timeout.sock_read or seconds)

        protocol = ResponseHandler(asyncio.get_running_loop())
        reply = None
        try:
            reply = await deliver_async(scope.handler(sent.plain), sent, scope, forward, send)
        except Unanswered as failure:
            # Not raised here, where aiohttp would reword a timeout and quote the host.
            protocol.set_exception(_native_error(failure, timeout), failure.__cause__ or failure)
        return _MemoryConnection(connector, req, protocol, reply)

    return connect


def _native_error(failure: Unanswered, timeout: Any) -> Exception:
    if not failure.timed_out:
        return aiohttp.ServerDisconnectedError(str(failure))
    return aiohttp.SocketTimeoutError(str(failure)) if timeout.sock_read else TimeoutError()


async def _replace_body(req: Any, body: bytes) -> None:
    """Give a request a body that can be read again, as a file cannot.

    A forwarded request is written twice, to the server and to memory.
    """
    if not isinstance(req.body, aiohttp.BytesPayload):
        spent = req.body
        _set_body(req, aiohttp.BytesPayload(body, content_type=spent.content_type))
        if _HAS_REUSABLE_BODIES:
            await spent.close()


async def _bytes_of(payload: Any) -> bytes:
    if _HAS_REUSABLE_BODIES:
        return bytes(await payload.as_bytes())
    chunks: list[bytes] = []

    async def write(chunk: bytes) -> None:
        chunks.append(chunk)

    await payload.write(SimpleNamespace(write=write))
    return b"".join(chunks)


def _set_body(req: Any, payload: aiohttp.BytesPayload) -> None:
    setattr(req, "_body" if _HAS_REUSABLE_BODIES else "body", payload)


def _native_request(req: Any, outgoing: WireRequest) -> Any:
    native = copy.copy(req)
    native.method, native.url = outgoing.method, type(req.url)(outgoing.url, encoded=True)
    native.headers = type(req.headers)(outgoing.headers)
    # The body is at hand, so there is nothing to gain by asking for leave to send it.
    native.headers.popall("expect", None)
    native._continue = None
    if outgoing.body or isinstance(req.body, aiohttp.Payload):
        _set_body(native, aiohttp.BytesPayload(outgoing.body))
    return native


def _on_this_loop(native: Any, overrides: Overrides) -> Any:
    """Cut a request's ties to the client's event loop, so that it can be sent on ours."""
    native.loop, native._timer, native._traces = asyncio.get_running_loop(), TimerNoop(), []
    if overrides.tls:
        native._ssl = overrides.tls.context
    return native


def _unpooled(connector: Any) -> Any:
    """Return a copy of a connector for the running loop, with its settings and no connections."""
    twin = copy.copy(connector)
    aiohttp.BaseConnector.__init__(twin, force_close=True)
    if isinstance(twin, aiohttp.TCPConnector):
        twin._use_dns_cache = False
        if isinstance(twin._resolver, aiohttp.AsyncResolver):
            twin._resolver = aiohttp.ThreadedResolver()
        else:
            twin._resolver = copy.copy(twin._resolver)
            vars(twin._resolver)["_loop"] = asyncio.get_running_loop()
    return twin


async def _exchange(connection: Any, req: Any, read_timeout: float | None) -> AsyncUpstream:
    connection.protocol.set_response_params(
        skip_payload=req.method == "HEAD",
        read_until_eof=True,
        auto_decompress=False,
        read_timeout=read_timeout,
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

    def __init__(
        self, connector: Any, req: Any, protocol: ResponseHandler, reply: ClientReply | None
    ) -> None:
        super().__init__(connector, req.connection_key, protocol, asyncio.get_running_loop())
        protocol.connection_made(_Discard())
        self._reply = reply
        self._player = asyncio.create_task(_play(reply, protocol)) if reply else None

    def __del__(self, _warnings: Any = None) -> None:
        """There is no socket to warn about."""

    def close(self) -> None:
        self._notify_release()
        self._protocol = None
        if self._reply and self._player and not self._loop.is_closed():
            self._reply.close()
            self._player.cancel()

    release = close


async def _play(reply: ClientReply, protocol: ResponseHandler) -> None:
    """Feed an answer to aiohttp's parser, as if it came from a socket."""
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


class _Discard(asyncio.Transport):
    """Takes the request, which the handler has already had."""

    def is_closing(self) -> bool:
        return False

    def _ignore(self, *args: Any, **kwargs: Any) -> None:
        pass

    write = writelines = pause_reading = resume_reading = close = abort = _ignore
