"""What a command imports decides how fast it starts."""

import subprocess
import sys
from pathlib import Path

from tests.support.workspace import BASICS

PROGRAM = """
import atexit, sys
atexit.register(lambda: print(*sys.modules))
from replayeval.cli.main import main
main()
"""


def modules_after(*arguments):
    command, root = [sys.executable, "-B", "-c", PROGRAM, *arguments], Path(__file__).parents[2]
    # Few variables are passed on, since coverage's would have the process import more.
    output = subprocess.check_output(command, cwd=root, env=BASICS)
    return set(output.decode().splitlines()[-1].split())


def test_help_imports_little_besides_click():
    modules = modules_after("--help")
    assert "click" in modules
    assert not modules & {"pydantic", "yaml", "httpx", "rich", "asyncio", "replayeval.runner"}


def test_the_built_in_loop_replays_without_an_sdk():
    modules = modules_after("run")
    assert "replayeval.runner.commands.replaying" in modules
    assert not modules & {"openai", "anthropic", "httpx2", "respx", "ruamel", "multiprocessing"}
