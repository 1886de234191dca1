"""Text, tool calls and results, written the usual way of each API."""

from __future__ import annotations

from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.calls import ANTHROPIC, CHAT, Api


def text_part(api: Api, text: str) -> JsonObject:
    """Return a reply's text as a message (Chat Completions), a block or an output item."""
    if api == CHAT:
        return {"content": text} if text else {}
    if api == ANTHROPIC:
        return {"type": "text", "text": text}
    content = [{"type": "output_text", "text": text, "annotations": [], "logprobs": []}]
    return {"type": "message", "role": "assistant", "status": "completed", "content": content}


def call_part(api: Api, call_id: Json, name: Json, arguments: Json) -> JsonObject:
    if api == CHAT:
        return {
            "id": call_id,
            "type": "function",
            "function": {"name": name, "arguments": arguments},
        }
    if api == ANTHROPIC:
        return {"type": "tool_use", "id": call_id, "name": name, "input": arguments}
    call = {"call_id": call_id, "name": name, "arguments": arguments}
    return {"type": "function_call", "status": "completed", **call}


def call_fields(api: Api, part: Json) -> tuple[Json, Json, Json] | None:
    """Return the id, name and arguments of what `call_part` makes, or None for anything else."""
    if not isinstance(part, dict):
        return None
    if api == CHAT and isinstance(function := part.get("function"), dict):
        return part.get("id"), function.get("name"), function.get("arguments")
    if api == ANTHROPIC and part.get("type") == "tool_use":
        return part.get("id"), part.get("name"), part.get("input")
    if api not in (CHAT, ANTHROPIC) and part.get("type") == "function_call":
        return part.get("call_id"), part.get("name"), part.get("arguments")
    return None


def result_part(api: Api, call_id: Json, text: str) -> JsonObject:
    """Return a tool's result: a message, or for Anthropic a block of a user message."""
    if api == CHAT:
        return {"role": "tool", "tool_call_id": call_id, "content": text}
    if api == ANTHROPIC:
        return {"type": "tool_result", "tool_use_id": call_id, "content": text}
    return {"type": "function_call_output", "call_id": call_id, "output": text}


def assistant_messages(api: Api, text: str, calls: list[JsonObject]) -> list[JsonObject]:
    """Return a turn of the model as a request's history holds it. `calls` are `call_part`s."""
    if api == CHAT:
        called = {"tool_calls": calls} if calls else {}
        return [{"role": "assistant", **text_part(api, text), **called}]
    if api == ANTHROPIC:
        return [{"role": "assistant", "content": [text_part(api, text), *calls] if text else calls}]
    return [{"role": "assistant", "content": text}, *calls] if text else calls
