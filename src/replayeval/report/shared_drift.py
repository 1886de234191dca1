"""Drift that many cases share, said once.

One edit to the system prompt makes every case stale for the same reason. Such lines move out of
the cases into one block, and a case that has nothing else to report gets no block of its own:

    STALE 20 cases drift in the same way: create, configure, delete, rename and 16 more
      system: recorded "Be brief.", sent "Be kind."
      if the change is intended, ask the model again: replayeval record --service mock
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from replayeval.core.wording import listed, printable, shell_line
from replayeval.report.summary import namer
from replayeval.report.text import ReportLine, failure_lines, findings
from replayeval.runner.result import CaseResult, Problem, Verdict

_FEWEST_SHARERS = 3
_MOST_COMMANDS = 4
_DRIFT = re.compile(r" call \d+ differs from ")
_POINTER = Problem("stale", "it also has the drift that is listed once for several cases")


class Block(NamedTuple):
    """What a report says about one case, or about one drift."""

    verdict: Verdict
    lines: list[ReportLine]


def failure_blocks(cases: Sequence[CaseResult], *, each_in_full: bool = False) -> list[Block]:
    """Return why the cases that did not pass did not, in the order in which a report lists that."""
    failed = [case for case in cases if case.went_wrong]
    # A failure outranks a stale recording, so it is the last to be cut from a long list.
    failed.sort(key=lambda case: case.verdict not in ("fail", "error"))
    groups = {} if each_in_full else _shared_lines(failed)
    name = namer(cases)
    blocks = []
    shared: set[str] = set()
    for sharers, lines in groups.items():
        blocks.append(_shared_block([failed[index] for index in sharers], lines, name))
        shared.update(lines)
    for case in failed:
        rest = _without(case, shared)
        if findings(rest) == findings(case):
            blocks.append(Block(case.verdict, failure_lines(case)))
        elif findings(rest):
            rest.runs[-1].problems.append(_POINTER)
            blocks.append(Block(case.verdict, failure_lines(rest)))
    return blocks


def _shared_lines(cases: Sequence[CaseResult]) -> dict[tuple[int, ...], list[str]]:
    """Return the lines of drift that several cases have, by the indexes of those cases."""
    sharers: dict[str, dict[int, None]] = {}
    for index, case in enumerate(cases):
        for run in case.runs:
            for problem in filter(_is_drift, run.problems):
                for line in problem.details:
                    sharers.setdefault(line, {})[index] = None
    groups: dict[tuple[int, ...], list[str]] = {}
    for line, indexes in sharers.items():
        if len(indexes) >= _FEWEST_SHARERS:
            groups.setdefault(tuple(indexes), []).append(line)
    # A piece of advice may be common to differences that have nothing else in common.
    return {key: lines for key, lines in groups.items() if ": recorded " in "".join(lines)}


def _is_drift(problem: Problem) -> bool:
    return problem.verdict == "stale" and bool(_DRIFT.search(problem.message))


def _without(case: CaseResult, shared: set[str]) -> CaseResult:
    """Return a copy of a case without the shared lines of drift, or any problem they empty."""
    runs = []
    for run in case.runs:
        problems = []
        for problem in run.problems:
            own = [line for line in problem.details if line not in shared]
            if not _is_drift(problem) or own == problem.details:
                problems.append(problem)
            elif own:
                problems.append(replace(problem, details=own))
        runs.append(replace(run, problems=problems))
    return replace(case, runs=runs)


def _shared_block(
    cases: list[CaseResult], drift: list[str], name: Callable[[CaseResult], str]
) -> Block:
    title = f"STALE {len(cases):,} cases drift in the same way: {listed(list(map(name, cases)))}"
    lines = [ReportLine("title", printable(title))]
    lines += [ReportLine("detail", f"  {printable(line)}") for line in drift]
    stale = [case for case in cases if case.verdict == "stale"]
    steps = list(dict.fromkeys(map(_next_step_for_all, stale)))
    lines += [ReportLine("next", f"  {printable(step)}") for step in steps[:_MOST_COMMANDS] if step]
    return Block("stale", lines)


def _next_step_for_all(case: CaseResult) -> str:
    """Return a case's next step without `--case`, since `record` finds the stale cases itself."""
    return case.next_step.replace(" " + shell_line([case.name], program="--case"), "", 1)
