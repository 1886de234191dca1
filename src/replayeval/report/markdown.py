"""A Markdown summary for a CI job's page or a pull request."""

from __future__ import annotations

import re
from collections.abc import Sequence

from replayeval.core.wording import counted, printable
from replayeval.report import summary
from replayeval.report.shared_drift import failure_blocks
from replayeval.report.text import full_name
from replayeval.report.turns import conversation_lines
from replayeval.report.usage import usage_of
from replayeval.runner.result import CaseResult, Result, undo_advice

# CI servers drop a summary that is too long, so lists are cut, and say so.
_MOST_FAILURES = 50
_MOST_CONVERSATIONS = 20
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
    blocks += [summary.baseline_line(result), summary.recording_line(result)]
    blocks.append(escaped(str(usage_of(cases))))
    blocks += _table(summary.baseline_table(result))
    blocks += _table(summary.comparison_table(cases))
    blocks += _table(summary.case_table(cases))
    blocks += _table(summary.repeats_table(cases))
    blocks += _failures(cases)
    blocks += _passed_conversations(cases)
    blocks += _table(summary.usage_table(cases))
    if noted := [*result.notes, *summary.notes_on_passes(cases)]:
        items = "\n".join(f"- note: {escaped(note)}" for note in noted[:_MOST_ROWS])
        blocks += ["### Notes", items, _left_out(len(noted) - _MOST_ROWS, "note")]
    if result.not_undone:
        changes = "\n".join([*map(printable, result.not_undone), undo_advice(result.not_undone)])
        blocks += [f"### {summary.NOT_UNDONE}", fenced(changes)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _failures(cases: Sequence[CaseResult]) -> list[str]:
    failures = failure_blocks(cases)
    blocks = ["### Not passed"] if failures else []
    for failure in failures[:_MOST_FAILURES]:
        text = "\n".join(line.text for line in failure.lines)
        if len(text) > _LONGEST_FAILURE:
            text = f"{text[: _LONGEST_FAILURE - 1000]}\n  ...\n{text[-1000:]}"
        blocks.append(fenced(text))
    return [*blocks, _left_out(len(failures) - _MOST_FAILURES, "case")]


def _passed_conversations(cases: Sequence[CaseResult]) -> list[str]:
    """Return them folded away. Those that did not pass are shown with their failures."""
    passed = [case for case in cases if case.verdict == "pass" and conversation_lines(case)]
    if not passed:
        return []
    blocks = ["<details><summary>Conversations that passed</summary>"]
    for case in passed[:_MOST_CONVERSATIONS]:
        lines = [full_name(case), *conversation_lines(case)]
        blocks.append(fenced("\n".join(map(printable, lines))[:_LONGEST_FAILURE]))
    return [*blocks, _left_out(len(passed) - _MOST_CONVERSATIONS, "case"), "</details>"]


def _table(table: summary.Table) -> list[str]:
    if not table.rows:
        return []
    rows = [_row(table.header), "|" + "---|" * len(table.header)]
    rows += map(_row, table.rows[:_MOST_ROWS])
    return [f"### {table.title}", "\n".join(rows), _left_out(len(table.rows) - _MOST_ROWS, "row")]


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(map(escaped, cells))} |"


def _left_out(number: int, noun: str) -> str:
    more = counted(number, f"more {noun}")
    return f"... and {more}; the HTML report has all." if number > 0 else ""


def escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text)).translate(_ENTITIES)


def fenced(text: str) -> str:
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"
