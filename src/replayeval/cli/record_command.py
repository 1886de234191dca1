"""`replayeval record`."""

from __future__ import annotations

import sys
from typing import Any

import click

from replayeval.cli import options
from replayeval.cli.session import run_and_report
from replayeval.core.errors import UsageError
from replayeval.runner.commands.recording import record_batch
from replayeval.runner.options import Mode


@click.command("record")
@options.suites
@options.selection
@options.running
@options.recording
@options.reports
@click.option("--probe", is_flag=True, help="Then ask the service what the cases left open.")
def command(suites: tuple[str, ...], service: str, probe: bool, **flags: Any) -> None:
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
    mode = Mode.recording(service)
    if probe and not mode.service_live:
        raise UsageError("--probe asks the live service, so it does not go with --service mock")
    try:
        run_and_report(suites, mode, record_batch, flags)
    except SystemExit as recorded:
        # After an interrupt, or an undo that was incomplete, nothing more may be sent.
        if probe and recorded.code in (0, 1, 3):
            from replayeval.cli.probe_command import probe_and_report

            sys.exit(probe_and_report(suites) or recorded.code)
        raise
