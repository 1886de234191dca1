"""The interface behind which each model API stands.

Every API tells the same story in its own JSON. A **request** holds settings, tools and a list of
**messages**. A message holds **parts**, each of which is a text, a tool call, a call's output or
something of the provider's own. A **reply** is the model's next parts inside an **envelope** of
ids, token counts and a stop reason, and comes whole or as a stream of events.

A `WireFormat` finds those things in one API's JSON, and builds that JSON from them. Nothing else
in replayeval knows an API's shape. The defaults here follow the habits that OpenAI and Anthropic
share, so a format overrides only where it differs.

Every method takes JSON of any shape, since servers and edited cassettes break every promise.
Cassettes store how a reply differs from what the methods under "building" and "envelopes" return,
so changing those for a released format changes the meaning of stored files.
"""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar, Final

from replayeval.core.diff import MISSING, FieldPath
from replayeval.core.http import Request, Response
from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers import typed_parts
from replayeval.providers.calls import Api, CallFields, CallOutput, TokenCounts, ToolCall
from replayeval.providers.events import Assembled, Event
from replayeval.providers.framing import SERVER_SENT_EVENTS, Framing
from replayeval.providers.shapes import (
    count,
    mapping,
    mappings,
    string,
    text_of,
    value_at,
    with_value,
    without,
)

CUT_OFF: Final = "was cut off"
FILTERED: Final = "was filtered"
DISCARDED: Final = "was discarded"


