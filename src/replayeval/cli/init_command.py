"""`replayeval init`."""

from __future__ import annotations

from pathlib import Path

import click

from replayeval.authoring.new_project import write_project
from replayeval.cli.printing import print_lines
from replayeval.core.wording import counted, shell_line

_TOUR = """
  replayeval.yaml   the suite: an agent, its service, and the cases. Read this first.
  tools.py          the agent's tools
  fixtures/         named states of the service
  cassettes/        what was recorded, and what the mock learned from it
  stand_ins.py      a small service and a scripted model, to try `record` without a key
  schemas/          for completion in your editor
"""


@click.command("init")
@click.argument("directory", metavar="[DIR]", type=click.Path(path_type=Path), default=".")
def command(directory: Path) -> None:
    """Start a small project that passes offline at once. Never overwrites a file.

    \b
    Examples:
      replayeval init && replayeval run
      replayeval init evals && replayeval run evals
    """
    names = write_project(directory)
    is_here = directory.resolve() == Path.cwd().resolve()
    run = shell_line(["run", *([] if is_here else [str(directory)])])
    heading = f"wrote {counted(len(names), 'file')} to {directory.absolute()}"
    print_lines([heading, *_TOUR.split("\n"), f"next: {run}"], {"next:": "cyan"})
