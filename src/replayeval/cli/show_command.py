"""`replayeval show`."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from pathlib import Path

import click

from replayeval.cassette.file import load_cassette
from replayeval.cassette.transcript import Line, model_calls, run_lines, state_lines
from replayeval.cli import options
from replayeval.core.wording import printable

_LABEL_WIDTH = 10
_COLOURS = {"user": "green", "assistant": "blue", "call": "magenta", "error": "red"}


@click.command("show")
@click.argument("path", metavar="CASSETTE", type=options.FILE)
@click.option("--json", "as_json", is_flag=True, help="Print the model's calls as JSON instead.")
def command(path: Path, as_json: bool) -> None:
    """Print a cassette as a transcript.

    \b
    Examples:
      replayeval show cassettes/config-agent/create.yaml
      replayeval show cassettes/config-agent/create.yaml --json
    """
    cassette = load_cassette(path)
    if as_json:
        click.echo(json.dumps({"model_calls": model_calls(cassette)}, indent=2))
        return
    _print((*state_lines("found", cassette.found), *state_lines("state", cassette.state)))
    for number, run in enumerate(cassette.runs, 1):
        if len(cassette.runs) > 1:
            click.echo(f"\nrun {number} of {len(cassette.runs)}")
        _print(run_lines(run))


def _print(lines: Iterable[Line]) -> None:
    for label, text in lines:
        heading = printable(" ".join(label.split())).ljust(_LABEL_WIDTH - 1)
        if not os.environ.get("NO_COLOR"):
            heading = click.style(heading, fg=_COLOURS.get(label), bold=True)
        rows = [printable(row) for row in text.rstrip().split("\n")]
        click.echo(f"{heading} " + f"\n{' ' * _LABEL_WIDTH}".join(rows))
