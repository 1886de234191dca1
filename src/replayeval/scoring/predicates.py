"""The matchers that judge one value by itself, with no pattern inside them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from replayeval.core.diff import MISSING, show
from replayeval.core.jsontext import Json, JsonObject, dumps, scalars
from replayeval.scoring.quantities import number, quantity, tolerance
from replayeval.scoring.words import has_phrase, normalised, similarity
from replayeval.service.fields import type_of

SIMILAR_ENOUGH = 0.8


class PredicateFinding(NamedTuple):
    holds: bool | None
    """None when the matcher does not apply to that sort of value."""
    wanted: str


def type_name(value: Json) -> str:
    return type_of(value).replace("integer", "number")


def contains_words(phrase: str, value: Json, matcher: JsonObject) -> PredicateFinding:
    fold, whole = matcher.get("$ignore_case", False), matcher.get("$whole_words", True)
    wanted = f"text with {show(phrase)}"
    if whole:
        wanted += " as whole words"
    if not isinstance(value, str | dict):
        return PredicateFinding(None, wanted)
    phrase = normalised(phrase, fold)
    texts = (normalised(text, fold) for text in _texts_in(value))
    return PredicateFinding(
        any(has_phrase(t, phrase) if whole else phrase in t for t in texts), wanted
    )


def _texts_in(value: Json) -> Iterator[str]:
    """Yield the names and values in a value as text, since a tool's result is often JSON."""
    return (part if isinstance(part, str) else dumps(part) for part in scalars(value))


def _regex(value: Json, matcher: JsonObject) -> PredicateFinding:
    wanted = f"text matching {show(matcher['$regex'])}"
    if not isinstance(value, str):
        return PredicateFinding(None, wanted)
    flags = re.IGNORECASE if matcher.get("$ignore_case") else 0
    return PredicateFinding(bool(re.search(matcher["$regex"], value, flags)), wanted)


def _similar(value: Json, matcher: JsonObject) -> PredicateFinding:
    wanted = f"text similar to {show(matcher['$similar'])}"
    if not isinstance(value, str):
        return PredicateFinding(None, wanted)
    found, needed = (
        similarity(matcher["$similar"], value),
        matcher.get("$threshold", SIMILAR_ENOUGH),
    )
    return PredicateFinding(found >= needed, f"{wanted} (similarity {found:.2f}, needs {needed:g})")


def _near(value: Json, matcher: JsonObject) -> PredicateFinding:
    target, within = matcher["$near"], matcher["$within"]
    centre, found = quantity(target, target), quantity(value, target)
    wanted = f"{show(target)} give or take {within}"
    if centre is None or found is None:
        return PredicateFinding(None, wanted)
    return PredicateFinding(abs(found - centre) <= (tolerance(within, target) or 0), wanted)


def _bound(key: str, words: str, sign: int) -> Callable[[Json, JsonObject], PredicateFinding]:
    def test(value: Json, matcher: JsonObject) -> PredicateFinding:
        limit, found = quantity(matcher[key], matcher[key]), quantity(value, matcher[key])
        holds = None if limit is None or found is None else sign * (found - limit) >= 0
        return PredicateFinding(holds, f"{words} {show(matcher[key])}")

    return test


def _type(value: Json, matcher: JsonObject) -> PredicateFinding:
    name, amount = matcher["$type"], number(value)
    is_whole = amount is not None and amount.denominator == 1
    return PredicateFinding(
        is_whole if name == "integer" else type_name(value) == name, f"type {name}"
    )


def _absent(value: Json, matcher: JsonObject) -> PredicateFinding:
    absent = matcher["$absent"]
    return PredicateFinding((value is MISSING) == absent, "nothing" if absent else "some value")


PREDICATES: dict[str, Callable[[Json, JsonObject], PredicateFinding]] = {
    "$regex": _regex,
    "$similar": _similar,
    "$near": _near,
    "$min": _bound("$min", "at least", 1),
    "$max": _bound("$max", "at most", -1),
    "$type": _type,
    "$absent": _absent,
}
