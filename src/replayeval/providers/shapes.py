"""Reading JSON that may not have the shape its API promises."""

from __future__ import annotations

from replayeval.core.diff import MISSING, FieldPath
from replayeval.core.jsontext import Json, JsonObject


def mapping(value: Json) -> JsonObject:
    return value if isinstance(value, dict) else {}


def mappings(value: Json) -> list[JsonObject]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def string(value: Json) -> str:
    return value if isinstance(value, str) else ""


def count(value: Json) -> int:
    return value if type(value) is int else 0


def is_empty(value: Json) -> bool:
    return value is None or value in ("", [], {})


def text_of(content: Json) -> str:
    """Return the text of a message's content: a string, or a list of parts."""
    if isinstance(content, str):
        return content
    kinds = ("text", "output_text", "input_text")
    return "".join(
        string(part.get("text")) for part in mappings(content) if part.get("type") in kinds
    )


def value_at(value: Json, path: FieldPath) -> Json:
    """Return what stands at a path of keys and indexes, or None if there is no such place."""
    for step in path:
        if isinstance(step, str):
            value = mapping(value).get(step)
        else:
            value = value[step] if isinstance(value, list) and step < len(value) else None
    return value


def with_value(holder: Json, path: FieldPath, value: Json) -> Json:
    """Return a copy with a value at a path, which is made if need be. `MISSING` removes a key."""
    if not path:
        return value
    step = path[0]
    inner = with_value(value_at(holder, (step,)), path[1:], value)
    if isinstance(step, int):
        items = holder if isinstance(holder, list) else []
        return [*items[:step], inner, *items[step + 1 :]]
    changed = {**mapping(holder), step: inner}
    if inner is MISSING:
        del changed[step]
    return changed


def without(value: JsonObject, *keys: str) -> JsonObject:
    return {key: item for key, item in value.items() if key not in keys}
