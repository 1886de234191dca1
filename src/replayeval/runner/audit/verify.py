"""`verify`: compare the cassettes, and then the mock, with the live service."""

from __future__ import annotations

import contextlib
import itertools
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from random import Random

from replayeval.cassette.recording import Cassette
from replayeval.core.aliases import reserved_url
from replayeval.core.diff import Difference
from replayeval.core.http import Request
from replayeval.live.audit.samples import Sample
from replayeval.live.audit.sequences import random_sequence, shortest
from replayeval.live.audit.steps import Step
from replayeval.live.audit.trial import Outcome, Trial
from replayeval.live.routes import Routes
from replayeval.runner import evidence
from replayeval.runner.attempt import Attempt
from replayeval.runner.audit.scratch import Scratchpad, samples_for
from replayeval.runner.audit.verify_stage import VerifyStage
from replayeval.runner.batch import open_batch
from replayeval.runner.live_stage import check_given, live_session
from replayeval.runner.options import Mode, Options
from replayeval.runner.project import Job, SuiteReference
from replayeval.runner.replaying import stored_cassette
from replayeval.runner.staleness import StoredRun
from replayeval.runner.workers import Cancelled

_SEQUENCE_LENGTH = 20
_MOST_FINDINGS = 5
_MOST_FIELDS_SHOWN = 6


@dataclass(slots=True)
class Verified:
    """One case, or one service's mock. All text is scrubbed."""

    subject: str
    compared: int = 0
    differences: list[list[str]] = field(default_factory=list)
    """Each is a heading, then its details."""
    gaps: list[str] = field(default_factory=list)
    """Why the comparison is not complete."""
    refusals: Counter[str] = field(default_factory=Counter)
    """The mock's, by reason. A refusal is not a wrong answer."""


@dataclass(slots=True)
class Verification:
    subjects: list[Verified] = field(default_factory=list)
    not_undone: list[str] = field(default_factory=list)
    interrupted: bool = False

    @property
    def exit_code(self) -> int:
        if self.not_undone:
            return 4
        if self.interrupted:
            return 130
        if any(subject.differences for subject in self.subjects):
            return 1
        return 3 if any(subject.gaps for subject in self.subjects) else 0


def verify(
    suites: Sequence[SuiteReference],
    options: Options,
    *,
    requests: int,
    seed: int,
    on_finished: Callable[[Verified], None],
) -> Verification:
    """`requests` is how many random ones each service gets. Changes no file."""
    verification = Verification()

    def finished(subject: Verified) -> None:
        verification.subjects.append(subject)
        on_finished(subject)

    mode, options = Mode(service_live=True), replace(options, scored=False)
    with open_batch(suites, mode, options) as batch, contextlib.suppress(Cancelled):
        cassettes = {job.position: stored_cassette(job) for job in batch.jobs}
        for project, group in itertools.groupby(batch.jobs, lambda job: job.project):
            jobs = list(group)
            with live_session(project) as session:
                pad = Scratchpad(project, session, verification.not_undone)
                for job in jobs:
                    check_given(job, cassettes[job.position].state, session)
                for job in jobs:
                    finished(_verify_case(pad, job, cassettes[job.position]))
                for service in project.declared if requests else ():
                    if samples := samples_for(project, service, jobs):
                        finished(_MockCheck(pad, service, samples).run(requests, Random(seed)))
    verification.interrupted = batch.result.interrupted
    return verification


def _verify_case(pad: Scratchpad, job: Job, cassette: Cassette) -> Verified:
    verified = Verified(f"case {job.label}")
    if not cassette.runs:
        verified.gaps.append("it has no cassette; run: replayeval record")
    for number, run in enumerate(cassette.runs):
        stored = StoredRun(job.cassette_path, cassette, number)
        scrubber = job.project.scrubber.for_one_run()
        with pad.undone():
            stage = VerifyStage(job, cassette, run, pad.session, scrubber)
            attempt = Attempt(job, stage, stored, scrubber).run()
            for backend in stage.backends.values():
                if backend.surprise:
                    raise backend.surprise
        findings = stage.findings
        verified.compared += findings.compared
        found = [[cause, *_fields(each, "recorded")] for cause, each in findings.differences]
        for problem in attempt.result.problems:
            if problem.verdict != "stale":
                found.append([problem.message, *problem.details])
            elif attempt.must_be_recorded:
                verified.gaps.append(f"{problem.message}; run: replayeval record")
        verified.differences += [lines for lines in found if lines not in verified.differences]
        verified.gaps += [f"{line} has no recorded answer" for line in findings.unrecorded]
    return verified


class _MockCheck:
    def __init__(self, pad: Scratchpad, service: str, samples: dict[str, Sample]) -> None:
        self._pad, self._service, self._samples = pad, service, samples
        self._description = evidence.declared_kinds(pad.project, service)
        self._scrubber = pad.project.scrubber.for_one_run()

    def run(self, requests: int, random: Random) -> Verified:
        verified, routes = Verified(f"mock of {self._service}"), Routes.of(self._description)
        seen = set()
        while (remaining := requests - verified.compared - verified.refusals.total()) > 0:
            steps = random_sequence(random, routes, self._samples, _SEQUENCE_LENGTH)
            trial, outcome = self._trial(steps[:remaining])
            verified.compared += len(outcome.steps)
            verified.refusals.update(map(trial.readable, outcome.refusals))
            if outcome.trouble:
                verified.gaps.append(self._scrubber.text(trial.readable(outcome.trouble)))
            if outcome.differences and _symptom(outcome) not in seen:
                seen.add(_symptom(outcome))
                verified.differences.append(self._shortest(trial, outcome))
            if max(len(verified.differences), len(verified.gaps)) >= _MOST_FINDINGS:
                break
        return verified

    def _trial(self, steps: list[Step]) -> tuple[Trial, Outcome]:
        with self._pad.case(self._service) as case:
            trial = Trial(self._description, reserved_url(self._service), case, self._scrubber)
            return trial, trial.run(steps, self._pad.project.cancelled.is_set)

    def _shortest(self, trial: Trial, outcome: Outcome) -> list[str]:
        symptom = _symptom(outcome)

        def still_shows(steps: list[Step]) -> bool:
            nonlocal trial, outcome
            again = self._trial(steps)
            if shows := bool(again[1].differences) and _symptom(again[1]) == symptom:
                trial, outcome = again
            return shows

        shortest(outcome.steps, still_shows)
        *lead, last = map(_spelled, outcome.requests)
        lines = [last, *_fields(outcome.differences, "mock"), *(f"after {line}" for line in lead)]
        return [self._scrubber.text(trial.readable(line)) for line in lines]


def _symptom(outcome: Outcome) -> tuple[str, str, str]:
    """What makes two differences the same one: the request's kind, and the first field."""
    step, difference = outcome.steps[-1], outcome.differences[0]
    name = str(difference.path[-1])
    return step.action, step.address.kind, "" if "/" in name or name.isdecimal() else name


def _spelled(request: Request) -> str:
    return f"{request} {request.body.decode()}".strip()


def _fields(differences: list[Difference], expected: str) -> list[str]:
    lines = [each.describe(expected, "live") for each in differences[:_MOST_FIELDS_SHOWN]]
    more = len(differences) - len(lines)
    return lines + [f"and {more} more"] * bool(more)
