"""`run` and `record`, for Python programs."""

from __future__ import annotations

import contextvars
import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, TypedDict, Unpack

from replayeval.core.errors import UsageError, suggestion
from replayeval.runner.case import workers
from replayeval.runner.commands.batch import Batch, open_batch
from replayeval.runner.commands.recording import record_batch
from replayeval.runner.commands.replaying import run_batch
from replayeval.runner.loading.project import SuiteReference
from replayeval.runner.options import Mode, Options
from replayeval.runner.result import Result


class _Common(TypedDict, total=False):
    cases: Sequence[str]
    tags: Sequence[str]
    tracks: Sequence[str]
    models: Sequence[str]
    jobs: int
    repeat: int
    seed: int | Literal["constant", "random"]
    retries: int


class _RunKeywords(_Common, total=False):
    model_live: bool
    allow_stale: bool


class _RecordKeywords(_Common, total=False):
    service: Literal["live", "mock"]
    force: bool
    borrow: Sequence[str]


def run(suite: SuiteReference = None, **options: Unpack[_RunKeywords]) -> Result:
    """Replay a `Suite`, or the suite at a path, and score it. Takes the command's flags.

    Prints nothing. A case that does not pass is in the result; only a bad call or file raises.
    """
    return _blocking(_running(suite, dict(options)))


def record(suite: SuiteReference = None, **options: Unpack[_RecordKeywords]) -> Result:
    """Record what is missing or stale, undo the changes, and score. Takes the command's flags."""
    return _blocking(_recording(suite, dict(options)))


async def run_async(suite: SuiteReference = None, **options: Unpack[_RunKeywords]) -> Result:
    """As `run`. Async agents, tools and hooks run on the caller's event loop."""
    return await _on_a_thread(_running(suite, dict(options)))


async def record_async(suite: SuiteReference = None, **options: Unpack[_RecordKeywords]) -> Result:
    """As `record`. If it is cancelled, teardown and undo finish first."""
    return await _on_a_thread(_recording(suite, dict(options)))


_Command = Callable[[threading.Event], Result]


def _running(suite: SuiteReference, keywords: dict[str, object]) -> _Command:
    mode = Mode(model_live=bool(keywords.pop("model_live", False)))
    return partial(_execute, suite, mode, _options(keywords, _RunKeywords), run_batch)


def _recording(suite: SuiteReference, keywords: dict[str, object]) -> _Command:
    mode = Mode.recording(keywords.pop("service", "live"))
    return partial(_execute, suite, mode, _options(keywords, _RecordKeywords), record_batch)


def _options(keywords: dict[str, object], allowed: type) -> Options:
    for name, value in keywords.items():
        if name not in (valid := allowed.__annotations__):
            raise UsageError(f'unknown option "{name}"{suggestion(name, valid)}')
        if name in ("jobs", "repeat") and not (isinstance(value, int) and value > 0):
            raise UsageError(f"{name} must be 1 or more, not {value!r}")
        if isinstance(value, str) and name != "seed":
            keywords[name] = [value]
    return Options(**keywords)  # type: ignore[arg-type]


def _execute(
    suite: SuiteReference,
    mode: Mode,
    options: Options,
    work: Callable[[Batch], None],
    cancelled: threading.Event,
) -> Result:
    with open_batch([suite], mode, options, cancelled=cancelled) as batch:
        work(batch)
    return batch.result


def _blocking(command: _Command) -> Result:
    result = command(threading.Event())
    if result.interrupted and not result.not_undone:
        raise KeyboardInterrupt
    return result


async def _on_a_thread(command: _Command) -> Result:
    import asyncio

    loop, cancelled = asyncio.get_running_loop(), threading.Event()
    context = contextvars.copy_context()
    context.run(workers.callers_loop.set, loop)
    running = loop.run_in_executor(None, context.run, command, cancelled)
    try:
        return await asyncio.shield(running)
    except asyncio.CancelledError:
        cancelled.set()
        await running
        raise
