"""Editing text that a stream of JSON events sends in pieces, so that no one event shows it whole.

A secret may be cut across events, where a search of each event would miss it. So the pieces of each
text are moved into its first event before the edit. A client joins them to the same text.

    {"delta": "key sk-"}, {"delta": "123"}    is edited as
    {"delta": "key sk-123"}, {"delta": ""}

If the edit changes nothing, the events keep their original pieces.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from replayeval.core.diff import FieldPath
from replayeval.core.jsontext import Json

_SENT_IN_PIECES = frozenset(
    {"delta", "content", "text", "arguments", "partial_json", "thinking"}
    | {"reasoning", "reasoning_content", "refusal", "summary", "input"}
)
# Gemini and Ollama have no `delta`. These are the keys that lead to their pieces.
_PIECES_WITHOUT_DELTA = (
    ("candidates", "content", "parts", "text"),
    ("candidates", "content", "parts", "functionCall", "partialArgs", "stringValue"),
    ("message", "content"),
    ("message", "thinking"),
)
_NAMES_OF_TEXTS = ("index", "Index", "thought", "jsonPath")


class Piece(NamedTuple):
    path: FieldPath
    whole: tuple[str, ...]
    """Which text it belongs to: the event's type, the field, and every index on the way to it."""
    text: str


def pieces_in(event: Json) -> Iterator[Piece]:
    return _pieces(event, (), (str(event.get("type")) if isinstance(event, dict) else "",))


def with_pieces(value: Json, texts: Mapping[FieldPath, str], path: FieldPath = ()) -> Json:
    """Return an event with other texts at some of its paths."""
    if isinstance(value, dict):
        return {key: with_pieces(item, texts, (*path, key)) for key, item in value.items()}
    if isinstance(value, list):
        return [with_pieces(item, texts, (*path, index)) for index, item in enumerate(value)]
    return texts.get(path, value)


def edited_whole(events: list[Json], edit: Callable[[Json], Json]) -> list[Json]:
    """Apply an edit that sees each text whole. If it changes nothing, return the same events."""
    joined = _joined(events)
    edited: list[Json] = edit(joined)
    return events if edited == joined else edited


def _joined(events: list[Json]) -> list[Json]:
    """Move each text into the event that starts it, which means the same to a client."""
    wholes: dict[tuple[str, ...], list[tuple[int, Piece]]] = {}
    for number, event in enumerate(events):
        for piece in pieces_in(event):
            if piece.text:
                wholes.setdefault(piece.whole, []).append((number, piece))
    texts: list[dict[FieldPath, str]] = [{} for _ in events]
    for pieces in wholes.values():
        text = "".join(piece.text for _, piece in pieces)
        for number, piece in pieces:
            texts[number][piece.path] = text
            text = ""  # The first piece takes the whole text, and the later ones become empty.
    return list(map(with_pieces, events, texts))


def _pieces(value: Json, path: FieldPath, whole: tuple[str, ...]) -> Iterator[Piece]:
    if isinstance(value, dict):
        indexes = sorted(
            f"{key}={item}" for key, item in value.items() if key.endswith(_NAMES_OF_TEXTS)
        )
        for key, item in value.items():
            yield from _pieces(item, (*path, key), (*whole, *indexes, key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _pieces(item, (*path, index), whole)
    elif isinstance(value, str) and _is_piece(path):
        yield Piece(path, whole, value)


def _is_piece(path: FieldPath) -> bool:
    if "delta" in path:
        return path[-1] in _SENT_IN_PIECES
    return tuple(step for step in path if isinstance(step, str)) in _PIECES_WITHOUT_DELTA
