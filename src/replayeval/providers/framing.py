"""How the events of a stream are laid out as bytes. Amazon's binary way is in `aws_framing`."""

from __future__ import annotations

import codecs
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import ClassVar, Final

from replayeval.core import jsontext
from replayeval.core.http import JSON_TYPE, Response, media_type
from replayeval.core.jsontext import Json
from replayeval.providers.events import DONE, Event

_LINE_END = re.compile(r"\r\n?|\n")
_SECOND_OBJECT_ON_NEXT_LINE = re.compile(rb"\s*\{[^\n]*\}[ \r]*\n\s*\{")
_BEFORE_ARRAY_ITEM = re.compile(r"\s*[\[,]\s*")


class Framing(ABC):
    name: ClassVar[str]
    """Stands in a request's `stream` where this is not its API's usual framing."""
    content_type: ClassVar[str]
    is_text: ClassVar[bool] = True
    """Its bytes can be searched and replaced without breaking it."""

    @abstractmethod
    def carries(self, response: Response) -> bool:
        """Return whether a response is a stream in this framing."""

    @abstractmethod
    def parse(self, body: bytes) -> list[Event]:
        """Return a stream's events, without a last one that was cut in two."""

    @abstractmethod
    def encode(self, events: Iterable[Event]) -> bytes: ...

    def response(self, events: Iterable[Event], cut: bool = False) -> Response:
        return Response(200, {"content-type": self.content_type}, self.encode(events), cut)


class _ServerSentEvents(Framing):
    name = "sse"
    content_type = "text/event-stream"

    def carries(self, response: Response) -> bool:
        # The body counts first, since some gateways label a stream as text or JSON.
        start = _start_of(response)
        if start.startswith((b"data:", b"event:", b"id:", b"retry:", b":")):
            return True
        is_json = start.startswith((b"{", b"["))
        return not is_json and media_type(response.headers) == self.content_type

    def parse(self, body: bytes) -> list[Event]:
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

    def encode(self, events: Iterable[Event]) -> bytes:
        lines = []
        for name, data in events:
            heading = f"event: {name}\n" if name else ""
            lines.append(heading + "data: " + event_text(data).replace("\n", "\ndata: ") + "\n\n")
        return "".join(lines).encode("utf-8", "backslashreplace")


class _JsonLines(Framing):
    name = "lines"
    content_type = "application/x-ndjson"

    def carries(self, response: Response) -> bool:
        is_labelled = media_type(response.headers) == self.content_type
        return is_labelled or bool(_SECOND_OBJECT_ON_NEXT_LINE.match(response.body))

    def parse(self, body: bytes) -> list[Event]:
        *whole, rest = body.decode("utf-8-sig", "replace").split("\n")
        events = [Event("", jsontext.loads_container(line)) for line in whole if line.strip()]
        if not isinstance(last := jsontext.loads_container(rest), str):
            events.append(Event("", last))
        return events

    def encode(self, events: Iterable[Event]) -> bytes:
        text = "".join(event_text(event.data) + "\n" for event in events)
        return text.encode("utf-8", "backslashreplace")


class _JsonArray(Framing):
    """One JSON array whose items arrive one by one."""

    name = "array"
    content_type = JSON_TYPE

    def carries(self, response: Response) -> bool:
        return _start_of(response).startswith(b"[")

    def parse(self, body: bytes) -> list[Event]:
        text, decoder = body.decode("utf-8-sig", "replace"), json.JSONDecoder()
        events, end = [], 0
        while gap := _BEFORE_ARRAY_ITEM.match(text, end):
            try:
                end = decoder.raw_decode(text, gap.end())[1]
                events.append(Event("", jsontext.loads(text[gap.end() : end])))
            except (ValueError, RecursionError):
                break
        return events

    def encode(self, events: Iterable[Event]) -> bytes:
        return b"[" + b",\r\n".join(jsontext.dump_bytes(event.data) for event in events) + b"]"


SERVER_SENT_EVENTS: Final = _ServerSentEvents()
JSON_LINES: Final = _JsonLines()
JSON_ARRAY: Final = _JsonArray()


def event_text(data: Json) -> str:
    return data if isinstance(data, str) else jsontext.dumps(data)


def _start_of(response: Response) -> bytes:
    return response.body[:200].removeprefix(codecs.BOM_UTF8).lstrip()
