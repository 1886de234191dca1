"""Sending through an async client's transport while that client's own event loop waits.

A request to a live service is guarded, sent and read back in one step, under a lock. If the
client's loop ran on meanwhile, one of its other tasks could block it while waiting for that lock,
and a cancelled task could leave a write half journalled. Tasks would also interleave otherwise than
they do on replay. So the client's loop waits, and its transport runs on a loop of our own.
"""

from __future__ import annotations

import asyncio
import os
import threading
from collections.abc import Awaitable, Callable
from functools import cache
from typing import TypeVar

from replayeval.traffic.messages import WireRequest
from replayeval.traffic.scope import unintercepted
from replayeval.traffic.upstream import AsyncTransport, Overrides, Transport, Upstream

T = TypeVar("T")


def blocking(transport: AsyncTransport) -> Transport:
    """Return an async transport as a blocking one, which does each step on our own loop."""

    def send(request: WireRequest, overrides: Overrides) -> Upstream:
        upstream = _run(lambda: transport(request, overrides))

        def next_chunk() -> bytes | None:
            return _run(lambda: anext(upstream.chunks, None))

        def close() -> None:
            _run(upstream.close)

        # Closing an async connection also wakes the task that is reading from it.
        return Upstream(
            upstream.status, upstream.headers, iter(next_chunk, None), close, interrupt=close
        )

    return send


def _run(step: Callable[[], Awaitable[T]]) -> T:
    async def awaited() -> T:
        return await step()

    with unintercepted():
        return asyncio.run_coroutine_threadsafe(awaited(), _loop(os.getpid())).result()


@cache
def _loop(_process: int) -> asyncio.AbstractEventLoop:
    """Return our own loop. Each process has one, as a forked child lacks its parent's threads."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="replayeval-side-loop", daemon=True).start()
    return loop
