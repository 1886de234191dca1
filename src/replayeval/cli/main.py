"""The `replayeval` command. A command's module is imported only when that command runs."""

from __future__ import annotations

import importlib
import io
import sys
from typing import Any

import click

from replayeval.core.errors import ReplayEvalError, suggestion
from replayeval.core.wording import printable

# Each NAME is the `command` in cli/NAME_command.py.
COMMANDS = {
    "init": "Start a small project that passes offline.",
    "record": "Run cases live, write their cassettes, and undo their changes.",
    "run": "Replay cases offline and score them.",
    "restore": "Finish the undo of an interrupted live command.",
    "capture": "Collect the tool calls that a model makes, without scoring.",
    "accept": "Write expectations from what was recorded.",
    "check": "Validate a suite's files, and find orphans and weak cases.",
    "show": "Print a cassette as a transcript.",
    "diff": "Show what the agent does differently than at a git commit.",
    "report": "Redraw or merge JSON results.",
    "learn": "Write a service file from cassettes or HAR files.",
    "probe": "Ask the live service what the recordings left open.",
    "verify": "Compare the cassettes and the mock with the live service.",
    "serve": "Serve the mock over HTTP.",
    "import": "Make a cassette from a vcrpy cassette or a HAR file.",
    "export": "Write a cassette as a vcrpy cassette or a HAR file.",
    "schema": "Print the JSON Schema of a file format.",
}


class _LazyGroup(click.Group):
    _owns_process = False

    def __call__(self, *args: Any, **options: Any) -> Any:
        # This is how the script starts. A program that runs a command itself passes arguments.
        if not args and "args" not in options and options.get("standalone_mode", True):
            self._owns_process = True
        return super().__call__(*args, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = importlib.import_module(f"{__package__}.{cmd_name}_command")
        command: click.Command = module.command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            ctx.fail(f'there is no command "{args[0]}"{suggestion(args[0], COMMANDS)}')
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        if self._owns_process:
            from replayeval.traffic.interception import own_the_process

            own_the_process()
        try:
            return super().invoke(ctx)
        except ReplayEvalError as error:
            message = "\n".join(map(printable, str(error).split("\n")))
            click.echo(f"error: {message}", err=True)
            ctx.exit(2)


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="replayeval")
def main() -> None:
    """Record an agent once, then evaluate it offline against a stateful mock of its service.

    \b
    Examples:
      replayeval init      # start a project
      replayeval record    # once, with the model and the service live
      replayeval run       # from then on: no network, no keys
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
