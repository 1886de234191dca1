"""Responses streams: from events to a response, and back.

The last event of a good stream holds the whole response. The items are also built up from their
deltas, for a stream that breaks off before that. The way back gives each item its events in turn:

    response.created, response.in_progress
    response.output_item.added                 the item, with its text still blank
    response.function_call_arguments.delta     all of the text in one piece
    response.function_call_arguments.done
    response.output_item.done
    response.completed
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Final

from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.events import (
    DONE,
    STOPPED_EARLY,
    Assembled,
    Event,
    error_message,
    typed_event,
)
from replayeval.providers.shapes import count, mapping, mappings, string

WHEN_DONE: Final = "$when_done"
"""On an assembled item: fields that its `done` event gave otherwise than the final response.

Reasoning is encrypted afresh for each event, and clients differ in which copy they send back.
"""

_ENDINGS = ("response.completed", "response.incomplete", "response.failed")
_FILLERS = ("response.in_progress", "response.queued", "keepalive", "ping")
_STREAMED_FIELDS = {
    "function_call": ("arguments", "function_call_arguments"),
    "custom_tool_call": ("input", "custom_tool_call_input"),
    "mcp_call": ("arguments", "mcp_call_arguments"),
    "code_interpreter_call": ("code", "code_interpreter_call_code"),
}
_STAGES = {
    "web_search_call": ("in_progress", "searching", "completed"),
    "file_search_call": ("in_progress", "searching", "completed"),
    "code_interpreter_call": ("in_progress", "interpreting", "completed"),
    "mcp_call": ("in_progress", "completed"),
    "mcp_list_tools": ("in_progress", "completed"),
}


def assemble(events: Sequence[Event]) -> Assembled:
    body: JsonObject = {}
    items: dict[int, JsonObject] = {}
    error, ended = "", False
    for name, data in events:
        event = mapping(data)
        kind = string(event.get("type"))
        if "error" in (name, kind) or event.get("error"):
            error = error or error_message(data)
        elif "response" in event:
            body, ended = mapping(event["response"]), kind in _ENDINGS
        else:
            _add_to_item(items, kind, event)
    if body.get("error"):
        error = error or error_message(body)
    error = error or ("" if ended else STOPPED_EARLY)
    final = mappings(body.get("output")) if ended else []
    output = [_with_done(item, items.get(index, item)) for index, item in enumerate(final)]
    body = {**body, "output": output or list(items.values())}
    regular = not error and len(final) == len(items) and _gist(events) == _gist(stream_of(body))
    return Assembled(body, error, regular)


def _add_to_item(items: dict[int, JsonObject], kind: str, event: JsonObject) -> None:
    index, piece = count(event.get("output_index")), string(event.get("delta"))
    if kind == "response.output_item.added":
        items[index] = {**mapping(event.get("item")), "status": "incomplete"}
    elif kind == "response.output_item.done":
        items[index] = dict(mapping(event.get("item")))
    elif kind == "response.function_call_arguments.delta" and index in items:
        items[index]["arguments"] = string(items[index].get("arguments")) + piece
    elif kind == "response.output_text.delta":
        item = items.setdefault(index, {"type": "message", "role": "assistant"})
        text = "".join(string(part.get("text")) for part in mappings(item.get("content")))
        item["content"] = [{"type": "output_text", "text": text + piece}]


def _with_done(final: JsonObject, done: JsonObject) -> JsonObject:
    other = {key: value for key, value in done.items() if final.get(key, ...) != value}
    return {**final, WHEN_DONE: other} if other else final


def _gist(events: Iterable[Event]) -> dict[tuple[Json, ...], str]:
    """Return which events came for which part, and the text that their deltas add up to."""
    gist: dict[tuple[Json, ...], str] = {}
    for _, data in events:
        event = mapping(data)
        kind = string(event.get("type"))
        piece = string(event.get("delta"))
        if data != DONE and kind not in _FILLERS and (piece or not kind.endswith(".delta")):
            indexes = (count(event.get(f"{of}_index")) for of in ("output", "content", "summary"))
            place = (kind, *indexes)
            gist[place] = gist.get(place, "") + piece
    return gist


def stream_of(body: JsonObject) -> Iterator[Event]:
    for number, (name, data) in enumerate(_unnumbered(body)):
        yield Event(name, {**data, "sequence_number": number})


def _unnumbered(body: JsonObject) -> Iterator[Event]:
    started: JsonObject = {**body, "status": "in_progress", "output": [], "usage": None}
    started.update(dict.fromkeys(body.keys() & {"completed_at", "incomplete_details"}))
    yield typed_event("response.created", response=started)
    yield typed_event("response.in_progress", response=started)
    output = []
    for index, item in enumerate(mappings(body.get("output"))):
        output.append({key: value for key, value in item.items() if key != WHEN_DONE})
        yield from _item_events(index, {**output[-1], **mapping(item.get(WHEN_DONE))})
    ending = f"response.{body.get('status')}"
    yield typed_event(
        ending if ending in _ENDINGS else _ENDINGS[0], response={**body, "output": output}
    )


def _item_events(index: int, item: JsonObject) -> Iterator[Event]:
    kind = string(item.get("type"))
    place = {"item_id": item.get("id"), "output_index": index}
    field, event = _STREAMED_FIELDS.get(kind, ("", ""))
    has_parts = kind in ("message", "reasoning")
    blank: JsonObject = {"status": "in_progress", field: ""}
    if has_parts:
        blank |= {"content": [], "summary": []}
    started = _as_started(item, blank)
    stages = [typed_event(f"response.{kind}.{stage}", **place) for stage in _STAGES.get(kind, ())]
    yield typed_event("response.output_item.added", output_index=index, item=started)
    yield from stages[:1]
    if field:
        yield from _text_events(event, field, item, place)
    if has_parts:
        yield from _part_events(item, place)
    yield from stages[1:]
    yield typed_event("response.output_item.done", output_index=index, item=item)


def _as_started(finished: JsonObject, blank: JsonObject) -> JsonObject:
    """Return an item or a part as it is first announced. A field that ends up empty stays so."""
    return {key: blank.get(key, value) if value else value for key, value in finished.items()}


def _part_events(item: JsonObject, item_place: JsonObject) -> Iterator[Event]:
    for index, part in enumerate(mappings(item.get("summary"))):
        place = {**item_place, "summary_index": index}
        yield typed_event(
            "response.reasoning_summary_part.added", **place, part={**part, "text": ""}
        )
        yield from _text_events("reasoning_summary_text", "text", part, place)
        yield typed_event("response.reasoning_summary_part.done", **place, part=part)
    for index, part in enumerate(mappings(item.get("content"))):
        place = {**item_place, "content_index": index}
        field = "refusal" if part.get("type") == "refusal" else "text"
        started = _as_started(part, {field: "", "annotations": [], "logprobs": []})
        logprobs = (
            {"logprobs": part.get("logprobs") or []} if part.get("type") == "output_text" else {}
        )
        *deltas, done = _text_events(string(part.get("type")), field, part, {**place, **logprobs})
        yield typed_event("response.content_part.added", **place, part=started)
        yield from deltas
        for number, annotation in enumerate(mappings(part.get("annotations"))):
            added = {"annotation_index": number, "annotation": annotation}
            yield typed_event("response.output_text.annotation.added", **place, **added)
        yield done
        yield typed_event("response.content_part.done", **place, part=part)


def _text_events(kind: str, field: str, holder: JsonObject, place: JsonObject) -> Iterator[Event]:
    text = string(holder.get(field))
    if text:
        yield typed_event(f"response.{kind}.delta", **place, delta=text)
    name = {"name": holder.get("name")} if kind == "function_call_arguments" else {}
    yield typed_event(f"response.{kind}.done", **place, **name, **{field: text})
