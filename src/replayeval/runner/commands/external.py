"""Cases whose agent is external: an ordinary test, or the task of another eval framework.

The suite lends such a case its services, fixtures and hooks. The caller brings the name and the
`given`, runs the agent inside `replaying` or `recording`, and checks its work. The cassette is kept
in a folder apart from those of the suite's own cases.
"""

from __future__ import annotations

import contextlib
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from replayeval.cassette.recording import Cassette, Recording
from replayeval.core.errors import InvalidValue, ReplayEvalError, UsageError
from replayeval.core.files import portable_name
from replayeval.core.validation import validate
from replayeval.live.signals import termination_as_interrupt
from replayeval.runner.case.attempt import Attempt
from replayeval.runner.case.external_attempt import ExternalAttempt
from replayeval.runner.case.workers import Cancelled
from replayeval.runner.commands.recording import LiveRecorder, found_by, open_recorder
from replayeval.runner.commands.replaying import mock_setting, stored_cassette
from replayeval.runner.commands.saving import save
from replayeval.runner.loading.project import Job, Project
from replayeval.runner.result import CaseResult, undo_advice
from replayeval.runner.verdicts.case_result import case_result, unrecorded
from replayeval.suite.case import Case


class NotUndone(ReplayEvalError):
    """The live service is not as it was, so nothing more may run on it."""

    def __init__(self, left: Sequence[str]) -> None:
        lines = ["these changes to the live service were not undone:", *left]
        super().__init__("\n  ".join([*lines, undo_advice(left)]))


@dataclass(frozen=True)
class _ExternalJob(Job):
    place: tuple[str, ...] = ()

    @cached_property
    def cassette_path(self) -> Path:
        area, *folders, name = self.place
        folder = self.project.source.cassette_folder.joinpath(area, *map(portable_name, folders))
        return folder / f"{portable_name(name)}.yaml"


class ExternalCase:
    """One external case and its cassette.

    Raises `UsageError` for a mistake in `declared`, and `InvalidFile` for one in a file.
    """

    def __init__(
        self,
        project: Project,
        declared: dict[str, object],
        place: Sequence[str],
        recording_advice: Callable[[bool], str],
    ) -> None:
        """`declared` has a case's keys, but no message for the agent.

        `place` leads from the suite's cassette folder to the cassette. Its first name begins with
        an underscore, as no case's file does.
        """
        try:
            case = validate(Case, {"user": "", "repeat": 1, **declared})
            planned = project.planner.plan_alone(case)
        except InvalidValue as error:
            raise UsageError(f'in "{declared["name"]}": {error.cause}') from None
        project.code.prepare_suite()
        self.job = _ExternalJob(
            project, planned, None, recording_advice=recording_advice, place=tuple(place)
        )
        self.cassette = stored_cassette(self.job)
        self.saved: CaseResult | None = None
        """Set once the last of its live runs is over."""
        self._repeat = case.repeat or 1
        self._live_runs: dict[int, Attempt] = {}
        self._lock = threading.Lock()

    @property
    def needs_recording(self) -> bool:
        """Whether the case must be recorded, as far as is plain without replaying it."""
        return self.job.project.options.force or len(self.cassette.runs) < self._repeat

    @contextlib.contextmanager
    def replaying(self, number: int = 0) -> Iterator[ExternalAttempt]:
        """Yield an offline run.

        One that has no recording gets an empty one, which will do if it asks no model.
        """
        cassette = self.cassette
        if number >= len(cassette.runs):
            cassette, number = Cassette([Recording()], cassette.state, cassette.found), 0
        setting = mock_setting(self.job, cassette, number, model_live=False)
        with _finishing(ExternalAttempt(self.job, *setting)) as attempt:
            yield attempt

    @contextlib.contextmanager
    def recording(
        self, recorder: LiveRecorder | None, number: int = 0
    ) -> Iterator[ExternalAttempt]:
        """Yield a run with the model live, on the mock unless there is a `recorder`.

        The cassette is saved when the last of the case's runs is over.
        """
        job = self.job
        running = self._on_live(recorder) if recorder else self._on_mock(number)
        with running as attempt:
            yield attempt
        with self._lock:
            self._live_runs[number] = attempt
            if len(self._live_runs) == self._repeat:
                runs = [run for _, run in sorted(self._live_runs.items())]
                found = found_by(runs) if recorder else self.cassette.found
                self.saved = save(job, self.cassette, runs, found)

    def result_of(self, attempt: ExternalAttempt) -> CaseResult:
        """Return the verdict on one run, as far as it has got."""
        is_live, stored = attempt.context.mode.model_live, len(self.cassette.runs)
        if not is_live and attempt.must_be_recorded and stored < self._repeat:
            return unrecorded(self.job, stored)
        return case_result(self.job, [attempt], recording=is_live)

    def _on_mock(self, number: int) -> contextlib.AbstractContextManager[ExternalAttempt]:
        setting = mock_setting(self.job, self.cassette, number, model_live=True)
        return _finishing(ExternalAttempt(self.job, *setting))

    @contextlib.contextmanager
    def _on_live(self, recorder: LiveRecorder) -> Iterator[ExternalAttempt]:
        scrubber = self.job.project.scrubber.for_one_run()
        try:
            with (
                recorder.stage(self.job, self.cassette) as stage,
                _finishing(ExternalAttempt(self.job, stage, None, scrubber)) as attempt,
            ):
                yield attempt
        except Cancelled:
            raise NotUndone(recorder.not_undone) from None


@contextlib.contextmanager
def live_recorder(cases: Sequence[ExternalCase]) -> Iterator[LiveRecorder]:
    """Open the live services for the block. Raises `NotUndone` if a change is left behind."""
    planned = [(case.job, case.cassette) for case in cases]
    not_undone: list[str] = []
    notes: list[str] = []
    with termination_as_interrupt(), open_recorder(planned, not_undone, notes) as recorder:
        yield recorder
    for note in notes:
        warnings.warn(note, stacklevel=1)
    if not_undone:
        raise NotUndone(not_undone)


@contextlib.contextmanager
def _finishing(attempt: ExternalAttempt) -> Iterator[ExternalAttempt]:
    try:
        yield attempt
    finally:
        attempt.finish()
