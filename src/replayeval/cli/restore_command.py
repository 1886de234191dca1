"""`replayeval restore`."""

from __future__ import annotations

import sys

import click

from replayeval.cli import options
from replayeval.cli.printing import print_lines, print_not_undone
from replayeval.live.restore import restore
from replayeval.runner.loading.project import Project, open_source
from replayeval.runner.options import Mode, Options
from replayeval.runner.services.live_stage import STATE_FOLDER, live_services


@click.command("restore")
@options.suites
@click.option("--give-up", is_flag=True, help="Then forget whatever could not be put back.")
def command(suites: tuple[str, ...], give_up: bool) -> None:
    """Finish the undo of a live command that was killed, from its journal.

    \b
    Examples:
      replayeval restore
      replayeval restore --give-up    # after putting the rest back by hand
    """
    undone: list[str] = []
    left: list[str] = []
    for suite in suites or (None,):
        # The cases are not planned: a mistake in a fixture must not stand in the way of an undo.
        with open_source(suite, Mode(service_live=True)) as source:
            project = Project(source, Options())
            folder, scrub = project.source.directory / STATE_FOLDER, project.scrubber.text
            restored = restore(folder, project.suite.name, live_services(project), give_up=give_up)
            undone += map(scrub, restored.undone)
            left += map(scrub, restored.left)
    print_lines(f"undone: {change}" for change in undone)
    print_not_undone(left)
    if not left:
        click.echo("The service is as it was." if undone else "There is nothing to restore.")
    elif not give_up:
        click.echo("Try again, or put these back by hand and then: replayeval restore --give-up")
        sys.exit(4)
