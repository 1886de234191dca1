"""Ollama's own chat API. Its messages are those of Chat Completions, with three differences.

A call's arguments are an object, a call may have no id, and an output names its tool in
`tool_name`. A stream is lines of JSON, and is what a request gets unless it says otherwise.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from replayeval.core.http import Request
from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers import typed_parts
from replayeval.providers.calls import OLLAMA, CallFields, CallOutput, TokenCounts
from replayeval.providers.events import Assembled, Event
from replayeval.providers.formats import ollama_stream
from replayeval.providers.formats.chat import ChatFormat
from replayeval.providers.framing import JSON_LINES
from replayeval.providers.shapes import count, is_empty
from replayeval.providers.wire_format import CUT_OFF, with_output_notes


class OllamaFormat(ChatFormat):
    api = OLLAMA
    provider = "ollama"
    origin = "http://localhost:11434"
    path_endings = ("/api/chat",)
    unseen_settings = frozenset({"stream", "keep_alive"})
    reply_path = ("message",)
    stop_reason_path = ("done_reason",)
    unfinished_reasons = {"length": CUT_OFF}
    framings = (JSON_LINES,)
    arguments_are_text = False
    calls_need_ids = False
    token_paths = (("prompt_eval_count",), ("eval_count",))
    total_tokens_path = None
    no_text = ""

    def read_request(self, request: Request, body: JsonObject) -> JsonObject | None:
        if not isinstance(body.get("model"), str) or not isinstance(body.get("messages"), list):
            return None
        return {**body, "stream": body.get("stream") is not False}

    def write_request(self, body: JsonObject, deployment: str) -> tuple[str, JsonObject]:
        return "/api/chat", {**body, "stream": bool(body.get("stream"))}

    def plain_settings(self, body: JsonObject) -> JsonObject:
        settings = super().plain_settings(body)
        return {key: value for key, value in settings.items() if not is_empty(value)}

    def wire_message(self, plain: Json) -> Json:
        return typed_parts.wire_message(plain, ("content",))

    def attachments(self, message: JsonObject) -> list[str]:
        return ["image"] if message.get("images") else []

    def is_reply(self, body: JsonObject) -> bool:
        return isinstance(body.get("message"), dict)

    def fate(self, body: JsonObject) -> str:
        return CUT_OFF if body.get("done") is False else super().fate(body)

    def tokens(self, body: JsonObject) -> TokenCounts:
        return TokenCounts(count(body.get("prompt_eval_count")), count(body.get("eval_count")))

    def assemble(self, events: Sequence[Event]) -> Assembled:
        return ollama_stream.assemble(events)

    def stream_of(self, body: JsonObject) -> Iterable[Event]:
        return ollama_stream.stream_of(body)

    def call_part(self, fields: CallFields) -> JsonObject:
        function = {"function": {"name": fields.name, "arguments": fields.arguments}}
        return {"id": fields.id, **function} if fields.id else function

    def output_part(self, output: CallOutput) -> JsonObject:
        call_id = {"tool_call_id": output.call_id} if output.call_id else {}
        message = {"role": "tool", **call_id, "content": output.content}
        return with_output_notes(message, output, name_key="tool_name")

    def first_envelope(self, request: JsonObject) -> JsonObject:
        message = {"role": "assistant", "content": ""}
        return {"model": request.get("model"), "message": message, "done": True}

    def usual_envelope(
        self, envelope: JsonObject, request: JsonObject, parts: list[JsonObject], is_first: bool
    ) -> JsonObject:
        return {**envelope, "done_reason": "stop"}
