"""What users' code raised, in a few lines that point into that code."""

from __future__ import annotations

import traceback
from pathlib import Path

from replayeval.core.errors import ReplayEvalError, location
from replayeval.suite.code import describe_crash
from replayeval.traffic.outcomes import Halt


def is_halt(error: BaseException) -> bool:
    if isinstance(error, BaseExceptionGroup):
        return all(map(is_halt, error.exceptions))
    return isinstance(error, Halt)


def crash_lines(name: str, error: BaseException) -> list[str]:
    while isinstance(error, BaseExceptionGroup) and len(error.exceptions) == 1:
        error = error.exceptions[0]
    if isinstance(error, ReplayEvalError):
        return [line.strip() for line in f"{name} stopped: {error}".splitlines()]
    first, *rest = describe_crash(error).splitlines()
    libraries = (str(Path(traceback.__file__).parent), str(Path(__file__).parents[2]))
    frames = [
        f"{location(Path(frame.filename), frame.lineno)}: in {frame.name}: {frame.line}"
        for frame in traceback.extract_tb(error.__traceback__)
        if "site-packages" not in frame.filename and not frame.filename.startswith(libraries)
    ]
    return [f"{name} crashed: {first}", *rest[:10], *frames[-4:]]
