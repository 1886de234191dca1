"""Forwarding for a loopback server, whose clients have no transport to lend."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from replayeval.core.compression import decodable
from replayeval.core.http import Request, Response
from replayeval.traffic.outcomes import Forward
from replayeval.traffic.relay import Upstream, deliver
from replayeval.traffic.reply import Cut, Reply
from replayeval.traffic.scope import Scope

if TYPE_CHECKING:
    import httpx

Rewrite = Callable[[bytes], bytes]


@dataclass(frozen=True, slots=True)
class ForwardTo(Forward):
    """A `Forward` that says what to send, since a server's own requests name no host."""

    request: Request
    rewrite: Rewrite | None = None
    """Changes the header values and whole lines that the client sees. `done` gets the original."""


def rewritten_headers(message: Request | Response | Reply, rewrite: Rewrite) -> dict[str, str]:
    return {name: rewrite(value.encode()).decode() for name, value in message.headers.items()}


class Proxy:
    """Sends with httpx, which heeds the proxy and certificate variables."""

    def __init__(self) -> None:
        self._client: httpx.Client | None = None
        self._lock = threading.Lock()

    def forward(self, forward: Forward, request: Request, scope: Scope) -> Reply:
        rewrite = None
        if isinstance(forward, ForwardTo):
            request, rewrite = forward.request, forward.rewrite
        reply = deliver(forward, request, scope, lambda: self._send(request))
        return _RewrittenReply(request.method, reply, rewrite) if rewrite else reply

    def close(self) -> None:
        if self._client:
            self._client.close()

    def _send(self, request: Request) -> Upstream:
        import httpx

        from replayeval.traffic.clients.httpx import upstream_of

        with self._lock:
            # The client behind us has the deadline.
            client = self._client = self._client or httpx.Client(timeout=None)
        offer = decodable(request.headers.get("accept-encoding", ""))
        headers = {**request.headers, "accept-encoding": offer}
        # Not `build_request`, which would add headers and cookies that nobody sent.
        outgoing = httpx.Request(
            request.method,
            request.url,
            headers=[(name.encode(), value.encode("latin-1")) for name, value in headers.items()],
            content=request.body,
        )
        return upstream_of(client.send(outgoing, stream=True))


class _RewrittenReply(Reply):
    def __init__(self, method: str, reply: Reply, rewrite: Rewrite) -> None:
        head = Response(reply.status, rewritten_headers(reply, rewrite))
        super().__init__(method, head, streamed=True)
        self._reply, self._rewrite = reply, rewrite

    def __iter__(self) -> Iterator[bytes]:
        return (self._rewrite(lines) for lines in _whole_lines(self._reply) if lines)

    def close(self) -> None:
        self._reply.close()


def _whole_lines(reply: Reply) -> Iterator[bytes]:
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
