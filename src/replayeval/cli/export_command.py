"""`replayeval export`."""

from __future__ import annotations

from pathlib import Path

import click

from replayeval.cassette.exporting import exchanges_of, har_text, vcr_text
from replayeval.cassette.file import parse_cassette
from replayeval.cassette.recording import ServiceStep
from replayeval.cli import options
from replayeval.cli.printing import print_lines, warn
from replayeval.core.aliases import reserved_url
from replayeval.core.errors import UsageError, location, suggestion
from replayeval.core.files import read_text, write_text
from replayeval.core.wording import counted

_WRITERS = {".yaml": vcr_text, ".yml": vcr_text, ".har": har_text}


@click.command("export")
@click.argument("source", metavar="CASSETTE", type=options.FILE)
@click.option(
    "-o", "--output", required=True, type=options.FILE, help="A .yaml for vcrpy, or a .har."
)
@options.service_urls("Where the service of this name is.")
@click.option(
    "--model-url",
    metavar="URL",
    default="",
    help="The model's base URL, if it is not the provider's own.",
)
def command(source: Path, output: Path, services: dict[str, str], model_url: str) -> None:
    """Write a cassette as one that vcrpy replays, or as a HAR file.

    \b
    Examples:
      replayeval export cassettes/config-agent/create.yaml -o create.har
      replayeval export cassettes/config-agent/create.yaml -o tests/cassettes/test_create.yaml \\
          --service config=https://config.example.com/v1
    """
    write = _WRITERS.get(output.suffix.lower())
    if write is None:
        raise UsageError("the output must end in .yaml for vcrpy, or in .har")
    if model_url and not options.is_http_url(model_url):
        raise UsageError("--model-url takes a URL, as in https://gateway.example.com/v1")
    text = read_text(source)
    if output.exists() and output.samefile(source):
        raise UsageError("the output would replace the cassette; name another with -o")
    cassette = parse_cassette(source, text)
    steps = [step for run in cassette.runs for step in run.steps]
    names = list(dict.fromkeys(step.service for step in steps if isinstance(step, ServiceStep)))
    for name in services:
        # Only a warning, since one set of flags may serve for all of a suite's cassettes.
        if name not in names and reserved_url(name) not in text:
            warn(f'this cassette has no service "{name}"{suggestion(name, names)}')
    for name in names:
        if name not in services:
            warn(f"{name} is written as {reserved_url(name)}; --service {name}=URL gives its URL")
    exchanges = exchanges_of(cassette, services, model_url, warn)
    write_text(output, write(exchanges))
    print_lines([f"wrote {location(output)} ({counted(len(exchanges), 'request')})"])
