"""Lines for people: users' text stays text, and colour is for terminals that want it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping

import click

from replayeval.report.text import printable


def print_lines(lines: Iterable[str], colours: Mapping[str, str] | None = None) -> None:
    """Print lines, each in the colour for the way that it begins."""
    wanted = {} if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" else colours or {}
    for line in lines:
        colour = next((name for start, name in wanted.items() if line.startswith(start)), None)
        click.echo(click.style(printable(line), fg=colour) if colour else printable(line))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
