"""Conversations as Chat Completions messages.

Until a case starts, arguments and results stay values, because `$id_of` in them needs the state.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from replayeval.core.jsontext import Json, JsonObject, dumps
from replayeval.service.state import Address, with_ids


def next_call_id(messages: Sequence[JsonObject]) -> str:
    made = sum(len(message.get("tool_calls") or ()) for message in messages)
    return f"call_{made + 1}"


def tool_call(id: str, name: str, args: Json) -> JsonObject:
    call = {"id": id, "type": "function", "function": {"name": name, "arguments": args}}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


def tool_result(id: str, result: Json) -> JsonObject:
    return {"role": "tool", "tool_call_id": id, "content": result}


def for_agent(messages: Sequence[JsonObject], id_of: Callable[[Address], Json]) -> list[JsonObject]:
    """Return a fresh copy with ids filled in, and arguments and results as JSON text."""
    sent: list[JsonObject] = with_ids(list(messages), id_of)
    for message in sent:
        if message["role"] == "tool" and not _is_content(message.get("content")):
            message["content"] = dumps(message.get("content"))
        for call in message.get("tool_calls") or ():
            call.setdefault("type", "function")
            function = call["function"]
            if not isinstance(function.get("arguments"), str):
                function["arguments"] = dumps(function.get("arguments") or {})
    return sent


def _is_content(value: Json) -> bool:
    if isinstance(value, list) and value:
        return all(isinstance(part, dict) and part.keys() == {"type", "text"} for part in value)
    return isinstance(value, str)
