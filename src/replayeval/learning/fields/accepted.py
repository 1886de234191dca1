"""The values that a field is known to take, and those that are taken to be of the same sort.

Successes show what a service accepts, and say nothing of what it would turn down. A timeout that
was 30 and 60 is taken to accept 45, but not -1, 0, 1.5, "45" or 9000, which are of other sorts.
"""

from __future__ import annotations

import contextlib
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from replayeval.core.diff import MISSING, same
from replayeval.core.jsontext import Json, JsonObject, canonical
from replayeval.learning.hints import sounds_like_name
from replayeval.learning.histories.timeline import Step
from replayeval.service.documents import sent_fields
from replayeval.service.fields import nodes, type_of, value_at
from replayeval.service.kind import Kind
from replayeval.service.rules import Range
from replayeval.service.templates import Unfilled

_HUGE = 10
"""A number that is more than so many times the largest one seen is of another sort."""
_NEVER_HUGE = 100
_PLAIN = "A-Za-z0-9_-"
_LONGEST_PLAIN_NAME = 63


Writes: TypeAlias = list[tuple[Step, JsonObject]]
"""Successful writes, each with the fields that it sent."""
Accepted: TypeAlias = Mapping[str, Sequence[Json]]
"""By field, the values that a service is known to take."""


def sent_in(step: Step) -> Json:
    """Return what a write gave, in the form in which the item would hold it if that can be told."""
    with contextlib.suppress(Unfilled):
        fields = sent_fields(step.call)
        return {**step.call.scope, **fields} if isinstance(fields, dict) else fields
    return step.call.sent


def taken_writes(steps: Sequence[Step]) -> Writes:
    taken = []
    for step in steps:
        sent = sent_in(step) if step.wrote else None
        if isinstance(sent, dict):
            taken.append((step, sent))
    return taken


def accepted_values(kind: Kind, steps: Sequence[Step]) -> dict[str, list[Json]]:
    """Return, by field, the values that the service is known to take."""
    taken = taken_writes(steps)
    values: defaultdict[str, list[Json]] = defaultdict(list)
    altered: list[tuple[str, Json]] = []
    for step, sent in taken:
        for field, value in nodes(sent):
            if field in kind.dropped or _was_kept(step, field, value):
                values[field].append(value)
            else:
                altered.append((field, value))
        # What the service fills in is valid too, though null need not be.
        for field, value in nodes(step.new or {}):
            values[field] += [] if value is None else [value]

    # To convert or cut an odd value is no way of taking it, so its sort stays unknown.
    sorts = {
        field: Range.model_validate(familiar(values[field], is_name=sounds_like_name(field)))
        for field, _ in altered
    }
    altered += [(field, None) for field in _doubtful_nulls(steps, taken)]
    for field, value in altered:
        if value is None:
            values[field] = [known for known in values[field] if known is not None]
        elif sorts[field].holds(value) or _is_usually_converted(taken, field, type_of(value)):
            values[field].append(value)
    return {field: _distinct(found) for field, found in values.items() if found}


def _doubtful_nulls(steps: Sequence[Step], taken: Writes) -> list[str]:
    """Return the fields that were null in a rejected write, and never in a successful create.

    Updates do not count, since an update may take a null that a create does not.
    """
    in_creates: set[str] = set()
    for step, sent in taken:
        if not step.before:
            in_creates.update(_null_fields(sent))
    rejected = []
    for step in steps:
        if step.outcome == "rejected":
            rejected += _null_fields(sent_in(step))
    return [field for field in rejected if field not in in_creates]


def _null_fields(sent: Json) -> list[str]:
    return [field for field, value in nodes(sent) if value is None]


def _was_kept(step: Step, field: str, value: Json) -> bool:
    """Return whether a value came back as it was sent."""
    if step.new is None or isinstance(value, dict | list):
        return True
    shown = value_at(step.new, field)
    return same(shown, value) or (value is None and step.outcome == "ok")


def _is_usually_converted(taken: Writes, field: str, json_type: str) -> bool:
    """Return whether most writes give a field in this type, and have it converted."""
    kept = converted = 0
    for step, sent in taken:
        value = value_at(sent, field)
        if value not in (MISSING, None) and _was_kept(step, field, value):
            kept += 1
        elif value is not MISSING and type_of(value) == json_type:
            converted += 1
    return converted > kept


def _distinct(values: Sequence[Json]) -> list[Json]:
    return list({canonical(value): value for value in values}.values())


def familiar(values: Sequence[Json], *, is_name: bool) -> JsonObject:
    """Return the range of the values that are of the same sorts as some accepted ones."""
    types = sorted({type_of(value) for value in values})
    present = [value for value in values if value is not None]
    sorts = {name.replace("integer", "number") for name in types} - {"null"}
    if len(sorts) > 1:
        return {}  # A field that takes both text and numbers is not checked.
    if sorts == {"number"}:
        return {"type": types, **_number_bounds(present)}
    if sorts == {"string"}:
        return {"type": types, **_text_bounds(present, is_name)}
    return {"type": types}


def _number_bounds(numbers: Sequence[float]) -> JsonObject:
    lowest, highest = min(numbers), max(numbers)
    if lowest > 0:
        lowest = 1 if lowest >= 1 else lowest / _HUGE
    elif lowest < 0:
        lowest = min(lowest * _HUGE, -_NEVER_HUGE)
    return {"min": lowest, "max": max(highest * _HUGE, _NEVER_HUGE)}


def _text_bounds(texts: Sequence[str], is_name: bool) -> JsonObject:
    bounds: JsonObject = {"min": 1} if all(texts) else {}
    if is_name and not any(" " in text for text in texts):
        others = "".join(sorted(set(re.sub(f"[{_PLAIN}]", "", "".join(texts)))))
        bounds["pattern"] = f"[{re.escape(others)}{_PLAIN}]*"
        bounds["max"] = max(_LONGEST_PLAIN_NAME, *map(len, texts))
    return bounds
