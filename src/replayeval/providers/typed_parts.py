"""The plain form of messages whose parts say their `type`, as OpenAI's and Anthropic's do.

Clients spell one message in many ways. These two mean the same, and the second is the plain form:

    {"role": "tool", "content": [{"type": "text", "text": "{\\"a\\": 1}"}], "name": null}
    {"role": "tool", "content": {"a": 1}}

The shape stays that of the API, so paths into it mean something to whoever wrote the request.
Arguments and tool results are parsed, and are never changed otherwise.
"""

from __future__ import annotations

from collections.abc import Collection

from replayeval.core import jsontext
from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.shapes import mapping

_UNSEEN = frozenset(
    {"status", "index", "annotations", "logprobs", "cache_control"}
    | {"parsed", "parsed_arguments", "parsed_output"}  # The SDKs' helpers add these.
)
_ITEMS_WITH_IDLE_IDS = ("message", "function_call", "function_call_output")
_TEXT_PARTS = ("text", "input_text", "output_text")
_DIRECT_CALLER = {"type": "direct"}


def plain_message(message: Json) -> Json:
    """Return a message, or an item of the Responses API, in plain form."""
    plain = _plain_part(message)
    if isinstance(plain, dict) and (kind := plain.get("type", "message")) in _ITEMS_WITH_IDLE_IDS:
        if "role" in plain or "call_id" in plain:
            plain.pop("id", None)
        if kind == "message":
            plain.pop("type", None)
    return plain


def _plain_part(part: Json) -> Json:
    if not isinstance(part, dict):
        return part
    plain: JsonObject = {}
    for key, value in part.items():
        if key in _UNSEEN:
            continue
        if key in ("content", "output", "tool_calls"):
            value = plain_content(value)
        elif key in ("function", "function_call"):
            value = _plain_part(value)
        elif key == "caller" and value == _DIRECT_CALLER:
            continue
        if value or type(value) in (int, float):
            plain[key] = value
    if isinstance(payload := plain.get(key := payload_key(plain)), str):
        plain[key] = jsontext.loads_container(payload)
    return plain


def plain_content(content: Json) -> Json:
    """Return a list of parts in plain form, or just the text if that is all that it holds."""
    if not isinstance(content, list):
        return content
    parts = [_plain_part(part) for part in content]
    only = mapping(parts[0]) if len(parts) == 1 else {}
    if only.get("type") in _TEXT_PARTS and only.keys() <= {"type", "text"}:
        return only.get("text", "")
    return parts


def payload_key(part: JsonObject) -> str:
    """Return the field of a message or part that holds a tool's arguments or result, if any."""
    kind = part.get("type")
    if kind == "tool_result" or part.get("role") in ("tool", "function"):
        return "content"
    if kind == "function_call_output":
        return "output"
    if "arguments" in part:
        return "arguments"
    return "input" if kind == "tool_use" else ""


def wire_message(plain: Json, sent_as_text: Collection[str]) -> Json:
    """Return a plain message with the payloads under the keys `sent_as_text` as JSON text again."""
    if isinstance(plain, list):
        return [wire_message(part, sent_as_text) for part in plain]
    if not isinstance(plain, dict):
        return plain
    payload = payload_key(plain)
    wire = {
        key: value if key == payload else wire_message(value, sent_as_text)
        for key, value in plain.items()
    }
    value = plain.get(payload)
    if payload in sent_as_text and isinstance(value, dict | list) and not _is_parts(value):
        wire[payload] = jsontext.dumps(value)
    return wire


def _is_parts(value: Json) -> bool:
    return isinstance(value, list) and bool(value) and all("type" in mapping(p) for p in value)
