"""`replayeval probe`."""

from __future__ import annotations

import sys
from collections.abc import Sequence

import click

from replayeval.cli import options
from replayeval.cli.printing import print_lines, print_not_undone
from replayeval.core.errors import location
from replayeval.core.wording import printable
from replayeval.runner.audit.probe import Probed, planned_requests, probe
from replayeval.runner.result import undo_advice


@click.command("probe")
@options.suites
@click.option("--dry-run", is_flag=True, help="List the requests, and send none.")
@click.option("--kind", "kinds", multiple=True, metavar="NAME", help="Only this kind.")
def command(suites: tuple[str, ...], kinds: tuple[str, ...], dry_run: bool) -> None:
    """Ask the live service what the recordings left open, and teach the mock.

    Uses scratch resources named replayeval-XXXXXXXX, under the same guard and journal as `record`.

    \b
    Examples:
      replayeval probe --dry-run
      replayeval probe

    \b
    Exits 4 if the undo was incomplete.
    """
    if dry_run:
        for suite in suites or (None,):
            _list_requests(suite, kinds)
    else:
        sys.exit(probe_and_report(suites, kinds))


def probe_and_report(suites: Sequence[str], kinds: Sequence[str] = ()) -> int:
    """Probe each suite in turn, and return the exit code."""
    for suite in suites or (None,):
        probed = probe(suite, kinds)
        _summarise(probed)
        if probed.not_undone or probed.interrupted:
            return 4 if probed.not_undone else 130
    return 0


def _list_requests(suite: str | None, kinds: Sequence[str]) -> None:
    for service, kind, requests in planned_requests(suite, kinds):
        click.echo(printable(f"{service}: {kind}"))
        for request in requests:
            conditions = [f"{n}: {v}" for n, v in request.headers.items() if n.startswith("if-")]
            parts = (str(request), *conditions, request.body.decode())
            click.echo(printable(f"  {' '.join(filter(None, parts))}"))
    click.echo("Nothing was sent. Live, each write is also checked, read back and undone.")


def _summarise(probed: Probed) -> None:
    for kind in probed.kinds:
        answered = f"the mock would have refused {kind.open_before}, and now {kind.open_now}"
        click.echo(printable(f"{kind.service}: {kind.kind}: {kind.sent} requests; {answered}"))
    for reason in probed.skipped:
        print_lines(f"not probed: {reason}".splitlines())
    for line in probed.not_sent[:5]:
        click.echo(f"skipped {printable(line.splitlines()[0])}")
    for file in dict.fromkeys(kind.file for kind in probed.kinds):
        click.echo(printable(f"What was learned is in {location(file)}"))
    print_lines(f"note: {note}" for note in probed.notes)
    print_not_undone(probed.not_undone)
    if probed.not_undone:
        click.echo(undo_advice(probed.not_undone))
    elif not probed.interrupted:
        click.echo("To test the mock against the service: replayeval verify")
