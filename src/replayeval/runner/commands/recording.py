"""`record`: cases with the model live, and the service live or mocked."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence

from replayeval.cassette.recording import Cassette
from replayeval.core.errors import ReplayEvalError
from replayeval.live.session import LiveSession
from replayeval.runner.case.attempt import Attempt
from replayeval.runner.case.workers import Cancelled
from replayeval.runner.commands.batch import LIVE_MODEL_JOBS, Batch, require_keys
from replayeval.runner.commands.evidence import Evidence
from replayeval.runner.commands.replaying import replay, retried, stored_cassette, with_live_model
from replayeval.runner.commands.saving import save
from replayeval.runner.commands.trial_replay import replayed_apart
from replayeval.runner.loading.project import Job
from replayeval.runner.result import CENSUS, CaseResult
from replayeval.runner.services.live_stage import LiveStage, check_given, live_session
from replayeval.service.state import Given


def record_batch(batch: Batch) -> None:
    # All are read first: one that does not load must stop the command before anything is sent.
    cassettes = {job.position: stored_cassette(job) for job in batch.jobs}
    pending = []
    with contextlib.suppress(Cancelled):
        is_forced = batch.options.force or batch.options.cases
        apart = {} if is_forced else replayed_apart(batch.jobs, cassettes)
        for job in batch.jobs:
            if not is_forced:
                result = apart.get(job.position) or replay(job, cassettes[job.position])
                if not is_outdated(result):
                    batch.finished(_unless_unchecked(job, result))
                    continue
            pending.append(job)
    require_keys(pending)

    def on_mock(job: Job) -> CaseResult:
        old = cassettes[job.position]
        attempts = with_live_model(job, old, _count(job, old))
        return _unless_unchecked(job, save(job, old, attempts, old.found))

    for project, jobs in itertools.groupby(pending, lambda job: job.project):
        if not all(line.startswith(CENSUS) for line in batch.result.not_undone):
            break
        if batch.mode.service_live and project.suite.services:
            _record_live(batch, list(jobs), cassettes)
        else:
            batch.run(list(jobs), on_mock, batch.options.jobs or LIVE_MODEL_JOBS)


def _unless_unchecked(job: Job, result: CaseResult) -> CaseResult:
    """Return a result in which a case that checks nothing has been recorded, and has not passed."""
    if job.project.options.scored and not job.planned.checks_anything:
        for run in result.runs:
            if run.verdict == "pass":
                run.verdict, run.score = "recorded", None
        if result.verdict == "pass":
            result.verdict, result.statistics = "recorded", None
    return result


def is_outdated(replayed: CaseResult) -> bool:
    """Return whether a case's offline result calls for a new recording."""
    return replayed.verdict not in ("pass", "fail") or any(run.problems for run in replayed.runs)


def _count(job: Job, old: Cassette) -> int:
    return job.repeat or len(old.runs) or 1


def _record_live(batch: Batch, jobs: list[Job], cassettes: Mapping[int, Cassette]) -> None:
    planned = [(job, cassettes[job.position]) for job in jobs]
    with open_recorder(planned, batch.result.not_undone, batch.result.notes) as recorder:
        try:
            batch.run(jobs, lambda job: recorder.record(job, cassettes[job.position]), width=1)
        except ReplayEvalError:
            if not batch.result.not_undone:  # What was left behind outranks any other trouble.
                raise


@contextlib.contextmanager
def open_recorder(
    planned: Sequence[tuple[Job, Cassette]], not_undone: list[str], notes: list[str]
) -> Iterator[LiveRecorder]:
    """Open the live services for some cases of one suite, which must then take turns.

    Raises `UsageError`, with nothing written, if one of them is given what is not ours.
    """
    project = planned[0][0].project
    with live_session(project, not_undone, notes) as session:
        for job, cassette in planned:
            check_given(job, cassette.state, session)
        evidence = Evidence(project)
        try:
            yield LiveRecorder(session, evidence, not_undone)
        finally:
            evidence.save()


class LiveRecorder:
    def __init__(self, session: LiveSession, evidence: Evidence, not_undone: list[str]) -> None:
        self._session, self._evidence, self.not_undone = session, evidence, not_undone

    def record(self, job: Job, old: Cassette) -> CaseResult:
        attempts: list[Attempt] = []
        for _ in range(_count(job, old)):
            attempts.append(attempt := retried(job, lambda: self._attempt(job, old)))
            if attempt.result.verdict == "error":
                break
        return _unless_unchecked(job, save(job, old, attempts, found_by(attempts)))

    def _attempt(self, job: Job, old: Cassette) -> Attempt:
        with self.stage(job, old) as stage:
            return Attempt(job, stage, None, job.project.scrubber.for_one_run()).run()

    @contextlib.contextmanager
    def stage(self, job: Job, old: Cassette) -> Iterator[LiveStage]:
        """Lend the live services to one run. Afterwards, undo it and learn from it."""
        project, stage = job.project, LiveStage(job, old.state, self._session, self._evidence)
        try:
            yield stage
        finally:
            self.not_undone += map(project.scrubber.for_one_run().text, self._session.undo())
        if self.not_undone:
            raise Cancelled  # The service is not as it was, so no further case may run on it.
        for backend in stage.backends.values():
            if backend.surprise:
                raise backend.surprise
        self._evidence.add(stage.histories())


def found_by(attempts: Iterable[Attempt]) -> Given:
    """Return what live runs met that was already there, each as it was first met."""
    found: Given = {}
    for attempt in attempts:
        met = attempt.scrubber.state(attempt.stage.found())
        found |= {address: value for address, value in met.items() if address not in found}
    return found
