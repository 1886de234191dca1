import re

import click
import pytest

from replayeval.cli.main import COMMANDS, main
from tests.support.shared import ROOT

PAGE = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
ROWS = [[cell.strip() for cell in line.split("|")[1:-1]] for line in PAGE.splitlines()]
GROUPS = {row[0]: row[1] for row in ROWS if len(row) == 2}


@pytest.mark.parametrize("name", COMMANDS)
def test_the_page_lists_exactly_each_commands_flags(name):
    (flags,) = (row[3] for row in ROWS if row and row[0].startswith(f"`{name} "))
    spelled_out = " ".join(GROUPS.get(entry, entry) for entry in flags.split(", "))
    command = main.get_command(click.Context(main), name)
    actual = {flag for option in command.params for flag in option.opts if flag.startswith("--")}
    assert set(re.findall(r"--[\w-]+", spelled_out)) == actual
    assert "Examples:" in command.help
