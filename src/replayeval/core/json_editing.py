"""Changing the values in JSON text, or in a stream of it, and leaving the rest as it was typed."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator

from replayeval.core import jsontext
from replayeval.core.jsontext import Json, JsonObject, scalars

_SCALAR = re.compile(r'"(?:[^"\\]++|\\.)*+"|[^\s"{}\[\],:]++')
_JSON_LINE = re.compile(r"(?:^|(?<=^data:)|(?<=^data: ))([{\[].*[}\]])(?=\r?$)", re.MULTILINE)
# Where a stream's events carry a piece of some longer text, and what says which text that is.
_PIECES = frozenset(
    {"delta", "content", "text", "arguments", "partial_json", "refusal"}
    | {"thinking", "reasoning", "reasoning_content"}
)
_POSITIONS = ("type", "index", "output_index", "content_index", "summary_index")


def edit_text(
    text: str, edit_value: Callable[[Json], Json], edit_plain: Callable[[str], str]
) -> str:
    """Return text with its JSON put through `edit_value`, and anything else through `edit_plain`.

    The JSON may be the whole text, or lines of it as in an event stream. Text that a stream
    sends in pieces is edited whole. `edit_value` must keep a value's shape.
    """
    if not isinstance(value := jsontext.loads_container(text), str):
        return _respelled(text, value, edit_value(value))
    parts = _JSON_LINE.split(text) if "\n" in text else [text]
    lines = {i: jsontext.loads_container(parts[i]) for i in range(1, len(parts), 2)}
    events = {i: event for i, event in lines.items() if not isinstance(event, str)}
    if not events:
        return edit_plain(text)
    joined = _with_pieces_joined([jsontext.loads(parts[i]) for i in events])
    edited = edit_value(joined)
    if edited != joined:
        for (i, event), new in zip(events.items(), edited, strict=True):
            parts[i] = _respelled(parts[i], event, new)
    return "".join(part if i in events else edit_plain(part) for i, part in enumerate(parts))


def _respelled(text: str, old: Json, new: Json) -> str:
    if new == old:
        return text
    before, after = list(scalars(old)), list(scalars(new))
    if not len(_SCALAR.findall(text)) == len(before) == len(after):
        return jsontext.dumps(new)  # A key was there twice.
    pairs = zip(before, after, strict=True)

    def spell(match: re.Match[str]) -> str:
        was, now = next(pairs)
        return match[0] if was == now else json.dumps(now, ensure_ascii=match[0].isascii())

    return _SCALAR.sub(spell, text)


def _with_pieces_joined(events: list[Json]) -> list[Json]:
    """Move each streamed text into the event that starts it, which means the same to a client."""
    texts: dict[str, list[tuple[JsonObject, str]]] = {}
    for event in events:
        for place, holder, key in _pieces(event, "", in_delta=False):
            texts.setdefault(place, []).append((holder, key))
    for pieces in texts.values():
        whole = "".join(holder[key] for holder, key in pieces)
        for holder, key in pieces:
            holder[key], whole = whole, ""
    return events


def _pieces(value: Json, place: str, in_delta: bool) -> Iterator[tuple[str, JsonObject, str]]:
    if isinstance(value, list):
        for item in value:
            yield from _pieces(item, place, in_delta)
    elif isinstance(value, dict):
        # Within a delta, only the first piece says its type.
        place += str([value.get(key) for key in (("index",) if in_delta else _POSITIONS)])
        for key, item in value.items():
            inside = in_delta or key == "delta"
            if not isinstance(item, str):
                yield from _pieces(item, place + key, inside)
            elif inside and item and key in _PIECES:
                yield place + key, value, key
