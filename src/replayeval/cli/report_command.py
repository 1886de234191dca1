"""`replayeval report`: draw saved results again, or merge them."""

from __future__ import annotations

from pathlib import Path

import click

from replayeval.cli import options
from replayeval.core.errors import UsageError
from replayeval.report.compare import with_baseline
from replayeval.report.files import load_result, write_reports
from replayeval.report.merge import merged
from replayeval.report.terminal import TerminalReport


@click.command("report")
@click.argument("results", nargs=-1, required=True, type=options.FILE, metavar="RESULT.json...")
@options.reports
@click.option(
    "--baseline", type=options.FILE, help="List regressions and fixes against this result."
)
@click.option(
    "--partial", is_flag=True, help="Go on without some shards; each is listed as unknown."
)
def command(
    results: tuple[Path, ...],
    json: Path | None,
    junit: Path | None,
    html: Path | None,
    markdown: Path | None,
    baseline: Path | None,
    partial: bool,
    verbose: bool,
) -> None:
    """Redraw results that --json wrote, or merge those of --shard. Exits as the run would.

    \b
    Examples:
      replayeval report result.json --html report.html
      replayeval report shard-*.json --json all.json --junit junit.xml
      replayeval report result.json --baseline main.json
    """
    sources = {path.resolve() for path in (*results, baseline) if path}
    for path in (junit, html, markdown):
        if path and path.resolve() in sources:
            raise UsageError(f"{path} is a result being read; write the report to another file")
    result = merged([(path, load_result(path)) for path in results], partial=partial)
    if not result.cases and not result.exit_code:
        raise UsageError("these results hold no case")
    if baseline:
        result = with_baseline(result, load_result(baseline))
    write_reports(result, json=json, junit=junit, html=html, markdown=markdown)
    terminal = TerminalReport(len(result.cases), verbose=verbose)
    for case in result.cases:
        terminal.finished(case)
    terminal.summary(result)
    click.get_current_context().exit(result.exit_code)
