"""A suite's `agent`: a Python function, or an agent object of a framework that is known here."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from enum import Enum
from typing import Any, Protocol

from pydantic import BaseModel

from replayeval.core.errors import InvalidValue, UsageError
from replayeval.core.jsontext import JsonObject
from replayeval.runner.agents import pydantic_agent
from replayeval.runner.context import Context, context_parameters
from replayeval.runner.workers import settled

_REPLY_TYPES = (type(None), str, int, float, dict, list, Enum, BaseModel)


class FrameworkAgent(Protocol):
    def __call__(self, messages: list[JsonObject], *, model: str | None, deps: Any) -> object:
        """Answer a conversation of Chat Completions messages, with text or data, or an awaitable.

        `model` is what `--model` named, and `deps` is what the suite's `deps` function made.
        """


FRAMEWORKS: tuple[Callable[[object], FrameworkAgent | None], ...] = (pydantic_agent.adapt,)
"""Each of these returns None for an object that is not its framework's."""


class OwnAgent:
    """Calls every sort of Python agent alike. Raises `InvalidValue` for what is no agent."""

    def __init__(self, value: Any, name: str) -> None:
        self._framework = next(filter(None, (adapt(value) for adapt in FRAMEWORKS)), None)
        if self._framework is None and not callable(value):
            raise InvalidValue(f"{name} is a {type(value).__name__}, not a function")
        self._function = value
        self._context_names = [] if self._framework else context_parameters(value)

    @property
    def takes_deps(self) -> bool:
        return self._framework is not None

    @property
    def takes_model(self) -> bool:
        return self._framework is not None or bool(self._context_names)

    def __call__(self, messages: list[JsonObject], context: Context, deps: Any) -> object:
        """Return the agent's reply, as text or as data."""
        if self._framework:
            return settled(self._framework(messages, model=context.model, deps=deps))
        reply = settled(self._call_function(messages, context))
        if not isinstance(reply, _REPLY_TYPES) and not is_dataclass(reply):
            kind = type(reply).__name__
            raise UsageError(f"an agent returns its reply as text or data, not a {kind}")
        return reply

    def _call_function(self, messages: list[JsonObject], context: Context) -> object:
        if not self._context_names:
            return self._function(messages)
        signature = inspect.signature(self._function)
        call = signature.bind_partial()
        call.arguments.update(dict.fromkeys(self._context_names, context))
        others = [name for name in signature.parameters if name not in self._context_names]
        if not others:
            raise InvalidValue("the agent needs a parameter for the messages, beside its context")
        call.arguments[others[0]] = messages
        return self._function(*call.args, **call.kwargs)
