"""Spreading a large offline suite over the machine's cores.

The workers are forked, and take groups of jobs by a shared counter until none is left. Each sends
lists of results down its own pipe, and last either None or the error that stopped it.
"""

from __future__ import annotations

import contextlib
import gc
import os
import sys
import threading
import traceback
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from replayeval.core.errors import ReplayEvalError
from replayeval.runner.case.workers import Cancelled
from replayeval.runner.commands.scheduling import Progress
from replayeval.runner.loading.project import Job
from replayeval.runner.result import CaseResult

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.process import BaseProcess
    from multiprocessing.sharedctypes import Synchronized

_JOBS_PER_PROCESS = 100  # With fewer, starting a process costs more than it saves.
JOBS_PER_GROUP = 20
"""A worker takes this many neighbouring jobs at a time, and reports on them together."""


def can_fork() -> bool:
    return hasattr(os, "fork") and sys.platform != "darwin" and threading.active_count() == 1


def process_count(jobs: int) -> int:
    """Return how many processes are worth starting; 1 where forking is not safe."""
    if not can_fork():
        return 1
    if sys.platform == "linux":
        cores = len(os.sched_getaffinity(0))
    else:
        cores = os.cpu_count() or 1
    return max(1, min(cores, jobs // _JOBS_PER_PROCESS))


def run_in_processes(
    jobs: Sequence[Job],
    run: Callable[[Job], CaseResult],
    count: int,
    progress: Progress,
    cancelled: threading.Event,
) -> None:
    """Fork workers, which inherit the loaded suite and its code, and collect their results."""
    if sys.platform == "win32":
        raise ValueError("Windows cannot fork, so `process_count` is 1 there")
    import multiprocessing
    from multiprocessing.connection import wait

    context = multiprocessing.get_context("fork")
    next_job = context.Value("q", 0)
    workers: dict[Connection, BaseProcess] = {}
    gc.freeze()  # Or each worker's collector would touch, and so copy, every inherited page.
    try:
        for number in range(count):
            receiver, sender = context.Pipe(duplex=False)
            arguments = (jobs, run, next_job, sender, [*workers, receiver], cancelled)
            workers[receiver] = context.Process(target=_work, args=arguments)
            workers[receiver].start()
            _give_own_cores(workers[receiver].pid, number, count)
            sender.close()
        busy, signalled = list(workers), False
        while busy:
            if cancelled.is_set() and not signalled:
                signalled = True
                for worker in workers.values():
                    worker.terminate()  # They inherit the handler that turns this into the flag.
            ready = wait(busy, timeout=0.1)
            for pipe in list(busy):
                if pipe in ready and not _receive(pipe, progress):
                    busy.remove(pipe)
    finally:
        gc.unfreeze()
        for receiver, worker in workers.items():
            worker.kill()
            worker.join()
            receiver.close()


def _give_own_cores(pid: int | None, number: int, count: int) -> None:
    """Keep workers apart: two that met on one core would each hold their threads there."""
    if pid and sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.sched_setaffinity(pid, sorted(os.sched_getaffinity(0))[number::count])


def _receive(receiver: Connection, progress: Progress) -> bool:
    """Pass on a worker's next message, and return whether more will come."""
    try:
        message: list[CaseResult] | Exception | None = receiver.recv()
    except (EOFError, OSError):
        raise ReplayEvalError(
            "a worker process died before its cases were done\n"
            "  Run with --jobs 1 to see which case does that."
        ) from None
    if isinstance(message, Exception):
        raise message
    for result in message or ():
        progress.started(result.name)
        progress.finished(result)
    return message is not None


def _work(
    jobs: Sequence[Job],
    run: Callable[[Job], CaseResult],
    next_job: Synchronized[int],
    sender: Connection,
    inherited: list[Connection],
    cancelled: threading.Event,
) -> None:
    for receiver in inherited:
        receiver.close()  # Or, if the parent were killed, this would wait on a full pipe for ever.
    results: list[CaseResult] = []
    failure: Exception | None = None
    try:
        while group := _next_group(jobs, next_job):
            for job in group:
                if cancelled.is_set():
                    raise Cancelled
                results.append(run(job))
            sender.send(results)
            results = []
    except Cancelled:
        pass
    # Both as text, since an exception with arguments of its own does not survive pickling.
    except ReplayEvalError as error:
        failure = ReplayEvalError(str(error))
    except Exception:
        failure = RuntimeError(f"in a worker process:\n{traceback.format_exc()}")
    with contextlib.suppress(BrokenPipeError):
        sys.stdout.flush()
        sender.send(results)
        sender.send(failure)


def _next_group(jobs: Sequence[Job], next_job: Synchronized[int]) -> Sequence[Job]:
    with next_job.get_lock():
        first = next_job.value
        next_job.value += JOBS_PER_GROUP
    return jobs[first : first + JOBS_PER_GROUP]
