"""Reading JSON that may not have the shape its API promises."""

from __future__ import annotations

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
