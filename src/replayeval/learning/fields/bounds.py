"""From one rejected value and the accepted ones, to the values known to be on either side."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator, Sequence

from replayeval.core.diff import same
from replayeval.core.jsontext import Json, JsonObject
from replayeval.learning.hints import mentions
from replayeval.service.fields import type_of

_PLAIN = "a-z0-9"
_FEW_CHOICES = 8


def _size(value: Json) -> float:
    return float(len(value) if isinstance(value, str | list) else value)


def _peers(value: Json, accepted: Sequence[Json]) -> list[Json]:
    return [other for other in accepted if type_of(other) == type_of(value)]


def _odd_characters(value: str, peers: Sequence[str]) -> list[str]:
    """Return, as parts of a character class, what a text has and no accepted one had."""
    return sorted(_characters(value) - _characters("".join(peers)))


def _characters(text: str) -> set[str]:
    unusual = set(re.sub(f"[{_PLAIN}]", "", text))
    return {"A-Z" if "A" <= character <= "Z" else re.escape(character) for character in unusual}


def is_unusual(value: Json, accepted: Sequence[Json], is_blamed: bool) -> bool:
    """Whether a value may be why a write was rejected. `is_blamed`: the answer names its field."""
    peers = _peers(value, accepted)
    if (
        type(value) not in (str, int, float, list)
        or not peers
        or any(same(value, p) for p in peers)
    ):
        return False
    sizes = [_size(peer) for peer in peers]
    is_extreme = _size(value) > 2 * max(sizes) or _size(value) <= 0 < min(sizes)
    return (
        is_blamed or is_extreme or (isinstance(value, str) and bool(_odd_characters(value, peers)))
    )


def bounds_from(
    value: Json, accepted: Sequence[Json], message: str
) -> tuple[JsonObject, JsonObject]:
    """Return the range known to be accepted, and the one known to be rejected with its `label`."""
    peers, json_type = _peers(value, accepted), type_of(value)
    if not peers:
        # Text that spells a number or a truth value is often converted, not rejected.
        wordy = {"pattern": r"(?!true|false|yes|no|on|off).*[A-Za-z]{2}.*"} if accepted else {}
        rejected = {"type": json_type, **(wordy if json_type == "string" else {})}
        return {"type": sorted({type_of(v) for v in accepted})}, {**rejected, "label": json_type}
    if isinstance(value, str):
        if stated := _stated_pattern(value, peers, message):
            rejected = {"type": "string", "pattern": f"(?!{stated}).*", "label": "pattern"}
            return {"pattern": stated}, rejected
        if odd := _odd_characters(value, peers):
            known = "".join(sorted(_characters("".join(peers))))
            # Any one of them may have been at fault, so only text with them all is certain.
            has_all = "".join(f"(?=.*[{each}])" for each in odd)
            rejected = {"type": "string", "pattern": f"{has_all}.*"}
            marks = (re.escape(mark) for mark in "_-")
            known += "".join(mark for mark in marks if mark not in odd and mark not in known)
            return {"pattern": f"[{known}{_PLAIN}]*"}, {**rejected, "label": "characters"}
        if 0 < len(value) <= 2 * max(map(len, peers)):
            return _choices(value, peers, message)
    sizes = [_size(peer) for peer in peers]
    if min(sizes) <= _size(value) <= max(sizes):
        return {"values": peers[:50]}, {"values": [value], "label": "value"}
    return _range(value, sizes, message)


def _choices(value: str, accepted: list[str], message: str) -> tuple[JsonObject, JsonObject]:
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
            if not re.fullmatch(pattern, value) and all(re.fullmatch(pattern, a) for a in accepted):
                return str(pattern)
    return None


def _forms(texts: list[str]) -> Iterator[str]:
    """Yield patterns that all of some texts fit, such as an address's `@` or a colour's digits."""
    marks = set.intersection(*(set(re.sub(r"[\w\s-]", "", text)) for text in texts))
    yield from (f".*{re.escape(mark)}.*" for mark in sorted(marks))
    for form in (r"\d+", r"#?[0-9a-fA-F]+", r"\d.*", r"[A-Za-z].*", r".*[A-Za-z0-9]"):
        if len(texts) > 1 and all(re.fullmatch(form, text, re.S) for text in texts):
            yield form


def _range(value: Json, sizes: list[float], message: str) -> tuple[JsonObject, JsonObject]:
    size, is_high = _size(value), _size(value) > max(sizes)
    nearest = max(sizes) if is_high else min(sizes)
    stated = [float(text) for text in re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?", message)]
    between = [n for n in stated if min(nearest, size) <= n <= max(nearest, size) and n != size]
    if len(set(between)) == 1:  # The answer gives the limit, though not whether that is allowed.
        step = 1 if is_high else -1
        nearest = nearest if nearest == between[0] else between[0] - step
        size = between[0] + step
    near, far = ("max", "min") if is_high else ("min", "max")
    rejected = {"type": type_of(value), far: _whole(size), "label": "high" if is_high else "low"}
    return {near: _whole(nearest)}, rejected


def _whole(number: float) -> float:
    return int(number) if number.is_integer() else number
