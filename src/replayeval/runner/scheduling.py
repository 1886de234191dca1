"""Running many jobs on threads, and stopping them in good order on Ctrl-C or SIGTERM."""

from __future__ import annotations

import contextlib
import contextvars
import queue
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

from replayeval.runner.project import Job
from replayeval.runner.result import CaseResult
from replayeval.runner.workers import Cancelled


class Progress(Protocol):
    def started(self, label: str) -> None: ...
    def finished(self, case: CaseResult) -> None: ...


@contextlib.contextmanager
def interruptible(cancelled: threading.Event) -> Iterator[None]:
    """Turn Ctrl-C and SIGTERM into a flag, so that they never land in the middle of an undo."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    names = [name for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
    # nohup asks for SIGHUP to be ignored.
    numbers = [
        n
        for n in map(signal.Signals.__getitem__, names)
        if n.name != "SIGHUP" or signal.getsignal(n) != signal.SIG_IGN
    ]
    before = {number: signal.signal(number, lambda *_: cancelled.set()) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def run_on_threads(
    jobs: Sequence[Job],
    run: Callable[[Job], CaseResult],
    width: int,
    progress: Progress,
    cancelled: threading.Event,
) -> None:
    """Run `width` jobs at a time. The first exception stops the rest, and is raised at the end."""
    waiting: queue.SimpleQueue[Job] = queue.SimpleQueue()
    for job in jobs:
        waiting.put(job)
    errors: list[BaseException] = []
    reporting = threading.Lock()

    def work() -> None:
        try:
            while not errors and not cancelled.is_set():
                job = waiting.get_nowait()
                with reporting:
                    progress.started(job.label)
                result = run(job)
                with reporting:
                    progress.finished(result)
        except (queue.Empty, Cancelled):
            pass
        except BaseException as error:
            errors.append(error)

    contexts = [contextvars.copy_context() for _ in range(min(width, len(jobs)) - 1)]
    threads = [
        threading.Thread(target=context.run, args=(work,), daemon=True) for context in contexts
    ]
    for thread in threads:
        thread.start()
    work()
    for thread in threads:
        while thread.is_alive():
            thread.join(0.2)  # In slices, or Windows would not deliver Ctrl-C.
    if errors:
        raise errors[0]
