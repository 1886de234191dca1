"""httpx and httpx2, which share a design. Only their network transports are patched."""

from __future__ import annotations

import socket
from collections.abc import AsyncIterator, Iterator
from functools import cached_property, partial
from typing import Any

from replayeval.core.compression import decodable
from replayeval.core.http import Request
from replayeval.traffic.clients.httpx_shortcuts import add_shortcuts
from replayeval.traffic.messages import is_websocket, plain_request, reason_phrase
from replayeval.traffic.patching import Method, wrap
from replayeval.traffic.relay import AsyncUpstream, Upstream, deliver, deliver_async
from replayeval.traffic.reply import Cut, Reply, Unanswered
from replayeval.traffic.scope import Scope, is_exempt, is_offline, scope_for


def patch(httpx: Any) -> None:
    respond = _responder(httpx)

    @wrap(httpx.HTTPTransport, "handle_request")
    def _(original: Method) -> Method:
        def handle_request(transport: Any, request: Any) -> Any:
            scope, url = _route(request)
            if scope is None:
                return original(transport, request)
            plain = _plain(request, url, request.read())

            def send() -> Upstream:
                return upstream_of(original(transport, _for_sending(request)))

            try:
                return respond(deliver(scope.handler(plain), plain, scope, send))
            except Unanswered as failure:
                raise _native(httpx, failure) from failure.__cause__

        return handle_request

    @wrap(httpx.AsyncHTTPTransport, "handle_async_request")
    def _(original: Method) -> Method:
        async def handle_async_request(transport: Any, request: Any) -> Any:
            scope, url = _route(request)
            if scope is None:
                return await original(transport, request)
            plain = _plain(request, url, await request.aread())

            async def send() -> AsyncUpstream:
                real = await original(transport, _for_sending(request))
                chunks = aiter(real.stream)
                return AsyncUpstream(real.status_code, real.headers.raw, chunks, real.stream.aclose)

            try:
                return respond(await deliver_async(scope.handler(plain), plain, scope, send))
            except Unanswered as failure:
                raise _native(httpx, failure) from failure.__cause__

        return handle_async_request

    wrap(httpx._transports.default, "create_ssl_context")(_deferring_tls)
    add_shortcuts(httpx)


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
    url = request.url
    if url.scheme not in ("http", "https") or is_websocket(request.method, request.headers):
        return None, ""
    target = url.raw_path if url.query else url.raw_path.removesuffix(b"?")
    text = f"{url.scheme}://{url.netloc.decode()}{target.decode()}"
    return scope_for(request.method, text), text


def _plain(request: Any, url: str, body: bytes) -> Request:
    return plain_request(request.method, url, request.headers.raw, body)


def _for_sending(request: Any) -> Any:
    if offer := request.headers.get("accept-encoding"):
        request.headers["accept-encoding"] = decodable(offer)
    return request


def _native(httpx: Any, failure: Unanswered) -> Exception:
    kind: type[Exception] = httpx.ReadTimeout if failure.timed_out else httpx.RemoteProtocolError
    return kind(str(failure))


def _responder(httpx: Any) -> Method:
    class Stream(httpx.SyncByteStream, httpx.AsyncByteStream):  # type: ignore[misc]
        def __init__(self, reply: Reply) -> None:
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

    def respond(reply: Reply) -> Any:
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
