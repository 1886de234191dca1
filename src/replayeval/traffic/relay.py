"""Passing a real answer on to its client chunk by chunk, and keeping a copy of it.

The copy is a `_Tap`'s, and it is stored however the exchange ends:

    the body ends                        the whole answer
    the client or the case closes it     as much as had arrived
    the connection breaks off            as much as had arrived, marked as cut
    no answer begins                     a `NoResponse`

A short answer is read at once, so that it is recorded whole even if the client never reads it.
"""

from __future__ import annotations

import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from replayeval.core.compression import BodyTooLarge, Decoder
from replayeval.core.http import NoResponse, Request, Response, media_type
from replayeval.traffic.messages import HeaderPairs, decoded_headers, has_body, joined_headers
from replayeval.traffic.outcomes import Forward
from replayeval.traffic.reply import ClientReply, Cut, Unanswered, stored_reply
from replayeval.traffic.scope import Scope, request_escape, unintercepted
from replayeval.traffic.upstream import AsyncUpstream, Upstream, failure_of

_READ_AT_ONCE_BYTES = 1024 * 1024


def relay(
    forward: Forward, request: Request, scope: Scope, send: Callable[[], Upstream]
) -> ClientReply:
    """Return the answer that `send` gets, as the client is to see it. Raises `Unanswered`."""
    tap = _Tap(forward, request, scope)
    with tap.sending():
        upstream = send()
    reply = _LiveReply(tap, upstream)
    if not tap.is_short:
        return reply
    with suppress(Cut):
        for _ in reply:
            pass
    return stored_reply(request, tap.result)


async def relay_async(
    forward: Forward, request: Request, scope: Scope, send: Callable[[], Awaitable[AsyncUpstream]]
) -> ClientReply:
    tap = _Tap(forward, request, scope)
    with tap.sending():
        upstream = await send()
    reply = _AsyncLiveReply(tap, upstream)
    if not tap.is_short:
        return reply
    with suppress(Cut):
        async for _ in reply:
            pass
    return stored_reply(request, tap.result)


