"""What one case's recordings would add to its expectations, or why they cannot be trusted.

Each recorded run is replayed, and described for the keys that the case lacks. The runs of one track
must agree, apart from the order of their calls. If one run sets `timeout` to 60 and another to 90,
nothing is proposed. If all tracks agree too, the expectation is written once for them all.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from replayeval.authoring.expectations import Expectations
from replayeval.core.diff import differences
from replayeval.core.jsontext import Json, JsonObject, canonical
from replayeval.report.text import findings
from replayeval.runner.case.attempt import Attempt
from replayeval.runner.case.workers import Cancelled
from replayeval.runner.commands.replaying import replay_with_attempts, stored_cassette
from replayeval.runner.loading.project import Job
from replayeval.runner.result import CaseResult
from replayeval.runner.verdicts.case_result import command
from replayeval.scoring.changes import UNEXPECTED_CHANGE
from replayeval.suite.case import Case
from replayeval.suite.turns import Expecting

Part: TypeAlias = int | None
"""A turn's number, or None for the case as a whole."""

# How the names of each key's checks begin.
_CHECKS_OF = {
    "calls": ("calls:", "extra call:"),
    "state": ("state:", UNEXPECTED_CHANGE),
    "output": ("output",),
}
_MOST_DIFFERENCES = 5


@dataclass
class NoProposal(Exception):
    job: Job
    cause: str
    details: list[str] = field(default_factory=list)
    next_step: str = ""
    needs_recording: bool = False

    @classmethod
    def of(cls, job: Job, result: CaseResult, cause: str, next_step: str = "") -> NoProposal:
        details = []
        for finding in findings(result):
            details.append(finding.cause)
            details += [f"  {detail}" for detail in finding.details]
        return cls(job, cause, details, next_step or result.next_step, is_outdated(result))


@dataclass(frozen=True)
class Change:
    """Keys to set in the `expect` of a case or one of its turns, on one track or on all."""

    index: int
    part: Part
    track: str | None
    values: JsonObject


class _AcceptedRun(NamedTuple):
    job: Job
    label: str
    values: JsonObject


def part_of(case: Case, part: Part) -> Expecting:
    return case.turns[part - 1] if case.turns and part else case


def is_outdated(result: CaseResult) -> bool:
    """Return whether a case has to be recorded again before its result can be trusted."""
    drifted = any(p.verdict == "stale" for run in result.runs for p in run.problems)
    return result.verdict in ("stale", "unknown") or (result.verdict == "fail" and drifted)


def replayed(job: Job) -> tuple[CaseResult, list[Attempt]]:
    if job.project.cancelled.is_set():
        raise Cancelled
    job.project.code.prepare(job.planned)
    return replay_with_attempts(job, stored_cassette(job))


def propose(jobs: Sequence[Job], *, replace: bool, as_history: bool) -> list[Change]:
    """Return the changes for one case, given its jobs. Raises `NoProposal`.

    `as_history`: later cases continue the conversation, so they need results and the reply.
    """
    first = jobs[0]
    if first.project.source.origin(first.planned.index).row:
        if not first.planned.checks_anything or (replace and replayed(first)[0].verdict == "fail"):
            require_declared(first)
        return []
    runs_by_part: dict[Part, dict[str | None, list[_AcceptedRun]]] = {}
    for job in jobs:
        for number, by_part in enumerate(_values_by_run(job, replace, as_history), 1):
            label = f"{job.other_model} run {number}" if job.other_model else f"run {number}"
            for part, values in by_part.items():
                by_track = runs_by_part.setdefault(part, {})
                by_track.setdefault(job.planned.track, []).append(_AcceptedRun(job, label, values))
    changes: list[Change] = []
    for part, by_track in runs_by_part.items():
        changes += _placed(first, part, {track: _agreed(runs) for track, runs in by_track.items()})
    return [change for change in changes if change.values]


def require_declared(job: Job) -> None:
    """Refuse a case that a row made, since it has no lines of its own to write into."""
    if job.project.source.origin(job.planned.index).row:
        advice = "write it once for all rows, with a slot such as {{timeout}} for what differs"
        raise NoProposal(job, "`for_each` makes it, and its rows share one case", next_step=advice)


def _lacking(job: Job) -> dict[Part, list[str]]:
    """Return the keys that a case and each turn lack. Scripted turns list their own calls."""
    case, expect = job.case, job.planned.expect
    lacking: dict[Part, list[str]] = {}
    lists_calls_by_turn = bool(case.turns) and case.simulate is None
    scripted_turns = job.planned.turns if case.turns else ()
    for number, turn in enumerate(scripted_turns, 1):
        needs_calls = lists_calls_by_turn and expect.calls is None and turn.expect.calls is None
        lacking[number] = ["calls"] if needs_calls else []
    lacking[None] = ["calls"] if expect.calls is None and not lists_calls_by_turn else []
    if job.project.suite.services and expect.state is None:
        lacking[None].append("state")
    return lacking


