"""Model calls: as they went over the wire, and in one neutral form for all providers."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Final, Literal, TypeAlias

from replayeval.core.http import NoResponse, Response
from replayeval.core.jsontext import JsonObject

Api: TypeAlias = Literal["openai-chat", "openai-responses", "anthropic-messages"]

CHAT: Final = "openai-chat"
RESPONSES: Final = "openai-responses"
ANTHROPIC: Final = "anthropic-messages"


@dataclass(frozen=True, slots=True)
class ModelCall:
    api: Api
    request: JsonObject
    """The request's body."""
    response: Response | NoResponse
    """JSON, or the whole event stream."""
    deployment: str = ""
    """The model's name where the path carries it, as on Azure."""
    _parsed: list[tuple[JsonObject, ModelReply]] = field(
        default_factory=list, init=False, repr=False, compare=False
    )
    """Where `replies` keeps the response's body, and what it says."""


@dataclass(frozen=True, slots=True)
class ToolCall:
    """A call that the model asked its client to make."""

    id: str
    name: str
    args: JsonObject
    malformed: str | None = None
    """The arguments as sent, when they are not a JSON object; `args` is then empty."""
    incomplete: bool = False
    """The reply ended in the middle of this call."""


@dataclass(frozen=True, slots=True)
class ModelReply:
    text: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    input_tokens: int = 0
    output_tokens: int = 0
    error: str = ""
    """An HTTP error's message, an error event's, or that the stream was cut."""
    other_calls: tuple[ToolCall, ...] = ()
    """Those for the client's tools that are not functions: free-text ones, `apply_patch`, ..."""
