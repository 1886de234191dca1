"""Running users' code under a time limit.

Plain code runs on a daemon thread, which is abandoned if it overruns. All async code shares one
event loop, because clients that users keep at module level are bound to the loop they first met.
"""

from __future__ import annotations

import contextvars
import inspect
import os
import queue
import threading
import time
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, TypeVar

from replayeval.traffic.background import Work
from replayeval.traffic.scope import acting_scope

if TYPE_CHECKING:
    import asyncio
    from concurrent.futures import Future

T = TypeVar("T")

_POLL_SECONDS = 0.05

callers_loop: contextvars.ContextVar[asyncio.AbstractEventLoop | None] = contextvars.ContextVar(
    "callers_loop", default=None
)
"""Set by the async API, so that users' code runs on the loop that they called it from."""

_awaited: contextvars.ContextVar[set[Future[Any]]] = contextvars.ContextVar("awaited")


class TimedOut(Exception):
    pass


class Cancelled(Exception):
    pass


class Crashed(Exception):
    """Carries whatever users' code raised, `SystemExit` included, as an ordinary exception."""

    def __init__(self, error: BaseException) -> None:
        super().__init__(error)
        self.error = error


class _Threads:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._idle: list[queue.SimpleQueue[Callable[[], None]]] = []
        self._loop: asyncio.AbstractEventLoop | None = None
        self._lock = threading.Lock()

    def start(self, task: Callable[[], None], done: Callable[[], None]) -> None:
        """Run a task on an idle thread, or on a new one, and then call `done`."""
        try:
            inbox = self._idle.pop()
        except IndexError:
            inbox = queue.SimpleQueue()
            threading.Thread(target=self._serve, args=(inbox,), daemon=True).start()

        def step() -> None:
            task()
            self._idle.append(inbox)
            done()

        inbox.put(step)

    @staticmethod
    def _serve(inbox: queue.SimpleQueue[Callable[[], None]]) -> None:
        while True:
            inbox.get()()

    def loop(self) -> asyncio.AbstractEventLoop:
        import asyncio

        with self._lock:
            if self._loop is None:
                self._loop = asyncio.new_event_loop()
                # In an empty context, or the loop's own callbacks would belong to this case.
                target = contextvars.Context().run
                threading.Thread(target=target, args=(self._loop.run_forever,), daemon=True).start()
            return self._loop


_threads = _Threads()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_threads.reset)


def call(function: Callable[[], T], timeout: float, cancelled: threading.Event | None = None) -> T:
    """Run a function in this context. Raises Crashed, TimedOut or Cancelled."""
    context, finished = contextvars.copy_context(), threading.Lock()
    awaited: set[Future[Any]] = set()
    outcome: list[Any] = []

    def task() -> None:
        context.run(_awaited.set, awaited)
        try:
            outcome.append(context.run(function))
        except BaseException as error:
            outcome.append(Crashed(error))

    finished.acquire()
    _threads.start(task, finished.release)
    deadline = time.monotonic() + timeout
    try:
        while not finished.acquire(timeout=min(_POLL_SECONDS, timeout)):
            if cancelled and cancelled.is_set():
                raise Cancelled
            if time.monotonic() >= deadline:
                raise TimedOut
    finally:
        if not outcome and (scope := acting_scope()):
            # The thread is abandoned, and its requests must be refused for as long as it runs.
            scope.background.add(task, Work(lambda: not outcome, patience=0))
        for future in list(awaited):
            future.cancel()
    if isinstance(outcome[0], Crashed):
        raise outcome[0]
    return outcome[0]  # type: ignore[no-any-return]


def wait(awaitable: Awaitable[T]) -> T:
    """Run an awaitable on the shared loop, in this context, and block until it is done."""
    import asyncio

    async def guarded() -> T | Crashed:
        try:
            return await awaitable
        except (SystemExit, KeyboardInterrupt) as error:  # These would stop the loop itself.
            return Crashed(error)

    future = asyncio.run_coroutine_threadsafe(guarded(), callers_loop.get() or _threads.loop())
    awaited = _awaited.get(set())
    awaited.add(future)
    try:
        result = future.result()
    finally:
        awaited.discard(future)
    if isinstance(result, Crashed):
        raise result.error
    return result


def settled(value: Any) -> Any:
    """Return what a plain or async function came to."""
    return wait(value) if inspect.isawaitable(value) else value
