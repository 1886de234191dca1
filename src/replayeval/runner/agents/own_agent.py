"""A suite's `agent`: a Python function, or an agent object of a framework that is known here."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from enum import Enum
from functools import partial
from typing import Any

from pydantic import BaseModel

from replayeval.core.errors import InvalidValue, UsageError
from replayeval.core.jsontext import JsonObject
from replayeval.runner.agents.frameworks import framework_of
from replayeval.runner.agents.frameworks.base import FrameworkReply
from replayeval.runner.case.context import Context, context_parameters
from replayeval.runner.case.workers import settled

_REPLY_TYPES = (type(None), str, int, float, dict, list, Enum, BaseModel)


class OwnAgent:
    """Calls every sort of Python agent alike. Raises `InvalidValue` for what is no agent."""

    def __init__(self, value: Any, name: str) -> None:
        self._framework = framework_of(value)
        if self._framework is None and not callable(value):
            hint = "; name what its compile() returns" if hasattr(value, "compile") else ""
            raise InvalidValue(f"{name} is a {type(value).__name__}, not a function{hint}")
        self._agent = value
        self._context_names = [] if self._framework else context_parameters(value)

    @property
    def takes_deps(self) -> bool:
        return self._framework is not None

    @property
    def takes_model(self) -> bool:
        return self._framework.takes_model if self._framework else bool(self._context_names)

    def for_one_run(
        self, context: Context, deps: Any
    ) -> Callable[[list[JsonObject]], FrameworkReply]:
        """Return the function that takes each turn, given the conversation so far."""
        if self._framework is None:
            return partial(self._function_reply, context)
        run = self._framework(self._agent, context.model, deps)
        return lambda messages: settled(run.reply_to(messages))

    def _function_reply(self, context: Context, messages: list[JsonObject]) -> FrameworkReply:
        reply = settled(self._call_function(messages, context))
        if not isinstance(reply, _REPLY_TYPES) and not is_dataclass(reply):
            kind = type(reply).__name__
            raise UsageError(f"an agent returns its reply as text or data, not a {kind}")
        return FrameworkReply(reply)

    def _call_function(self, messages: list[JsonObject], context: Context) -> object:
        """Call the agent with the context wherever it asks for one, and then with the messages."""
        if not self._context_names:
            return self._agent(messages)
        signature = inspect.signature(self._agent)
        call = signature.bind_partial()
        call.arguments.update(dict.fromkeys(self._context_names, context))
        others = [name for name in signature.parameters if name not in self._context_names]
        if not others:
            raise InvalidValue("the agent needs a parameter for the messages, beside its context")
        call.arguments[others[0]] = messages
        return self._agent(*call.args, **call.kwargs)
