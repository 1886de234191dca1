"""The sorts of value that a field is known to take.

Successes show what a service accepts, and say nothing of what it would turn down. A timeout that
was 30 and 60 is taken to accept 45, but not -1, 0, 1.5, "45" or 9000, which are of other sorts.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from replayeval.core.jsontext import Json, JsonObject
from replayeval.service.fields import type_of

_HUGE = 10
"""A number that is more than so many times the largest one seen is of another sort."""
_NEVER_HUGE = 100
_PLAIN = "A-Za-z0-9_-"
_LONGEST_PLAIN_NAME = 63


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
