"""What one case's recordings would add to its expectations, or why they cannot be trusted."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from replayeval.authoring.expectations import Expectations
from replayeval.core.diff import differences
from replayeval.core.jsontext import Json, JsonObject, canonical
from replayeval.report.text import findings
from replayeval.runner.attempt import Attempt
from replayeval.runner.case_result import command
from replayeval.runner.project import Job
from replayeval.runner.replaying import replay_with_attempts, stored_cassette
from replayeval.runner.result import CaseResult
from replayeval.runner.workers import Cancelled

# How the names of each key's checks begin.
_CHECKS_OF = {"calls": ("calls:", "extra call:"), "state": ("state:", "unexpected change")}
_MOST_DIFFERENCES = 5


@dataclass
class Refusal(Exception):
    job: Job
    cause: str
    details: list[str] = field(default_factory=list)
    next_step: str = ""
    needs_recording: bool = False

    @classmethod
    def of(cls, job: Job, result: CaseResult, cause: str, next_step: str = "") -> Refusal:
        details = [
            line
            for finding in findings(result)
            for line in (finding.cause, *(f"  {detail}" for detail in finding.details))
        ]
        return cls(job, cause, details, next_step or result.next_step, is_outdated(result))


@dataclass(frozen=True)
class Change:
    """Keys to set in a case's `expect`, or in that of one of its tracks."""

    index: int
    track: str | None
    values: JsonObject


def is_outdated(result: CaseResult) -> bool:
    drifted = any(p.verdict == "stale" for run in result.runs for p in run.problems)
    return result.verdict in ("stale", "unknown") or (result.verdict == "fail" and drifted)


def replayed(job: Job) -> tuple[CaseResult, list[Attempt]]:
    if job.project.cancelled.is_set():
        raise Cancelled
    job.project.code.prepare(job.planned)
    return replay_with_attempts(job, stored_cassette(job))


def lacking(job: Job) -> list[str]:
    expect = job.planned.expect
    calls = ["calls"] if expect.calls is None else []
    return calls + (["state"] if job.project.suite.services and expect.state is None else [])


def propose(jobs: Sequence[Job], *, replace: bool, as_history: bool) -> list[Change]:
    """Return the changes for one case, given its jobs. Raises `Refusal`.

    `as_history`: later cases continue the conversation, so they need results and the reply.
    """
    by_track: dict[str | None, list[tuple[Job, str, JsonObject]]] = {}
    for job in jobs:
        for number, values in enumerate(_values_by_run(job, replace, as_history), 1):
            label = f"{job.other_model} run {number}" if job.other_model else f"run {number}"
            by_track.setdefault(job.planned.track, []).append((job, label, values))
    agreed = {track: _agreed(runs) for track, runs in by_track.items()}
    return [change for change in _placed(jobs[0], agreed) if change.values]


def _values_by_run(job: Job, replace: bool, as_history: bool) -> list[JsonObject]:
    if not replace and not lacking(job):
        return [{}]
    result, attempts = replayed(job)
    _require_sound(job, result)
    keys = lacking(job)
    if result.verdict == "fail":
        failed = {c.name for run in result.runs for c in run.checks if c.weight and not c.passed}
        unmet = [k for k, names in _CHECKS_OF.items() if any(f.startswith(names) for f in failed)]
        if not unmet or not replace:
            advice = f"if the recording is right: {command(job, 'accept', '--replace')}"
            cause = "its recording fails the expectations that it has"
            raise Refusal.of(job, result, cause, advice if unmet else "")
        keys += unmet
    return [_values(job, Expectations(job, attempt), keys, as_history) for attempt in attempts]


def _require_sound(job: Job, result: CaseResult) -> None:
    if is_outdated(result):
        is_unknown = result.verdict == "unknown"
        cause = "the mock could not answer" if is_unknown else "its recording is missing or stale"
        raise Refusal.of(job, result, cause)
    if result.verdict == "error":
        raise Refusal.of(job, result, "its replay ends in an error")
    for call in (call for run in result.runs for call in run.tool_calls):
        if call.incomplete or call.malformed is not None:
            cause = f"the model's call to {call.name} is malformed or cut off"
            raise Refusal(job, cause, next_step=f"to ask again: {command(job, 'record')}")


def _values(job: Job, seen: Expectations, keys: list[str], as_history: bool) -> JsonObject:
    values: JsonObject = {}
    if "calls" in keys and (calls := seen.calls(with_results=as_history)) is not None:
        values["calls"] = calls
    if "state" in keys and (state := seen.state()) is not None:
        values["state"] = state
    if as_history and "calls" in values and seen.reply and job.planned.expect.reply is None:
        values["reply"] = seen.reply
    return values


def _agreed(runs: list[tuple[Job, str, JsonObject]]) -> JsonObject:
    (job, first_label, first), *others = runs
    for _, label, values in others:
        if found := list(differences(_checked_part(first), _checked_part(values))):
            details = [d.describe(first_label, label) for d in found[:_MOST_DIFFERENCES]]
            advice = "write by hand what every run must do; a matcher such as $one_of can help"
            raise Refusal(job, "its recorded runs disagree", details, advice)
    return first


def _checked_part(values: JsonObject) -> Json:
    """Leave out what only serves as history, and the order of the calls."""
    calls = [{k: v for k, v in call.items() if k != "result"} for call in values.get("calls", ())]
    return {"calls": sorted(calls, key=canonical), "state": values.get("state")}


def _placed(job: Job, by_track: dict[str | None, JsonObject]) -> Iterator[Change]:
    """Write once for the tracks that share an `expect`, unless they would differ."""
    case, index = job.case, job.planned.index
    sharing = [track for track in job.project.suite.tracks or [None] if track not in case.tracks]
    forms = {canonical(_checked_part(by_track[t])) if t in by_track else None for t in sharing}
    is_shared = len(forms) == 1 and None not in forms
    if is_shared:
        yield Change(index, None, by_track[sharing[0]])
    for track, values in by_track.items():
        if track in case.tracks or not is_shared:
            yield Change(index, track, values)
