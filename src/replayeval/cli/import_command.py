"""`replayeval import`."""

from __future__ import annotations

import contextlib
import os
from dataclasses import replace
from pathlib import Path

import click

from replayeval.cassette.file import load_cassette, save_cassette
from replayeval.cassette.importing import imported, read_exchanges
from replayeval.cassette.recording import ModelStep
from replayeval.cli import options
from replayeval.cli.printing import warn
from replayeval.core.errors import InvalidFile, UsageError, location
from replayeval.core.secrets.finding import credential_variables
from replayeval.core.secrets.redaction import Redactor
from replayeval.core.wording import printable


@click.command("import")
@click.argument("source", metavar="FILE", type=options.FILE)
@click.option("-o", "--output", required=True, type=options.FILE, help="The cassette to write.")
@options.service_urls("File requests under URL as that service's steps.")
@click.option("--secret", "secrets", metavar="FIELD", multiple=True, help="Scrub this field too.")
def command(source: Path, output: Path, services: dict[str, str], secrets: tuple[str, ...]) -> None:
    """Make a cassette from a vcrpy cassette or a HAR file, with its secrets scrubbed.

    \b
    Examples:
      replayeval import tests/cassettes/test_create.yaml -o cassettes/config-agent/create.yaml
      replayeval import session.har -o session.yaml --service config=https://config.example.com/v1
    """
    if output.exists() and source.exists() and output.samefile(source):
        raise UsageError("the output would replace the file being imported; name another with -o")
    exchanges = read_exchanges(source, warn)
    if not exchanges:
        raise InvalidFile(source, "holds no exchange to import")
    cassette = imported(exchanges, Redactor(credential_variables(os.environ), secrets), services)
    with contextlib.suppress(InvalidFile):
        cassette = replace(cassette, state=load_cassette(output).state if output.is_file() else {})
    save_cassette(output, cassette)
    calls = sum(isinstance(step, ModelStep) for step in cassette.runs[0].steps)
    counts = f"model calls: {calls}, other requests: {len(exchanges) - calls}"
    click.echo(printable(f"wrote {location(output)} ({counts})"))
