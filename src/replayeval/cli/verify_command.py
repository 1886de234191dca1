"""`replayeval verify`."""

from __future__ import annotations

import sys
from typing import Any

import click

from replayeval.cli import options
from replayeval.cli.printing import print_lines, print_not_undone
from replayeval.core.wording import counted, printable
from replayeval.runner.audit.verify import Verification, verify
from replayeval.runner.audit.verify_mock import Verified
from replayeval.runner.options import Options
from replayeval.runner.result import undo_advice


@click.command("verify")
@options.suites
@options.selection
@options.borrow
@click.option(
    "--requests",
    type=click.IntRange(min=0),
    default=200,
    metavar="N",
    help="Random requests for each service (200); 0 checks only the cassettes.",
)
@click.option("--seed", type=int, default=42, metavar="N", help="For the random requests (42).")
def command(suites: tuple[str, ...], requests: int, seed: int, **flags: Any) -> None:
    """Compare the cassettes and the mock with the live service.

    Replays each cassette's model turns against the service, then sends the same random requests
    to the service and to the mock. Needs no model key, and changes no file.

    \b
    Examples:
      replayeval verify
      replayeval verify --requests 1000 --seed 7
      replayeval verify --case configure --requests 0

    \b
    Exits 1 on a difference, 3 if something could not be compared, 4 if the undo was incomplete.
    """
    verification = verify(suites, Options(**flags), requests=requests, seed=seed, on_finished=_show)
    _conclude(verification)
    sys.exit(verification.exit_code)


def _show(subject: Verified) -> None:
    verdict = "DIFFERS" if subject.differences else "INCOMPLETE" if subject.gaps else "same"
    counts = f"{counted(subject.compared, 'answer')} compared"
    if refused := subject.refusals.total():
        counts += f", {refused} refused ({refused / (refused + subject.compared):.1%})"
    lines = [f"{verdict} {subject.subject}: {counts}"]
    for heading, *details in subject.differences:
        lines += [f"  {heading}", *(f"    {detail}" for detail in details)]
    lines += [f"  not compared: {gap}" for gap in dict.fromkeys(subject.gaps)]
    lines += [f"  refused {n}x: {reason}" for reason, n in subject.refusals.most_common(3)]
    for line in lines:
        click.echo(printable(line))


def _conclude(verification: Verification) -> None:
    print_lines(f"note: {note}" for note in verification.notes)
    print_not_undone(verification.not_undone)
    if verification.not_undone:
        click.echo(undo_advice(verification.not_undone))
    elif verification.exit_code == 1:
        click.echo("If the service has changed: replayeval record --force && replayeval probe")
    elif verification.exit_code == 0:
        click.echo("No differences. The service is as it was.")
