"""From one rejected value and the accepted ones, to the values known to be on either side.

If a timeout of 30 and of 60 was taken and one of 9000 was not, then all up to 60 is accepted and
all from 9000 is rejected. The limit lies between, and there the mock refuses to answer. If the
error says "at most 600", the gap narrows to that one number.
"""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from replayeval.core.diff import same
from replayeval.core.jsontext import Json, JsonObject
from replayeval.learning.hints import mentions
from replayeval.service.fields import type_of

Ranges: TypeAlias = tuple[JsonObject, JsonObject]
"""The values known to be accepted, and those known to be rejected, with a `label` for the reply."""

_PLAIN = "a-z0-9"
_FEW_CHOICES = 8


def _size(value: Json) -> float:
    return float(len(value) if isinstance(value, str | list) else value)


def _of_same_type(value: Json, accepted: Sequence[Json]) -> list[Json]:
    return [other for other in accepted if type_of(other) == type_of(value)]


def _odd_characters(value: str, peers: Sequence[str]) -> list[str]:
    """Return, as parts of a character class, what a text has and no accepted one had."""
    return sorted(_characters(value) - _characters("".join(peers)))


def _characters(text: str) -> set[str]:
    unusual = set(re.sub(f"[{_PLAIN}]", "", text))
    return {"A-Z" if "A" <= character <= "Z" else re.escape(character) for character in unusual}


def is_unusual(value: Json, accepted: Sequence[Json], is_blamed: bool) -> bool:
    """Return whether a value may be why a write was rejected.

    `is_blamed` says that the answer names the value's field.
    """
    peers = _of_same_type(value, accepted)
    if type(value) not in (str, int, float, list) or not peers:
        return False
    if any(same(value, peer) for peer in peers):
        return False
    sizes = [_size(peer) for peer in peers]
    is_extreme = _size(value) > 2 * max(sizes) or (_size(value) <= 0 and _size(value) < min(sizes))
    has_odd_characters = isinstance(value, str) and bool(_odd_characters(value, peers))
    return is_blamed or is_extreme or has_odd_characters


def bounds_from(value: Json, accepted: Sequence[Json], message: str) -> Ranges:
    """Return what one rejected value shows. `message` is the text of the service's answer."""
    peers = _of_same_type(value, accepted)
    if not peers:
        return _by_type(value, accepted)
    if isinstance(value, str):
        if stated := _stated_pattern(value, peers, message):
            rejected = {"type": "string", "pattern": f"(?!{stated}).*", "label": "pattern"}
            return {"pattern": stated}, rejected
        if ending := _lacking_ending(value, peers):
            characters = _by_characters([], peers)[0]["pattern"]
            return {"pattern": characters + re.escape(ending)}, {"values": [value], "label": "form"}
        if odd := _odd_characters(value, peers):
            return _by_characters(odd, peers)
        if 0 < len(value) <= 2 * max(map(len, peers)):
            return _choices(value, peers, message)
    if type(value) not in (str, int, float, list):
        return {}, {"values": [value], "label": "value"}
    sizes = [_size(peer) for peer in peers]
    if min(sizes) <= _size(value) <= max(sizes):
        return {"values": peers[:50]}, {"values": [value], "label": "value"}
    return _by_size(value, sizes, message)


def narrowed_range(known: JsonObject, more: JsonObject) -> JsonObject:
    """Return the range of the values that are in both."""
    both = {**known, **more}
    earlier, later = known.get("pattern"), more.get("pattern")
    if earlier and later:
        both["pattern"] = earlier if later in earlier else f"(?=(?:{later})$)(?:{earlier})"
    return both


def _by_type(value: Json, accepted: Sequence[Json]) -> Ranges:
    json_type = type_of(value)
    rejected = {"type": json_type}
    if json_type == "string" and accepted:
        # Text that spells a number or a truth value is often converted, not rejected.
        rejected["pattern"] = r"(?!true|false|yes|no|on|off).*[A-Za-z]{2}.*"
    return {"type": sorted(set(map(type_of, accepted)))}, {**rejected, "label": json_type}


