"""From a case's runs to its verdict, and to the command that comes next."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic_core import to_jsonable_python

from replayeval.core.errors import location
from replayeval.core.wording import shell_line
from replayeval.runner.case.attempt import Attempt
from replayeval.runner.loading.project import Job
from replayeval.runner.options import Mode
from replayeval.runner.result import CaseResult, Problem, RequestResult, RunResult, Verdict
from replayeval.scoring import statistics
from replayeval.scoring.changes import UNEXPECTED_CHANGE


def case_result(job: Job, attempts: Sequence[Attempt], *, recording: bool = False) -> CaseResult:
    """Return a case's result from its runs.

    `recording` says that they were live, so recording again is not offered as the cure.
    """
    runs = [attempt.result for attempt in attempts]
    passed = [run.verdict in ("pass", "stale") for run in runs]
    scores = []
    for run, has_passed in zip(runs, passed, strict=True):
        scores.append(float(has_passed) if run.score is None else run.score)
    result = _described(job, _verdict(job, attempts, passed, scores))
    result.runs = runs
    if len(runs) > 1:
        result.statistics = statistics.summarise([run.verdict == "pass" for run in runs], scores)
    drifted = any(map(_has_drifted, runs))
    result.stale_allowed = (
        drifted and job.project.options.allow_stale and result.verdict in ("pass", "fail")
    )
    if result.verdict != "pass":
        result.next_step = _next_step(
            job, result.verdict, attempts[0].mode, drifted=drifted, recording=recording
        )
    if result.verdict in ("stale", "fail") and any(attempt.tools_drifted for attempt in attempts):
        result.next_step = f"if the change is intended, try it live: {command(job, 'record')}"
    if result.verdict == "unknown" and any(attempt.scenario_at_fault for attempt in attempts):
        result.next_step = f"once that is fixed: {command(job, 'record')}"
    if result.verdict == "fail" and not recording and (lost := _lost_service_file(job, runs)):
        result.next_step = f"{location(lost)} is missing; restore it, or: {command(job, 'record')}"
    if result.verdict == "fail" and recording and any(map(_has_unexpected_change, runs)):
        # Recording is where people meet the fields that their service keeps up by itself.
        allow = "if a change is the service's own doing, list it under `may_change`"
        result.next_step = f"{allow}; {result.next_step}"
    return result


def unrecorded(job: Job, stored_runs: int) -> CaseResult:
    """Return the result of a case whose cassette is missing, or holds too few runs."""
    result = _described(job, "stale")
    path = location(job.cassette_path)
    message = f"{path} holds {stored_runs} of the {job.repeat} runs needed"
    result.problems = [Problem("stale", message if stored_runs else f"not recorded yet: {path}")]
    result.next_step = f"record it: {command(job, 'record')}"
    return result


def command(job: Job, name: str, *flags: str) -> str:
    """Return the command line that does something to this case alone."""
    if job.recording_advice:
        return job.recording_advice("mock" in flags) if name == "record" else "run it again"
    options = {
        "--case": job.case.name,
        "--track": job.planned.track,
        "--model": job.other_model,
        "--repeat": job.project.options.repeat,
    }
    words = [name, job.project.source.argument]
    for option, value in options.items():
        if value:
            words += [option, str(value)]
    return shell_line([word for word in (*words, *flags) if word])


def _has_drifted(run: RunResult) -> bool:
    return any(problem.verdict == "stale" for problem in run.problems)


def _has_unexpected_change(run: RunResult) -> bool:
    return any(check.name == UNEXPECTED_CHANGE for check in run.checks)


def _described(job: Job, verdict: Verdict) -> CaseResult:
    case, source = job.case, job.project.source
    result = CaseResult(
        source.suite.name,
        case.name,
        job.model,
        verdict,
        "/".join(job.cassette_path.parts[len(source.directory.parts) :]),
        track=job.planned.track,
        position=job.position,
        tags=case.tags,
    )
    if case.description or case.metadata:
        metadata = to_jsonable_python(case.metadata, fallback=repr)
        scrubber = job.project.scrubber.for_one_run()
        result.description, result.metadata = scrubber.value([case.description, metadata])
    return result


def _verdict(
    job: Job, attempts: Sequence[Attempt], passed: list[bool], scores: list[float]
) -> Verdict:
    verdicts = {attempt.result.verdict for attempt in attempts}
    if any(a.must_be_recorded and a.result.verdict == "stale" for a in attempts):
        return "stale"
    # No pass rule outvotes a run that could not be judged.
    if "unknown" in verdicts or "error" in verdicts:
        return "unknown" if "unknown" in verdicts else "error"
    case, suite = job.case, job.project.suite
    rule, rubric = case.pass_rule or suite.pass_rule or "all", case.rubric or suite.rubric
    if "fail" in verdicts and not statistics.passes(rule, passed, scores, rubric):
        return "fail"
    return "stale" if "stale" in verdicts else "pass"


def _lost_service_file(job: Job, runs: Sequence[RunResult]) -> Path | None:
    """Return a file that recording wrote and that is gone. Without it, timestamps are changes."""
    for request in _requests_of_tools(runs):
        is_learned = request.service in job.project.catalog.descriptions
        if is_learned and request.source == "recorded":
            path = job.project.source.service_file(request.service)
            if not path.exists():
                return path
    return None


def _requests_of_tools(runs: Sequence[RunResult]) -> Iterator[RequestResult]:
    for run in runs:
        for turn in run.turns:
            for call in turn.tool_calls:
                yield from call.requests


def _next_step(job: Job, verdict: Verdict, mode: Mode, *, drifted: bool, recording: bool) -> str:
    suite = filter(None, [job.project.source.argument])
    if mode.model_live and not mode.service_live:
        # Only a mock that is learned gains from `probe`.
        if verdict == "unknown" and job.project.catalog.descriptions:
            return f"to show the mock more of the real service: {shell_line(['probe', *suite])}"
        if verdict != "unknown" and not recording:
            return f"once that is fixed: {command(job, 'run', '--model-live')}"
    if verdict == "unknown" and not mode.service_live:
        return f"to show the mock the real answer: {command(job, 'record')}"
    if drifted:
        flags = ("--service", "mock") if job.project.suite.services else ()
        return f"if the change is intended, ask the model again: {command(job, 'record', *flags)}"
    if verdict == "fail" and job.cassette_path.exists():
        return f"to read what was recorded: {shell_line(['show', location(job.cassette_path)])}"
    return f"once that is fixed: {command(job, 'record' if recording else 'run')}"
