"""What `run`, `record` and `capture` do alike: run a batch, and report on it."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn

from replayeval.report.compare import with_baseline
from replayeval.report.files import load_result, write_reports
from replayeval.report.terminal import TerminalReport
from replayeval.runner.commands.batch import Batch, open_batch
from replayeval.runner.options import Mode, Options
from replayeval.runner.result import Result

_REPORT_FLAGS = ("json", "junit", "html", "markdown")


def run_and_report(
    suites: Sequence[str], mode: Mode, work: Callable[[Batch], None], flags: dict[str, Any]
) -> NoReturn:
    files = {name: flags.pop(name) for name in _REPORT_FLAGS}
    verbose: bool = flags.pop("verbose")
    baseline_path: Path | None = flags.pop("baseline", None)
    baseline = load_result(baseline_path) if baseline_path else None
    result, terminal = run_with_progress(suites, mode, work, Options(**flags), verbose=verbose)
    if baseline:
        result = with_baseline(result, baseline)
    terminal.summary(result)
    write_reports(result, **files)
    sys.exit(result.exit_code)


def run_with_progress(
    suites: Sequence[str],
    mode: Mode,
    work: Callable[[Batch], None],
    options: Options,
    *,
    verbose: bool = False,
) -> tuple[Result, TerminalReport]:
    with (
        open_batch(suites, mode, options) as batch,
        TerminalReport(len(batch.jobs), verbose=verbose) as terminal,
    ):
        batch.display = terminal
        work(batch)
    return batch.result, terminal
