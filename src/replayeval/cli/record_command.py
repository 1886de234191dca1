"""`replayeval record`."""

from __future__ import annotations

from typing import Any

import click

from replayeval.cli import options
from replayeval.cli.session import run_and_report
from replayeval.runner.options import Mode
from replayeval.runner.recording import record_batch


@click.command("record")
@options.suites
@options.selection
@options.running
@options.recording
@options.reports
def command(suites: tuple[str, ...], service: str, **flags: Any) -> None:
    """Run cases live, write their cassettes, and undo their changes.

    Records the cases that are missing or stale, those named with --case, or all with --force.
    SUITE is a YAML file, a folder or file.py:name; replayeval.yaml by default.

    \b
    Examples:
      replayeval record
      replayeval record --case configure --borrow configs/billing
      replayeval record --service mock    # after a change of prompt

    \b
    Exit codes are those of `run`, and 4 if the undo was incomplete.
    """
    run_and_report(suites, Mode.recording(service), record_batch, flags)
