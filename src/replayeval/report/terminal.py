"""The report on standard output: a line as each case ends, then failures, tables and totals."""

from __future__ import annotations

import os
import sys
import threading
import unicodedata
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Self

import click

from replayeval.core.wording import counted, printable
from replayeval.report import summary
from replayeval.report.shared_drift import failure_blocks
from replayeval.report.summary import Table
from replayeval.report.text import notes, outcome, tally, variant
from replayeval.report.turns import conversation_lines
from replayeval.report.usage import usage_of
from replayeval.runner.result import CaseResult, Result, undo_advice
from replayeval.scoring.outcome import CheckResult

if TYPE_CHECKING:
    from replayeval.report.progress import ProgressBar

_MOST_SHOWN = 50  # Of passing cases, failures in full, and a table's rows, unless verbose.
_STYLES = {
    "pass": "32",
    "fix": "32",
    "fail": "1;31",
    "error": "1;31",
    "regression": "1;31",
    "stale": "1;33",
    "unknown": "1;35",
    "recorded": "33",
    "note": "33",
    "next": "36",
    "heading": "1",
    "faint": "2",
    "alarm": "1;37;41",
}


class TerminalReport:
    """Safe to call from several threads. Progress shows only on a terminal."""

    def __init__(self, total: int, *, verbose: bool = False) -> None:
        self._total, self._verbose = total, verbose
        # Held from the start, since the runner may redirect what agents print.
        self._stream = sys.stdout
        self._is_terminal = self._stream.isatty() and os.environ.get("TERM") != "dumb"
        wants_colour = self._is_terminal or os.environ.get("FORCE_COLOR", "") not in ("", "0")
        self._colour = wants_colour and not os.environ.get("NO_COLOR")
        self._progress: ProgressBar | None = None
        self._lock = threading.Lock()
        self._has_written = False

    def __enter__(self) -> Self:
        if self._is_terminal and self._total:
            from replayeval.report.progress import ProgressBar

            self._progress = ProgressBar(self._total, self._stream)
        return self

    def __exit__(self, *_: object) -> None:
        self._stop_progress()

    def started(self, label: str) -> None:
        if self._progress:
            self._progress.started(printable(label))

    def finished(self, case: CaseResult) -> None:
        if self._progress:
            self._progress.finished(passed=not case.went_wrong)
        if self._verbose or self._total <= _MOST_SHOWN or case.went_wrong or case.recording:
            self._write([self._case_line(case), *(self._checks(case) if self._verbose else ())])

    def summary(self, result: Result, extra: Table | None = None) -> None:
        """Print the end of the report. `extra` is printed in full, in place of statistics."""
        self._stop_progress()
        cases = result.cases
        blocks = list(self._failures(cases))
        if extra:
            blocks.append(self._table(extra, whole=True))
        else:
            blocks += map(self._table, _tables(result))
        notes = [*result.notes, *summary.notes_on_passes(cases)]
        noted = [f"note: {printable(note)}" for note in notes]
        blocks.append(self._capped([self._styled(note, "note") for note in noted], "note"))
        blocks += [self._totals(result), self._not_undone(result.not_undone)]
        lines = []
        for block in filter(None, blocks):
            lines += ["", *block]
        self._write(lines if self._has_written else lines[1:])

    def _case_line(self, case: CaseResult) -> str:
        remarks = [variant(case), tally(case), str(usage_of([case])) if self._verbose else ""]
        remarks.append(f"cassette {case.recording}" if case.recording else "")
        label = "stale allowed" if case.stale_allowed else "see note" if notes(case) else ""
        asides = "".join(f" {remark} " for remark in remarks if remark)
        parts = (
            self._styled(f"{outcome(case).upper():<7}", case.verdict),
            printable(case.name),
            self._styled(f"({label})" if label else "", "note"),
            self._styled(printable(asides), "faint"),
        )
        return " ".join(filter(None, parts)).rstrip()

    def _checks(self, case: CaseResult) -> Iterator[str]:
        for number, run in enumerate(case.runs, 1):
            for check in run.checks:
                which = f"run {number}  " if len(case.runs) > 1 else ""
                text = f"{check.name}: {check.message}" if check.message else check.name
                yield self._styled(f"        {which}{_mark(check):<8}{printable(text)}", "faint")
        for line in conversation_lines(case, in_full=True):
            yield self._styled(f"        {printable(line)}", "faint")

    def _failures(self, cases: Sequence[CaseResult]) -> Iterator[list[str]]:
        blocks = failure_blocks(cases, each_in_full=self._verbose)
        shown = blocks if self._verbose else blocks[:_MOST_SHOWN]
        for verdict, lines in shown:
            yield [self._styled(text, verdict if role == "title" else role) for role, text in lines]
        if len(shown) < len(blocks):
            yield [self._left_out(len(blocks) - len(shown), "case")]

    def _table(self, table: Table, whole: bool = False) -> list[str]:
        if not table.rows:
            return []
        shown = table.rows if self._verbose or whole else table.rows[:_MOST_SHOWN]
        header, *rows = (list(map(printable, row)) for row in (table.header, *shown))
        widths = [max(map(_width, column)) for column in zip(header, *rows, strict=True)]

        def line(cells: list[str], style: str = "") -> str:
            # The padding is added by hand, since `ljust` would count the codes for colour.
            padded = (
                self._styled(text, style or _cell_style(text)) + " " * (width - _width(text))
                for text, width in zip(cells, widths, strict=True)
            )
            return ("  " + "  ".join(padded)).rstrip()

        lines = [self._styled(table.title, "heading"), line(header, "faint"), *map(line, rows)]
        if hidden := len(table.rows) - len(shown):
            lines.append(f"  {self._left_out(hidden, 'row')}")
        return lines

    def _capped(self, lines: list[str], noun: str) -> list[str]:
        if self._verbose or len(lines) <= _MOST_SHOWN:
            return lines
        return [*lines[:_MOST_SHOWN], self._left_out(len(lines) - _MOST_SHOWN, noun)]

    def _left_out(self, number: int, noun: str) -> str:
        more = counted(number, f"more {noun}")
        return self._styled(f"... and {more}; --verbose and --html show all", "faint")

    def _totals(self, result: Result) -> list[str]:
        style = {0: "pass", 3: "stale"}.get(result.exit_code, "fail")
        lines = (
            self._styled(str(usage_of(result.cases)), "faint"),
            summary.recording_line(result),
            summary.baseline_line(result),
            self._styled(summary.headline(result), style),
            self._styled(summary.INTERRUPTED, "fail") if result.interrupted else "",
        )
        return list(filter(None, lines))

    def _not_undone(self, changes: list[str]) -> list[str]:
        if not changes:
            return []
        return [
            self._styled(f"!!! {summary.NOT_UNDONE} !!!", "alarm"),
            *(self._styled(f"  {printable(change)}", "fail") for change in changes),
            self._styled(f"  {undo_advice(changes)}", "next"),
        ]

    def _styled(self, text: str, style: str) -> str:
        if not (self._colour and text and style in _STYLES):
            return text
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m"

    def _write(self, lines: list[str]) -> None:
        text = "\n".join(lines)
        with self._lock:
            self._has_written = True
            if self._progress:
                self._progress.print(text)
                return
            try:
                click.echo(text, self._stream, color=self._colour)
            except BrokenPipeError:
                # The reader left, as `head` does. The run must still undo and write its files.
                os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())

    def _stop_progress(self) -> None:
        if self._progress:
            self._progress.stop()
            self._progress = None


def _tables(result: Result) -> Iterator[Table]:
    if summary.has_namesakes(result.cases):
        yield summary.case_table(result.cases)
        yield summary.comparison_table(result.cases)
    yield summary.repeats_table(result.cases)
    yield summary.baseline_table(result)


def _mark(check: CheckResult) -> str:
    if check.crashed:
        return "crashed"
    if not check.weight:
        return "info"
    return "ok" if check.passed else "failed"


def _cell_style(text: str) -> str:
    word = text.partition(" ")[0]
    return word if word in (*summary.VERDICTS, "regression", "fix") else ""


def _width(text: str) -> int:
    """Return how many columns a text takes: two for a wide character, and none for an accent."""
    if text.isascii():
        return len(text)
    visible = (character for character in text if not unicodedata.combining(character))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in visible)
