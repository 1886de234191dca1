"""Sending a request to a live service through the client's own transport.

The live service's guard needs the whole answer before it can go on, but some answers never end:
an event stream, or a watch that sends a line of JSON for each change. Once such an answer falls
silent, the guard gets what has come so far, marked as cut, and the client reads on by itself.
"""

from __future__ import annotations

import json
import math
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from replayeval.core.compression import BodyTooLarge, Decoder
from replayeval.core.http import NoResponse, Request, Response, media_type
from replayeval.traffic.messages import WireRequest, decoded_headers, joined_headers
from replayeval.traffic.scope import unintercepted
from replayeval.traffic.upstream import Overrides, Transport, Upstream, failure_of

STREAM_SECONDS = 1.0
"""An answer of no stated length that is between two messages after this long is a stream."""


class Sender:
    """Lends one client's transport to the guard, for the one request that the client made."""

    def __init__(self, sent: WireRequest, transport: Transport, overrides: Overrides) -> None:
        self._sent, self._transport, self._overrides = sent, transport, overrides
        self._body: _Body | None = None
        self.response: Response | NoResponse = NoResponse("dropped")
        self.failure: Exception | None = None
        """The client's own exception, if no answer came."""
        self.open_stream: Upstream | None = None
        """The answer from its first byte, if it had not ended when `send` returned."""

    def send(self, request: Request) -> Response | NoResponse:
        """Send a request once, and return its answer as far as it goes. Raises `BodyTooLarge`."""
        with unintercepted():
            try:
                upstream = self._transport(self._sent.outgoing(request), self._overrides)
            except Exception as error:
                self.failure = error
                self.response = failure_of(error)
            else:
                self.response = self._receive(request, upstream)
        return self.response

    def close(self) -> None:
        """Hang up on a stream that the client is not going to read."""
        if self.open_stream and self._body:
            with unintercepted():
                self._body.close()

    def _receive(self, request: Request, upstream: Upstream) -> Response:
        headers = joined_headers(upstream.headers)
        head = Response(upstream.status, decoded_headers(request.method, headers))
        body = self._body = _Body(request.method, upstream, headers)
        ended = False
        try:
            ended = body.read(self._overrides.timeout or math.inf)
            if not ended:
                self.open_stream = replace(
                    upstream, chunks=chain(body.raw, body.unread), close=body.close
                )
        except BodyTooLarge:
            raise
        except Exception as error:
            self.failure = error
        finally:
            if self.open_stream is None:
                body.close()
        return replace(head, body=bytes(body.decoded), cut=not ended)


class _Body:
    """Reads an answer's body, and can stop waiting for a chunk without losing it."""

    def __init__(self, method: str, upstream: Upstream, headers: dict[str, str]) -> None:
        self._upstream = upstream
        self._decoder = Decoder(headers.get("content-encoding", ""))
        self._may_be_endless = "content-length" not in headers
        self._coming: Future[bytes | None] | None = None
        """The chunk that a reader thread is waiting for, or has got."""
        self._is_read = method == "GET"
        self._is_event_stream = media_type(headers) == "text/event-stream"
        self.raw: list[bytes] = []
        self.decoded = bytearray()
        self.unread = iter(self._next_chunk, None)

    def read(self, timeout: float) -> bool:
        """Return True at the body's end, and False if it is a stream that is still open."""
        # A read changes nothing, so the guard has no reason to wait for its events.
        if self._may_be_endless and self._is_event_stream and self._is_read:
            return False
        started, first_pause = time.monotonic(), None
        while time.monotonic() - started < timeout:
            if self._may_be_endless and self._is_between_messages():
                first_pause = first_pause or time.monotonic()
                seconds_left = first_pause + STREAM_SECONDS - time.monotonic()
                if seconds_left <= 0 or not self._arrives_within(seconds_left):
                    return False
            else:
                first_pause = None  # A long message takes as long as it takes.
            chunk = self._next_chunk()
            self.decoded += self._decoder.feed(chunk or b"", last=chunk is None)
            if chunk is None:
                return True
            self.raw.append(chunk)
        raise TimeoutError("the body did not end within the service's timeout")

    def close(self) -> None:
        with suppress(Exception):  # The connection may be in any state.
            if self._coming and not self._coming.done():
                self._upstream.interrupt()
            self._upstream.close()

    def _is_between_messages(self) -> bool:
        """Return whether a silence now could be a stream's, and not that of a slow answer."""
        if self._is_event_stream:
            return True
        if not self.decoded:
            return self._is_read  # A watch may have nothing to tell, but a write is still at work.
        if not self.decoded.endswith(b"\n"):
            return False
        last_line = self.decoded[self.decoded.rfind(b"\n", 0, -1) + 1 :]
        try:
            return not last_line.strip() or isinstance(json.loads(last_line), dict)
        except ValueError:
            return False

    def _arrives_within(self, seconds: float) -> bool:
        """Wait for the next chunk on a thread, since a read that times out cannot be resumed."""
        coming: Future[bytes | None] = Future()

        def read() -> None:
            try:
                with unintercepted():
                    coming.set_result(next(self._upstream.chunks, None))
            except Exception as error:
                coming.set_exception(error)

        self._coming = coming
        reader = threading.Thread(target=read, name="replayeval-reader", daemon=True)
        reader.start()
        reader.join(seconds)
        return coming.done()

    def _next_chunk(self) -> bytes | None:
        coming, self._coming = self._coming, None
        return coming.result() if coming else next(self._upstream.chunks, None)
