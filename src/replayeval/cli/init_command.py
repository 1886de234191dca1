"""`replayeval init`."""

from __future__ import annotations

from pathlib import Path

import click

from replayeval.authoring.new_project import variables_needed, write_project
from replayeval.cli import options
from replayeval.cli.printing import print_lines
from replayeval.core.wording import counted, shell_line

_TOUR = {
    "replayeval.yaml": "the suite: an agent, its service, and the cases. Read this first.",
    "tools.py": "the agent's tools",
    "fixtures/": "named states of the service",
    "cassettes/": "what was recorded, and what the mock learned from it",
    "stand_ins.py": "a small service and a scripted model, to try `record` without a key",
    "schemas/": "for completion in your editor",
}


@click.command("init")
@click.argument("directory", metavar="[DIR]", type=click.Path(path_type=Path), default=".")
@click.option("--preset", metavar="NAME", help="Start on your own server of this kind.")
@click.option("--openapi", type=options.FILE, help="Start on the service in this document.")
def command(directory: Path, preset: str | None, openapi: Path | None) -> None:
    """Start a small project that passes offline at once. Never overwrites a file.

    With --preset or --openapi, the project is ready to be recorded on your own server instead.

    \b
    Examples:
      replayeval init && replayeval run
      replayeval init evals && replayeval run evals
      replayeval init --preset consul-kv
      replayeval init --openapi openapi.json
    """
    if preset and openapi:
        raise click.UsageError("give --preset or --openapi, not both")
    names = write_project(directory, preset, openapi)
    lines = [f"wrote {counted(len(names), 'file')} to {directory.absolute()}", ""]
    for entry, purpose in _TOUR.items():
        if any(name.startswith(entry) for name in names):
            lines.append(f"  {entry:<18}{purpose}")
    where = [] if directory.resolve() == Path.cwd().resolve() else [str(directory)]
    if openapi:
        variables = ", ".join(variables_needed(directory))
        lines += ["", f"next: set {variables} and OPENAI_API_KEY, and run"]
        lines.append(f"  {shell_line(['record', *where])}")
    elif preset is None:
        lines += ["", f"next: {shell_line(['run', *where])}"]
    else:
        record = ["record", *where]
        scripted = shell_line([str(Path(*where, "stand_ins.py")), "replayeval", *record], "python")
        lines += [
            "",
            f"next: set {', '.join(variables_needed(directory))} and OPENAI_API_KEY, and run",
            f"  {shell_line(record)}",
            "or, with the scripted model and no key:",
            f"  {scripted}",
        ]
    print_lines(lines, {"next:": "cyan"})
