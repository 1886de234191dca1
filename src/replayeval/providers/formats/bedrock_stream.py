"""Bedrock's ConverseStream: from events to the reply that Converse would give, and back."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from replayeval.core import jsontext
from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.aws_framing import is_failure
from replayeval.providers.events import STOPPED_EARLY, Assembled, Event, error_message
from replayeval.providers.shapes import (
    count,
    mapping,
    mappings,
    string,
    value_at,
    with_value,
    without,
)

# Where the text of a delta belongs in its block, by its place in the delta.
_TEXT_PLACES = {
    ("text",): ("text",),
    ("toolUse", "input"): ("toolUse", "input"),
    ("reasoningContent", "text"): ("reasoningContent", "reasoningText", "text"),
    ("reasoningContent", "signature"): ("reasoningContent", "reasoningText", "signature"),
    ("reasoningContent", "redactedContent"): ("reasoningContent", "redactedContent"),
}
_IN_MESSAGE_STOP = ("stopReason", "additionalModelResponseFields")


def assemble(events: Sequence[Event]) -> Assembled:
    reply = _ConverseReply()
    for event in events:
        reply.add(event)
    return reply.result()


def stream_of(body: JsonObject) -> Iterator[Event]:
    message = mapping(value_at(body, ("output", "message")))
    yield Event("messageStart", without(message, "content"))
    for index, block in enumerate(mappings(message.get("content"))):
        place = {"contentBlockIndex": index}
        for kind, streamed in (("toolUse", "input"), ("toolResult", "content")):
            if kind in block:
                start = {kind: without(mapping(block[kind]), streamed)}
                yield Event("contentBlockStart", {**place, "start": start})
        for delta in _deltas(block):
            yield Event("contentBlockDelta", {**place, "delta": delta})
        yield Event("contentBlockStop", place)
    yield Event("messageStop", {key: body[key] for key in _IN_MESSAGE_STOP if key in body})
    if metadata := without(body, "output", *_IN_MESSAGE_STOP):
        yield Event("metadata", metadata)


def _deltas(block: JsonObject) -> Iterator[Json]:
    for in_delta, in_block in _TEXT_PLACES.items():
        if (value := value_at(block, in_block)) is not None:
            yield with_value(
                {}, in_delta, value if isinstance(value, str) else jsontext.dumps(value)
            )
    if content := value_at(block, ("toolResult", "content")):
        yield {"toolResult": content}


class _ConverseReply:
    def __init__(self) -> None:
        self._message: JsonObject = {}
        self._rest: JsonObject = {}
        self._blocks: dict[int, JsonObject] = {}
        self._stopped: set[int] = set()
        self._error = ""
        self._regular = True

    def add(self, event: Event) -> None:
        data = mapping(event.data)
        index = count(data.get("contentBlockIndex"))
        if is_failure(event):
            self._error = self._error or error_message(event.data)
        elif event.name == "messageStart":
            self._message = data
        elif event.name == "contentBlockStart":
            self._blocks[index] = mapping(data.get("start"))
        elif event.name == "contentBlockDelta":
            self._add_delta(index, mapping(data.get("delta")))
        elif event.name == "contentBlockStop":
            self._stopped.add(index)
        elif event.name in ("messageStop", "metadata"):
            self._rest |= data
        else:
            self._regular = False

    def _add_delta(self, index: int, delta: JsonObject) -> None:
        before = block = self._blocks.get(index, {})
        for in_delta, in_block in _TEXT_PLACES.items():
            if isinstance(piece := value_at(delta, in_delta), str):
                block = with_value(block, in_block, string(value_at(block, in_block)) + piece)
        if results := mappings(delta.get("toolResult")):
            place = ("toolResult", "content")
            block = with_value(block, place, [*mappings(value_at(block, place)), *results])
        self._regular &= block is not before  # Citations and images are kept as their events.
        self._blocks[index] = block

    def result(self) -> Assembled:
        content = [self._finished(index) for index in sorted(self._blocks)]
        body = {**self._rest, "output": {"message": {**self._message, "content": content}}}
        error = self._error or ("" if "stopReason" in body else STOPPED_EARLY)
        is_in_order = list(self._blocks) == list(range(len(content))) == sorted(self._stopped)
        return Assembled(body, error, self._regular and is_in_order and not error)

    def _finished(self, index: int) -> JsonObject:
        block = self._blocks[index]
        if not isinstance(call := block.get("toolUse"), dict):
            return block
        arguments = jsontext.parsed_if_text(call.get("input") or {})
        finished = {**block, "toolUse": {**call, "input": arguments}}
        has_ended = index in self._stopped or "stopReason" in self._rest
        return finished if has_ended else {**finished, "status": "incomplete"}
