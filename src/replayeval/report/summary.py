"""What every report says about a whole result: counts, and tables of plain text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from replayeval.core.wording import counted, listed
from replayeval.report.compare import CHANGES, change
from replayeval.report.text import notes, outcome, two_places, variant
from replayeval.report.usage import usage_of
from replayeval.runner.result import CaseResult, Result, Verdict
from replayeval.scoring.statistics import wilson_interval

VERDICTS: tuple[Verdict, ...] = ("pass", "fail", "error", "stale", "unknown")
_UNCHECKED = ("captured", "recorded")
NOT_UNDONE = "NOT UNDONE: the live service still holds these changes"
INTERRUPTED = "Interrupted: not every case ran."

_USAGE = ("tokens in", "tokens out", "model time", "cost")


@dataclass(frozen=True, slots=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    cases: list[CaseResult] = field(default_factory=list)
    """The case that each row is about, if rows are about cases."""


@dataclass(frozen=True, slots=True)
class Grid:
    """Cases down, and tracks and models across."""

    columns: list[str]
    rows: dict[str, dict[str, CaseResult]]


def grid(cases: Sequence[CaseResult]) -> Grid:
    several_suites = len({case.suite for case in cases}) > 1
    rows: dict[str, dict[str, CaseResult]] = {}
    for case in cases:
        name = f"{case.suite}: {case.name}" if several_suites else case.name
        rows.setdefault(name, {})[column(case)] = case
    return Grid(list(by_column(cases)), rows)


def column(case: CaseResult) -> str:
    return variant(case) or "agent"


def by_column(cases: Sequence[CaseResult]) -> dict[str, list[CaseResult]]:
    """Return the cases of each track and model."""
    groups: dict[str, list[CaseResult]] = {}
    for case in cases:
        groups.setdefault(column(case), []).append(case)
    return groups


def has_namesakes(cases: Sequence[CaseResult]) -> bool:
    """Return whether some case ran on several models or tracks."""
    return len({(case.suite, case.name) for case in cases}) < len(cases)


def namer(cases: Sequence[CaseResult]) -> Callable[[CaseResult], str]:
    """Return a way to name these cases that says no more than it takes to tell them apart."""
    several_suites = len({case.suite for case in cases}) > 1
    several_columns = has_namesakes(cases)

    def name(case: CaseResult) -> str:
        suite = f"{case.suite}: " if several_suites else ""
        return suite + case.name + (f" [{column(case)}]" if several_columns else "")

    return name


def headline(result: Result) -> str:
    """Return the last line of a report, such as `18 of 20 cases passed, 1 fail, 1 stale`."""
    if result.shard and not result.cases and not result.interrupted:
        number, count = result.shard
        return f"no case ran: shard {number}/{count} is empty, as there are more shards than cases"
    if not result.cases:
        return "no case ran"
    verdicts = Counter(map(outcome, result.cases))
    total = counted(len(result.cases), "case")
    unchecked = next((word for word in _UNCHECKED if verdicts[word]), None)
    if unchecked and not verdicts["pass"]:
        parts = [f"{verdicts.pop(unchecked):,} of {total} {unchecked}"]
    else:
        parts = [f"{verdicts['pass']:,} of {total} passed"]
    if allowed := sum(case.stale_allowed and case.verdict == "pass" for case in result.cases):
        parts[0] += f" ({allowed:,} stale, allowed)"
    parts += [f"{verdicts[v]:,} {v}" for v in (*_UNCHECKED, *VERDICTS[1:]) if verdicts[v]]
    shard = f" (shard {result.shard[0]}/{result.shard[1]} only)" if result.shard else ""
    return ", ".join(parts) + shard


def cell(case: CaseResult) -> str:
    """Return a case's verdict with what qualifies it, such as `fail (3/4 passed)`."""
    return " ".join([outcome(case), *remarks(case)])


def remarks(case: CaseResult) -> list[str]:
    found = []
    if len(case.runs) > 1 and case.verdict != "recorded":
        passed = sum(run.verdict == "pass" for run in case.runs)
        share = f"{passed}/{len(case.runs)}"
        # After the word "fail", a bare 3/4 would read as three failures.
        found.append(share if case.verdict == "pass" else f"({share} passed)")
    elif case.runs and case.runs[0].score is not None and case.runs[0].score < 1:
        found.append(two_places(case.runs[0].score))
    if case.stale_allowed:
        found.append("(stale allowed)")
    return found


