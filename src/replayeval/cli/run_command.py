"""`replayeval run`."""

from __future__ import annotations

from typing import Any

import click

from replayeval.cli import options
from replayeval.cli.session import run_and_report
from replayeval.runner.commands.replaying import run_batch
from replayeval.runner.options import Mode


@click.command("run")
@options.suites
@options.selection
@options.running
@click.option("--model-live", is_flag=True, help="Ask the real model; the service stays a mock.")
@click.option("--allow-stale", is_flag=True, help="Let the checks alone decide a changed request.")
@click.option("--baseline", type=options.FILE, help="List changes against this --json result.")
@options.shard
@options.reports
def command(suites: tuple[str, ...], model_live: bool, **flags: Any) -> None:
    """Replay cases offline and score them. Needs no network and no keys, and changes no cassette.

    SUITE is a YAML file, a folder or file.py:name; replayeval.yaml by default.

    \b
    Examples:
      replayeval run
      replayeval run --case configure --html report.html
      replayeval run --model-live --model openai:gpt-6.1-terra --model anthropic:claude-sonnet-5-6

    \b
    Exit codes: 0 all pass, 1 fail or error, 2 bad command or file, 3 stale or unknown.
    """
    run_and_report(suites, Mode(model_live), run_batch, flags)
