"""Anthropic's Messages, as Anthropic serves it, and on Vertex AI and Bedrock's InvokeModel."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from urllib.parse import quote

from replayeval.core.http import Request
from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.aws_framing import AWS_CHUNKS
from replayeval.providers.calls import ANTHROPIC, CallFields, CallOutput
from replayeval.providers.events import Assembled, Event
from replayeval.providers.formats import anthropic_stream
from replayeval.providers.framing import SERVER_SENT_EVENTS
from replayeval.providers.shapes import mapping, mappings, string, value_at, without
from replayeval.providers.typed_parts import plain_content
from replayeval.providers.wire_format import (
    CUT_OFF,
    DISCARDED,
    FILTERED,
    WireFormat,
    with_output_notes,
)

_BEDROCK_STREAM = "/invoke-with-response-stream"


class AnthropicFormat(WireFormat):
    api = ANTHROPIC
    provider = "anthropic"
    origin = "https://api.anthropic.com"
    path_endings = ("/messages", ":rawPredict", ":streamRawPredict", "/invoke", _BEDROCK_STREAM)
    system_key = "system"
    reply_path = ("content",)
    stop_reason_path = ("stop_reason",)
    unfinished_reasons = {
        "max_tokens": CUT_OFF,
        "model_context_window_exceeded": CUT_OFF,
        "refusal": FILTERED,
        "schema_enforcement_failed": DISCARDED,
    }
    hides_cut_arguments = True
    framings = (SERVER_SENT_EVENTS, AWS_CHUNKS)
    outputs_share_a_message = True
    token_paths = (("usage", "input_tokens"), ("usage", "output_tokens"))

    def read_request(self, request: Request, body: JsonObject) -> JsonObject | None:
        names_model = "model" in body or "anthropic_version" in body
        if not names_model or not isinstance(body.get("messages"), list):
            return None
        is_bedrock_stream = request.path.endswith(_BEDROCK_STREAM)
        return {**body, "stream": AWS_CHUNKS.name} if is_bedrock_stream else body

    def write_request(self, body: JsonObject, deployment: str) -> tuple[str, JsonObject]:
        if not deployment:
            return "/v1/messages", body
        if string(body.get("anthropic_version")).startswith("bedrock"):
            ending = _BEDROCK_STREAM if body.get("stream") else "/invoke"
            return f"/model/{quote(deployment, safe=':')}{ending}", without(body, "stream")
        ending = ":streamRawPredict" if body.get("stream") else ":rawPredict"
        return f"/v1/publishers/anthropic/models/{quote(deployment, safe='@')}{ending}", body

    def plain_settings(self, body: JsonObject) -> JsonObject:
        settings = super().plain_settings(body)
        if "system" in settings:
            settings["system"] = plain_content(settings["system"])
        return settings

    def tool_schema(self, tool: JsonObject) -> Json:
        return tool.get("input_schema")

    def call_fields(self, part: JsonObject) -> CallFields | None:
        if part.get("type") != "tool_use":
            return None
        return CallFields(part.get("id"), part.get("name"), part.get("input"))

    def output_in(self, part: JsonObject) -> CallOutput | None:
        if part.get("type") != "tool_result":
            return None
        call_id, name = string(part.get("tool_use_id")), string(part.get("name"))
        return CallOutput(call_id, part.get("content"), name, bool(part.get("is_error")))

    def reply_messages(self, body: JsonObject) -> list[JsonObject]:
        return [self.message("assistant", body["content"])] if body.get("content") else []

    def starts_batch(self, path: str, body: JsonObject) -> bool:
        requests = (mapping(each.get("params")) for each in mappings(body.get("requests")))
        return path.endswith("/messages/batches") and any(map(self.may_call_tools, requests))

    def batch_replies(self, result: JsonObject) -> list[JsonObject]:
        return mappings([value_at(result, ("result", "message"))]) if "custom_id" in result else []

    def assemble(self, events: Sequence[Event]) -> Assembled:
        return anthropic_stream.assemble(events)

    def stream_of(self, body: JsonObject) -> Iterable[Event]:
        return anthropic_stream.stream_of(body)

    def text_part(self, text: str) -> JsonObject:
        return {"type": "text", "text": text}

    def call_part(self, fields: CallFields) -> JsonObject:
        return {"type": "tool_use", "id": fields.id, "name": fields.name, "input": fields.arguments}

    def output_part(self, output: CallOutput) -> JsonObject:
        block = {"type": "tool_result", "tool_use_id": output.call_id, "content": output.content}
        return with_output_notes(block, output)

    def first_envelope(self, request: JsonObject) -> JsonObject:
        return {
            "id": "reply",
            "type": "message",
            "role": "assistant",
            "stop_sequence": None,
            "model": request.get("model"),
            "usage": {},
        }

    def usual_envelope(
        self, envelope: JsonObject, request: JsonObject, parts: list[JsonObject], is_first: bool
    ) -> JsonObject:
        has_calls = any(map(self.call_fields, parts))
        return {**envelope, "stop_reason": "tool_use" if has_calls else "end_turn"}
