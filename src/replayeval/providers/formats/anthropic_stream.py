"""Anthropic Messages streams: from events to a message, and back."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from replayeval.core import jsontext
from replayeval.core.jsontext import JsonObject
from replayeval.providers.aws_framing import is_failure
from replayeval.providers.events import STOPPED_EARLY, Assembled, Event, error_message, typed_event
from replayeval.providers.shapes import count, mapping, mappings, string

_TEXT_FIELDS = {"text_delta": "text", "thinking_delta": "thinking", "signature_delta": "signature"}
_KNOWN_AT_END = ("stop_reason", "stop_sequence", "stop_details", "container")


def assemble(events: Sequence[Event]) -> Assembled:
    message = _Message()
    for event in events:
        if event.data and (event.name == "error" or is_failure(event)):
            message.error = error_message(event.data)
        else:
            message.add(mapping(event.data))
    return message.result()


def stream_of(body: JsonObject) -> Iterator[Event]:
    ending = {key: body[key] for key in _KNOWN_AT_END if key in body}
    yield typed_event("message_start", message={**body, **dict.fromkeys(ending), "content": []})
    for index, block in enumerate(mappings(body.get("content"))):
        start, deltas = _in_pieces(block)
        yield typed_event("content_block_start", index=index, content_block=start)
        for delta in deltas:
            yield typed_event("content_block_delta", index=index, delta=delta)
        yield typed_event("content_block_stop", index=index)
    late = {key: body[key] for key in ("usage", "context_management") if key in body}
    yield typed_event("message_delta", delta=ending, **late)
    yield typed_event("message_stop")


def _in_pieces(block: JsonObject) -> tuple[JsonObject, list[JsonObject]]:
    start = dict(block)
    deltas: list[JsonObject] = []
    kind = string(block.get("type"))
    if kind.endswith("tool_use") and "input" in block:
        start["input"], given = {}, block["input"]
        if not isinstance(given, str):
            given = jsontext.dumps(given) if given else ""
        deltas.append({"type": "input_json_delta", "partial_json": given})
    elif kind in ("text", "thinking"):
        for citation in mappings(block.get("citations")):
            start["citations"] = []
            deltas.append({"type": "citations_delta", "citation": citation})
        for delta, field in _TEXT_FIELDS.items():
            if string(block.get(field)):
                start[field] = ""
                deltas.append({"type": delta, field: block[field]})
    return start, deltas


class _Message:
    def __init__(self) -> None:
        self.error = ""
        self._body: JsonObject = {}
        self._blocks: dict[int, JsonObject] = {}
        self._inputs: dict[int, list[str]] = {}
        self._open: set[int] = set()
        self._stopped = False
        self._regular = True

    def add(self, event: JsonObject) -> None:
        kind, index = event.get("type"), count(event.get("index"))
        if kind == "message_start":
            self._regular &= not self._body
            self._body = dict(mapping(event.get("message")))
        elif kind == "content_block_start":
            self._regular &= index == len(self._blocks)
            self._blocks[index] = dict(mapping(event.get("content_block")))
            self._open.add(index)
        elif kind == "content_block_delta" and index in self._blocks:
            self._add_delta(index, mapping(event.get("delta")))
        elif kind == "content_block_stop":
            self._open.discard(index)
        elif kind == "message_delta":
            self._add_ending(event)
        elif kind == "message_stop":
            self._stopped = True
        elif kind == "error":
            self.error = error_message(event)
        elif kind != "ping":
            self._regular = False

    def _add_delta(self, index: int, delta: JsonObject) -> None:
        block, kind = self._blocks[index], string(delta.get("type"))
        if field := _TEXT_FIELDS.get(kind):
            held = "" if field == "signature" else string(block.get(field))
            block[field] = held + string(delta.get(field))
        elif kind == "input_json_delta":
            self._inputs.setdefault(index, []).append(string(delta.get("partial_json")))
        elif kind == "citations_delta":
            block["citations"] = [*mappings(block.get("citations")), delta.get("citation")]
        else:
            self._regular = False

    def _add_ending(self, event: JsonObject) -> None:
        late = {key: value for key, value in event.items() if key not in ("type", "delta", "usage")}
        self._body.update({**late, **mapping(event.get("delta"))})
        if counts := {k: v for k, v in mapping(event.get("usage")).items() if v is not None}:
            self._body["usage"] = {**mapping(self._body.get("usage")), **counts}

    def result(self) -> Assembled:
        for index, pieces in self._inputs.items():
            if text := "".join(pieces):
                self._blocks[index]["input"] = jsontext.loads_container(text)
        for index in self._open:
            if self._blocks[index].get("type") == "tool_use":
                self._blocks[index]["status"] = "incomplete"
        early = mappings(self._body.get("content"))
        error = self.error or ("" if self._stopped else STOPPED_EARLY)
        body = {**self._body, "content": [*early, *self._blocks.values()]}
        return Assembled(body, error, self._regular and not (error or early or self._open))
