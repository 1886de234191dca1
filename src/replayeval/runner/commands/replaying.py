"""`run`: cases against the mock, with the model replayed or live. Changes no file."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from replayeval.cassette.file import load_cassette
from replayeval.cassette.recording import Cassette, Recording
from replayeval.core.errors import InvalidValue
from replayeval.core.yaml.reader import YamlFile
from replayeval.runner.case.attempt import Attempt
from replayeval.runner.commands.batch import LIVE_MODEL_JOBS, Batch, require_keys
from replayeval.runner.loading.project import Job
from replayeval.runner.result import CaseResult
from replayeval.runner.scrubbing.scrubber import Scrubber
from replayeval.runner.services.mock_stage import MockStage
from replayeval.runner.verdicts.case_result import case_result, unrecorded
from replayeval.runner.verdicts.staleness import StoredRun


def run_batch(batch: Batch) -> None:
    for job in batch.jobs:
        require_checks(job)
    if batch.mode.model_live:
        require_keys(batch.jobs)
        batch.run(batch.jobs, run_with_live_model, batch.options.jobs or LIVE_MODEL_JOBS)
    else:
        batch.run_offline(replay)


def require_checks(job: Job) -> None:
    if not job.planned.checks_anything:
        cause = f'the case "{job.case.name}" checks nothing, so it could never fail'
        hint = "Add `calls` or `state` under `expect`, or from the recording: replayeval accept"
        raise job.project.source.error(job.planned.expect_path, cause, hint)


def stored_cassette(job: Job) -> Cassette:
    """Return a job's cassette, with no runs if it has none. Raises `InvalidFile`."""
    if not job.cassette_path.exists():
        return replace(_cassette_to_start_from(job), runs=[])
    return _loaded(job)


def _loaded(job: Job) -> Cassette:
    """Return a job's cassette, having checked its addresses against the suite's services."""
    cassette = load_cassette(job.cassette_path)
    try:
        for key, state in (("state", cassette.state), ("found", cassette.found)):
            as_written = {str(address): value for address, value in state.items()}
            job.project.catalog.given(as_written, (key,))
    except InvalidValue as error:
        raise YamlFile(job.cassette_path).error(error.where, error.cause) from None
    return cassette


def _cassette_to_start_from(job: Job) -> Cassette:
    """Return the same case's cassette for the suite's own model, or else for another track.

    Models and tracks can be compared only if they start from the same `state`.
    """
    suite = job.project.suite
    for track in dict.fromkeys([job.planned.track, None, *suite.tracks]):
        planned = replace(job.planned, track=track)
        other = replace(job, planned=planned, model=suite.track(track).model)
        if other.cassette_path != job.cassette_path and other.cassette_path.exists():
            return _loaded(other)
    return Cassette()


def replay(job: Job, cassette: Cassette | None = None) -> CaseResult:
    return replay_with_attempts(job, cassette or stored_cassette(job))[0]


def replay_with_attempts(job: Job, cassette: Cassette) -> tuple[CaseResult, list[Attempt]]:
    if len(cassette.runs) < (job.repeat or 1):
        return unrecorded(job, len(cassette.runs)), []
    numbers = range(job.project.options.repeat or len(cassette.runs))
    attempts = [_on_mock(job, cassette, number, model_live=False) for number in numbers]
    return case_result(job, attempts), attempts


def run_with_live_model(job: Job) -> CaseResult:
    return case_result(job, with_live_model(job, stored_cassette(job), job.repeat or 1))


def with_live_model(job: Job, cassette: Cassette, count: int) -> list[Attempt]:
    """Return runs of a live model on the mock, which repeats what the cassette saw live."""
    cassette = replace(cassette, runs=cassette.runs or _cassette_to_start_from(job).runs)
    attempts = []
    for number in range(count):
        run_once = partial(_on_mock, job, cassette, number, model_live=True)
        attempts.append(retried(job, run_once))
    return attempts


def _on_mock(job: Job, cassette: Cassette, number: int, *, model_live: bool) -> Attempt:
    return Attempt(job, *mock_setting(job, cassette, number, model_live=model_live)).run()


def mock_setting(
    job: Job, cassette: Cassette, number: int, *, model_live: bool
) -> tuple[MockStage, StoredRun | None, Scrubber]:
    """Return what an `Attempt` on the mock takes after its job."""
    scrubber = job.project.scrubber.for_one_run()
    # A live model may be run more often than was recorded, and then the tapes are used in turn.
    recording = cassette.runs[number % len(cassette.runs)] if cassette.runs else Recording()
    if not model_live:
        scrubber.redactor.follow(lambda: repr([cassette.found, recording]))
    stored = None if model_live else StoredRun(job.cassette_path, cassette, number)
    return MockStage(job, cassette, recording, scrubber), stored, scrubber


def retried(job: Job, run_once: Callable[[], Attempt]) -> Attempt:
    """Run again, from the given state, while the model's outage is what ends a run."""
    attempt = run_once()
    for _ in range(job.project.options.retries):
        if attempt.result.verdict == "error" and attempt.model_was_down:
            attempt = run_once()
    return attempt
