"""Google's `generateContent`, on the Gemini API and on Vertex AI.

The path names the model and asks for a stream. A part has no `type`: its key says what it is, as
in `{"text": "Hi"}` or `{"functionCall": {...}}`. A call may have no id. Google takes its fields in
camelCase or snake_case, and one item in place of a list, so requests are brought into one spelling.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from urllib.parse import quote, unquote

from pydantic.alias_generators import to_camel

from replayeval.core import jsontext
from replayeval.core.http import Request
from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.calls import GEMINI, CallFields, CallOutput, TokenCounts
from replayeval.providers.events import Assembled, Event
from replayeval.providers.formats import gemini_stream
from replayeval.providers.formats.gemini_stream import joined_parts
from replayeval.providers.framing import JSON_ARRAY, SERVER_SENT_EVENTS
from replayeval.providers.shapes import (
    count,
    is_empty,
    mapping,
    mappings,
    string,
    value_at,
    with_value,
    without,
)
from replayeval.providers.wire_format import CUT_OFF, DISCARDED, FILTERED, WireFormat

_WHOLE, _STREAMED = ":generateContent", ":streamGenerateContent"
_FINISHED = ("", "STOP", "FINISH_REASON_UNSPECIFIED")
# Vertex AI's older client asks for numbers in place of these names.
_REASONS_BY_NUMBER = {0: "", 1: "STOP", 2: "MAX_TOKENS", 3: "SAFETY", 4: "RECITATION"}
_FILTERS = ("SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "MODEL_ARMOR")
# An output must be an object, so clients put what a tool returned under one of these keys.
_WRAPPERS = ("output", "result", "return_value")
_STANDARD_BASE64 = str.maketrans("-_", "+/")


class GeminiFormat(WireFormat):
    api = GEMINI
    provider = "gemini"
    origin = "https://generativelanguage.googleapis.com"
    path_endings = (_WHOLE, _STREAMED)
    deployment_pattern = re.compile(r"/(?:models|tunedModels|endpoints)/([^/]+)$")
    messages_key = "contents"
    system_key = "systemInstruction"
    unseen_settings = frozenset({"stream", "labels", "serviceTier", "store"})
    nesting_keys = ("parts", "functionCall", "functionResponse")
    signature_keys = frozenset({"thoughtSignature"})
    reply_path = ("candidates", 0, "content", "parts")
    stop_reason_path = ("candidates", 0, "finishReason")
    unfinished_reasons = {"MAX_TOKENS": CUT_OFF, **dict.fromkeys(_FILTERS, FILTERED)}
    model_key = "modelVersion"
    framings = (SERVER_SENT_EVENTS, JSON_ARRAY)
    calls_need_ids = False
    outputs_share_a_message = True
    token_paths = (("usageMetadata", "promptTokenCount"), ("usageMetadata", "candidatesTokenCount"))
    total_tokens_path = ("usageMetadata", "totalTokenCount")

    def read_request(self, request: Request, body: JsonObject) -> JsonObject | None:
        if "contents" not in body:
            return None
        read: JsonObject = _in_camel_case(body)
        read["contents"] = _joined_turns(map(_spelled_message, _listed(read["contents"])))
        if "generationConfig" in read:
            read["generationConfig"] = _in_camel_case(read["generationConfig"])
        if system := read.get("systemInstruction"):
            parts = self.parts(_spelled_message(system))
            is_only_text = len(parts) == 1 and parts[0].keys() == {"text"}
            read["systemInstruction"] = parts[0]["text"] if is_only_text else {"parts": parts}
        if "tools" in read:
            read["tools"] = list(chain.from_iterable(map(_single_tools, _listed(read["tools"]))))
        if unquote(request.path).rstrip("/").endswith(_STREAMED):
            asks_for_events = any(
                key.lstrip("$") == "alt" and v == "sse" for key, v in request.query
            )
            read["stream"] = True if asks_for_events else JSON_ARRAY.name
        return read

    def write_request(self, body: JsonObject, deployment: str) -> tuple[str, JsonObject]:
        sent = without(body, "stream", "tools")
        if isinstance(system := body.get("systemInstruction"), str):
            sent["systemInstruction"] = {"parts": [self.text_part(system)]}
        if tools := self.tools(body):
            functions = [tool for tool in tools if "name" in tool]
            sent["tools"] = [{"functionDeclarations": functions}] if functions else []
            sent["tools"] += [tool for tool in tools if "name" not in tool]
        ending = _WHOLE
        if body.get("stream"):
            ending = _STREAMED if self.framing_for(body) is JSON_ARRAY else f"{_STREAMED}?alt=sse"
        return f"/v1beta/models/{quote(deployment)}{ending}", sent

    def plain_settings(self, body: JsonObject) -> JsonObject:
        return _without_empty(super().plain_settings(body))

    def system_text(self, body: JsonObject) -> str:
        system = body.get("systemInstruction")
        return string(system) or self.text(mapping(system))

    def tool_schema(self, tool: JsonObject) -> Json:
        return tool.get("parameters") or tool.get("parametersJsonSchema")

    def plain_message(self, message: Json) -> Json:
        if not isinstance(message, dict):
            return message
        parts = [_plain_part(part) for part in self.parts(message)]
        return {**message, "parts": joined_parts(part for part in parts if part)}

    def wire_message(self, plain: Json) -> Json:
        return plain

    def payload_key(self, part: JsonObject) -> str:
        return "args" if "args" in part else "response"

    def parts(self, message: JsonObject) -> list[JsonObject]:
        return mappings(message.get("parts"))

    def text(self, message: JsonObject) -> str:
        return "".join(self.text_in(part) or "" for part in self.parts(message))

    def attachments(self, message: JsonObject) -> list[str]:
        keys = (key for part in self.parts(message) for key in part)
        return [key for key in keys if key in ("inlineData", "fileData")]

    def call_fields(self, part: JsonObject) -> CallFields | None:
        if not isinstance(call := part.get("functionCall"), dict):
            return None
        return CallFields(call.get("id"), call.get("name"), call.get("args"))

    def output_in(self, part: JsonObject) -> CallOutput | None:
        if not isinstance(output := part.get("functionResponse"), dict):
            return None
        call_id, name = string(output.get("id")), string(output.get("name"))
        return CallOutput(call_id, output.get("response"), name)

    def returned_value(self, content: Json) -> Json:
        keys = list(mapping(content))
        return content[keys[0]] if len(keys) == 1 and keys[0] in _WRAPPERS else content

    def is_reply(self, body: JsonObject) -> bool:
        return "candidates" in body or "promptFeedback" in body

    def reply_messages(self, body: JsonObject) -> list[JsonObject]:
        parts = mappings(value_at(body, self.reply_path))
        return [self.message("assistant", parts)] if parts else []

    def other_choices(self, body: JsonObject) -> list[Json]:
        return [candidate.get("content") for candidate in mappings(body.get("candidates"))[1:]]

    def stop_reason(self, body: JsonObject) -> str:
        reason = value_at(body, ("promptFeedback", "blockReason"))
        reason = reason or value_at(body, self.stop_reason_path)
        if isinstance(reason, int):
            return _REASONS_BY_NUMBER.get(reason, str(reason))
        return string(reason)

    def fate(self, body: JsonObject) -> str:
        if value_at(body, ("promptFeedback", "blockReason")):
            return FILTERED
        # Google adds reasons often, and all but STOP have meant that something went wrong.
        return "" if self.stop_reason(body) in _FINISHED else super().fate(body) or DISCARDED

    def tokens(self, body: JsonObject) -> TokenCounts:
        usage = mapping(body.get("usageMetadata"))
        return TokenCounts(
            count(usage.get("promptTokenCount")) + count(usage.get("toolUsePromptTokenCount")),
            count(usage.get("candidatesTokenCount")) + count(usage.get("thoughtsTokenCount")),
            count(usage.get("cachedContentTokenCount")),
        )

    def starts_batch(self, path: str, body: JsonObject) -> bool:
        return path.endswith(":batchGenerateContent")

    def batch_replies(self, result: JsonObject) -> list[JsonObject]:
        # Results are the lines of a file, or stand inside the batch's own description.
        output = result.get("response") or value_at(result, ("metadata", "output"))
        inlined = mappings(value_at(output, ("inlinedResponses", "inlinedResponses")))
        bodies = mappings([line.get("response") for line in inlined or [result]])
        return [body for body in bodies if self.is_reply(body)]

    def assemble(self, events: Sequence[Event]) -> Assembled:
        return gemini_stream.assemble(events)

    def stream_of(self, body: JsonObject) -> Iterable[Event]:
        return gemini_stream.stream_of(body)

    def message(self, role: str, content: Json) -> JsonObject:
        parts = [self.text_part(content)] if isinstance(content, str) else content
        return {"role": "model" if role == "assistant" else role, "parts": parts}

    def text_part(self, text: str) -> JsonObject:
        return {"text": text}

    def text_in(self, part: JsonObject) -> str | None:
        text = part.get("text")
        return text if isinstance(text, str) and not part.get("thought") else None

    def call_part(self, fields: CallFields) -> JsonObject:
        call = {"id": fields.id, "name": fields.name, "args": fields.arguments}
        return {"functionCall": {key: value for key, value in call.items() if value is not None}}

    def output_part(self, output: CallOutput) -> JsonObject:
        value = jsontext.parsed_if_text(output.content)
        response = value if isinstance(value, dict) else {"output": value}
        fields = _without_empty({"id": output.call_id, "name": output.name})
        return {"functionResponse": {**fields, "response": response}}

    def first_envelope(self, request: JsonObject) -> JsonObject:
        return {"candidates": [{"content": {"role": "model"}}], "usageMetadata": {}}

    def usual_envelope(
        self, envelope: JsonObject, request: JsonObject, parts: list[JsonObject], is_first: bool
    ) -> JsonObject:
        return mapping(with_value(envelope, self.stop_reason_path, "STOP"))


def _listed(value: Json) -> list[Json]:
    if isinstance(value, list):
        return value
    return [] if value is None else [value]


def _in_camel_case(value: Json) -> Json:
    """Respell a mapping's own keys. Deeper ones may be the user's, as in a schema or arguments."""
    if not isinstance(value, dict):
        return value
    return {to_camel(key) if "_" in key else key: item for key, item in value.items()}


def _without_empty(value: JsonObject) -> JsonObject:
    return {key: item for key, item in value.items() if not is_empty(item)}


def _spelled_message(message: Json) -> JsonObject:
    if not isinstance(message, dict):
        return {"role": "user", "parts": [{"text": message}]}
    parts = [
        {"text": part} if isinstance(part, str) else _in_camel_case(part)
        for part in _listed(message.get("parts"))
    ]
    return {**message, "role": message.get("role") or "user", "parts": parts}


def _joined_turns(messages: Iterable[JsonObject]) -> list[JsonObject]:
    """Join the model's neighbouring messages, of which Google's SDK keeps one for each chunk.

    A replay sends fewer chunks than the live stream did, and that must not look like drift.
    """
    joined: list[JsonObject] = []
    for message in messages:
        if joined and joined[-1]["role"] == message["role"] == "model":
            joined[-1] = {**joined[-1], "parts": [*joined[-1]["parts"], *message["parts"]]}
        else:
            joined.append(message)
    return joined


def _single_tools(tool: Json) -> list[Json]:
    """Return each function that a tool declares, and then each of Google's own that it turns on."""
    fields = mapping(_in_camel_case(tool))
    functions = [_in_camel_case(each) for each in _listed(fields.get("functionDeclarations"))]
    built_in = without(fields, "functionDeclarations")
    return [*functions, *({key: value} for key, value in built_in.items() if value is not None)]


def _plain_part(part: JsonObject) -> JsonObject:
    plain: JsonObject = {}
    for key, value in _without_empty(part).items():
        if isinstance(value, dict):
            plain[key] = _without_empty(_in_camel_case(value))
        elif value is not False:
            plain[key] = value
    if signature := string(plain.get("thoughtSignature")):
        # Google's SDK sends a signature back in the other alphabet of base64.
        plain["thoughtSignature"] = signature.translate(_STANDARD_BASE64)
    return {} if plain == {"thought": True} else plain
