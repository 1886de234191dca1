"""What the name of a field and the look of a value suggest.

These hints choose between rules that fit the evidence. They never overrule it.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from replayeval.core.jsontext import Json, canonical
from replayeval.service.fields import below, leaves, steps
from replayeval.service.formats import UUID, position_of, seconds_in

T = TypeVar("T")

USUAL_SMALLEST_PAGE = 10
"""A shorter list is taken to be whole."""

_TOKEN = re.compile(
    r"(?:\d{1,4}-|[a-z]{1,8}[_:-])?([A-Za-z0-9_-]{8,}={0,2}|[A-Za-z0-9+/]{16,}={1,2})"
)
_ID_NAMES = ("id", "_id", "uuid", "uid", "pk", "@id", "key", "slug", "name")
_NAME_FIELDS = ("name", "key", "slug", "title", "email", "username", "login", "code", "label")


def style_of(value: Json) -> str | None:
    """Return uuid, time or token for a value that looks made by a machine."""
    if seconds_in(value) is not None or _is_epoch(value):
        return "time"
    if not isinstance(value, str):
        return None
    if UUID.fullmatch(value):
        return "uuid"
    token = _TOKEN.fullmatch(value.removeprefix("W/").strip('"'))
    return "token" if token and _looks_random(token[1]) else None


def _is_epoch(value: Json) -> bool:
    """Return whether a number is a time from 2014 to 2049, in seconds or down to nanoseconds."""
    number = position_of(value) or 0
    return any(1_400_000_000 <= number // 1000**power < 2_500_000_000 for power in range(4))


def _looks_random(text: str) -> bool:
    if text.endswith("="):
        return len(text) > 20
    if re.fullmatch(r"[0-9a-f]+", text):
        return len(text) >= 12 or bool(re.search(r"\d[a-f]", text))
    return len(re.findall(r"\d[A-Za-z]|[A-Za-z]\d|[a-z][A-Z]", text)) >= 3


def last_name(path: str) -> str:
    return (steps(path) or ("",))[-1]


def id_rank(path: str) -> tuple[int, int]:
    """Return a number that is lower the more a field sounds like an id."""
    name = last_name(path).lower()
    return _ID_NAMES.index(name) if name in _ID_NAMES else len(_ID_NAMES), len(steps(path))


def sounds_like_id(path: str) -> bool:
    return id_rank(path)[0] < len(_ID_NAMES)


def sounds_like_name(path: str) -> bool:
    return last_name(path).lower() in _NAME_FIELDS


def sounds_like_revision(path: str) -> bool:
    return bool(re.search(r"(?i)rev(?:ision)?$|version$|etag|^cas$|generation", last_name(path)))


def sounds_generated(path: str) -> bool:
    """Return whether a field is named like an id or a revision.

    Only such a field is generated when it holds random text. Any other, such as a checksum, has a
    meaning that the mock cannot reproduce, and becomes a stand-in.
    """
    is_id = re.search(r"(?:^|[_-])(?i:(?:uu|gu|u)?id)$|[a-z](?:Id|ID)$", last_name(path))
    return bool(is_id) or sounds_like_revision(path)


def sounds_counted(path: str) -> bool:
    return sounds_generated(path) or bool(re.search(r"(?i)index|seq|serial|num", last_name(path)))


def sounds_renewed(path: str) -> bool:
    return sounds_like_revision(path) or bool(re.search(r"(?i)updat|modif|chang|edit", path))


def singular(word: str) -> str:
    word = re.sub("ies$", "y", word)
    word = re.sub(r"(ss|x|sh|ch)es$", r"\1", word)
    return re.sub(r"(?<=[^s])s$", "", word)


def mentions(text: str, word: str) -> bool:
    return bool(re.search(rf"(?i)(?<![a-z0-9]){re.escape(word)}(?![a-z0-9])", text))


def scalars(value: Json, path: str = "") -> Iterator[tuple[str, str]]:
    """Yield the path and text of each string and whole number, those in arrays too."""
    if isinstance(value, dict):
        for name, item in value.items():
            yield from scalars(item, below(path, name))
    elif isinstance(value, list):
        for place, item in enumerate(value):
            yield from scalars(item, below(path, str(place)))
    elif type(value) in (str, int):
        yield path, str(value)


def leaf_fields(documents: Iterable[Json]) -> list[str]:
    """Return the path of every innermost field of some documents, in the order first seen."""
    fields: dict[str, Json] = {}
    for document in documents:
        fields.update(leaves(document))
    return list(fields)


def commonest(values: Sequence[Json]) -> Json:
    """Return the likeliest of some values. Of equally common ones, one that is not empty."""
    counts = Counter(map(canonical, values))
    return max(values, key=lambda value: (counts[canonical(value)], bool(value)))


def spread(items: Sequence[T], most: int = 120) -> Sequence[T]:
    """Return at most so many items, from all over a sequence, which bounds the cost of a rule."""
    if len(items) <= most:
        return items
    stride = math.ceil(len(items) / most)
    return items[::stride]