def _by_characters(odd: list[str], accepted: list[str]) -> Ranges:
    known = "".join(sorted(_characters("".join(accepted))))
    for mark in map(re.escape, "_-"):
        if mark not in odd and mark not in known:
            known += mark
    # Any one of the odd characters may have been at fault, so only text with them all is certain.
    has_all = "".join(f"(?=.*[{character}])" for character in odd)
    rejected = {"type": "string", "pattern": f"{has_all}.*", "label": "characters"}
    return {"pattern": f"[{known}{_PLAIN}]*"}, rejected


def _choices(value: str, accepted: list[str], message: str) -> Ranges:
    """Return the ranges for text that was turned down though its characters are ordinary."""
    peers = sorted(set(accepted))
    rejected: JsonObject = {"values": [value], "label": "value"}
    if len(peers) > 1 and all(mentions(message, peer) for peer in peers):
        # The answer lists the choices, so any word that it does not use is none of them.
        words = sorted(set(re.findall(r"[\w-]+", message)) - {value})
        pattern = f"(?!(?:{'|'.join(words)})$)[a-z-]+"
        return {"values": peers}, {"type": "string", "pattern": pattern, "label": "value"}
    for form in _forms(peers):
        if not re.fullmatch(form, value, re.S):
            return {"pattern": form}, rejected
    are_scratch_names = any("replayeval" in peer.lower() for peer in peers)
    are_choices = len(peers) <= _FEW_CHOICES and not are_scratch_names
    return ({"values": peers} if are_choices else {}), rejected


def _stated_pattern(value: str, accepted: list[str], message: str) -> str | None:
    """Return a regular expression that the answer quotes, if it tells the two sides apart."""
    for quoted in re.findall(r"\^[^\s\"']{3,200}\$", message):
        pattern = quoted.replace("\\\\", "\\")  # The message is still JSON text.
        with contextlib.suppress(re.error):
            fits_accepted = all(re.fullmatch(pattern, text) for text in accepted)
            if fits_accepted and not re.fullmatch(pattern, value):
                return str(pattern)
    return None


def _lacking_ending(value: str, accepted: list[str]) -> str | None:
    """Return the ending that all accepted texts have and a rejected one lacks.

    Whatever odd characters that text has, nothing shows that they are at fault.
    """
    for mark in re.finditer(r"[.@/:]", accepted[0]):
        ending = accepted[0][mark.start() :]
        is_shared = len(set(accepted)) > 1 and all(text.endswith(ending) for text in accepted)
        if is_shared and not value.endswith(ending):
            return ending
    return None


def _forms(texts: list[str]) -> Iterator[str]:
    """Yield patterns that all of some texts fit, such as an address's `@` or a colour's digits."""
    marks = set.intersection(*(set(re.sub(r"[\w\s-]", "", text)) for text in texts))
    yield from (f".*{re.escape(mark)}.*" for mark in sorted(marks))
    for form in (r"\d+", r"#?[0-9a-fA-F]+", r"\d.*", r"[A-Za-z].*", r".*[A-Za-z0-9]"):
        if len(texts) > 1 and all(re.fullmatch(form, text, re.S) for text in texts):
            yield form


def _by_size(value: Json, sizes: list[float], message: str) -> Ranges:
    """Return the ranges for a number, text or list that is larger or smaller than all accepted."""
    size, is_high = _size(value), _size(value) > max(sizes)
    nearest = max(sizes) if is_high else min(sizes)
    stated = [float(text) for text in re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?", message)]
    low, high = sorted((nearest, size))
    between = [number for number in stated if low <= number <= high and number != size]
    if len(set(between)) == 1:  # The answer gives the limit, though not whether that is allowed.
        step = 1 if is_high else -1
        nearest = nearest if nearest == between[0] else between[0] - step
        size = between[0] + step
    elif value in ("", []):
        nearest = 1.0  # To want something there is no sign of wanting more than the least.
    near, far = ("max", "min") if is_high else ("min", "max")
    rejected = {"type": type_of(value), far: _whole(size), "label": "high" if is_high else "low"}
    return {near: _whole(nearest)}, rejected


def _whole(number: float) -> float:
    return int(number) if number.is_integer() else number
