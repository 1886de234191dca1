"""Following a case into the threads that work for it.

An executor's job gets its caller's context. A bare thread does not, because a long-lived worker
would keep its first case for ever. It only learns its `origin`, which lets it be refused once that
case is over, and which changes when it takes another case's item from a queue:

    case A starts a worker thread            its origin is A
    A ends, and the worker sends a request   refused
    case B puts an item on its queue         when it takes the item, its origin is B
    the worker sends a request               it is B's, if B is the only case running
"""

from __future__ import annotations

import sys
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import copy_context
from queue import SimpleQueue
from typing import Any

from replayeval.traffic.background import BRIEF_SECONDS, LONG_SECONDS, Work
from replayeval.traffic.patching import Method, replace_attribute, wrap
from replayeval.traffic.scope import Scope, acting_scope, is_exempt, origin

# Threads and tasks of these packages are plumbing. They do nothing by themselves for a case.
_PLUMBING = ("replayeval.", "concurrent.futures.", "asyncio.", "anyio.", "mcp.", "aiohttp.")

_waiting_at: dict[threading.Thread, Any] = {}
"""The threads that are waiting for an item, each with its queue."""


def patch_threading(module: Any) -> None:
    @wrap(module.Thread, "start")
    def _(original: Method) -> Method:
        def start(thread: Any) -> None:
            if scope := acting_scope():
                run = thread.run

                def run_for_scope() -> None:
                    del thread.run  # This closure would keep the thread alive in a cycle.
                    origin.set(scope)
                    run()

                thread.run = run_for_scope
                if not _is_plumbing(sys._getframe(1)):
                    _watch(thread, scope)
            original(thread)

        return start


def _is_plumbing(frame: Any) -> bool:
    return frame is None or str(frame.f_globals.get("__name__")).startswith(_PLUMBING)


def _watch(thread: threading.Thread, scope: Scope) -> None:
    """Have a case wait for a thread at its end, unless that is idle at an empty queue."""

    def is_running() -> bool:
        queue = _waiting_at.get(thread)
        return thread.is_alive() and (queue is None or not queue.empty())

    patience = BRIEF_SECONDS if thread.daemon else LONG_SECONDS
    if isinstance(thread, threading.Timer) and thread.interval <= LONG_SECONDS:
        patience += thread.interval
    scope.background.add(thread, Work(is_running, patience))
    vars(thread)["_replayeval_watched"] = True


def patch_executor(futures: Any) -> None:
    @wrap(futures.ThreadPoolExecutor, "submit")
    def _(original: Method) -> Method:
        def submit(executor: Any, job: Method, /, *args: Any, **kwargs: Any) -> Any:
            scope = acting_scope()
            if not scope and not is_exempt():
                return original(executor, _run_for_nobody, job, *args, **kwargs)
            future = original(executor, copy_context().run, job, *args, **kwargs)
            if scope and not is_exempt():
                scope.background.add(future, Work(lambda: not future.done(), LONG_SECONDS))
            return future

        return submit


def patch_event_loop(base_events: Any) -> None:
    @wrap(base_events.BaseEventLoop, "create_task")
    def _(original: Method) -> Method:
        def create_task(loop: Any, coro: Any, **options: Any) -> Any:
            task = original(loop, coro, **options)
            scope = acting_scope()
            if scope and not _is_plumbing(getattr(coro, "cr_frame", None)):
                work = Work(lambda: loop.is_running() and not task.done(), BRIEF_SECONDS)
                scope.background.add(task, work)
            return task

        return create_task


def _run_for_nobody(job: Method, /, *args: Any, **kwargs: Any) -> Any:
    origin.set(None)  # A case may have started this worker.
    return job(*args, **kwargs)


def patch_queue(queue: Any) -> None:
    # `_put` and `_get` run under the queue's lock, so the senders stay in step with the items.
    @wrap(queue.Queue, "_put")
    def _(original: Method) -> Method:
        def put(self: Any, item: Any) -> None:
            original(self, item)
            vars(self).setdefault("_replayeval_senders", deque()).append(acting_scope())

        return put

    @wrap(queue.Queue, "_get")
    def _(original: Method) -> Method:
        def get(self: Any) -> Any:
            item = original(self)
            senders = vars(self).get("_replayeval_senders", ())
            while len(senders) > len(self.queue) + 1:  # Somebody emptied `queue` by hand.
                senders.popleft()
            if len(senders) > len(self.queue):
                _work_for(senders.popleft())
            return item

        return get

    @wrap(queue.Queue, "get")
    def _(original: Method) -> Method:
        def get(self: Any, *args: Any, **options: Any) -> Any:
            with _waiting(self):
                return original(self, *args, **options)

        return get

    # Written in C, so it can only be replaced. multiprocessing's ThreadPool is built on it.
    replace_attribute(queue, "SimpleQueue", _SimpleQueue)


@contextmanager
def _waiting(queue: Any) -> Iterator[None]:
    thread = threading.current_thread()
    _waiting_at[thread] = queue
    try:
        yield
    finally:
        _waiting_at.pop(thread, None)


class _SimpleQueue(SimpleQueue[Any]):
    """A `SimpleQueue` whose items carry the case that put them."""

    def put(self, item: Any, block: bool = True, timeout: float | None = None) -> None:
        super().put((acting_scope(), item))

    def put_nowait(self, item: Any) -> None:
        self.put(item)

    def get(self, block: bool = True, timeout: float | None = None) -> Any:
        with _waiting(self):
            sender, item = super().get(block, timeout)
        _work_for(sender)
        return item

    def get_nowait(self) -> Any:
        return self.get(block=False)


def _work_for(sender: Scope | None) -> None:
    """Note that this thread has taken an item from a queue, and so now works for its sender."""
    # A thread that no case started may be collecting results, so it stays nobody's.
    if origin.get():
        origin.set(sender)
        thread = threading.current_thread()
        if sender and "_replayeval_watched" in vars(thread):
            _watch(thread, sender)
