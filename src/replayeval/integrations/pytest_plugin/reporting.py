"""Results and errors in pytest's terms: plain text, with no traceback."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import NoReturn

import pytest

from replayeval.adapters.errors import Surprise
from replayeval.core.errors import ReplayEvalError, location
from replayeval.core.wording import printable, shell_line
from replayeval.integrations.pytest_plugin import NAME
from replayeval.report.text import notes
from replayeval.runner.commands.external import NotUndone
from replayeval.runner.result import CaseResult


def fail(text: str) -> NoReturn:
    raise pytest.fail.Exception(text, pytrace=False) from None


@contextlib.contextmanager
def errors_as_failures(item: pytest.Item) -> Iterator[None]:
    try:
        yield
    except ReplayEvalError as error:
        if isinstance(error, Surprise | NotUndone):
            item.session.shouldfail = "replayeval: it is not safe to go on with the live service"
        fail(str(error))


def recording_command(item: pytest.Item, on_mock: bool) -> str:
    flags = ["--replayeval-record"]
    if on_mock:
        flags.append("--replayeval-service=mock")
    flags += (f"--replayeval-model={model}" for model in item.config.option.replayeval_model or ())
    test = f"{location(item.path)}::{item.nodeid.partition('::')[2]}"
    return shell_line([test, *flags], program="pytest")


def add_notes(item: pytest.Item, result: CaseResult) -> None:
    """Have the summary and JUnit XML say what was recorded, and what a pass rests on."""
    said = [] if result.went_wrong else notes(result)
    if result.recording:
        said.insert(0, f"recorded {result.cassette} ({result.recording})")
    item.user_properties += [(NAME, printable(note)) for note in said]
