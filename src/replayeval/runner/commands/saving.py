"""Live runs on their way into a cassette."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from replayeval.adapters.tape import Fingerprint
from replayeval.cassette.carry_over import with_old_values
from replayeval.cassette.equivalence import same_behaviour
from replayeval.cassette.file import save_cassette
from replayeval.cassette.recording import Cassette, ModelStep, Recording, ServiceStep, Step
from replayeval.runner.case.attempt import Attempt
from replayeval.runner.loading.project import Job
from replayeval.runner.result import CaseResult
from replayeval.runner.services.mock_stage import MockStage
from replayeval.runner.verdicts.case_result import case_result
from replayeval.service.state import Answer, Given


def save(job: Job, old: Cassette, attempts: list[Attempt], found: Given) -> CaseResult:
    """Write the cassette, unless a run could not finish or only generated values changed."""
    change = None
    if all(map(_is_worth_keeping, attempts)):
        new = Cassette([_recording(attempt, old) for attempt in attempts], old.state, found)
        new = _with_fingerprints(job, new)
        change = _change(job, old, new)
        if change == "changed":
            generated, volatile = job.project.catalog.generated_fields, job.project.volatile
            # Keeping the old ids and times leaves a diff of only what the agent did differently.
            new = _with_fingerprints(job, with_old_values(old, new, generated, volatile))
        if change != "unchanged":
            save_cassette(job.cassette_path, new)
    result = case_result(job, attempts, recording=True)
    result.recording = change
    return result


def _is_worth_keeping(attempt: Attempt) -> bool:
    # A conversation in which the simulated user gave up is kept, to show what it was asked.
    return attempt.result.verdict not in ("error", "unknown") or attempt.scenario_at_fault


def _change(job: Job, old: Cassette, new: Cassette) -> Literal["new", "changed", "unchanged"]:
    if not old.runs:
        return "new"
    edited = any(run.has_edits for run in old.runs)
    generated, volatile = job.project.catalog.generated_fields, job.project.volatile
    same = not edited and same_behaviour(old, new, generated, volatile)
    return "unchanged" if same and not _needs_new_usage(job, old, new) else "changed"


def _needs_new_usage(job: Job, old: Cassette, new: Cassette) -> bool:
    """Return whether tokens, time and cost alone are a reason to write a cassette again."""
    if any(expect.limits_usage for _, expect in job.planned.expects):
        return True  # The replay must be judged by the same figures as this recording was.
    return _priced_calls(new) > _priced_calls(old)


def _priced_calls(cassette: Cassette) -> int:
    steps = (step for run in cassette.runs for step in run.steps)
    return sum(isinstance(step, ModelStep) and step.cost is not None for step in steps)


def _recording(attempt: Attempt, old: Cassette) -> Recording:
    """Return a live run as a cassette stores it."""
    steps, given = attempt.steps(), attempt.stage.given
    seeded = {address: value for address, value in attempt.seeded.items() if address in given}
    # A mock has no other people's items, so the last live recording's count still stands.
    others = old.runs[0].others if old.runs and not attempt.stage.live else attempt.stage.others()
    scrubbed = attempt.scrubber.state
    return Recording(steps, scrubbed(given), scrubbed(seeded), complete=True, others=others)


def _with_fingerprints(job: Job, cassette: Cassette) -> Cassette:
    return replace(cassette, runs=[_fingerprinted(job, cassette, run) for run in cassette.runs])


def _fingerprinted(job: Job, cassette: Cassette, run: Recording) -> Recording:
    """Mark each service step with the state that a faithful replay will be in by then."""
    stage = MockStage(job, cassette, run, job.project.scrubber.for_one_run())
    stage.seed()
    fingerprints = {
        service: Fingerprint(stage.catalog.adapters[service], mock.snapshot())
        for service, mock in stage.backends.items()
    }

    def marked(step: Step) -> Step:
        if not isinstance(step, ServiceStep) or step.source == "fault":
            return step
        changes = stage.catalog.share_of(step.service, step.changes)
        answer = Answer(step.response, "recorded", changes)
        return replace(step, state=fingerprints[step.service].record(step.request, answer))

    return replace(run, steps=list(map(marked, run.steps)))
