"""To and from the responses of `http.client`, which urllib and urllib3 both build on."""

from __future__ import annotations

import http.client
import io
import socket
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from replayeval.traffic.reply import ClientReply, Cut
from replayeval.traffic.upstream import Upstream


def parsed_response(method: str, reply: ClientReply) -> http.client.HTTPResponse:
    wire: Any = _Wire(reply)
    response = http.client.HTTPResponse(wire, method=method)
    response.begin()
    return response


def upstream_of(response: Any) -> Upstream:
    """Return a real, unread `http.client` response as an `Upstream`."""

    def chunks() -> Iterator[bytes]:
        while chunk := response.read1(65536):
            yield chunk
        if response.length:
            raise http.client.IncompleteRead(b"", response.length)

    def interrupt() -> None:
        response.fp.raw._sock.shutdown(socket.SHUT_RDWR)

    return Upstream(response.status, response.headers.items(), chunks(), response.close, interrupt)


def timeout_seconds(timeout: object) -> float | None:
    """Return a client's timeout, which may be a sentinel for "as `socket` does by default"."""
    if timeout is None or isinstance(timeout, int | float):
        return timeout
    return socket.getdefaulttimeout()


class _Wire(io.RawIOBase):
    """Stands in for the socket. A cut body just ends, so the parser raises its own error."""

    def __init__(self, reply: ClientReply) -> None:
        self._reply = reply
        self._pieces = _pieces(reply)
        self._unread = memoryview(b"")

    def makefile(self, _mode: str) -> io.BufferedReader[_Wire]:
        return io.BufferedReader(self)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._unread:
            self._unread = memoryview(next(self._pieces, b""))
        size = min(len(buffer), len(self._unread))
        buffer[:size], self._unread = self._unread[:size], self._unread[size:]
        return size

    def close(self) -> None:
        self._reply.close()
        super().close()


def _pieces(reply: ClientReply) -> Iterator[bytes]:
    yield reply.wire_head()
    with suppress(Cut):
        yield from map(reply.wire_chunk, reply)
        yield reply.wire_chunk(b"")
