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
    """Record the jobs that need it, suite by suite, and report on the others from their replay."""
    # All are read first: one that does not load must stop the command before anything is sent.
    cassettes = {job.position: stored_cassette(job) for job in batch.jobs}
    is_forced = batch.options.force or batch.options.cases
    pending = batch.jobs if is_forced else _outdated_jobs(batch, cassettes)
    require_keys(pending)

    def on_mock(job: Job) -> CaseResult:
        old = cassettes[job.position]
        attempts = with_live_model(job, old, _run_count(job, old))
        return _unless_unchecked(job, save(job, old, attempts, old.found))

    for project, jobs in itertools.groupby(pending, lambda job: job.project):
        # A failed undo stops the command. What only the census noticed does not.
        if not all(line.startswith(CENSUS) for line in batch.result.not_undone):
            break
        if batch.mode.service_live and project.suite.services:
            _record_live(batch, list(jobs), cassettes)
        else:
            batch.run(list(jobs), on_mock, batch.options.jobs or LIVE_MODEL_JOBS)


def _outdated_jobs(batch: Batch, cassettes: Mapping[int, Cassette]) -> list[Job]:
    """Replay every job, and return those that need recording. The others are finished."""
    outdated = []
    with contextlib.suppress(Cancelled):
        replayed = replayed_apart(batch.jobs, cassettes)
        for job in batch.jobs:
            result = replayed.get(job.position) or replay(job, cassettes[job.position])
            if is_outdated(result):
                outdated.append(job)
            else:
                batch.finished(_unless_unchecked(job, result))
    return outdated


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


def _run_count(job: Job, old: Cassette) -> int:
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
    """Records one suite's cases on its live services, one run at a time."""

    def __init__(self, session: LiveSession, evidence: Evidence, not_undone: list[str]) -> None:
        self._session, self._evidence, self.not_undone = session, evidence, not_undone

    def record(self, job: Job, old: Cassette) -> CaseResult:
        attempts: list[Attempt] = []
        for _ in range(_run_count(job, old)):
            attempt = retried(job, lambda: self._attempt(job, old))
            attempts.append(attempt)
            if attempt.result.verdict == "error":
                break
        return _unless_unchecked(job, save(job, old, attempts, found_by(attempts)))

    def _attempt(self, job: Job, old: Cassette) -> Attempt:
        with self.stage(job, old) as stage:
            return Attempt(job, stage, None, job.project.scrubber.for_one_run()).run()

    @contextlib.contextmanager
    def stage(self, job: Job, old: Cassette) -> Iterator[LiveStage]:
        """Lend the live services to one run. Afterwards, undo it and learn from it."""
        stage = LiveStage(job, old.state, self._session, self._evidence)
        try:
            yield stage
        finally:
            scrubber = job.project.scrubber.for_one_run()
            self.not_undone += map(scrubber.text, self._session.undo())
        if self.not_undone:
            raise Cancelled  # The service is not as it was, so no further case may run on it.
        for backend in stage.backends.values():
            if backend.surprise:
                raise backend.surprise
        self._evidence.add(stage.histories(), stage.redactor())


def found_by(attempts: Iterable[Attempt]) -> Given:
    """Return what live runs met that was already there, each as it was first met."""
    found: Given = {}
    for attempt in attempts:
        met = attempt.scrubber.state(attempt.stage.found())
        for address, document in met.items():
            found.setdefault(address, document)
    return found
