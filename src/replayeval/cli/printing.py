"""Lines for people: users' text stays text, and colour is for terminals that want it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping

import click

from replayeval.core.wording import printable


def print_lines(lines: Iterable[str], colours: Mapping[str, str] | None = None) -> None:
    """Print lines, each in the colour for the way that it begins."""
    wanted = {} if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" else colours or {}
    for line in lines:
        colour = next((name for start, name in wanted.items() if line.startswith(start)), None)
        click.echo(click.style(printable(line), fg=colour) if colour else printable(line))


def warn(message: str) -> None:
    click.echo(f"warning: {printable(message)}", err=True)


def print_not_undone(changes: Iterable[str]) -> None:
    print_lines((f"NOT UNDONE: {change}" for change in changes), {"NOT": "red"})
