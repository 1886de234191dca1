"""What replayeval asks of a framework."""

from __future__ import annotations

import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping, Set
from dataclasses import dataclass
from typing import Any, ClassVar

from replayeval.core.jsontext import JsonObject


@dataclass(frozen=True, slots=True)
class FrameworkReply:
    """How a turn ended, with what only the framework knows about its tool calls."""

    output: object
    """Text or data."""
    steering_tools: Set[str] = frozenset()
    """The tools that served as a handoff or as the final answer."""
    ran_before_pause: Mapping[str, str] | None = None
    """If the agent paused for approval: the tool's name, by id, of each call that did run."""


class FrameworkRun(ABC):
    """One agent object, for the turns of one run."""

    agent_class: ClassVar[str]
    """The dotted name of the class of the framework's agents."""
    takes_model: ClassVar[bool] = True

    def __init__(self, agent: Any, model: str | None = None, deps: Any = None) -> None:
        """`model` is what `--model` named, and `deps` is what the suite's `deps` function made."""
        self.agent, self.model, self.deps = agent, model, deps

    @classmethod
    def made(cls, agent: object) -> bool:
        """Return whether an object is one of this framework's agents."""
        # Whoever made such an agent has imported its module; nobody else should pay for that.
        module, _, name = cls.agent_class.rpartition(".")
        return isinstance(agent, getattr(sys.modules.get(module), name, ()))

    @abstractmethod
    async def reply_to(self, messages: list[JsonObject]) -> FrameworkReply:
        """Take one turn. `messages` is the conversation so far, in Chat Completions' form."""
