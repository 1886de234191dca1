"""JSON values with slots, such as `{data: "{{item}}", message: "no {{id}} here"}`.

A slot that stands alone keeps its value's type, and takes its key away if there is no value.
"""

from __future__ import annotations

import base64
import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import TypeAlias
from urllib.parse import quote

from replayeval.core import jsontext
from replayeval.core.diff import MISSING, FieldPath, differences
from replayeval.core.jsontext import Json, JsonObject
from replayeval.service.fields import text_of, value_at

Context: TypeAlias = Mapping[str, Json]

SLOT = re.compile(r"\{\{([^{}]+)\}\}")
SPREAD = "..."
"""The key whose value's fields are copied into the mapping around it."""
VARIES = "$varies"
"""The key of `{$varies: EXAMPLE}`: a value such as a request id, for which the example stands."""
OMIT = "{{omit}}"

_CONSTANTS: Context = {"braces": "{{", "nothing": "", "omit": MISSING}
ROOTS = frozenset(
    {"item", "old", "fresh", "latest", "first", "id", "parent", "keys", "etag"}
    | {"method", "url", "path", "search", "base"}
    | {"body", "text", "query", "field", "value", "other", *_CONSTANTS}
    | {"linked", "children", "computed"}
    | {"items", "total", "count", "page", "pages", "size", "offset", "more", "next", "previous"}
)

FILTERS: dict[str, Callable[..., Json]] = {
    "text": text_of,
    "int": int,
    "json": jsontext.loads,
    "base64": lambda value: base64.b64encode(text_of(value).encode()).decode(),
    "unbase64": lambda value: base64.b64decode(value, validate=True).decode(),
    "lower": str.lower,
    "upper": str.upper,
    "strip": str.strip,
    "slug": lambda value: re.sub(r"[^a-z0-9]+", "-", str.lower(value)).strip("-"),
    "snake": lambda value: re.sub(r"[^a-z0-9]+", "_", str.lower(value)).strip("_"),
    "url": lambda value: quote(text_of(value), safe="", errors="replace"),
    "length": len,
    "pick": lambda rows, *names: [{n: row[n] for n in names if n in row} for row in rows],
}


class Unfilled(Exception):
    """A slot has no value here. The argument is the slot."""


def slot_value(slot: str, context: Context) -> Json:
    """Return the value of `item.name|upper`, or MISSING."""
    root, path, filters = _parse(slot)
    value = value_at(context.get(root, _CONSTANTS.get(root, MISSING)), path)
    for name in filters if value is not MISSING else ():
        try:
            function, *arguments = name.split(" ")
            value = FILTERS[function](value, *arguments)
        except (KeyError, TypeError, ValueError):
            raise Unfilled(slot) from None
    return value


@lru_cache(maxsize=8192)
def _parse(slot: str) -> tuple[str, str, tuple[str, ...]]:
    name, *filters = slot.strip().split("|")
    root, _, path = name.partition(".")
    return root, path, tuple(filters)


def render(template: Json, context: Context) -> Json:
    """Return a template filled in, or MISSING if it is one slot without a value."""
    if isinstance(template, str):
        if "{{" not in template:
            return template
        if whole := SLOT.fullmatch(template):
            return slot_value(whole[1], context)
        return render_text(template, context)
    if isinstance(template, dict):
        varies = VARIES in template
        return render(template[VARIES], context) if varies else _render_mapping(template, context)
    if isinstance(template, list):
        return [item for part in template if (item := render(part, context)) is not MISSING]
    return template


def render_text(template: str, context: Context) -> str:
    def fill(match: re.Match[str]) -> str:
        if (value := slot_value(match[1], context)) is MISSING:
            raise Unfilled(match[1])
        return text_of(value)

    return SLOT.sub(fill, template) if "{{" in template else template


def _render_mapping(template: JsonObject, context: Context) -> JsonObject:
    filled: JsonObject = {}
    for key, part in template.items():
        value = render(part, context)
        if key != SPREAD:
            filled[render_text(key, context)] = value
        elif isinstance(value, dict):
            filled.update(value)
        else:
            raise Unfilled(str(part))
    return {key: value for key, value in filled.items() if value is not MISSING}


def literal(value: Json) -> Json:
    """Return the template that always gives this value."""
    if isinstance(value, str):
        mark = "{{nothing}}" if value in (SPREAD, VARIES) else ""
        return mark + value.replace("{{", "{{braces}}")
    if isinstance(value, dict):
        return {literal(key): literal(item) for key, item in value.items()}
    return [literal(item) for item in value] if isinstance(value, list) else value


def slots(template: Json) -> Iterator[tuple[str, str, tuple[str, ...]]]:
    """Yield the root, path and filters of each slot in a template."""
    if isinstance(template, str):
        yield from map(_parse, SLOT.findall(template))
    elif isinstance(template, dict | list):
        for part in [*template, *template.values()] if isinstance(template, dict) else template:
            yield from slots(part)


def fits(template: Json, context: Context, value: Json) -> bool:
    """Whether a template gives a value, apart from the places that it says vary."""
    try:
        rendered = render(template, context)
    except Unfilled:
        return False
    loose = list(_loose_places(template, ()))
    found = differences(rendered, value)
    return all(any(each.path[: len(place)] == place for place in loose) for each in found)


def _loose_places(template: Json, place: FieldPath) -> Iterator[FieldPath]:
    if isinstance(template, str):
        if "{{fresh." in template or "{{latest." in template:
            yield place
    elif isinstance(template, dict) and VARIES in template:
        yield place
    elif isinstance(template, dict | list):
        for step, part in template.items() if isinstance(template, dict) else enumerate(template):
            yield from _loose_places(part, (*place, step))
