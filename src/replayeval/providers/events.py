"""The events of a streamed reply, whichever way they were framed."""

from __future__ import annotations

from typing import Final, NamedTuple

from replayeval.core import jsontext
from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.shapes import mapping, string

DONE: Final = "[DONE]"
STOPPED_EARLY: Final = "the stream ended before the reply was complete"


class Event(NamedTuple):
    name: str
    data: Json
    """A parsed object or array, or else the text."""


class Assembled(NamedTuple):
    """What a stream adds up to."""

    body: JsonObject
    """The reply as it would be without streaming. A call left open has the status `incomplete`."""
    error: str
    """An error event's message, or that the stream stopped early."""
    regular: bool
    """The body holds everything that a client could learn from the events."""


def typed_event(kind: str, **fields: Json) -> Event:
    return Event(kind, {"type": kind, **fields})


def error_message(data: Json) -> str:
    """Return the message in an error body or event, however the provider nests it."""
    if isinstance(data, list) and data:
        return error_message(data[0])
    if error := mapping(data).get("error"):
        return error_message(error)
    return string(data) or string(mapping(data).get("message")) or jsontext.dumps(data)
