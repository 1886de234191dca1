"""`replayeval diff`."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from replayeval.cli import options
from replayeval.cli.printing import print_lines
from replayeval.core.files import write_text
from replayeval.diffing.report import headline, markdown_text, sections
from replayeval.diffing.suites import diff_suites

_COLOURS = {"setup": "yellow", "actions": "red"}


@click.command("diff")
@options.suites
@click.option("--against", default="HEAD", metavar="REF", help="The git commit to compare with.")
@click.option("--markdown", type=options.FILE, help="Write the same for a pull request.")
@click.option("-v", "--verbose", is_flag=True, help="List every case and every difference.")
def command(suites: tuple[str, ...], against: str, markdown: Path | None, verbose: bool) -> None:
    """Show what the agent now does differently from the cassettes at a git commit (HEAD).

    It compares prompts, tool calls and their arguments, effects on state, replies and tokens.
    It reads cassettes and runs nothing, so record first.

    \b
    Examples:
      replayeval record --service mock && replayeval diff
      replayeval diff --against origin/main --markdown diff.md

    \b
    Exit codes: 0 the same calls and effects, 1 they differ, 2 bad command or file.
    """
    diff = diff_suites(suites or [None], against)
    for kind, title, lines in sections(diff, verbose=verbose):
        print_lines([title], {title: _COLOURS[kind]} if kind in _COLOURS else None)
        print_lines([*(f"  {line}" for line in lines), ""])
    print_lines([headline(diff)])
    if markdown:
        write_text(markdown, markdown_text(diff, verbose=verbose))
    sys.exit(diff.exit_code)
