"""httpx and httpx2, which share a design. Only their network transports are patched."""

from __future__ import annotations

import copy
import socket
from collections.abc import AsyncIterator, Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from replayeval.traffic.delivery import deliver, deliver_async
from replayeval.traffic.messages import WireRequest, is_websocket, reason_phrase
from replayeval.traffic.patching import Method, wrap
from replayeval.traffic.reply import ClientReply, Cut, Unanswered
from replayeval.traffic.scope import Scope, is_exempt, is_offline, scope_for
from replayeval.traffic.upstream import AsyncUpstream, Overrides, Upstream


def patch(httpx: Any) -> None:
    wrap(httpx.HTTPTransport, "handle_request")(partial(_intercepting, httpx))
    wrap(httpx.AsyncHTTPTransport, "handle_async_request")(partial(_intercepting_async, httpx))
    wrap(httpx._transports.default, "create_ssl_context")(_deferring_tls)


def _intercepting(httpx: Any, original: Method) -> Method:
    respond = _responder(httpx)

    def handle_request(transport: Any, request: Any) -> Any:
        scope, url = _route(request)
        if scope is None:
            return original(transport, request)
        _check_headers(httpx, request)
        sent = WireRequest.of(request.method, url, request.headers.raw, request.read())

        def send(outgoing: WireRequest, overrides: Overrides) -> Upstream:
            native = _native_request(httpx, request, outgoing, overrides)
            if overrides.tls is None:
                return upstream_of(original(transport, native))
            unpooled = _Unpooled(transport, overrides)
            upstream = upstream_of(original(unpooled.transport, native))
            return replace(upstream, close=unpooled.connection.close)

        try:
            return respond(deliver(scope.handler(sent.plain), sent, scope, send))
        except Unanswered as failure:
            raise _native_error(httpx, failure) from failure.__cause__

    return handle_request


def _intercepting_async(httpx: Any, original: Method) -> Method:
    respond = _responder(httpx)

    async def handle_async_request(transport: Any, request: Any) -> Any:
        scope, url = _route(request)
        if scope is None:
            return await original(transport, request)
        _check_headers(httpx, request)
        sent = WireRequest.of(request.method, url, request.headers.raw, await request.aread())

        async def forward() -> AsyncUpstream:
            native = _native_request(httpx, request, sent.outgoing(), Overrides())
            return _async_upstream_of(await original(transport, native))

        async def send(outgoing: WireRequest, overrides: Overrides) -> AsyncUpstream:
            native = _native_request(httpx, request, outgoing, overrides)
            unpooled = _Unpooled(transport, overrides)
            upstream = _async_upstream_of(await original(unpooled.transport, native))
            return replace(upstream, close=unpooled.connection.aclose)

        try:
            outcome = scope.handler(sent.plain)
            return respond(await deliver_async(outcome, sent, scope, forward, send))
        except Unanswered as failure:
            raise _native_error(httpx, failure) from failure.__cause__

    return handle_async_request


class _Unpooled:
    """A copy of a transport that opens one connection of its own, with the client's settings.

    The client's pooled connections are bound to its event loop, and have its certificates.
    """

    connection: Any

    def __init__(self, transport: Any, overrides: Overrides) -> None:
        self._pool = pool = copy.copy(transport._pool)
        if overrides.tls:
            pool._ssl_context = overrides.tls.context
        # httpcore's default backend remembers whether it first ran on asyncio or on trio.
        if type(pool._network_backend).__name__ == "AutoBackend":
            pool._network_backend = type(pool._network_backend)()
        self.transport = copy.copy(transport)
        self.transport._pool = self

    def handle_request(self, request: Any) -> Any:
        self.connection = self._pool.create_connection(request.url.origin)
        return self.connection.handle_request(request)

    async def handle_async_request(self, request: Any) -> Any:
        self.connection = self._pool.create_connection(request.url.origin)
        return await self.connection.handle_async_request(request)


