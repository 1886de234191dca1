"""A streamed reply as one body, and a body as a stream, for any of the three APIs."""

from __future__ import annotations

from collections.abc import Sequence

from replayeval.core import jsontext
from replayeval.core.diff import same
from replayeval.core.http import NoResponse, Response
from replayeval.core.jsontext import JsonObject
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
from replayeval.providers.shapes import mapping, mappings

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
        return None if body is None else Response.of_json(response.status, _without_notes(body))
    body = jsontext.loads_container(response.body.decode("utf-8-sig", "replace"))
    if not isinstance(body, dict) or body.get("error"):
        return None
    if api == CHAT and not mapping(request.get("stream_options")).get("include_usage"):
        body.pop("usage", None)  # It comes in a chunk with no choices, which clients must ask for.
    return Response(
        response.status, {"content-type": STREAM_TYPE}, event_bytes(stream_of(api, body))
    )


def _without_notes(body: JsonObject) -> JsonObject:
    """Drop what an assembled body says about its stream."""
    notes = (chat_stream.ROLE_REPEATS, responses_stream.WHEN_DONE)
    cleaned = {
        key: [{k: v for k, v in part.items() if k not in notes} for part in mappings(body[key])]
        for key in body.keys() & {"choices", "output"}
    }
    return {**body, **cleaned}
