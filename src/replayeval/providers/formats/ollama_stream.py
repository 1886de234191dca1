"""Ollama's streams: from lines to a reply, and back. Text comes in pieces, and calls come whole."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from replayeval.core.jsontext import JsonObject
from replayeval.providers.events import STOPPED_EARLY, Assembled, Event, error_message
from replayeval.providers.shapes import is_empty, mapping, without

_IN_EVERY_LINE = ("model", "created_at")
_IN_STREAMED_ORDER = ("thinking", "content", "tool_calls")


def assemble(events: Sequence[Event]) -> Assembled:
    body: JsonObject = {}
    message: JsonObject = {}
    error, regular = "", True
    for _, data in events:
        line = mapping(data)
        if line.get("error"):
            error = error or error_message(line)
            continue
        said = mapping(line.get("message"))
        # Some clients read only the text of the lines before the last, and the counts of the last.
        says_something = any(not is_empty(value) for value in without(said, "role").values())
        regular &= bool(line) and not body.get("done") and "logprobs" not in line
        regular &= not (line.get("done") and says_something)
        body |= line
        _extend(message, said)
    error = error or ("" if body.get("done") else STOPPED_EARLY)
    return Assembled({**body, "message": message}, error, regular and not error)


def _extend(message: JsonObject, piece: JsonObject) -> None:
    for key, value in piece.items():
        held = message.get(key)
        if key != "role" and isinstance(held, str | list) and type(held) is type(value):
            message[key] = message[key] + value  # A new list, since the held one is an event's.
        elif not is_empty(value) or key not in message:
            message[key] = value


def stream_of(body: JsonObject) -> Iterator[Event]:
    message = mapping(body.get("message"))
    head = {key: body[key] for key in _IN_EVERY_LINE if key in body}
    blank = {"role": message.get("role"), "content": ""}
    for key in (*_IN_STREAMED_ORDER, *without(message, "role", *_IN_STREAMED_ORDER)):
        if not is_empty(message.get(key)):
            yield Event("", {**head, "message": {**blank, key: message[key]}, "done": False})
    yield Event("", {**body, "message": blank})
