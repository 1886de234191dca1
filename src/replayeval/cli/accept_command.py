"""`replayeval accept`."""

from __future__ import annotations

import itertools
import sys
from typing import Any

import click

from replayeval.authoring.accept_output import diff_lines, edited_suite, lines_to_paste, remarks
from replayeval.authoring.accepting import Acceptance, accept
from replayeval.cli import options
from replayeval.cli.printing import print_lines
from replayeval.core.errors import InvalidFile, location
from replayeval.core.wording import counted
from replayeval.core.yaml.editing import NotEditable
from replayeval.runner.case.workers import Cancelled
from replayeval.runner.commands.batch import open_batch
from replayeval.runner.options import OFFLINE, Options
from replayeval.suite.source import SuiteSource


@click.command("accept")
@options.suites
@options.selection
@click.option("--replace", is_flag=True, help="Rewrite expectations that a recording fails.")
@click.option("--freeze", is_flag=True, help="Rewrite `simulate` as the `turns` that it recorded.")
@click.option("--dry-run", is_flag=True, help="Show the diff, and write nothing.")
def command(
    suites: tuple[str, ...], replace: bool, freeze: bool, dry_run: bool, **selection: Any
) -> None:
    """Write expectations from what was recorded.

    Replays each case offline, and adds the `calls`, `state` and `output` that it lacks. The rest of
    the file stays as it is. Read the diff: it says what the agent did, which may not be what it
    should do. For a Python suite, prints what to paste.

    \b
    Examples:
      replayeval accept
      replayeval accept --case configure --replace --dry-run

    \b
    Exit codes: 0 done, 1 a case was refused, 2 bad command or file, 3 a case needs recording.
    """
    try:
        with open_batch(suites, OFFLINE, Options(**selection)) as batch:
            by_project = itertools.groupby(batch.jobs, lambda job: job.project)
            found = {
                project: accept(list(jobs), replace=replace, freezes=freeze)
                for project, jobs in by_project
            }
    except Cancelled:
        click.echo("interrupted; nothing was written", err=True)
        sys.exit(130)
    for project, acceptance in found.items():
        if acceptance.edits_the_suite:
            _apply(project.source, acceptance, dry_run)
        else:
            outcome = "nothing was written to" if acceptance.refusals else "nothing to add to"
            print_lines([f"{outcome} {location(project.source.path)}"])
        print_lines(remarks(project, acceptance), {"NOT": "red", "note": "yellow", "to": "yellow"})
    sys.exit(min((a.exit_code for a in found.values() if a.exit_code), default=0))


def _apply(source: SuiteSource, acceptance: Acceptance, dry_run: bool) -> None:
    indexes = {c.index for c in acceptance.changes} | {f.index for f in acceptance.frozen}
    name, cases = location(source.path), counted(len(indexes), "case")
    if source.file is None:
        print_lines([*lines_to_paste(source, acceptance), f"paste these into {name}: {cases}"])
        return
    try:
        file = edited_suite(source, source.file, acceptance)
    except NotEditable as error:
        print_lines(lines_to_paste(source, acceptance))
        hint = "Nothing was written. Paste the lines above, or spell the shared part out."
        raise InvalidFile(error.path, error.cause, line=error.line, hint=hint) from None
    print_lines(diff_lines(file), {"+": "green", "-": "red", "@@": "cyan"})
    if not dry_run:
        file.save()
    print_lines(["", f"{'would write' if dry_run else 'wrote'} expectations for {cases} to {name}"])
