"""Fields named by dotted paths: `metadata.name`, `0` for an array's first, `a\\.b` for a dot."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from replayeval.core.diff import MISSING, same
from replayeval.core.jsontext import Json, JsonObject, dumps

_STEP = re.compile(r"(?:\\.|[^.])+", re.DOTALL)
_EMPTY_NAME = "\\0"


@lru_cache(maxsize=8192)
def steps(path: str) -> tuple[str, ...]:
    parts = _STEP.findall(path)
    return tuple("" if p == _EMPTY_NAME else re.sub(r"\\([\\.])", r"\1", p) for p in parts)


def below(path: str, name: str) -> str:
    escaped = name.replace("\\", "\\\\").replace(".", "\\.") or _EMPTY_NAME
    return f"{path}.{escaped}" if path else escaped


def is_within(path: str, outer: str) -> bool:
    return path == outer or path.startswith(outer + ".")


def value_at(value: Json, path: str) -> Json:
    """Return what stands at a path, or MISSING. The empty path is the value itself."""
    for step in steps(path):
        if isinstance(value, dict):
            value = value.get(step, MISSING)
        elif isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        else:
            return MISSING
    return value


def list_of(path: str) -> tuple[str, str] | None:
    """Return `("rules", "id")` for `rules.*.id`, which is a place in every row of a list."""
    outer, star, inner = f"{path}.".partition(".*.")
    return (outer, inner.removesuffix(".")) if star else None


def values_at(value: Json, path: str) -> list[Json]:
    """Return what stands at a path, which may be many values if the path has a `*`."""
    if (parts := list_of(path)) is None:
        found = [value_at(value, path)]
    else:
        rows = value_at(value, parts[0])
        found = [value_at(row, parts[1]) for row in rows] if isinstance(rows, list) else []
    return [each for each in found if each is not MISSING]


def with_value(document: JsonObject, path: str, value: Json) -> JsonObject:
    """Return a copy with a value at a path. MISSING removes the field."""
    return _with_value(document, steps(path) or ("",), value)


def _with_value(document: JsonObject, path: tuple[str, ...], value: Json) -> JsonObject:
    name = path[0]
    if len(path) > 1:
        inner = document.get(name)
        if isinstance(inner, list) and len(path) > 2 and isinstance(value_at(inner, path[1]), dict):
            rows = list(inner)
            rows[int(path[1])] = _with_value(rows[int(path[1])], path[2:], value)
            return {**document, name: rows}
        if not isinstance(inner, dict) and value is MISSING:
            return document
        value = _with_value(inner if isinstance(inner, dict) else {}, path[1:], value)
    if value is MISSING:
        return {key: item for key, item in document.items() if key != name}
    return {**document, name: value}


def leaves(value: Json, path: str = "") -> Iterator[tuple[str, Json]]:
    """Yield every field that has no fields of its own. An array counts as one value."""
    if isinstance(value, dict) and (value or not path):
        for name, item in value.items():
            yield from leaves(item, below(path, name))
    else:
        yield path, value


def nodes(value: Json, path: str = "") -> Iterator[tuple[str, Json]]:
    """Yield every field, outer ones first."""
    if isinstance(value, dict):
        for name, item in value.items():
            yield below(path, name), item
            yield from nodes(item, below(path, name))


def text_of(value: Json) -> str:
    """Return a value as it is spelled in a URL or a message."""
    return value if isinstance(value, str) else dumps(value)


def type_of(value: Json) -> str:
    """Return a value's JSON Schema type."""
    if isinstance(value, float):
        return "number"
    names = {str: "string", bool: "boolean", int: "integer", dict: "object", list: "array"}
    return names.get(type(value), "null")


def differing_fields(one: Json, other: Json, path: str = "") -> Iterator[str]:
    """Yield the innermost fields in which two values differ. An array counts as one value."""
    if isinstance(one, dict) and isinstance(other, dict):
        for name in {**one, **other}:
            left, right = one.get(name, MISSING), other.get(name, MISSING)
            yield from differing_fields(left, right, below(path, name))
    elif not same(one, other):
        yield path
