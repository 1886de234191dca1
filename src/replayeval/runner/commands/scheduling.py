"""Running many jobs on threads."""

from __future__ import annotations

import contextvars
import queue
import threading
from collections.abc import Callable, Sequence
from typing import Protocol

from replayeval.runner.case.workers import Cancelled
from replayeval.runner.loading.project import Job
from replayeval.runner.result import CaseResult


class Progress(Protocol):
    def started(self, label: str) -> None: ...
    def finished(self, case: CaseResult) -> None: ...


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

    # The calling thread is one of the workers.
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