def _values_by_run(job: Job, replace: bool, as_history: bool) -> list[dict[Part, JsonObject]]:
    """Replay a job, and return for each run the values to write for the case and its turns."""
    keys = _lacking(job)
    nothing: list[dict[Part, JsonObject]] = [{part: {} for part in keys}]
    is_complete = not replace and not any(keys.values())
    # Only a replay can tell whether an own agent returns data.
    if is_complete and (job.track.is_builtin or job.planned.expect.checks_output):
        return nothing
    result, attempts = replayed(job)
    if is_complete and result.verdict != "pass":
        return nothing
    require_sound(job, result)
    if result.verdict == "fail":
        unmet = set(_unmet(result))
        if not unmet or not replace:
            advice = f"if the recording is right: {command(job, 'accept', '--replace')}"
            cause = "its recording fails the expectations that it has"
            raise NoProposal.of(job, result, cause, advice if unmet else "")
        for part, key in unmet:
            keys[part].append(key)
    if not job.planned.expect.checks_output:
        keys[None].append("output")

    def values_of(attempt: Attempt) -> dict[Part, JsonObject]:
        seen = {part: Expectations(job, attempt, part) for part in keys}
        return {part: _values(seen[part], keys[part], as_history) for part in keys}

    return list(map(values_of, attempts))


def _unmet(result: CaseResult) -> Iterator[tuple[Part, str]]:
    """Yield each key that `accept` could rewrite and that the recording fails."""
    checks = [check for run in result.runs for check in run.checks]
    for check in checks:
        if not check.counts_against:
            continue
        name = check.name.removeprefix(f"turn {check.turn}: ")
        for key, beginnings in _CHECKS_OF.items():
            if name.startswith(beginnings):
                yield (check.turn if check.is_of_a_turn else None), key


def require_sound(job: Job, result: CaseResult) -> None:
    """Raise `NoProposal` unless a replay is fit to draw expectations from."""
    if any(run.verdict == "unknown" and run.ending == "missing_facts" for run in result.runs):
        raise NoProposal.of(job, result, "its simulated user gave up")
    if is_outdated(result):
        is_unknown = result.verdict == "unknown"
        cause = "the mock could not answer" if is_unknown else "its recording is missing or stale"
        raise NoProposal.of(job, result, cause)
    if result.verdict == "error":
        raise NoProposal.of(job, result, "its replay ends in an error")
    calls = [call for run in result.runs for call in run.tool_calls]
    for call in calls:
        if call.incomplete or call.malformed is not None:
            cause = f"the model's call to {call.name} is malformed or cut off"
            raise NoProposal(job, cause, next_step=f"to ask again: {command(job, 'record')}")


def _values(seen: Expectations, keys: list[str], as_history: bool) -> JsonObject:
    values: JsonObject = {}
    if "calls" in keys and (calls := seen.calls(with_results=as_history)) is not None:
        values["calls"] = calls
    if "state" in keys and (state := seen.state()) is not None:
        values["state"] = state
    if "output" in keys and (output := seen.output()) is not None:
        values["output"] = output
    if as_history and "calls" in values and (reply := seen.reply_as_script()):
        values["reply"] = reply
    return values


def _agreed(runs: list[_AcceptedRun]) -> JsonObject:
    """Return the first run's values, or raise `NoProposal` if another run's differ."""
    first, *others = runs
    for other in others:
        if found := list(differences(_checked_part(first.values), _checked_part(other.values))):
            details = [d.describe(first.label, other.label) for d in found[:_MOST_DIFFERENCES]]
            advice = "write by hand what every run must do; a matcher such as $one_of can help"
            raise NoProposal(first.job, "its recorded runs disagree", details, advice)
    return first.values


def _checked_part(values: JsonObject) -> Json:
    """Return values for comparing runs: no reply or results, and the calls in a fixed order."""
    calls = []
    for call in values.get("calls", ()):
        calls.append({key: value for key, value in call.items() if key != "result"})
    return {
        "calls": sorted(calls, key=canonical),
        "state": values.get("state"),
        "output": values.get("output"),
    }


def _placed(job: Job, part: Part, by_track: dict[str | None, JsonObject]) -> Iterator[Change]:
    """Yield one change for the tracks that share an `expect`, or one each if they differ."""
    own, index = part_of(job.case, part).tracks, job.planned.index
    sharing = [track for track in job.project.suite.tracks or [None] if track not in own]
    # A track that was not replayed may behave otherwise, so then nothing is shared.
    is_shared = False
    if all(track in by_track for track in sharing):
        is_shared = len({canonical(_checked_part(by_track[track])) for track in sharing}) == 1
    if is_shared:
        yield Change(index, part, None, by_track[sharing[0]])
    for track, values in by_track.items():
        if track in own or not is_shared:
            yield Change(index, part, track, values)
