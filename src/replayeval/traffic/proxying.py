"""Forwarding for a loopback server, whose clients have no transport to lend."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from replayeval.core.http import Request, Response
from replayeval.traffic.delivery import deliver
from replayeval.traffic.messages import WireRequest
from replayeval.traffic.outcomes import Forward, Guarded
from replayeval.traffic.reply import ClientReply, Cut
from replayeval.traffic.scope import Scope
from replayeval.traffic.upstream import Overrides, Upstream

if TYPE_CHECKING:
    import httpx

Rewrite = Callable[[bytes], bytes]


@dataclass(frozen=True, slots=True)
class ForwardTo:
    """Tells a loopback server to send a request for real.

    `request` has the absolute URL to send it to, which the server's own request lacks.
    """

    outcome: Forward | Guarded
    request: Request
    rewrite: Rewrite | None = None
    """Changes the header values and whole lines that the client sees, but not what is stored."""


def rewritten_headers(
    message: Request | Response | ClientReply, rewrite: Rewrite
) -> dict[str, str]:
    return {name: rewrite(value.encode()).decode() for name, value in message.headers.items()}


class Proxy:
    """Sends with httpx, which heeds the proxy and certificate variables."""

    def __init__(self) -> None:
        self._clients: dict[Overrides, httpx.Client] = {}
        self._lock = threading.Lock()

    def forward(self, forward: ForwardTo, scope: Scope) -> ClientReply:
        request, rewrite = forward.request, forward.rewrite
        sent = WireRequest.of(request.method, request.url, request.headers.items(), request.body)
        reply = deliver(forward.outcome, sent, scope, self._send)
        return _rewritten(request.method, reply, rewrite) if rewrite else reply

    def close(self) -> None:
        for client in self._clients.values():
            client.close()

    def _send(self, request: WireRequest, overrides: Overrides) -> Upstream:
        import httpx

        from replayeval.traffic.clients.httpx import upstream_of

        with self._lock:
            if overrides not in self._clients:
                verify = overrides.tls.context if overrides.tls else True
                uds = overrides.socket
                transport = httpx.HTTPTransport(verify=verify, uds=uds) if uds else None
                self._clients[overrides] = httpx.Client(verify=verify, transport=transport)
        # Not `build_request`, which would add headers and cookies that nobody sent.
        outgoing = httpx.Request(
            request.method,
            request.url,
            headers=request.header_bytes,
            content=request.body,
            extensions={"timeout": httpx.Timeout(overrides.timeout).as_dict()},
        )
        return upstream_of(self._clients[overrides].send(outgoing, stream=True))


def _rewritten(method: str, reply: ClientReply, rewrite: Rewrite) -> ClientReply:
    if reply.chunked:
        return _RewrittenReply(method, reply, rewrite)
    body = rewrite(b"".join(reply))
    return ClientReply(method, Response(reply.status, rewritten_headers(reply, rewrite), body))


class _RewrittenReply(ClientReply):
    def __init__(self, method: str, reply: ClientReply, rewrite: Rewrite) -> None:
        head = Response(reply.status, rewritten_headers(reply, rewrite))
        super().__init__(method, head, streamed=True)
        self._reply, self._rewrite = reply, rewrite

    def __iter__(self) -> Iterator[bytes]:
        return (self._rewrite(lines) for lines in _whole_lines(self._reply) if lines)

    def close(self) -> None:
        self._reply.close()


def _whole_lines(reply: ClientReply) -> Iterator[bytes]:
    """Yield a stream in pieces that end with a line, so that no link is split between two."""
    held = bytearray()
    try:
        for chunk in reply:
            lines, newline, rest = chunk.rpartition(b"\n")
            if newline:
                yield bytes(held) + lines + newline
                held.clear()
            held += rest
    except Cut:
        yield bytes(held)
        raise
    yield bytes(held)
