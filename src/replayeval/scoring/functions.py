"""Users' own Python checks: what they are given, and how their answers are read."""

from __future__ import annotations

import inspect
import numbers
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from replayeval.core.errors import ReplayEvalError
from replayeval.core.jsontext import JsonObject
from replayeval.scoring.outcome import ObservedCall


@dataclass(frozen=True, slots=True)
class AgentRun:
    """What a Python check is given: its own copy of what the agent did, secrets scrubbed."""

    reply: str
    calls: Sequence[ObservedCall]
    """In the order made, with `name`, `args`, `result`, `malformed`, `incomplete`, `user_turn`."""
    before: dict[str, JsonObject]
    """Each resource's fields by address, such as `configs/billing`, before the agent ran."""
    after: dict[str, JsonObject]
    messages: Sequence[JsonObject]
    """The conversation that the agent was given, as Chat Completions messages."""
    context: Any
    """What `setup` returned or yielded."""
    output: Any = None
    """The data that the agent returned, or else its reply."""


class NamedFunction:
    """Keeps a check's name for messages, whatever wrapper the runner has put around it."""

    def __init__(self, function: Callable[[Any], object], name: str) -> None:
        self._function, self.__name__ = function, name

    def __call__(self, argument: object) -> object:
        return self._function(argument)


class CheckCrashed(ReplayEvalError):
    """A check gave no answer, which is neither a pass nor the agent's failure."""


class Grade(NamedTuple):
    score: float
    reason: str = ""


def grade_by(function: Any, argument: object) -> Grade:
    """Call a check. A failed `assert` is a failure; any other exception is a crash."""
    try:
        answer = function(argument)
    except AssertionError as error:
        return Grade(0.0, str(error) or _raising_frame(error).line or "an assertion failed")
    except (Exception, SystemExit) as error:
        frame = _raising_frame(error)
        place = f"{Path(frame.filename).name}:{frame.lineno}"
        raise CheckCrashed(f"{type(error).__name__}: {error} ({place})") from error
    return _read(answer)


def _raising_frame(error: BaseException) -> traceback.FrameSummary:
    return traceback.extract_tb(error.__traceback__)[-1]


def _read(answer: object) -> Grade:
    value, reason = answer, ""
    if isinstance(answer, tuple) and len(answer) == 2 and isinstance(answer[1], str):
        value, reason = answer
    if isinstance(value, numbers.Real) and 0 <= float(value) <= 1:
        return Grade(float(value), reason)
    if inspect.iscoroutine(value):
        value.close()
    # Truthiness would pass a forgotten `await`, or the text of a complaint.
    found = repr(value) if isinstance(value, numbers.Real | None) else f"a {type(value).__name__}"
    raise CheckCrashed(f"it returned {found}; return True, False or a number from 0 to 1")