def case_table(cases: Sequence[CaseResult]) -> Table:
    """Return the grid, with the rows that need attention first."""
    layout = grid(cases)
    troubled: list[list[str]] = []
    passing: list[list[str]] = []
    for name, row in layout.rows.items():
        cells = [cell(row[title]) if title in row else "-" for title in layout.columns]
        all_pass = all(case.verdict == "pass" for case in row.values())
        (passing if all_pass else troubled).append([name, *cells])
    return Table("Cases", ["case", *layout.columns], troubled + passing)


def comparison_table(cases: Sequence[CaseResult]) -> Table:
    """Return totals for each model and track, if they ran the same cases."""
    rows = []
    groups = by_column(cases) if has_namesakes(cases) else {}
    for name, group in groups.items():
        passed = sum(case.verdict == "pass" for case in group)
        interval = _interval(wilson_interval(passed, len(group)))
        mean = two_places(sum(map(_mean_score, group)) / len(group))
        rows.append([name, f"{passed}/{len(group)}", interval, mean, *_usage_cells(group)])
    return Table("Side by side", ["", "passed", "95% interval", "mean score", *_USAGE], rows)


def usage_table(cases: Sequence[CaseResult]) -> Table:
    """Return each case's tokens, time and cost, dearest first."""
    name = namer(cases)
    used = [case for case in cases if str(usage_of([case]))]
    used.sort(key=lambda case: -usage_of([case]).known_cost)
    rows = [[name(case), *_usage_cells([case])] for case in used]
    return Table("Cost and time", ["case", *_USAGE], rows, used)


def _usage_cells(cases: Sequence[CaseResult]) -> list[str]:
    used = usage_of(cases)
    if not str(used):
        return ["-"] * len(_USAGE)
    return [f"{used.input_tokens:,}", f"{used.output_tokens:,}", used.time_text, used.cost_text]


def _mean_score(case: CaseResult) -> float:
    return sum(run.score or 0.0 for run in case.runs) / max(len(case.runs), 1)


def _interval(bounds: tuple[float, float]) -> str:
    return f"{bounds[0]:.0%}-{bounds[1]:.0%}"


def repeats_table(cases: Sequence[CaseResult]) -> Table:
    """Return the statistics of repeated cases, least reliable first."""
    repeated = [(case, case.statistics) for case in cases if case.statistics]
    repeated.sort(key=lambda pair: pair[1].passes / max(pair[1].runs, 1))
    lengths = [min(len(stats.pass_at_k), len(stats.pass_all_k)) for _, stats in repeated]
    fewest = min(lengths, default=0)
    # At k = n both figures are just 0 or 1, so a smaller k says more.
    k = max(2, min(fewest // 2, 10)) if fewest > 1 else None

    header = ["case", "passed", "95% interval", "mean score", "deviation"]
    if k:
        header += [f"pass@{k}", f"pass^{k}"]
    name = namer(cases)
    rows = []
    for case, stats in repeated:
        row = [name(case), f"{stats.passes}/{stats.runs}", _interval(stats.interval)]
        row += [two_places(stats.mean), f"{stats.deviation:.2f}"]
        if k:
            row += [two_places(stats.pass_at_k[k - 1]), two_places(stats.pass_all_k[k - 1])]
        rows.append(row)
    return Table("Repeats", header, rows, [case for case, _ in repeated])


def baseline_table(result: Result) -> Table:
    name = namer(result.cases)
    rows, cases = [], []
    for kind in CHANGES:
        for case in result.cases:
            if change(case, result) == kind:
                rows.append([kind, name(case), case.baseline or "-", case.verdict])
                cases.append(case)
    return Table("Against the baseline", ["change", "case", "was", "now"], rows, cases)


def baseline_line(result: Result) -> str:
    if not result.compared:
        return ""
    changes = Counter(change(case, result) for case in result.cases)
    parts = [counted(changes["regression"], "regression"), counted(changes["fix"], "fix")]
    parts += [f"{changes[kind]:,} {kind}" for kind in CHANGES[2:] if changes[kind]]
    return f"Against the baseline: {', '.join(parts)}"


def recording_line(result: Result) -> str:
    written = Counter(case.recording for case in result.cases if case.recording)
    counts = ", ".join(f"{number:,} {what}" for what, number in sorted(written.items()))
    return f"Cassettes: {counts}" if counts else ""


def notes_on_passes(cases: Sequence[CaseResult]) -> list[str]:
    """Return each note on a passing case once, after the cases that it is true of."""
    name = namer(cases)
    noted: dict[str, list[str]] = {}
    for case in cases:
        if not case.went_wrong:
            for note in notes(case):
                noted.setdefault(note, []).append(name(case))
    return [f"{listed(names, 5)}: {note}" for note, names in noted.items()]
