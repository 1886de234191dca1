"""OpenAI's Chat Completions, which Azure and most other vendors speak too.

A reply is one message, with its text under `content` and its calls under `tool_calls`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar
from urllib.parse import quote

from replayeval.core.diff import FieldPath
from replayeval.core.http import Request
from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.calls import CHAT, Api, CallFields, CallOutput, ToolCall
from replayeval.providers.events import Assembled, Event
from replayeval.providers.formats import chat_stream, openai_batches
from replayeval.providers.shapes import (
    is_empty,
    mapping,
    mappings,
    string,
    value_at,
    with_value,
    without,
)
from replayeval.providers.wire_format import (
    CUT_OFF,
    DISCARDED,
    FILTERED,
    WireFormat,
    with_output_notes,
)


class ChatFormat(WireFormat):
    api: ClassVar[Api] = CHAT
    provider = "openai"
    origin = "https://api.openai.com"
    path_endings = ("/chat/completions",)
    system_key = None
    reply_path: ClassVar[FieldPath] = ("choices", 0, "message")
    reply_is_one_message = True
    stop_reason_path: ClassVar[FieldPath] = ("choices", 0, "finish_reason")
    unfinished_reasons = {
        "length": CUT_OFF,
        "content_filter": FILTERED,
        "model_length": CUT_OFF,  # Mistral
        "insufficient_system_resource": CUT_OFF,  # DeepSeek
        "error": DISCARDED,  # OpenRouter
    }
    arguments_are_text = True
    token_paths: ClassVar[tuple[FieldPath, FieldPath]] = (
        ("usage", "prompt_tokens"),
        ("usage", "completion_tokens"),
    )
    total_tokens_path: ClassVar[FieldPath | None] = ("usage", "total_tokens")
    no_text: ClassVar[str | None] = None
    """The `content` of a reply that has only calls."""

    def read_request(self, request: Request, body: JsonObject) -> JsonObject | None:
        return body if isinstance(body.get("messages"), list) else None

    def write_request(self, body: JsonObject, deployment: str) -> tuple[str, JsonObject]:
        base = f"/openai/deployments/{quote(deployment)}" if deployment else "/v1"
        return f"{base}/chat/completions", body

    def tools(self, body: JsonObject) -> list[JsonObject]:
        return mappings(body.get("tools") or body.get("functions"))

    def tool_schema(self, tool: JsonObject) -> Json:
        return (mapping(tool.get("function")) or tool).get("parameters")

    def call_fields(self, part: JsonObject) -> CallFields | None:
        if not isinstance(function := part.get("function"), dict):
            return None
        return CallFields(part.get("id"), function.get("name"), function.get("arguments"))

    def calls(self, message: JsonObject) -> list[ToolCall]:
        # Before `tool_calls` there was `function_call`, which some clients still ask for.
        legacy = mapping(message.get("function_call"))
        if legacy and not message.get("tool_calls"):
            return [ToolCall.of(CallFields("", legacy.get("name"), legacy.get("arguments")))]
        return super().calls(message)

    def output_in(self, part: JsonObject) -> CallOutput | None:
        if part.get("role") not in ("tool", "function"):
            return None
        name = string(part.get("name") or part.get("tool_name"))
        call_id = string(part.get("tool_call_id"))
        return CallOutput(call_id, part.get("content"), name, bool(part.get("is_error")))

    def reply_messages(self, body: JsonObject) -> list[JsonObject]:
        return mappings([value_at(body, self.reply_path)])

    def other_choices(self, body: JsonObject) -> list[Json]:
        return [choice.get("message") for choice in mappings(body.get("choices"))[1:]]

    def other_calls(self, messages: list[JsonObject]) -> Iterator[ToolCall]:
        for message in messages:
            for call in mappings(message.get("tool_calls")):
                if custom := mapping(call.get("custom")):
                    args = {"input": custom.get("input")}
                    yield ToolCall(string(call.get("id")), string(custom.get("name")), args)

    def refusal(self, message: JsonObject) -> str:
        return string(message.get("refusal"))

    def starts_batch(self, path: str, body: JsonObject) -> bool:
        return openai_batches.starts_batch(path, body, "/chat/completions")

    def batch_replies(self, result: JsonObject) -> list[JsonObject]:
        return openai_batches.replies_in(result, "choices")

    def assemble(self, events: Sequence[Event]) -> Assembled:
        return chat_stream.assemble(events)

    def stream_of(self, body: JsonObject) -> Iterable[Event]:
        return chat_stream.stream_of(body)

    def unstreamed(self, assembled: JsonObject) -> JsonObject:
        if not (choices := mappings(assembled.get("choices"))):
            return assembled
        return {**assembled, "choices": [without(c, chat_stream.ROLE_REPEATS) for c in choices]}

    def stream_for(self, request: JsonObject, body: JsonObject) -> Iterable[Event]:
        # Usage comes in a chunk with no choices, which a client must ask for.
        wants_usage = value_at(request, ("stream_options", "include_usage"))
        return self.stream_of(body if wants_usage else without(body, "usage"))

    def event_name(self, data: Json) -> str:
        return ""

    def text_part(self, text: str) -> JsonObject:
        return {"content": text} if text else {}

    def call_part(self, fields: CallFields) -> JsonObject:
        function = {"name": fields.name, "arguments": fields.arguments}
        return {"id": fields.id, "type": "function", "function": function}

    def output_part(self, output: CallOutput) -> JsonObject:
        message = {"role": "tool", "tool_call_id": output.call_id, "content": output.content}
        return with_output_notes(message, output)

    def assistant_messages(self, text: str, calls: list[JsonObject]) -> list[JsonObject]:
        called = {"tool_calls": calls} if calls else {}
        return [{"role": "assistant", **self.text_part(text), **called}]

    def split_reply(self, body: JsonObject) -> tuple[JsonObject, list[JsonObject]] | None:
        if not (message := mapping(value_at(body, self.reply_path))):
            return None
        said = {
            key: value for key, value in without(message, "role").items() if not is_empty(value)
        }
        # `content` stays in the envelope, so that a reply with text and one without share it.
        rest = without(message, *(said.keys() - {"content"}))
        if "content" in said:
            rest["content"] = self.no_text
        return with_value(body, self.reply_path, rest), [said]

    def joined_reply(self, envelope: JsonObject, parts: list[JsonObject]) -> JsonObject:
        message = {**mapping(value_at(envelope, self.reply_path)), **parts[0]}
        return mapping(with_value(envelope, self.reply_path, message))

    def first_envelope(self, request: JsonObject) -> JsonObject:
        return {
            "id": "reply",
            "object": "chat.completion",
            "created": 0,
            "choices": [{"index": 0, "message": {"role": "assistant", "content": None}}],
            "model": request.get("model"),
            "usage": {},
        }

    def usual_envelope(
        self, envelope: JsonObject, request: JsonObject, parts: list[JsonObject], is_first: bool
    ) -> JsonObject:
        reason = "tool_calls" if "tool_calls" in parts[0] else "stop"
        return mapping(with_value(envelope, self.stop_reason_path, reason))
