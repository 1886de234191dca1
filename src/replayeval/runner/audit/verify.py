"""`verify`: compare the cassettes, and then the mock, with the live service."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from random import Random

from replayeval.cassette.recording import Cassette
from replayeval.runner.audit.scratch import Scratchpad, written_by
from replayeval.runner.audit.verify_mock import MockCheck, Verified, field_lines
from replayeval.runner.audit.verify_stage import VerifyStage
from replayeval.runner.case.attempt import Attempt
from replayeval.runner.case.workers import Cancelled
from replayeval.runner.commands.batch import open_batch
from replayeval.runner.commands.replaying import stored_cassette
from replayeval.runner.loading.project import Job, SuiteReference
from replayeval.runner.options import Mode, Options
from replayeval.runner.services.live_stage import check_given, live_session
from replayeval.runner.verdicts.staleness import StoredRun


@dataclass(slots=True)
class Verification:
    subjects: list[Verified] = field(default_factory=list)
    not_undone: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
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
            not_undone, notes = verification.not_undone, verification.notes
            with live_session(project, not_undone, notes, like_tools=True) as session:
                pad = Scratchpad(project, session, not_undone)
                for job in jobs:
                    check_given(job, cassettes[job.position].state, session)
                for job in jobs:
                    finished(_verify_case(pad, job, cassettes[job.position]))
                for service in project.suite.services if requests else ():
                    check = MockCheck(pad, service, written_by(project, service, jobs))
                    if check.kinds:
                        finished(check.run(requests, Random(seed)))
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
        found = [[cause, *field_lines(each, "recorded")] for cause, each in findings.differences]
        for problem in attempt.result.problems:
            if problem.verdict != "stale":
                found.append([problem.message, *problem.details])
            elif attempt.must_be_recorded:
                verified.gaps.append(f"{problem.message}; run: replayeval record")
        verified.differences += [lines for lines in found if lines not in verified.differences]
        verified.gaps += [f"{line} has no recorded answer" for line in findings.unrecorded]
    return verified
