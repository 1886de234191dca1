"""Model calls: as they went over the wire, and in one neutral form for all providers."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Final, Literal, NamedTuple, TypeAlias

from replayeval.core import jsontext
from replayeval.core.http import NoResponse, Response
from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.shapes import string

Api: TypeAlias = Literal[
    "openai-chat",
    "openai-responses",
    "anthropic-messages",
    "gemini",
    "bedrock-converse",
    "ollama-chat",
]

CHAT: Final = "openai-chat"
RESPONSES: Final = "openai-responses"
ANTHROPIC: Final = "anthropic-messages"
GEMINI: Final = "gemini"
BEDROCK: Final = "bedrock-converse"
OLLAMA: Final = "ollama-chat"


@dataclass(frozen=True, slots=True)
class ModelCall:
    api: Api
    request: JsonObject
    """The request's body, as `WireFormat.read_request` returns it."""
    response: Response | NoResponse
    """JSON, or the whole event stream."""
    deployment: str = ""
    """The model's name where the path carries it, as on Azure, Gemini and Bedrock."""
    _parsed: list[tuple[JsonObject, ModelReply]] = field(
        default_factory=list, init=False, repr=False, compare=False
    )
    """Where `replies` keeps the response's body, and what it says."""


class CallFields(NamedTuple):
    """A tool call's fields as they were sent, so that any of them may be missing or malformed."""

    id: Json
    name: Json
    arguments: Json


@dataclass(frozen=True, slots=True)
class ToolCall:
    """A call that the model asked its client to make."""

    id: str
    """Empty where the provider gives calls no ids."""
    name: str
    args: JsonObject
    malformed: str | None = None
    """The arguments as sent, when they are not a JSON object; `args` is then empty."""
    incomplete: bool = False
    """The reply ended in the middle of this call."""

    @classmethod
    def of(cls, fields: CallFields, incomplete: bool = False) -> ToolCall:
        call_id, name, sent = string(fields.id), string(fields.name), fields.arguments
        value = jsontext.parsed_if_text(sent)
        if isinstance(value, dict):
            return cls(call_id, name, value, None, incomplete)
        if value is None or (isinstance(value, str) and value.strip() in ("", "null")):
            return cls(call_id, name, {}, None, incomplete)
        malformed = sent if isinstance(sent, str) else jsontext.dumps(sent)
        return cls(call_id, name, {}, malformed, incomplete)


class CallOutput(NamedTuple):
    """What a client told the model that a tool call returned."""

    call_id: str
    content: Json
    name: str = ""
    """The tool's name, where the API sends it along."""
    is_error: bool = False


class TokenCounts(NamedTuple):
    input: int
    """All of the input, whether or not it came from the provider's cache."""
    output: int
    """Reasoning included."""
    cache_read: int = 0
    cache_write: int = 0


@dataclass(frozen=True, slots=True)
class ModelReply:
    text: str = ""
    """Without reasoning. A refusal in words is text too."""
    tool_calls: tuple[ToolCall, ...] = ()
    input_tokens: int = 0
    """All of the input, whether or not it came from the provider's cache."""
    output_tokens: int = 0
    error: str = ""
    """An HTTP error's message, an error event's, or that the stream was cut."""
    other_calls: tuple[ToolCall, ...] = ()
    """Those for the client's tools that are not functions: free-text ones, `apply_patch`, ..."""
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    model: str = ""
    """The model that answered, or the one that was asked if the reply names none."""
    unfinished: str = ""
    """Why the reply is not a whole answer, if it was cut off, filtered or discarded."""
