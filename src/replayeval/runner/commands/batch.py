"""The selected cases of a command's suites, and the results that come in for them."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from replayeval.core.errors import UsageError
from replayeval.live.signals import interruptible
from replayeval.runner.agents.loop import check_credentials
from replayeval.runner.commands.processes import process_count, run_in_processes
from replayeval.runner.commands.scheduling import Progress, run_on_threads
from replayeval.runner.loading.project import (
    Job,
    Project,
    SuiteReference,
    check_selection,
    open_project,
)
from replayeval.runner.options import Mode, Options
from replayeval.runner.result import CaseResult, Result

LIVE_MODEL_JOBS = 4


class Batch:
    """The jobs of one command. Collects their results, and passes them on to a display."""

    def __init__(
        self, jobs: list[Job], mode: Mode, options: Options, cancelled: threading.Event
    ) -> None:
        self.jobs, self.mode, self.options, self._cancelled = jobs, mode, options, cancelled
        self.result = Result(shard=options.shard)
        self.display: Progress | None = None

    def started(self, label: str) -> None:
        if self.display:
            self.display.started(label)

    def finished(self, case: CaseResult) -> None:
        self.result.cases.append(case)
        if self.display:
            self.display.finished(case)

    def run(self, jobs: Sequence[Job], run: Callable[[Job], CaseResult], width: int) -> None:
        run_on_threads(jobs, run, width, self, self._cancelled)

    def run_offline(self, run: Callable[[Job], CaseResult]) -> None:
        """Run every job, in several processes if there are many and no width was asked for."""
        processes = process_count(len(self.jobs)) if self.options.jobs is None else 1
        if processes > 1:
            run_in_processes(self.jobs, run, processes, self, self._cancelled)
        else:
            self.run(self.jobs, run, self.options.jobs or 1)


def require_keys(jobs: Sequence[Job]) -> None:
    """Raise `UsageError` unless there is a key for each model that replayeval itself will call."""
    models = [job.model for job in jobs if job.track.is_builtin]
    models += [job.project.suite.model_for_user(job.case, job.planned.track) for job in jobs]
    for model in filter(None, dict.fromkeys(models)):
        check_credentials(model)


@contextlib.contextmanager
def open_batch(
    suites: Sequence[SuiteReference],
    mode: Mode,
    options: Options,
    cancelled: threading.Event | None = None,
) -> Iterator[Batch]:
    """Open some suites for the block. Afterwards, the batch's result is final and in order."""
    cancelled = cancelled or threading.Event()
    with contextlib.ExitStack() as stack:
        projects = []
        for suite in suites or [None]:  # None is the suite in the working directory.
            projects.append(stack.enter_context(open_project(suite, mode, options)))
        batch = Batch(_selected(projects, options), mode, options, cancelled)
        for project in projects:
            project.cancelled = cancelled
        stack.enter_context(interruptible(cancelled))
        yield batch
    for case in batch.result.cases:
        # A thread that a case left behind may have written since the case was reported.
        if case.verdict == "pass" and any(run.verdict == "error" for run in case.runs):
            case.verdict = "error"
    batch.result.cases.sort(key=lambda case: case.position)
    batch.result.interrupted = cancelled.is_set()


def _selected(projects: list[Project], options: Options) -> list[Job]:
    check_selection(projects, options)
    folders = set()
    for project in projects:
        if project.source.cassette_folder in folders:
            raise project.source.error(
                ("name",), "another suite here has this name, and its cassettes"
            )
        folders.add(project.source.cassette_folder)
    jobs = [job for project in projects for job in project.jobs()]
    if not jobs:
        has_cases = any(project.cases for project in projects)
        raise UsageError("no case is selected" if has_cases else "the suite has no cases")
    jobs = [replace(job, position=position) for position, job in enumerate(jobs)]
    if options.shard:
        number, count = options.shard
        return jobs[number - 1 :: count]
    return jobs
