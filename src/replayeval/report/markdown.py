"""A Markdown summary for a CI job's page or a pull request."""

from __future__ import annotations

import re
from collections.abc import Sequence

from replayeval.core.wording import counted, printable
from replayeval.report import summary
from replayeval.report.text import failure_text
from replayeval.runner.result import CaseResult, Result

# CI servers drop a summary that is too long, so lists are cut, and say so.
_MOST_FAILURES = 50
_MOST_ROWS = 200
_LONGEST_FAILURE = 8000

_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def markdown_text(result: Result) -> str:
    cases = result.cases
    blocks = [f"## replayeval: {summary.headline(result)}"]
    if result.interrupted:
        blocks.append(f"**{summary.INTERRUPTED}**")
    if result.not_undone:
        blocks.append(f"> [!CAUTION]\n> **{summary.NOT_UNDONE}** (listed last).")
    blocks += [summary.baseline_line(result), summary.recording_line(result), summary.usage(cases)]
    blocks += _table(summary.baseline_table(result))
    blocks += _table(summary.comparison_table(cases))
    blocks += _table(summary.case_table(cases))
    blocks += _table(summary.repeats_table(cases))
    blocks += _failures([case for case in cases if case.verdict != "pass"])
    if noted := summary.notes_on_passes(cases):
        items = "\n".join(f"- note: {_escaped(note)}" for note in noted[:_MOST_ROWS])
        blocks += ["### Notes", items, _left_out(len(noted) - _MOST_ROWS, "note")]
    if result.not_undone:
        changes = "\n".join([*map(printable, result.not_undone), summary.RESTORE])
        blocks += [f"### {summary.NOT_UNDONE}", _fenced(changes)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _failures(cases: Sequence[CaseResult]) -> list[str]:
    blocks = ["### Not passed"] if cases else []
    for case in cases[:_MOST_FAILURES]:
        text = failure_text(case)
        if len(text) > _LONGEST_FAILURE:
            text = f"{text[: _LONGEST_FAILURE - 1000]}\n  ...\n{text[-1000:]}"
        blocks.append(_fenced(text))
    return [*blocks, _left_out(len(cases) - _MOST_FAILURES, "case")]


def _table(table: summary.Table) -> list[str]:
    if not table.rows:
        return []
    rows = [_row(table.header), "|" + "---|" * len(table.header)]
    rows += map(_row, table.rows[:_MOST_ROWS])
    return [f"### {table.title}", "\n".join(rows), _left_out(len(table.rows) - _MOST_ROWS, "row")]


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(map(_escaped, cells))} |"


def _left_out(number: int, noun: str) -> str:
    more = counted(number, f"more {noun}")
    return f"... and {more}; the HTML report has all." if number > 0 else ""


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text)).translate(_ENTITIES)


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"
