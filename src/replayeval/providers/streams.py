"""A streamed reply as one body, and a body as a stream, for any of the three APIs."""

from __future__ import annotations

from collections.abc import Sequence

from replayeval.core import jsontext
from replayeval.core.diff import FieldPath, differences, same
from replayeval.core.http import NoResponse, Response
from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers import anthropic_stream, chat_stream, responses_stream
from replayeval.providers.calls import ANTHROPIC, CHAT, RESPONSES, Api
from replayeval.providers.events import (
    STREAM_TYPE,
    Assembled,
    Event,
    event_bytes,
    is_stream,
    parse_events,
)
from replayeval.providers.shapes import mapping

_ASSEMBLERS = {
    CHAT: chat_stream.assemble,
    RESPONSES: responses_stream.assemble,
    ANTHROPIC: anthropic_stream.assemble,
}
_STREAMERS = {
    CHAT: chat_stream.stream_of,
    RESPONSES: responses_stream.stream_of,
    ANTHROPIC: anthropic_stream.stream_of,
}
_COUNTERS_AND_PADDING = ("sequence_number", "obfuscation", "p")
_SENT_IN_PIECES = frozenset(
    {"delta", "content", "text", "arguments", "partial_json", "thinking"}
    | {"reasoning", "reasoning_content", "refusal", "summary"}
)


def assemble(api: Api, events: Sequence[Event]) -> Assembled:
    return _ASSEMBLERS[api](events)


def stream_of(api: Api, body: JsonObject) -> list[Event]:
    """Return the shortest usual stream that adds up to a body."""
    return list(_STREAMERS[api](body))


def whole_body(api: Api, events: Sequence[Event]) -> JsonObject | None:
    """Return a stream's body if `stream_of` can stand in for the stream, or else None."""
    body, _, regular = assemble(api, events)
    return body if regular and same(assemble(api, stream_of(api, body)).body, body) else None


def as_requested(api: Api, response: Response | NoResponse, request: JsonObject) -> Response | None:
    """Return a reply streamed or whole, as a request asks; None if it cannot take that form."""
    if isinstance(response, NoResponse):
        return None
    if not response.ok or is_stream(response) == bool(request.get("stream")):
        return response
    if response.cut:
        return None
    if is_stream(response):
        body = whole_body(api, parse_events(response.body))
        return None if body is None else Response.of_json(response.status, body)
    body = jsontext.loads_container(response.body.decode("utf-8-sig", "replace"))
    if not isinstance(body, dict) or body.get("error"):
        return None
    if api == CHAT and not mapping(request.get("stream_options")).get("include_usage"):
        body.pop("usage", None)  # It comes in a chunk with no choices, which clients must ask for.
    return Response(
        response.status, {"content-type": STREAM_TYPE}, event_bytes(stream_of(api, body))
    )


def joined_events(events: Sequence[Event]) -> list[Event]:
    """Merge neighbouring deltas that differ only in their piece of text."""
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
    pieces = _pieces(first, ())
    more = _pieces(second, ())
    if not pieces or pieces.keys() != more.keys():
        return None
    for change in differences(first, second):
        if change.path not in pieces and change.path[0] not in _COUNTERS_AND_PADDING:
            return None
    return _with_pieces(first, (), {path: text + more[path] for path, text in pieces.items()})


def _pieces(value: Json, path: FieldPath) -> dict[FieldPath, str]:
    if isinstance(value, str):
        return {path: value} if "delta" in path and path[-1] in _SENT_IN_PIECES else {}
    if not isinstance(value, dict | list):
        return {}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {at: text for key, item in items for at, text in _pieces(item, (*path, key)).items()}


def _with_pieces(value: Json, path: FieldPath, pieces: dict[FieldPath, str]) -> Json:
    if isinstance(value, dict):
        return {key: _with_pieces(item, (*path, key), pieces) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_pieces(item, (*path, index), pieces) for index, item in enumerate(value)]
    return pieces.get(path, value)
