"""Following a case into the threads that work for it.

An executor's job gets its caller's context. A bare thread does not, because a long-lived worker
would keep its first case for ever. It only learns its `origin`, which lets it be refused once
that case is over, and which changes when it takes another case's item from a queue.
"""

from __future__ import annotations

from collections import deque
from contextvars import copy_context
from queue import SimpleQueue
from typing import Any

from replayeval.traffic.patching import Method, wrap
from replayeval.traffic.scope import Scope, acting_scope, is_exempt, origin


def patch_threading(threading: Any) -> None:
    @wrap(threading.Thread, "start")
    def _(original: Method) -> Method:
        def start(thread: Any) -> None:
            if scope := acting_scope():
                run = thread.run

                def run_for_scope() -> None:
                    del thread.run
                    origin.set(scope)
                    run()

                thread.run = run_for_scope
            original(thread)

        return start


def patch_executor(futures: Any) -> None:
    @wrap(futures.ThreadPoolExecutor, "submit")
    def _(original: Method) -> Method:
        def submit(executor: Any, job: Method, /, *args: Any, **kwargs: Any) -> Any:
            if acting_scope() or is_exempt():
                return original(executor, copy_context().run, job, *args, **kwargs)
            return original(executor, _run_for_nobody, job, *args, **kwargs)

        return submit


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

    # Written in C, so it can only be replaced. multiprocessing's ThreadPool is built on it.
    queue.SimpleQueue = _SimpleQueue


class _SimpleQueue(SimpleQueue[Any]):
    def put(self, item: Any, block: bool = True, timeout: float | None = None) -> None:
        super().put((acting_scope(), item))

    def put_nowait(self, item: Any) -> None:
        self.put(item)

    def get(self, block: bool = True, timeout: float | None = None) -> Any:
        sender, item = super().get(block, timeout)
        _work_for(sender)
        return item

    def get_nowait(self) -> Any:
        return self.get(block=False)


def _work_for(sender: Scope | None) -> None:
    # A thread that no case started may be collecting results, so it stays nobody's.
    if origin.get():
        origin.set(sender)
