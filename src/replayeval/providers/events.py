"""Server-sent events, the framing of all three APIs' streams."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterable
from typing import Final, NamedTuple

from replayeval.core import jsontext
from replayeval.core.http import Response, media_type
from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.shapes import mapping, string

STREAM_TYPE: Final = "text/event-stream"
DONE: Final = "[DONE]"

_LINE_END = re.compile(r"\r\n?|\n")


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


STOPPED_EARLY: Final = "the stream ended before the reply was complete"


def is_stream(response: Response) -> bool:
    """Go by the body first, since some gateways label a stream as text or JSON."""
    start = response.body[:200].removeprefix(codecs.BOM_UTF8).lstrip()
    if start.startswith((b"data:", b"event:", b"id:", b"retry:", b":")):
        return True
    return not start.startswith((b"{", b"[")) and media_type(response.headers) == STREAM_TYPE


def parse_events(body: bytes) -> list[Event]:
    """Return a stream's events. Comments go, and so does a last event that was cut in two."""
    events: list[Event] = []
    name = ""
    lines: list[str] = []
    *whole, rest = _LINE_END.split(body.decode("utf-8-sig", "replace"))
    for line in (*whole, rest) if rest else whole:
        field, _, value = line.partition(":")
        if field == "data":
            lines.append(value.removeprefix(" "))
        elif field == "event":
            name = value.strip()
        elif not line:
            if lines:
                events.append(Event(name, jsontext.loads_container("\n".join(lines))))
            name, lines = "", []
    last = jsontext.loads_container("\n".join(lines))
    if last == DONE or not isinstance(last, str):
        events.append(Event(name, last))
    return events


def event_bytes(events: Iterable[Event]) -> bytes:
    lines = []
    for name, data in events:
        text = data if isinstance(data, str) else jsontext.dumps(data)
        heading = f"event: {name}\n" if name else ""
        lines.append(heading + "data: " + text.replace("\n", "\ndata: ") + "\n\n")
    return "".join(lines).encode("utf-8", "backslashreplace")


def typed_event(kind: str, **fields: Json) -> Event:
    return Event(kind, {"type": kind, **fields})


def error_message(data: Json) -> str:
    """Return the message in an error body or event, however the provider nests it."""
    if isinstance(data, list) and data:
        return error_message(data[0])
    if error := mapping(data).get("error"):
        return error_message(error)
    return string(data) or string(mapping(data).get("message")) or jsontext.dumps(data)
