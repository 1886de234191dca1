"""JSON values with slots, such as `{data: "{{item}}", message: "no {{id}} here"}`.

A slot names a value in a context, and may pass it through filters. A slot that stands alone keeps
its value's type, and takes its key away if there is no value. With the item `{name: a, size: 3}`:

    {n: "{{item.size}}"}           gives {n: 3}
    {n: "is {{item.name|upper}}"}  gives {n: "is A"}
    {n: "{{item.owner}}"}          gives {}
    {n: "by {{item.owner}}"}       raises `Unfilled`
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
from replayeval.service.fields import steps, text_of
from replayeval.service.invented import Invented, unmarked

Context: TypeAlias = Mapping[str, Json]

SLOT = re.compile(r"\{\{([^{}]+)\}\}")
SPREAD = "..."
"""The key whose value's fields are copied into the mapping around it."""
VARIES = "$varies"
"""The key of `{$varies: EXAMPLE}`: a value such as a request id, for which the example stands."""
STAND_IN = "$stand_in"
"""The key of `{$stand_in: EXAMPLE}`: a value that no rule gives, which answers name as such."""
OMIT = "{{omit}}"

_CONSTANTS: Context = {"braces": "{{", "nothing": "", "omit": MISSING}
ROOTS = frozenset(
    {"item", "old", "fresh", "latest", "first", "id", "parent", "keys", "etag"}
    | {"method", "url", "path", "search", "base"}
    | {"body", "text", "query", "field", "value", "other", *_CONSTANTS}
    | {"linked", "children", "computed", "ids"}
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
    "capitalize": str.capitalize,
    "strip": str.strip,
    "slug": lambda value: re.sub(r"[^a-z0-9]+", "-", str.lower(value)).strip("-"),
    "slugify": lambda value: "-".join(
        re.findall(r"\w+", re.sub(r"[^\w\s-]", "", str.lower(value)))
    ),
    "snake": lambda value: re.sub(r"[^a-z0-9]+", "_", str.lower(value)).strip("_"),
    "url": lambda value: quote(text_of(value), safe="", errors="replace"),
    "length": len,
    "or_omit": lambda value: value or MISSING,
    "pick": lambda rows, *names: [{n: row[n] for n in names if n in row} for row in rows],
}


class Unfilled(Exception):
    """A slot has no value here. The argument is the slot."""


def slot_value(slot: str, context: Context) -> Json:
    """Return the value of `item.name|upper`, or MISSING."""
    root, path, filters = _parse(slot)
    value = _value_below(context.get(root, _CONSTANTS.get(root, MISSING)), steps(path))
    if not filters or value is MISSING:
        return value
    # These filters leave each stand-in where it is. After any other, the whole result is one.
    keeps_marks = isinstance(value, list) and all(
        f.startswith(("pick", "or_omit")) for f in filters
    )
    value, stand_ins = (value, []) if keeps_marks else unmarked(value)
    for name in filters:
        try:
            function, *arguments = name.split(" ")
            value = FILTERS[function](value, *arguments)
        except (KeyError, TypeError, ValueError):
            raise Unfilled(slot) from None
    return Invented(value) if stand_ins else value


def _value_below(value: Json, path: tuple[str, ...]) -> Json:
    """Return what stands at a path, or MISSING. Any part of a stand-in is a stand-in."""
    for depth, step in enumerate(path):
        if isinstance(value, dict):
            value = value.get(step, MISSING)
        elif isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        elif isinstance(value, Invented):
            return Invented(_value_below(value.value, path[depth:]))
        else:
            return MISSING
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
        return _render_sentence(template, context)
    if isinstance(template, dict):
        if STAND_IN in template:
            return Invented(render(template[STAND_IN], context))
        if VARIES in template:
            return render(template[VARIES], context)
        return _render_mapping(template, context)
    if isinstance(template, list):
        items = (render(part, context) for part in template)
        return [item for item in items if item is not MISSING]
    return template


def render_text(template: str, context: Context) -> str:
    """Return text with its slots filled, for a place where a stand-in could not be named."""
    text = _render_sentence(template, context) if "{{" in template else template
    if isinstance(text, Invented):
        raise Unfilled(template)
    return text


def _render_sentence(template: str, context: Context) -> str | Invented:
    stand_ins: list[FieldPath] = []

    def fill(match: re.Match[str]) -> str:
        value, places = unmarked(slot_value(match[1], context))
        if value is MISSING:
            raise Unfilled(match[1])
        stand_ins.extend(places)
        return text_of(value)

    text = SLOT.sub(fill, template)
    return Invented(text) if stand_ins else text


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
        mark = "{{nothing}}" if value in (SPREAD, VARIES, STAND_IN) else ""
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


def count_stand_ins(template: Json) -> int:
    if isinstance(template, dict):
        return 1 if STAND_IN in template else sum(map(count_stand_ins, template.values()))
    return sum(map(count_stand_ins, template)) if isinstance(template, list) else 0


def misfits(template: Json, context: Context, value: Json) -> list[FieldPath]:
    """Return where a template fails to give a value, stand-ins and varying places aside."""
    try:
        rendered, excused = unmarked(render(template, context))
    except Unfilled:
        return [()]
    excused += varying_places(template)
    places = (difference.path for difference in differences(rendered, value))
    return [place for place in places if not any(place[: len(at)] == at for at in excused)]


def varying_places(template: Json, place: FieldPath = ()) -> Iterator[FieldPath]:
    """Yield the places of a template that hold generated values which no item keeps."""
    if isinstance(template, str):
        if "{{fresh." in template or "{{latest." in template:
            yield place
    elif isinstance(template, dict) and VARIES in template:
        yield place
    elif isinstance(template, dict | list):
        for step, part in template.items() if isinstance(template, dict) else enumerate(template):
            yield from varying_places(part, (*place, step))
