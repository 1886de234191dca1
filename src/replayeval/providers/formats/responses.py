"""OpenAI's Responses. A text, a call and an output are each an item, so a message is one part."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import quote

from replayeval.core.http import Request
from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.calls import RESPONSES, CallFields, CallOutput, ToolCall
from replayeval.providers.events import Assembled, Event
from replayeval.providers.formats import openai_batches, responses_stream
from replayeval.providers.formats.responses_stream import WHEN_DONE
from replayeval.providers.shapes import mapping, mappings, string, value_at, without
from replayeval.providers.wire_format import (
    CUT_OFF,
    DISCARDED,
    FILTERED,
    WireFormat,
    with_output_notes,
)

_ARGUMENT_KEYS: tuple[str, ...] = ("input", "action", "operation")
_REPEATED_FROM_REQUEST = ("instructions", "previous_response_id", "tool_choice")


class ResponsesFormat(WireFormat):
    api = RESPONSES
    provider = "openai-responses"
    origin = "https://api.openai.com"
    path_endings = ("/responses",)
    messages_key = "input"
    system_key = "instructions"
    signature_keys = WireFormat.signature_keys | {WHEN_DONE}
    reply_path = ("output",)
    stop_reason_path = ("status",)
    unfinished_reasons = {
        "incomplete": CUT_OFF,
        "max_output_tokens": CUT_OFF,
        "content_filter": FILTERED,
        "failed": DISCARDED,
        "cancelled": DISCARDED,
    }
    arguments_are_text = True
    token_paths = (("usage", "input_tokens"), ("usage", "output_tokens"))
    total_tokens_path = ("usage", "total_tokens")

    def read_request(self, request: Request, body: JsonObject) -> JsonObject | None:
        has_input = not body.keys().isdisjoint(("input", "previous_response_id", "conversation"))
        has_stored_prompt = isinstance(body.get("prompt"), dict)
        return body if ("model" in body and has_input) or has_stored_prompt else None

    def write_request(self, body: JsonObject, deployment: str) -> tuple[str, JsonObject]:
        base = f"/openai/deployments/{quote(deployment)}" if deployment else "/v1"
        return f"{base}/responses", body

    def tool_schema(self, tool: JsonObject) -> Json:
        return tool.get("parameters")

    def text(self, message: JsonObject) -> str:
        return super().text(message) if message.get("type", "message") == "message" else ""

    def call_fields(self, part: JsonObject) -> CallFields | None:
        if part.get("type") != "function_call":
            return None
        return CallFields(part.get("call_id"), part.get("name"), part.get("arguments"))

    def output_in(self, part: JsonObject) -> CallOutput | None:
        if not string(part.get("type")).endswith("_call_output"):
            return None
        return CallOutput(string(part.get("call_id")), part.get("output"), string(part.get("name")))

    def is_reply(self, body: JsonObject) -> bool:
        return "output" in body or body.get("object") == "response"

    def reply_messages(self, body: JsonObject) -> list[JsonObject]:
        return mappings(body.get("output"))

    def echoed(self, message: JsonObject, from_events: bool) -> JsonObject:
        final = without(message, WHEN_DONE)
        return {**final, **mapping(message.get(WHEN_DONE))} if from_events else final

    def other_calls(self, messages: list[JsonObject]) -> Iterator[ToolCall]:
        for item in messages:
            kind, call_id = string(item.get("type")), string(item.get("call_id"))
            if not call_id or not kind.endswith("_call") or kind == "function_call":
                continue
            # A call that the provider ran itself has its output in the same reply.
            if sum(other.get("call_id") == call_id for other in messages) == 1:
                args = {key: item[key] for key in _ARGUMENT_KEYS if key in item}
                yield ToolCall(
                    call_id, string(item.get("name")) or kind.removesuffix("_call"), args
                )

    def refusal(self, message: JsonObject) -> str:
        return "".join(string(part.get("refusal")) for part in mappings(message.get("content")))

    def stop_reason(self, body: JsonObject) -> str:
        reason = string(value_at(body, ("incomplete_details", "reason")))
        return reason if reason in self.unfinished_reasons else super().stop_reason(body)

    def pending_id(self, request: JsonObject, body: JsonObject) -> str:
        is_pending = request.get("background") and body.get("status") in ("queued", "in_progress")
        return string(body.get("id")) if is_pending else ""

    def may_call_tools(self, request: JsonObject) -> bool:
        return super().may_call_tools(request) or "prompt" in request

    def starts_batch(self, path: str, body: JsonObject) -> bool:
        return openai_batches.starts_batch(path, body, "/responses")

    def batch_replies(self, result: JsonObject) -> list[JsonObject]:
        return openai_batches.replies_in(result, "output")

    def assemble(self, events: Sequence[Event]) -> Assembled:
        return responses_stream.assemble(events)

    def stream_of(self, body: JsonObject) -> Iterable[Event]:
        return responses_stream.stream_of(body)

    def unstreamed(self, assembled: JsonObject) -> JsonObject:
        items = [without(item, WHEN_DONE) for item in self.reply_messages(assembled)]
        return {**assembled, "output": items}

    def text_part(self, text: str) -> JsonObject:
        content = [{"type": "output_text", "text": text, "annotations": [], "logprobs": []}]
        return {"type": "message", "role": "assistant", "status": "completed", "content": content}

    def text_in(self, part: JsonObject) -> str | None:
        content = mappings(part.get("content")) if part.get("type") == "message" else []
        return super().text_in(content[0]) if len(content) == 1 else None

    def call_part(self, fields: CallFields) -> JsonObject:
        call = {"call_id": fields.id, "name": fields.name, "arguments": fields.arguments}
        return {"type": "function_call", "status": "completed", **call}

    def output_part(self, output: CallOutput) -> JsonObject:
        item = {"type": "function_call_output", "call_id": output.call_id, "output": output.content}
        return with_output_notes(item, output)

    def assistant_messages(self, text: str, calls: list[JsonObject]) -> list[JsonObject]:
        return [self.message("assistant", text), *calls] if text else calls

    def first_envelope(self, request: JsonObject) -> JsonObject:
        model = request.get("model")
        return {"id": "reply", "object": "response", "created_at": 0, "model": model, "usage": {}}

    def usual_envelope(
        self, envelope: JsonObject, request: JsonObject, parts: list[JsonObject], is_first: bool
    ) -> JsonObject:
        # This API repeats the prompt and the tools in every reply.
        usual = {**envelope, "status": "completed"}
        for name in _REPEATED_FROM_REQUEST:
            if name in request and (is_first or name in envelope):
                usual[name] = request[name]
        tools = request.get("tools")
        if tools and (is_first or len(mappings(envelope.get("tools", tools))) != len(tools)):
            usual["tools"] = tools
        return usual