class WireFormat(ABC):
    api: ClassVar[Api]
    provider: ClassVar[str]
    """What stands before the colon in a model's label, such as `openai` in `openai:NAME`."""
    origin: ClassVar[str]
    """Where the provider itself serves the API."""

    # Requests

    path_endings: ClassVar[tuple[str, ...]]
    deployment_pattern: ClassVar[re.Pattern[str]] = re.compile(r"/(?:deployments|models?)/(.+)$")
    """Finds the model's name in the part of a path that comes before its ending."""
    messages_key: ClassVar[str] = "messages"
    system_key: ClassVar[str | None]
    """The request's field for the system prompt, or None if that is the first message."""
    unseen_settings: ClassVar[frozenset[str]] = frozenset(
        {"stream", "stream_options", "store", "metadata", "user", "safety_identifier"}
        | {"service_tier", "prompt_cache_key", "prompt_cache_retention", "cache_control"}
    )
    """The fields of a request that do not bear on the model's answer."""

    @abstractmethod
    def read_request(self, request: Request, body: JsonObject) -> JsonObject | None:
        """Return the body of a POST to one of `path_endings`, or None if it has another shape.

        In the result, `stream` says whether a stream is asked for, and `tools` lists one tool an
        item, wherever the API itself puts those.
        """

    @abstractmethod
    def write_request(self, body: JsonObject, deployment: str) -> tuple[str, JsonObject]:
        """Return the URL, without its origin, and the body that `read_request` would read so."""

    def messages(self, body: JsonObject) -> list[Json]:
        messages = body.get(self.messages_key)
        if isinstance(messages, list):
            return messages
        return [] if messages is None else [self.message("user", messages)]

    def plain_settings(self, body: JsonObject) -> JsonObject:
        """Return every field but the messages that bears on the model's answer."""
        settings = {
            key: value
            for key, value in body.items()
            if key != self.messages_key and key not in self.unseen_settings
            if value is not None and value != []
        }
        # Gateways take Anthropic's cache marks in other APIs too.
        if (tools := self.tools(body)) and tools == settings.get("tools"):
            settings["tools"] = [without(tool, "cache_control") for tool in tools]
        return settings

    def system_text(self, body: JsonObject) -> str:
        if self.system_key and (system := body.get(self.system_key)):
            return text_of(system)
        first = mapping(next(iter(self.messages(body)), None))
        return self.text(first) if first.get("role") in ("system", "developer") else ""

    def tools(self, body: JsonObject) -> list[JsonObject]:
        return mappings(body.get("tools"))

    @abstractmethod
    def tool_schema(self, tool: JsonObject) -> Json:
        """Return the JSON Schema of a tool's parameters."""

    # Reading messages

    nesting_keys: ClassVar[tuple[str, ...]] = ("content", "tool_calls")
    """The fields of a message or a part that hold further parts."""
    id_keys: ClassVar[frozenset[str]] = frozenset({"id", "call_id", "tool_call_id", "tool_use_id"})
    signature_keys: ClassVar[frozenset[str]] = frozenset(
        {"signature", "thought_signature", "encrypted_content", "encrypted_index"}
    )
    """The fields that a provider signs or encrypts, and that never come out the same twice."""

    def plain_message(self, message: Json) -> Json:
        """Return what the model sees of a message, without the ways in which clients spell it."""
        return typed_parts.plain_message(message)

    def wire_message(self, plain: Json) -> Json:
        """Return a plain message as the API takes it."""
        return typed_parts.wire_message(plain, ("arguments", "content", "output"))

    def payload_key(self, part: JsonObject) -> str:
        """Return the field of a part that holds a tool's own data, in which no key is the API's."""
        return typed_parts.payload_key(part)

    def parts(self, message: JsonObject) -> list[JsonObject]:
        """Return the places in a message where a text, a call or an output may stand."""
        return [message, *mappings(message.get("tool_calls")), *mappings(message.get("content"))]

    def text(self, message: JsonObject) -> str:
        """Return a message's text, without reasoning."""
        return text_of(message.get("content"))

    def attachments(self, message: JsonObject) -> list[str]:
        """Return the kind of each part of a message that is an image, a file or the like."""
        kinds = (string(part.get("type")) for part in mappings(message.get("content")))
        return [kind for kind in kinds if not kind.endswith(("text", "tool_result"))]

    @abstractmethod
    def call_fields(self, part: JsonObject) -> CallFields | None:
        """Return the fields of a call to one of the client's functions; None for another part."""

    @abstractmethod
    def output_in(self, part: JsonObject) -> CallOutput | None:
        """Return the output of a call that a part holds; None for another part."""

    def returned_value(self, content: Json) -> Json:
        """Return what a tool returned, given its output's content. JSON in a text stays text."""
        parts = mappings(content)
        if content is None or (parts and all("text" in part and "type" in part for part in parts)):
            return text_of(content)
        return content

    def calls(self, message: JsonObject) -> list[ToolCall]:
        return [
            ToolCall.of(fields, incomplete=part.get("status") == "incomplete")
            for part in self.parts(message)
            if (fields := self.call_fields(part))
        ]

    def outputs(self, message: JsonObject) -> list[CallOutput]:
        return [output for part in self.parts(message) if (output := self.output_in(part))]

    # Reading replies

    reply_path: ClassVar[FieldPath]
    """Where a reply's body holds the list of its parts, or its one message."""
    reply_is_one_message: ClassVar[bool] = False
    stop_reason_path: ClassVar[FieldPath]
    unfinished_reasons: ClassVar[Mapping[str, str]]
    """What became of the reply, for each stop reason after which it is not a whole answer."""
    hides_cut_arguments: ClassVar[bool] = False
    """The arguments of a call that was cut off arrive as a shorter, valid object."""
    model_key: ClassVar[str] = "model"

    def is_reply(self, body: JsonObject) -> bool:
        """Return whether a body is this API's at all, since other APIs may share its path."""
        return self.reply_path[0] in body

    @abstractmethod
    def reply_messages(self, body: JsonObject) -> list[JsonObject]:
        """Return a reply as the messages that a client sends back on its next turn."""

    def echoed(self, message: JsonObject, from_events: bool) -> JsonObject:
        """Return one of `reply_messages` as a client took it from the body or from the events."""
        return message

    def other_choices(self, body: JsonObject) -> list[Json]:
        """Return the messages after the first, where a request asked for several replies."""
        return []

    def other_calls(self, messages: list[JsonObject]) -> Iterable[ToolCall]:
        """Return the calls to those of the client's tools that are not functions."""
        return ()

    def refusal(self, message: JsonObject) -> str:
        """Return a refusal in words, where the API keeps that apart from the text."""
        return ""

    def stop_reason(self, body: JsonObject) -> str:
        return string(value_at(body, self.stop_reason_path))

    def fate(self, body: JsonObject) -> str:
        """Return `CUT_OFF`, `FILTERED` or `DISCARDED`, or "" for a reply that is whole."""
        return self.unfinished_reasons.get(self.stop_reason(body), "")

    def tokens(self, body: JsonObject) -> TokenCounts:
        # Compatible servers mix the names of Chat Completions, Responses and Anthropic.
        usage = mapping(body.get("usage"))
        details = mapping(usage.get("prompt_tokens_details") or usage.get("input_tokens_details"))
        # Anthropic leaves cached tokens out of the input count, and OpenAI includes them.
        read = count(usage.get("cache_read_input_tokens"))
        written = count(usage.get("cache_creation_input_tokens"))
        return TokenCounts(
            count(usage.get("prompt_tokens")) or count(usage.get("input_tokens")) + read + written,
            count(usage.get("completion_tokens")) or count(usage.get("output_tokens")),
            read or count(details.get("cached_tokens")),
            written or count(details.get("cache_write_tokens")),
        )

    # Replies that are fetched later

    def pending_id(self, request: JsonObject, body: JsonObject) -> str:
        """Return the id by which to fetch the reply, if a body only promises one."""
        return ""

    def may_call_tools(self, request: JsonObject) -> bool:
        return bool(self.tools(request))

    def starts_batch(self, path: str, body: JsonObject) -> bool:
        """Return whether a POST starts a batch of this API's requests that may offer tools."""
        return False

    def batch_replies(self, result: JsonObject) -> list[JsonObject]:
        """Return the bodies of the replies in a batch's results, or in one line of them."""
        return []

    # Streams

    framings: ClassVar[tuple[Framing, ...]] = (SERVER_SENT_EVENTS,)
    """The ways in which the API may frame a stream. The usual one comes first."""

    @abstractmethod
    def assemble(self, events: Sequence[Event]) -> Assembled: ...

    @abstractmethod
    def stream_of(self, body: JsonObject) -> Iterable[Event]:
        """Return the shortest usual stream that adds up to a body."""

    def unstreamed(self, assembled: JsonObject) -> JsonObject:
        """Return an assembled body without what it says about its stream."""
        return assembled

    def stream_for(self, request: JsonObject, body: JsonObject) -> Iterable[Event]:
        """Return the stream that a request would have got in place of a whole body."""
        return self.stream_of(body)

    def event_name(self, data: Json) -> str:
        """Return the name that an event with this data usually has."""
        return " ".join(string(mapping(data).get("type")).split())

    def framing_of(self, response: Response) -> Framing | None:
        """Return a response's framing, or None if it is not a stream."""
        return next((framing for framing in self.framings if framing.carries(response)), None)

    def framing_for(self, request: JsonObject) -> Framing:
        """Return the framing that a request gets, if it gets a stream."""
        asked = request.get("stream")
        return next((each for each in self.framings if each.name == asked), self.framings[0])

    # Building

    arguments_are_text: ClassVar[bool] = False
    """A call's arguments are JSON inside a string, and not an object."""
    calls_need_ids: ClassVar[bool] = True
    outputs_share_a_message: ClassVar[bool] = False
    """An output is a part of a user message, and not a message of its own."""

    def message(self, role: str, content: Json) -> JsonObject:
        """Return a message of some text or of a list of parts."""
        return {"role": role, "content": content}

    @abstractmethod
    def text_part(self, text: str) -> JsonObject:
        """Return some text as it stands in a reply."""

    def text_in(self, part: JsonObject) -> str | None:
        """Return the text of a part like those of `text_part`; None for another part."""
        text = part.get("text")
        is_text = part.get("type") in ("text", "output_text")
        return text if is_text and isinstance(text, str) else None

    @abstractmethod
    def call_part(self, fields: CallFields) -> JsonObject: ...

    @abstractmethod
    def output_part(self, output: CallOutput) -> JsonObject:
        """Return an output, whose content is text, as a message or as a part of one."""

    def assistant_messages(self, text: str, calls: list[JsonObject]) -> list[JsonObject]:
        """Return a turn of the model as a request's history holds it. `calls` are `call_part`s."""
        return [self.message("assistant", [self.text_part(text), *calls] if text else calls)]

    # Envelopes

    token_paths: ClassVar[tuple[FieldPath, FieldPath]]
    """Where an envelope counts input and output tokens."""
    total_tokens_path: ClassVar[FieldPath | None] = None

    def split_reply(self, body: JsonObject) -> tuple[JsonObject, list[JsonObject]] | None:
        """Return a body's envelope and the parts of what was said; None for another shape."""
        parts = value_at(body, self.reply_path)
        if parts != mappings(parts):
            return None
        return with_value(body, self.reply_path, MISSING), parts

    def joined_reply(self, envelope: JsonObject, parts: list[JsonObject]) -> JsonObject:
        """Return the body that `split_reply` was given."""
        return mapping(with_value(envelope, self.reply_path, parts))

    @abstractmethod
    def first_envelope(self, request: JsonObject) -> JsonObject:
        """Return the least that a reply's envelope has to hold for the API's SDK."""

    @abstractmethod
    def usual_envelope(
        self, envelope: JsonObject, request: JsonObject, parts: list[JsonObject], is_first: bool
    ) -> JsonObject:
        """Return an envelope with the stop reason, and whatever else follows from the exchange."""


def with_output_notes(part: JsonObject, output: CallOutput, name_key: str = "name") -> JsonObject:
    """Return an output's part with its tool's name and its error flag, if it has those."""
    notes = {"is_error": output.is_error, name_key: output.name}
    return {**part, **{key: value for key, value in notes.items() if value}}
