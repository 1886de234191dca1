"""An answer on its way to a client. Stored and live ones look alike, so clients cannot tell."""

from __future__ import annotations

from collections.abc import AsyncIterator, Iterator, Mapping

from replayeval.core.http import NoResponse, Request, Response
from replayeval.traffic.messages import has_body, header_lines, reason_phrase


class Unanswered(Exception):
    """No answer came. Each client turns this into an exception of its own."""

    def __init__(self, *, timed_out: bool) -> None:
        # Tools show such messages to the model, so they hold nothing that differs on replay.
        super().__init__("timed out" if timed_out else "the connection closed without a response")
        self.timed_out = timed_out


class Cut(Exception):
    """The body broke off."""

    def __init__(self) -> None:
        super().__init__("the connection closed before the response was complete")


class ClientReply:
    """A status, headers and decoded chunks. Iterating raises `Cut` where the body broke off."""

    def __init__(self, method: str, response: Response, *, streamed: bool = False) -> None:
        self.status = response.status
        self.headers: Mapping[str, str] = response.headers
        self._is_head = method == "HEAD"
        self._has_body = has_body(method, response.status)
        self._body = response.body if self._has_body else b""
        self._cut = self._has_body and response.cut
        self.chunked = self._has_body and (streamed or response.cut)

    def __iter__(self) -> Iterator[bytes]:
        if self._body:
            yield self._body
        if self._cut:
            raise Cut

    async def __aiter__(self) -> AsyncIterator[bytes]:
        for chunk in self:
            yield chunk

    def close(self) -> None:
        """Say that the client will read no more."""

    async def aclose(self) -> None:
        self.close()

    def header_lines(self) -> list[tuple[bytes, bytes]]:
        lines = header_lines(self.headers)
        if self.chunked:
            lines.append((b"transfer-encoding", b"chunked"))
        elif self._has_body:
            lines.append((b"content-length", b"%d" % len(self._body)))
        elif self._is_head and self.headers.get("content-length", "").isdecimal():
            lines.append((b"content-length", self.headers["content-length"].encode()))
        return lines

    def wire_head(self) -> bytes:
        """Return the start of this answer in HTTP/1.1, for a client's own parser."""
        status = f"HTTP/1.1 {self.status} {reason_phrase(self.status)}".encode()
        return b"\r\n".join([status, *map(b": ".join, self.header_lines()), b"", b""])

    def wire_chunk(self, chunk: bytes) -> bytes:
        """Return a chunk as it follows `wire_head`. An empty one ends the body."""
        return b"%x\r\n%b\r\n" % (len(chunk), chunk) if self.chunked else chunk


def stored_reply(
    request: Request, answer: Response | NoResponse, cause: Exception | None = None
) -> ClientReply:
    """Return an answer that is complete. Raises `Unanswered` for a `NoResponse`."""
    if isinstance(answer, NoResponse):
        raise Unanswered(timed_out=answer.reason == "timeout") from cause
    return ClientReply(request.method, answer)
