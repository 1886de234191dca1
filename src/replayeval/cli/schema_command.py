"""`replayeval schema`."""

from __future__ import annotations

from pathlib import Path

import click

from replayeval.authoring.schemas import SCHEMAS, schema_text
from replayeval.cli import options
from replayeval.core.files import write_text


@click.command("schema")
@click.argument("name", type=click.Choice(list(SCHEMAS)))
@click.option("-o", "--output", type=options.FILE, help="Write it to this file.")
def command(name: str, output: Path | None) -> None:
    """Print the JSON Schema of a file format.

    \b
    Examples:
      replayeval schema suite -o schemas/suite.json
      replayeval schema result

    \b
    For completion in an editor with the YAML language server, start the file with:
      # yaml-language-server: $schema=schemas/suite.json
    """
    if output:
        write_text(output, schema_text(name))
    else:
        click.echo(schema_text(name), nl=False)
