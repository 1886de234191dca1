"""`replayeval learn`."""

from __future__ import annotations

import itertools
import os
import textwrap
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import click

from replayeval.authoring.histories import Sources, read_sources
from replayeval.cli import options
from replayeval.cli.printing import print_lines, warn
from replayeval.core.errors import UsageError, location
from replayeval.core.secrets.finding import credential_variables
from replayeval.core.secrets.redaction import Redactor
from replayeval.core.validation import without_own_keys
from replayeval.core.wording import counted
from replayeval.learning.files.corrections import settings_in
from replayeval.learning.files.service_file import Update, relearn
from replayeval.learning.files.summary import KindSummary, self_test_line, summarise
from replayeval.learning.openapi.document import OpenApiDocument, is_openapi
from replayeval.learning.openapi.rules import documented
from replayeval.service.file import TOOL_KEYS, open_service_file

_SUFFIXES = (".har", ".yaml", ".yml")
_MOST_WARNINGS = 20
_WIDEST_COLUMN = 36


@click.command("learn")
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("-o", "--output", required=True, type=options.FILE, help="The service file.")
@click.option("--declare", type=options.FILE, help="Copy this file's declarations into it.")
@click.option("--url", help="For HAR files: the service's base URL, if not the busiest host.")
@click.option("--service", metavar="NAME", help="For cassettes that use several services.")
@click.option("--secret", multiple=True, metavar="FIELD", help="A further field to scrub.")
def command(
    files: tuple[Path, ...],
    output: Path,
    declare: Path | None,
    url: str | None,
    service: str | None,
    secret: tuple[str, ...],
) -> None:
    """Write a service file from cassettes, HAR files or an OpenAPI document.

    Each cassette or HAR file is one history, and a folder stands for those in it.
    If the service file exists, it keeps its declarations, your
    corrections and its evidence; a file of the same name replaces the earlier one.

    \b
    Examples:
      replayeval learn captures/*.har -o service.yaml
      replayeval learn session.har --url https://app.example.com/api -o service.yaml
      replayeval learn openapi.json captures/ -o service.yaml
      replayeval serve service.yaml
    """
    paths = list(_expanded(files))
    if output.resolve() in {path.resolve() for path in paths}:
        raise UsageError(f"{location(output)} is one of the files to learn from")
    additions = {}
    if declare:
        data = without_own_keys(open_service_file(declare).data)
        additions = settings_in({key: data[key] for key in data if key not in TOOL_KEYS})
    documents = [path for path in paths if is_openapi(path)]
    if len(documents) > 1:
        raise UsageError(f"give one OpenAPI document, not {' and '.join(map(location, documents))}")
    prior = None
    if documents:
        paths.remove(documents[0])
        base_path = urlsplit(url or "").path.rstrip("/")
        prior = partial(documented, OpenApiDocument(documents[0]), others_under=base_path)
    sources = _read(paths, url, service, secret) if paths else Sources()
    update = relearn(output, sources.histories, sources.kinds, additions, prior=prior)
    if not update.lesson.timelines and not update.description.resources:
        hint = "It takes the answers to GET, POST, PUT, PATCH and DELETE, outages and 401 aside."
        if not paths:
            hint = "A kind of resource needs a path that ends in an id, such as /configs/{id}."
        raise UsageError(f"nothing in these files shows how the service behaves\n  {hint}")
    update.save()
    print_lines(_report(update))


def _read(
    paths: list[Path], url: str | None, service: str | None, secret: Sequence[str]
) -> Sources:
    warnings: list[str] = []
    try:
        redactor = Redactor(credential_variables(os.environ), secret)
        return read_sources(
            paths, url=url, service=service, redactor=redactor, warn=warnings.append
        )
    finally:
        _print_warnings(warnings)


def _expanded(files: Sequence[Path]) -> Iterator[Path]:
    for path in files:
        if not path.is_dir():
            yield path
        elif found := sorted(p for p in path.iterdir() if p.suffix.lower() in _SUFFIXES):
            yield from found
        else:
            raise UsageError(f"{location(path)} holds no HAR file and no cassette")


def _print_warnings(warnings: Sequence[str]) -> None:
    for warning in warnings[:_MOST_WARNINGS]:
        warn(warning)
    if len(warnings) > _MOST_WARNINGS:
        warn(f"and {len(warnings) - _MOST_WARNINGS} more")


def _report(update: Update) -> Iterator[str]:
    kinds, timelines = summarise(update.description, update.lesson), update.lesson.timelines
    if kinds:
        yield from _table(kinds)
        yield ""
    others = [exchange for timeline in timelines for exchange, _ in timeline.others]
    unexplained = [each for each in others if str(each.request) not in update.description.fixed]
    if unexplained:
        requests = list(dict.fromkeys(f"{e.request.method} {e.request.path}" for e in unexplained))
        examples = ", ".join(requests[:3]) + (", ..." if len(requests) > 3 else "")
        yield f"No kind of resource explains {len(unexplained)}, which the mock refuses: {examples}"
    if update.left_out:
        left_out = counted(update.left_out, "exchange")
        yield f"Left out {left_out}: a service file keeps those that show the most, up to its size."
    verdicts = update.lesson.playback.count()
    right = verdicts["right"] + verdicts["labelled"] + len(others) - len(unexplained)
    total, wrong = verdicts.total() + len(others), verdicts["wrong"]
    if not timelines:
        yield "All of this is from the document. Conventional REST fills in what it leaves open."
    else:
        line = f"The rules alone reproduce {right} of {counted(total, 'exchange')}"
        yield line + (f", and answer {wrong} wrongly." if wrong else ".")
        yield self_test_line(update.self_test())
    place = location(update.path)
    yield f"{'Wrote' if update.is_news else 'Unchanged:'} {place}. Next: replayeval serve {place}"


def _table(kinds: Sequence[KindSummary]) -> Iterator[str]:
    """Yield the lines of a table in which each cell is a list of lines."""
    rows = [[["kind"], ["known"], ["open"], ["reproduced"]]]
    for kind in kinds:
        cells = [[kind.name, kind.path], kind.known, kind.open or ["-"]]
        reproduced = kind.verdicts["right"] + kind.verdicts["labelled"]
        rows.append([*map(_wrapped, cells), [f"{reproduced}/{kind.verdicts.total()}"]])
    widths = [max(map(len, itertools.chain(*column))) for column in zip(*rows, strict=True)]
    for row in rows:
        for line in itertools.zip_longest(*row, fillvalue=""):
            yield "  ".join(map(str.ljust, line, widths)).rstrip()


def _wrapped(cell: list[str]) -> list[str]:
    lines = []
    for text in cell:
        lines += textwrap.wrap(
            text, _WIDEST_COLUMN, subsequent_indent="  ", max_lines=3, placeholder=" ..."
        )
    return lines
