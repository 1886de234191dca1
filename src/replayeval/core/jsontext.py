"""JSON that survives a round trip: `1.10` stays `1.10`, and long integers stay whole."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NoReturn, TypeAlias

from replayeval.core import limits

Json: TypeAlias = Any
JsonObject: TypeAlias = dict[str, Any]

_CONTAINERS = (dict, list, tuple)
_MAY_HOLD_FLOAT = re.compile(r"[:,\[]-?(?:\d++[.e]|Infinity)")


class SpelledFloat(float):
    """A float that remembers a spelling which Python would not give it."""

    __slots__ = ("text",)
    text: str

    def __new__(cls, text: str) -> SpelledFloat:
        number = super().__new__(cls, text)
        number.text = text
        return number

    def __repr__(self) -> str:
        return self.text

    def __reduce__(self) -> tuple[Any, ...]:
        return SpelledFloat, (self.text,)


def parse_float(text: str) -> float:
    number = float(text)
    return number if repr(number) == text else SpelledFloat(text)


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON")


_decoder = json.JSONDecoder(parse_float=parse_float, parse_constant=_refuse_constant)
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
_encode_sorted = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


def loads(text: str | bytes) -> Json:
    """Parse JSON. Raises ValueError for anything else, and past the nesting limit."""
    if isinstance(text, bytes):
        text = text.decode().removeprefix("\ufeff")
    try:
        value = _decoder.decode(text)
    except RecursionError:
        raise ValueError(f"nested more than {limits.NESTING} levels deep") from None
    if text.count("{") + text.count("[") > limits.NESTING and _is_too_deep(value):
        raise ValueError(f"nested more than {limits.NESTING} levels deep")
    return value


def _is_too_deep(value: Json) -> bool:
    level = [value]
    for _ in range(limits.NESTING + 1):
        parents, level = level, []
        for parent in parents:
            if isinstance(parent, dict):
                level += parent.values()
            elif isinstance(parent, list):
                level += parent
        if not level:
            return False
    return True


def loads_container(text: str) -> Json:
    """Return the object or array that a string spells, or else the string itself."""
    if text.lstrip()[:1] in ("{", "["):
        try:
            return loads(text)
        except ValueError:
            pass
    return text


def parsed_if_text(value: Json) -> Json:
    """`loads_container` for a value that may have been parsed already."""
    return loads_container(value) if isinstance(value, str) else value


def dumps(value: Json) -> str:
    """Return compact JSON with numbers spelled as they were read."""
    text = _encode(value)
    may_differ = isinstance(value, float) or _MAY_HOLD_FLOAT.search(text)
    return _dumps_spelled(value) if may_differ and _holds_spelled([value]) else text


def _holds_spelled(items: Iterable[Json]) -> bool:
    for item in items:
        if isinstance(item, _CONTAINERS):
            if _holds_spelled(item.values() if isinstance(item, dict) else item):
                return True
        elif isinstance(item, SpelledFloat):
            return True
    return False


def _dumps_spelled(value: Json) -> str:
    if isinstance(value, dict):
        pairs = (f"{_spelled_key(key)}:{_dumps_spelled(item)}" for key, item in value.items())
        return "{" + ",".join(pairs) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(_dumps_spelled, value)) + "]"
    return value.text if isinstance(value, SpelledFloat) else _encode(value)


def _spelled_key(key: Json) -> str:
    return _encode(key if isinstance(key, str) else _encode(key))


def dump_bytes(value: Json) -> bytes:
    # A lone surrogate has no UTF-8 form; its backslash form is also its JSON escape.
    return dumps(value).encode("utf-8", "backslashreplace")


def canonical(value: Json) -> str:
    """Return text that is the same for values which differ only in key order or spelling."""
    return _encode_sorted(value)


def digest(value: Json) -> str:
    """Return eight hex digits that identify a value. Stored in files: never change the recipe."""
    return hashlib.blake2b(canonical(value).encode(), digest_size=4).hexdigest()


def scalars(value: Json) -> Iterator[Json]:
    """Yield every key and every scalar in a value, in order."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield key
            yield from scalars(item)
    elif isinstance(value, list):
        for item in value:
            yield from scalars(item)
    else:
        yield value


def copied(value: Json) -> Json:
    """Return a value that shares no collection with another, nor with itself."""
    if isinstance(value, dict):
        return {key: copied(item) for key, item in value.items()}
    return [copied(item) for item in value] if isinstance(value, list) else value