class _Tap:
    """Keeps a decoded copy of a live answer, and hands it to `Forward.done` exactly once."""

    def __init__(self, forward: Forward, request: Request, scope: Scope) -> None:
        self.request, self._done, self._scope = request, forward.done, scope
        self.result: Response | NoResponse = NoResponse("timeout")
        self.finished = self.is_short = False
        self._chunks: list[bytes] = []
        self._decoder = Decoder("")
        self._disconnect: Callable[[], None] = lambda: None
        self._lock = threading.RLock()

    @contextmanager
    def sending(self) -> Iterator[None]:
        """Wrap the sending of the request, whose failure becomes `Unanswered`."""
        if not self._scope.hold(self.abandon):
            self.finish()
            raise Unanswered(timed_out=True)
        try:
            with unintercepted():
                yield
        except Exception as error:
            failure = failure_of(error)
            self.finish(failure)
            raise Unanswered(timed_out=failure.reason == "timeout") from error
        except BaseException:  # The caller's own deadline, or Ctrl-C.
            self.finish()
            raise

    def begin(self, status: int, pairs: HeaderPairs, disconnect: Callable[[], None]) -> Response:
        """Take in the answer's status and headers, and return them as the client is to see them."""
        headers = joined_headers(pairs)
        self.is_short = not has_body(self.request.method, status) or _has_short_body(headers)
        self._decoder = Decoder(headers.get("content-encoding", ""))
        head = Response(status, decoded_headers(self.request.method, headers))
        with self._lock:
            self._disconnect = disconnect
            if not self.finished:
                self.result = head
                return head
        disconnect()  # The case ended while the request was on its way.
        raise Unanswered(timed_out=True)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Wrap the reading of one chunk, whose failure becomes `Cut`."""
        if self.finished:
            raise Cut
        try:
            with unintercepted():
                yield
        except Exception as error:
            if isinstance(error, BodyTooLarge):
                self._chunks.clear()
                problem = f"was cut off: its answer {error}"
                self._scope.report(request_escape(self.request.method, self.request.url, problem))
            self.finish(cut=True)
            raise Cut from error
        except BaseException:  # The reader's own deadline: it wanted more than there is.
            self.finish(cut=True)
            raise

    def take(self, raw: bytes | None) -> bytes:
        """Return the decoded form of the next chunk; None stands for the end of the body."""
        chunk = self._decoder.feed(raw or b"", last=raw is None)
        with self._lock:
            if self.finished:
                raise EOFError("the case has ended")
            self._chunks.append(chunk)
        return chunk

    def finish(self, failure: NoResponse | None = None, *, cut: bool = False) -> None:
        # `done` runs under the lock, so that a scope cannot end while it is half way.
        with self._lock:
            if self.finished:
                return
            self.finished = True
            if failure:
                self.result = failure
            elif isinstance(self.result, Response):
                self.result = replace(self.result, body=b"".join(self._chunks), cut=cut)
            try:
                self._done(self.result)
            finally:
                self._scope.release(self.abandon)

    def abandon(self) -> None:
        try:
            self.finish()
        finally:
            self._disconnect()


def _has_short_body(headers: dict[str, str]) -> bool:
    length = headers.get("content-length", "")
    is_small = length.isdecimal() and int(length) <= _READ_AT_ONCE_BYTES
    return is_small and media_type(headers) not in ("text/event-stream", "application/x-ndjson")


class _LiveReply(ClientReply):
    def __init__(self, tap: _Tap, upstream: Upstream) -> None:
        self._tap, self._upstream = tap, upstream
        self._reading = threading.Lock()
        head = tap.begin(upstream.status, upstream.headers, self._disconnect)
        super().__init__(tap.request.method, head, streamed=True)

    def __iter__(self) -> Iterator[bytes]:
        try:
            raw: bytes | None = b""
            while raw is not None:
                with self._reading, self._tap.reading():
                    raw = next(self._upstream.chunks, None)
                    chunk = self._tap.take(raw)
                if chunk:
                    yield chunk
        finally:
            self.close()

    async def __aiter__(self) -> AsyncIterator[bytes]:
        """An async client reads a service's stream this way, so its loop runs while it waits."""
        from anyio import to_thread

        chunks = iter(self)
        try:
            while chunk := await to_thread.run_sync(next, chunks, b"", abandon_on_cancel=True):
                yield chunk
        except BaseException as error:
            # A cancelled reader wanted more than there is, but one that closed us had enough.
            self._tap.finish(cut=not isinstance(error, GeneratorExit))
            raise
        finally:
            self.close()

    def close(self) -> None:
        try:
            self._tap.finish()
        finally:
            self._disconnect()

    def _disconnect(self) -> None:
        with unintercepted(), suppress(Exception):  # The connection may be in any state.
            if not self._reading.acquire(blocking=False):
                # Another thread is waiting for a chunk. It closes the connection once it is woken.
                self._upstream.interrupt()
                return
            try:
                self._upstream.close()
            finally:
                self._reading.release()


class _AsyncLiveReply(ClientReply):
    def __init__(self, tap: _Tap, upstream: AsyncUpstream) -> None:
        self._tap, self._upstream = tap, upstream
        self._loop = _running_loop()
        head = tap.begin(upstream.status, upstream.headers, self._disconnect_soon)
        super().__init__(tap.request.method, head, streamed=True)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        try:
            raw: bytes | None = b""
            while raw is not None:
                with self._tap.reading():
                    raw = await anext(self._upstream.chunks, None)
                    chunk = self._tap.take(raw)
                if chunk:
                    yield chunk
        finally:
            await self.aclose()

    def close(self) -> None:
        if not self._tap.finished:
            self._tap.abandon()

    async def aclose(self) -> None:
        try:
            self._tap.finish()
        finally:
            await self._disconnect()

    async def _disconnect(self) -> None:
        with unintercepted(), suppress(Exception):
            await self._upstream.close()

    def _disconnect_soon(self) -> None:
        """Disconnect from any thread. The connection can be closed only on its own event loop."""

        def start() -> None:
            self._closing = self._loop.create_task(self._disconnect())

        if self._loop:
            with suppress(RuntimeError):  # The loop has closed, and its connections with it.
                self._loop.call_soon_threadsafe(start)


def _running_loop() -> Any:
    import asyncio

    try:
        return asyncio.get_running_loop()
    except RuntimeError:  # httpx also runs on trio.
        return None
