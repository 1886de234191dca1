"""Text that a stream sends in pieces, for streams that have to be kept as events."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from replayeval.core.diff import FieldPath, differences
from replayeval.core.jsontext import Json
from replayeval.providers.events import Event
from replayeval.providers.shapes import mapping, string

_COUNTERS_AND_PADDING = ("sequence_number", "obfuscation", "p")
_SENT_IN_PIECES = frozenset(
    {"delta", "content", "text", "arguments", "partial_json", "thinking"}
    | {"reasoning", "reasoning_content", "refusal", "summary", "input"}
)

_Channel: TypeAlias = tuple[str, ...]
"""Which text a piece belongs to: the field, and every index on the way to it."""


def joined_events(events: Sequence[Event]) -> list[Event]:
    """Merge neighbouring deltas that differ only in their piece of text."""
    joined: list[Event] = []
    for name, data in events:
        if mapping(data).get("type") == "ping":
            continue
        merged = _merged(joined[-1].data, data) if joined and joined[-1].name == name else None
        if merged is None:
            joined.append(Event(name, data))
        else:
            joined[-1] = Event(name, merged)
    return joined


def rewritten(events: Sequence[Event], rewrite: Callable[[str], str]) -> list[Event]:
    """Apply `rewrite` to each whole text. One that changes moves into its first piece."""
    places: dict[_Channel, list[tuple[int, FieldPath, str]]] = {}
    for number, (_, data) in enumerate(events):
        for path, channel, text in _pieces(data, (), (string(mapping(data).get("type")),)):
            places.setdefault(channel, []).append((number, path, text))
    changes: list[dict[FieldPath, str]] = [{} for _ in events]
    for pieces in places.values():
        whole = "".join(text for _, _, text in pieces)
        if (new := rewrite(whole)) != whole:
            for position, (number, path, _) in enumerate(pieces):
                changes[number][path] = "" if position else new
    return [
        Event(name, _with_pieces(data, (), texts))
        for (name, data), texts in zip(events, changes, strict=True)
    ]


def _merged(first: Json, second: Json) -> Json:
    pieces, more = ({at: text for at, _, text in _pieces(data, (), ())} for data in (first, second))
    if not any(pieces.values()) or not any(more.values()) or pieces.keys() != more.keys():
        return None
    for change in differences(first, second):
        if change.path not in pieces and change.path[0] not in _COUNTERS_AND_PADDING:
            return None
    return _with_pieces(first, (), {path: text + more[path] for path, text in pieces.items()})


def _pieces(
    value: Json, path: FieldPath, channel: _Channel
) -> Iterator[tuple[FieldPath, _Channel, str]]:
    if isinstance(value, dict):
        indexes = sorted(f"{key}={item}" for key, item in value.items() if key.endswith("index"))
        for key, item in value.items():
            yield from _pieces(item, (*path, key), (*channel, *indexes, key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _pieces(item, (*path, index), channel)
    elif isinstance(value, str) and "delta" in path and path[-1] in _SENT_IN_PIECES:
        yield path, channel, value


def _with_pieces(value: Json, path: FieldPath, pieces: dict[FieldPath, str]) -> Json:
    if isinstance(value, dict):
        return {key: _with_pieces(item, (*path, key), pieces) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_pieces(item, (*path, index), pieces) for index, item in enumerate(value)]
    return pieces.get(path, value)
