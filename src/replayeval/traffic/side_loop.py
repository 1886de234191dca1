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
    def send(request: WireRequest, overrides: Overrides) -> Upstream:
        upstream = _run(lambda: transport(request, overrides))
        chunks = iter(lambda: _run(lambda: anext(upstream.chunks, None)), None)

        def close() -> None:
            _run(upstream.close)

        # Closing an async connection also wakes the task that is reading from it.
        return Upstream(upstream.status, upstream.headers, chunks, close, interrupt=close)

    return send


def _run(step: Callable[[], Awaitable[T]]) -> T:
    async def awaited() -> T:
        return await step()

    with unintercepted():
        return asyncio.run_coroutine_threadsafe(awaited(), _loop(os.getpid())).result()


@cache
def _loop(_process: int) -> asyncio.AbstractEventLoop:
    """A forked child has none of its parent's threads, so each process has its own loop."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="replayeval-side-loop", daemon=True).start()
    return loop
