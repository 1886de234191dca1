"""Gemini's streams: from chunks to a reply, and back.

Each chunk is shaped like a whole reply, and holds the next parts. Text comes in pieces. A call
comes whole, unless the request asked Vertex AI to stream its arguments.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from replayeval.core.diff import FieldPath
from replayeval.core.jsontext import Json, JsonObject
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

_PARTS = ("content", "parts")
_IN_EVERY_CHUNK = ("modelVersion", "responseId", "createTime")
_PATH_STEP = re.compile(r"""\.([^.\[]+)|\[(\d{1,6})\]|\[['"](.*?)['"]\]""")


def assemble(events: Sequence[Event]) -> Assembled:
    body: JsonObject = {}
    candidates: dict[int, JsonObject] = {}
    parts: dict[int, list[JsonObject]] = {}
    error = ""
    for _, data in events:
        chunk = mapping(data)
        if chunk.get("error"):
            error = error or error_message(chunk)
        body |= without(chunk, "candidates", "error")
        for piece in mappings(chunk.get("candidates")):
            index = count(piece.get("index"))
            held = candidates.get(index, {})
            content = {**mapping(held.get("content")), **mapping(piece.get("content"))}
            candidates[index] = {**held, **piece, "content": content}
            parts.setdefault(index, []).extend(mappings(value_at(piece, _PARTS)))
    for index, candidate in candidates.items():
        if parts[index]:
            candidate["content"]["parts"] = joined_parts(_whole_calls(parts[index]))
    if candidates:
        body["candidates"] = [candidates[index] for index in sorted(candidates)]
    is_blocked = value_at(body, ("promptFeedback", "blockReason"))
    has_ended = candidates and all("finishReason" in each for each in candidates.values())
    error = error or ("" if has_ended or is_blocked else STOPPED_EARLY)
    regular = not error and len(candidates) < 2 and _layout(events) == _layout(stream_of(body))
    return Assembled(body, error, regular)


def stream_of(body: JsonObject) -> Iterator[Event]:
    parts_path = ("candidates", 0, *_PARTS)
    parts = mappings(value_at(body, parts_path))
    if not parts:
        yield Event("", body)
        return
    # Calls that end a reply share its last chunk. Every other part has a chunk of its own.
    last = len(parts) - 1
    while last and all("functionCall" in part for part in parts[last - 1 : last + 1]):
        last -= 1
    head = {key: body[key] for key in _IN_EVERY_CHUNK if key in body}
    first = body["candidates"][0]
    opening = {key: first[key] for key in ("content", "index") if key in first}
    for part in parts[:last]:
        yield Event("", {"candidates": [with_value(opening, _PARTS, [part])], **head})
    yield Event("", with_value(body, parts_path, parts[last:]))


def joined_parts(parts: Iterable[JsonObject]) -> list[JsonObject]:
    """Join neighbouring pieces of text, and of thought. A signed piece stays apart."""
    joined: list[JsonObject] = []
    for part in parts:
        before = joined[-1] if joined else {}
        if _is_piece(before) and _is_piece(part) and before.get("thought") == part.get("thought"):
            joined[-1] = {**before, "text": before["text"] + part["text"]}
        else:
            joined.append(part)
    return joined


def _is_piece(part: JsonObject) -> bool:
    return isinstance(part.get("text"), str) and part.keys() <= {"text", "thought"}


def _layout(events: Iterable[Event]) -> list[list[Json]]:
    """Return the parts of each chunk that holds more than text.

    Google's SDK runs the calls of one chunk together, so a replay must group them as they came.
    """
    chunks = (value_at(event.data, ("candidates", 0, *_PARTS)) for event in events)
    return [parts for parts in map(mappings, chunks) if not all(map(_is_piece, parts))]


def _whole_calls(parts: list[JsonObject]) -> list[JsonObject]:
    """Put together the calls whose arguments came in several parts."""
    whole: list[JsonObject] = []
    for part in parts:
        piece = part.get("functionCall")
        continues = bool(whole) and whole[-1].get("status") == "incomplete"
        if not isinstance(piece, dict):
            whole.append(part)
            continue
        before = whole.pop() if continues else {}
        call = {**mapping(before.get("functionCall")), **piece}
        for argument in mappings(call.pop("partialArgs", None)):
            call["args"] = _with_argument(mapping(call.get("args")), argument)
        joined = {
            **without(before, "status"),
            **part,
            "functionCall": without(call, "willContinue"),
        }
        whole.append({**joined, "status": "incomplete"} if piece.get("willContinue") else joined)
    return whole


def _with_argument(args: JsonObject, argument: JsonObject) -> Json:
    steps = _PATH_STEP.findall(string(argument.get("jsonPath")))
    path: FieldPath = tuple(int(index) if index else key or quoted for key, index, quoted in steps)
    if "stringValue" in argument:
        value: Json = string(value_at(args, path)) + string(argument["stringValue"])
    elif argument.keys() & {"numberValue", "boolValue", "nullValue"}:
        value = argument.get("numberValue", argument.get("boolValue"))
    else:
        return args
    return with_value(args, path, value)