def _native_request(httpx: Any, request: Any, outgoing: WireRequest, overrides: Overrides) -> Any:
    own = request.extensions.get("timeout", {})
    timeouts = {
        step: overrides.shortened(own.get(step)) for step in ("connect", "write", "read", "pool")
    }
    return httpx.Request(
        outgoing.method,
        outgoing.url,
        headers=outgoing.header_bytes,
        stream=httpx.ByteStream(outgoing.body),
        extensions={**request.extensions, "timeout": timeouts},
    )


def _async_upstream_of(response: Any) -> AsyncUpstream:
    stream = response.stream
    return AsyncUpstream(response.status_code, response.headers.raw, aiter(stream), stream.aclose)


def upstream_of(response: Any) -> Upstream:
    """Return an unread httpx response as an `Upstream`."""

    def interrupt() -> None:
        if response.http_version != "HTTP/2":  # There, other requests share the socket.
            sock = response.extensions["network_stream"].get_extra_info("socket")
            sock.shutdown(socket.SHUT_RDWR)

    stream = response.stream
    return Upstream(
        response.status_code, response.headers.raw, iter(stream), stream.close, interrupt
    )


def _route(request: Any) -> tuple[Scope | None, str]:
    """Return a request's scope, or None if it is not ours to handle, and its plain URL."""
    url = request.url
    if url.scheme not in ("http", "https") or is_websocket(request.method, request.headers):
        return None, ""
    target = url.raw_path if url.query else url.raw_path.removesuffix(b"?")
    text = f"{url.scheme}://{url.netloc.decode()}{target.decode()}"
    return scope_for(request.method, text), text


def _check_headers(httpx: Any, request: Any) -> None:
    """Fail for a header that httpx would not send, such as a token that ends in a line break."""
    for _, value in request.headers.raw:
        if value != value.strip() or b"\n" in value or b"\r" in value:
            raise httpx.LocalProtocolError(f"Illegal header value {value!r}")


def _native_error(httpx: Any, failure: Unanswered) -> Exception:
    kind: type[Exception] = httpx.ReadTimeout if failure.timed_out else httpx.RemoteProtocolError
    return kind(str(failure))


def _responder(httpx: Any) -> Method:
    """Return a function from a `ClientReply` to a response of this library, httpx or httpx2."""

    class Stream(httpx.SyncByteStream, httpx.AsyncByteStream):  # type: ignore[misc]
        def __init__(self, reply: ClientReply) -> None:
            self._reply = reply
            self.close, self.aclose = reply.close, reply.aclose

        def __iter__(self) -> Iterator[bytes]:
            try:
                yield from self._reply
            except Cut as cut:
                raise httpx.RemoteProtocolError(str(cut)) from cut.__cause__

        async def __aiter__(self) -> AsyncIterator[bytes]:
            try:
                async for chunk in self._reply:
                    yield chunk
            except Cut as cut:
                raise httpx.RemoteProtocolError(str(cut)) from cut.__cause__

    def respond(reply: ClientReply) -> Any:
        return httpx.Response(
            reply.status,
            headers=reply.header_lines(),
            stream=Stream(reply),
            extensions={"reason_phrase": reason_phrase(reply.status).encode()},
        )

    return respond


def _deferring_tls(original: Method) -> Method:
    def create_ssl_context(verify: Any = True, cert: Any = None, trust_env: bool = True) -> Any:
        create = partial(original, verify=verify, cert=cert, trust_env=trust_env)
        # Settings of the user's own can be wrong, and must fail where they always do.
        usual = verify is True and not cert
        return _DeferredContext(create) if usual and is_offline() and not is_exempt() else create()

    return create_ssl_context


class _DeferredContext:
    """Loading certificates takes about 20 ms, and an offline client never needs them.

    One that is kept and later used for real gets the very context that it would have had.
    """

    def __init__(self, create: Method) -> None:
        vars(self)["_create"] = create

    @cached_property
    def _context(self) -> Any:
        return self._create()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._context, name, value)
