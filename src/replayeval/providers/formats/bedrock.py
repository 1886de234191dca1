"""Amazon Bedrock's Converse and ConverseStream.

The path names the model and asks for a stream. A part has no `type`: its key says what it is, as
in `{"text": "Hi"}` or `{"toolUse": {...}}`.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from urllib.parse import quote

from replayeval.core import jsontext
from replayeval.core.http import Request
from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.aws_framing import AWS_EVENTS
from replayeval.providers.calls import BEDROCK, CallFields, CallOutput, TokenCounts
from replayeval.providers.events import Assembled, Event
from replayeval.providers.formats import bedrock_stream
from replayeval.providers.shapes import (
    count,
    is_empty,
    mapping,
    mappings,
    string,
    value_at,
    without,
)
from replayeval.providers.wire_format import CUT_OFF, DISCARDED, FILTERED, WireFormat

_WHOLE, _STREAMED = "/converse", "/converse-stream"


class BedrockFormat(WireFormat):
    api = BEDROCK
    provider = "bedrock"
    origin = "https://bedrock-runtime.us-east-1.amazonaws.com"
    path_endings = (_WHOLE, _STREAMED)
    system_key = "system"
    unseen_settings = frozenset({"stream", "requestMetadata", "performanceConfig", "serviceTier"})
    nesting_keys = ("content", "toolUse", "toolResult")
    id_keys = frozenset({"toolUseId"})
    signature_keys = frozenset({"signature", "redactedContent"})
    reply_path = ("output", "message", "content")
    stop_reason_path = ("stopReason",)
    unfinished_reasons = {
        "max_tokens": CUT_OFF,
        "model_context_window_exceeded": CUT_OFF,
        "guardrail_intervened": FILTERED,
        "content_filtered": FILTERED,
        "refusal": FILTERED,
        "malformed_model_output": DISCARDED,
        "malformed_tool_use": DISCARDED,
    }
    hides_cut_arguments = True
    framings = (AWS_EVENTS,)
    outputs_share_a_message = True
    token_paths = (("usage", "inputTokens"), ("usage", "outputTokens"))
    total_tokens_path = ("usage", "totalTokens")

    def read_request(self, request: Request, body: JsonObject) -> JsonObject | None:
        # A managed prompt may bring all the messages itself.
        has_prompt = isinstance(body.get("messages"), list) or "promptVariables" in body
        if "/model/" not in request.path or not has_prompt:
            return None
        read = dict(body)
        if config := mapping(body.get("toolConfig")):
            read["tools"] = [tool.get("toolSpec", tool) for tool in _uncached(config.get("tools"))]
            read["toolConfig"] = without(config, "tools")
        if system := _uncached(body.get("system")):
            is_only_text = len(system) == 1 and system[0].keys() == {"text"}
            read["system"] = system[0]["text"] if is_only_text else system
        if request.path.rstrip("/").endswith(_STREAMED):
            read["stream"] = True
        return read

    def write_request(self, body: JsonObject, deployment: str) -> tuple[str, JsonObject]:
        sent = without(body, "stream", "tools")
        if isinstance(system := body.get("system"), str):
            sent["system"] = [self.text_part(system)]
        if tools := [{"toolSpec": tool} if "name" in tool else tool for tool in self.tools(body)]:
            sent["toolConfig"] = {"tools": tools, **mapping(body.get("toolConfig"))}
        ending = _STREAMED if body.get("stream") else _WHOLE
        return f"/model/{quote(deployment, safe='')}{ending}", sent

    def plain_settings(self, body: JsonObject) -> JsonObject:
        settings = super().plain_settings(body)
        return {key: value for key, value in settings.items() if not is_empty(value)}

    def system_text(self, body: JsonObject) -> str:
        return string(body.get("system")) or self.text({"content": body.get("system")})

    def tool_schema(self, tool: JsonObject) -> Json:
        return value_at(tool, ("inputSchema", "json"))

    def plain_message(self, message: Json) -> Json:
        if not isinstance(mapping(message).get("content"), list):
            return message
        return {**message, "content": [_plain_part(part) for part in _uncached(message["content"])]}

    def wire_message(self, plain: Json) -> Json:
        return plain

    def payload_key(self, part: JsonObject) -> str:
        return "input" if "input" in part else "json"

    def parts(self, message: JsonObject) -> list[JsonObject]:
        return mappings(message.get("content"))

    def text(self, message: JsonObject) -> str:
        return "".join(
            self.text_in(part) or self.text(mapping(part.get("citationsContent")))
            for part in self.parts(message)
        )

    def attachments(self, message: JsonObject) -> list[str]:
        keys = (key for part in self.parts(message) for key in part)
        return [key for key in keys if key in ("image", "document", "video", "audio")]

    def call_fields(self, part: JsonObject) -> CallFields | None:
        call = part.get("toolUse")
        if not isinstance(call, dict) or call.get("type") == "server_tool_use":
            return None
        return CallFields(call.get("toolUseId"), call.get("name"), call.get("input"))

    def output_in(self, part: JsonObject) -> CallOutput | None:
        if not isinstance(output := part.get("toolResult"), dict):
            return None
        content = output.get("content")
        if len(blocks := mappings(content)) == 1:
            content = blocks[0].get("json", blocks[0].get("text", content))
        call_id, is_error = string(output.get("toolUseId")), output.get("status") == "error"
        return CallOutput(call_id, content, is_error=is_error)

    def reply_messages(self, body: JsonObject) -> list[JsonObject]:
        parts = mappings(value_at(body, self.reply_path))
        return [self.message("assistant", parts)] if parts else []

    def tokens(self, body: JsonObject) -> TokenCounts:
        usage = mapping(body.get("usage"))
        read = count(usage.get("cacheReadInputTokens"))
        written = count(usage.get("cacheWriteInputTokens"))
        sent = count(usage.get("inputTokens")) + read + written
        return TokenCounts(sent, count(usage.get("outputTokens")), read, written)

    def assemble(self, events: Sequence[Event]) -> Assembled:
        return bedrock_stream.assemble(events)

    def stream_of(self, body: JsonObject) -> Iterable[Event]:
        return bedrock_stream.stream_of(body)

    def message(self, role: str, content: Json) -> JsonObject:
        parts = [self.text_part(content)] if isinstance(content, str) else content
        return {"role": role, "content": parts}

    def text_part(self, text: str) -> JsonObject:
        return {"text": text}

    def text_in(self, part: JsonObject) -> str | None:
        return text if isinstance(text := part.get("text"), str) else None

    def call_part(self, fields: CallFields) -> JsonObject:
        return {"toolUse": {"toolUseId": fields.id, "name": fields.name, "input": fields.arguments}}

    def output_part(self, output: CallOutput) -> JsonObject:
        result = {"toolUseId": output.call_id, "content": [self.text_part(output.content)]}
        return {"toolResult": {**result, "status": "error"} if output.is_error else result}

    def first_envelope(self, request: JsonObject) -> JsonObject:
        output = {"message": {"role": "assistant"}}
        return {"output": output, "usage": {}, "metrics": {"latencyMs": 0}}

    def usual_envelope(
        self, envelope: JsonObject, request: JsonObject, parts: list[JsonObject], is_first: bool
    ) -> JsonObject:
        has_calls = any(map(self.call_fields, parts))
        return {**envelope, "stopReason": "tool_use" if has_calls else "end_turn"}


def _uncached(blocks: Json) -> list[JsonObject]:
    return [block for block in mappings(blocks) if "cachePoint" not in block]


def _plain_part(part: JsonObject) -> JsonObject:
    if call := mapping(part.get("toolUse")):
        # `tool_use` is the type of every call that is not the provider's own.
        return {
            **part,
            "toolUse": without(call, "type") if call.get("type") == "tool_use" else call,
        }
    if not (output := mapping(part.get("toolResult"))):
        return part
    plain = without(output, "status") if output.get("status") == "success" else dict(output)
    plain["content"] = [_parsed_block(block) for block in mappings(output.get("content"))]
    return {**part, "toolResult": plain}


def _parsed_block(block: JsonObject) -> JsonObject:
    """Return a block of JSON text as a block of JSON, so that a change in it shows by field."""
    value = jsontext.loads_container(string(block.get("text")))
    return block if isinstance(value, str) else {"json": value}
