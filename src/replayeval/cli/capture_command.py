"""`replayeval capture`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import click

from replayeval.cli import options
from replayeval.cli.session import run_with_progress
from replayeval.core.files import write_text
from replayeval.report.capture import capture_json, capture_table
from replayeval.runner.commands.recording import record_batch
from replayeval.runner.options import Mode, Options


@click.command("capture")
@options.suites
@click.option("-o", "--output", type=options.FILE, help="Write JSON in Arcade's capture format.")
@click.option("--include-context", is_flag=True, help="Add the system prompt and the history.")
@options.selection
@options.running
@options.recording
def command(
    suites: tuple[str, ...], output: Path | None, include_context: bool, service: str, **flags: Any
) -> None:
    """Collect the tool calls that a model makes, without scoring.

    Records as `record` does, so cases need no expectations and a fresh cassette is reused.

    \b
    Examples:
      replayeval capture -o calls.json
      replayeval capture --repeat 5 --seed random --model anthropic:claude-sonnet-5-6
    """
    unscored = Options(**flags, scored=False)
    result, terminal = run_with_progress(suites, Mode.recording(service), record_batch, unscored)
    terminal.summary(result, capture_table(result))
    if output:
        write_text(output, capture_json(result, include_context=include_context))
        click.echo(f"wrote {click.format_filename(output)}")
    sys.exit(result.exit_code)
