"""What every report says about a case, worded once."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from replayeval.core.wording import printable
from replayeval.report.turns import conversation_lines
from replayeval.runner.result import CaseResult, Problem, RunResult
from replayeval.scoring.outcome import CheckResult

STALE_ALLOWED = "the recording is stale; --allow-stale let the checks alone decide"

Role = Literal["title", "cause", "detail", "note", "next"]


class ReportLine(NamedTuple):
    role: Role
    text: str
    """Indented, and safe to print."""


@dataclass(frozen=True, slots=True)
class ReportedProblem:
    """One reason why a case did not pass."""

    cause: str
    details: tuple[str, ...] = ()


def variant(case: CaseResult) -> str:
    """Return what tells a case from its namesakes: its track and model."""
    return ", ".join(filter(None, (case.track, case.model)))


def full_name(case: CaseResult) -> str:
    return f"{case.name} [{variant(case)}]" if variant(case) else case.name


def outcome(case: CaseResult) -> str:
    """Return the verdict, or `captured` for a case that ran to its end and was never scored."""
    unscored = case.runs and all(run.score is None for run in case.runs)
    return "captured" if case.verdict == "pass" and unscored else case.verdict


def findings(case: CaseResult) -> list[ReportedProblem]:
    """Return each distinct finding once, with the runs that it is true of."""
    numbers: dict[ReportedProblem, list[int]] = {}
    for number, run in enumerate(case.runs, 1):
        for finding in dict.fromkeys(run_findings(run)):
            numbers.setdefault(finding, []).append(number)
    found = [_of_problem(problem) for problem in case.problems]
    for finding, runs in numbers.items():
        found.append(ReportedProblem(_which(runs, len(case.runs)) + finding.cause, finding.details))
    return found


def _which(runs: list[int], total: int) -> str:
    if total == 1:
        return ""
    if len(runs) == total:
        return "every run: "
    noun = "runs" if len(runs) > 1 else "run"
    return f"{noun} {', '.join(map(str, runs))} of {total}: "


def run_findings(run: RunResult) -> Iterator[ReportedProblem]:
    """Yield why a run did not pass, with the cause that decided its verdict first."""
    deciding = [p for p in run.problems if p.verdict == run.verdict]
    yield from map(_of_problem, deciding)
    yield from (_of_check(check) for check in run.checks if check.counts_against)
    yield from (_of_problem(p) for p in run.problems if p.verdict != run.verdict)


def _of_problem(problem: Problem) -> ReportedProblem:
    return ReportedProblem(problem.message, tuple(problem.details))


def _of_check(check: CheckResult) -> ReportedProblem:
    return ReportedProblem(f"{check.name}: {check.message or 'failed'}", tuple(check.details))


def notes(case: CaseResult) -> list[str]:
    """Return the caveats on a verdict, which every report shows."""
    found = [STALE_ALLOWED] if case.stale_allowed else []
    for run in case.runs:
        found += run.notes
        for check in run.checks:
            if not check.weight and not check.passed and not check.crashed:
                found.append(f"{_of_check(check).cause} (weight 0)")
    return list(dict.fromkeys(found))


def tally(case: CaseResult) -> str:
    """Return how much of a case passed, always with the denominator."""
    if case.verdict == "recorded":
        return ""
    if len(case.runs) > 1:
        good = sum(run.verdict == "pass" for run in case.runs)
        verb = "captured" if outcome(case) == "captured" else "passed"
        return f"{good}/{len(case.runs)} runs {verb}"
    if not case.runs:
        return ""
    run = case.runs[0]
    checks = [check for check in run.checks if check.weight or check.crashed]
    passed, crashed = sum(c.passed for c in checks), sum(c.crashed for c in checks)
    if passed == len(checks):
        return ""
    text = f"{passed}/{len(checks)} checks passed"
    if crashed:
        text += f", {crashed} crashed"
    return text if run.score is None else f"{text}, score {two_places(run.score)}"


def two_places(share: float) -> str:
    # 0.999 is not a full score, and must not look like one.
    return f"{min(share, 0.99) if share < 1 else share:.2f}"


def failure_lines(case: CaseResult) -> list[ReportLine]:
    counted = f" ({tally(case)})" if tally(case) else ""
    lines = [ReportLine("title", printable(f"{case.verdict.upper()} {full_name(case)}{counted}"))]
    for finding in findings(case):
        lines += _indented("cause", finding.cause, 2)
        for detail in finding.details:
            lines += _indented("detail", detail, 4)
    for line in conversation_lines(case):
        lines += _indented("detail", line, 2)
    for note in notes(case):
        lines += _indented("note", f"note: {note}", 2)
    return lines + (_indented("next", case.next_step, 2) if case.next_step else [])


def _indented(role: Role, text: str, depth: int) -> list[ReportLine]:
    return [
        ReportLine(role, " " * depth + printable(line)) for line in text.rstrip("\n").split("\n")
    ]


def failure_text(case: CaseResult) -> str:
    """Return why a case did not pass, ending in the command to run next."""
    return "\n".join(line.text for line in failure_lines(case))
