"""Reading a history of Chat Completions messages, as programs send them and as people type them."""

from __future__ import annotations

from replayeval.core import jsontext
from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.calls import ToolCall

SYSTEM_ROLES = ("system", "developer")


def content_parts(message: JsonObject) -> list[JsonObject]:
    """Return a message's content as parts, without empty text. Plain data becomes JSON text."""
    content: Json = message.get("content")
    if _is_parts(content):
        return list(content)
    return [] if content in (None, "") else [{"type": "text", "text": _as_text(content)}]


def content_text(message: JsonObject) -> str:
    content = message.get("content")
    if isinstance(content, str):
        return content
    return "".join(part.get("text", "") for part in content_parts(message))


def tool_calls(message: JsonObject) -> list[ToolCall]:
    return [_tool_call(call) for call in message.get("tool_calls") or []]


def arguments_text(call: ToolCall) -> str:
    return jsontext.dumps(call.args) if call.malformed is None else call.malformed


def _tool_call(call: JsonObject) -> ToolCall:
    name, written = call["function"]["name"], call["function"].get("arguments") or {}
    args = jsontext.parsed_if_text(written)
    if isinstance(args, dict):
        return ToolCall(call["id"], name, args)
    return ToolCall(call["id"], name, {}, malformed=_as_text(written))


def _is_parts(content: Json) -> bool:
    if not isinstance(content, list) or not content:
        return False
    # A part keeps its payload under the name of its type; a tool's list of records does not.
    return all(isinstance(part, dict) and str(part.get("type")) in part for part in content)


def _as_text(value: Json) -> str:
    return value if isinstance(value, str) else jsontext.dumps(value)
