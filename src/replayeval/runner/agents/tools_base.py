"""A tool as the loop sees it, wherever it came from."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

from replayeval.core.errors import InvalidValue
from replayeval.core.jsontext import JsonObject
from replayeval.runner.agents.loop_host import LoopHost

_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")


@dataclass(frozen=True, slots=True)
class ToolSchema:
    name: str
    description: str
    parameters: JsonObject
    strict: bool = False

    def __post_init__(self) -> None:
        if not _NAME.fullmatch(self.name):
            rule = "providers take 1 to 64 letters, digits, _ and -"
            raise InvalidValue(f'"{self.name}" cannot be a tool\'s name: {rule}')

    def declared(self, parameters_key: str) -> JsonObject:
        description = {"description": self.description} if self.description else {}
        return {"name": self.name, **description, parameters_key: self.parameters}


@dataclass(frozen=True, slots=True)
class ToolResult:
    """What the model is told."""

    text: str
    failed: bool = False
    images: tuple[str, ...] = ()
    """As `data:` URLs."""

    @classmethod
    def failure(cls, cause: str) -> ToolResult:
        return cls(f"Error: {cause}", failed=True)


@dataclass(frozen=True, slots=True)
class Tool:
    schema: ToolSchema
    run: Callable[[JsonObject, LoopHost], ToolResult] | None = None
    """None for a tool that has only a schema."""
