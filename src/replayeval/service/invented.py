"""Stand-ins: values of the right shape for fields that no rule gives.

A stand-in travels through a reply's template wrapped in `Invented`, so wherever it lands, the
answer can say so. An item whose `checksum` is one gives, in a list:

    {"items": [{"name": "a", "checksum": Invented("9f2c")}]}
    -> {"items": [{"name": "a", "checksum": "9f2c"}]}, and the pointer /items/*/checksum
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from replayeval.core.diff import MISSING, FieldPath
from replayeval.core.http import Response
from replayeval.core.jsontext import Json, JsonObject, loads
from replayeval.service.fields import below, is_within, steps, value_at, with_value
from replayeval.service.refusal import Refusal

INVENTED_HEADER = "replayeval-invented"
# The header is a list with commas, and `*` stands for an index.
_FITS_A_POINTER = re.compile(r"(?!\*$)[!-+\--~]+")


@dataclass(frozen=True, slots=True)
class Invented:
    """A value that the service may not have given. MISSING is a field that it may have shown."""

    value: Json


def marked(document: JsonObject, fields: Iterable[str]) -> JsonObject:
    """Return a document with some of its fields wrapped as stand-ins."""
    places = {_nearest_place(document, field) for field in fields}
    for place in places:
        if not any(is_within(place, other) for other in places - {place}):
            document = with_value(document, place, Invented(value_at(document, place)))
    return document


def _nearest_place(document: JsonObject, field: str) -> str:
    """Return a field or, if the mapping that would hold it is not there, that mapping's place."""
    place, path = "", steps(field)
    for depth, step in enumerate(path, 1):
        place = below(place, step)
        holder = value_at(document, place)
        if isinstance(holder, list) and path[depth + 1 :]:
            holder = value_at(holder, path[depth])  # The rest lies in one of its rows.
        if not isinstance(holder, dict):
            break
    return place


def unmarked(value: Json) -> tuple[Json, list[FieldPath]]:
    """Return a value as plain JSON, and the places that held stand-ins."""
    places: list[FieldPath] = []

    def unwrap(part: Json, place: FieldPath) -> Json:
        if isinstance(part, Invented):
            places.append(place)
            return unmarked(part.value)[0]
        if isinstance(part, dict):
            fields = {name: unwrap(item, (*place, name)) for name, item in part.items()}
            return {name: item for name, item in fields.items() if item is not MISSING}
        if isinstance(part, list):
            items = [unwrap(item, (*place, index)) for index, item in enumerate(part)]
            return [item for item in items if item is not MISSING]
        return part

    return unwrap(value, ()), places


def pointers(places: Iterable[FieldPath]) -> str:
    """Return the header's value: JSON Pointers to fields, with `*` for every index."""
    return ", ".join(dict.fromkeys(map(_pointer, places)))


def _pointer(place: FieldPath) -> str:
    # Where a pointer cannot name the place itself, it names the nearest field around it.
    parts = []
    for step in place:
        if isinstance(step, int):
            parts.append("*")
        elif _FITS_A_POINTER.fullmatch(step):
            parts.append(step.replace("~", "~0").replace("/", "~1"))
        else:
            break
    while parts[-1:] == ["*"]:
        parts.pop()
    if not parts:
        raise Refusal("no rule gives any part of the answer")
    return "/" + "/".join(parts)


def field_at(pointer: str) -> str:
    """Return the dotted field that a pointer names. One inside a list stands for the whole list."""
    field = ""
    for step in pointer.split("/")[1:]:
        if step == "*":
            break
        field = below(field, _unescaped(step))
    return field


def _unescaped(step: str) -> str:
    return step.replace("~1", "/").replace("~0", "~")


def stand_ins_in(response: Response) -> dict[str, Json]:
    """Return the name and a value of each field that an answer's header names as a stand-in."""
    found: dict[str, Json] = {}
    for pointer in filter(None, response.headers.get(INVENTED_HEADER, "").split(", ")):
        value = loads(response.body)
        for step in pointer.split("/")[1:]:
            name = _unescaped(step)
            value = value_at(value, "0" if step == "*" else below("", name))
        found[name] = None if value is MISSING else value
    return found
