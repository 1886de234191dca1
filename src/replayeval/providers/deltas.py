"""Shortening a stream that has to be kept as events."""

from __future__ import annotations

from collections.abc import Sequence

from replayeval.core.diff import differences
from replayeval.core.jsontext import Json
from replayeval.core.stream_pieces import pieces_in, with_pieces
from replayeval.providers.calls import ToolCall
from replayeval.providers.events import Event
from replayeval.providers.shapes import mapping
from replayeval.providers.wire_format import WireFormat

_COUNTERS_AND_PADDING = ("sequence_number", "obfuscation", "p", "created_at")


def joined_events(wire: WireFormat, events: Sequence[Event]) -> list[Event]:
    """Merge neighbouring deltas that differ only in their piece of text."""
    joined = _joined(events)
    # Two deltas may hold the same call beside their text, and merging those would lose one.
    return joined if _calls(wire, joined) == _calls(wire, events) else list(events)


def _calls(wire: WireFormat, events: Sequence[Event]) -> list[list[ToolCall]]:
    return [wire.calls(message) for message in wire.reply_messages(wire.assemble(events).body)]


def _joined(events: Sequence[Event]) -> list[Event]:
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


def _merged(first: Json, second: Json) -> Json:
    """Return one event with the text of both, or None if they differ in more than their text."""
    pieces = {piece.path: piece.text for piece in pieces_in(first)}
    more = {piece.path: piece.text for piece in pieces_in(second)}
    if not any(pieces.values()) or not any(more.values()) or pieces.keys() != more.keys():
        return None
    for change in differences(first, second):
        if change.path not in pieces and change.path[0] not in _COUNTERS_AND_PADDING:
            return None
    return with_pieces(first, {path: text + more[path] for path, text in pieces.items()})
