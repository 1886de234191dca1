"""A streamed reply as one body, and a body as a stream, for any API."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from replayeval.core import jsontext
from replayeval.core.aliases import Aliases
from replayeval.core.diff import same
from replayeval.core.http import NoResponse, Response
from replayeval.core.jsontext import JsonObject
from replayeval.providers.calls import Api
from replayeval.providers.events import Event
from replayeval.providers.formats import FORMATS


def stream_of(api: Api, body: JsonObject) -> list[Event]:
    """Return the shortest usual stream that adds up to a body."""
    return list(FORMATS[api].stream_of(body))


def whole_body(api: Api, events: Sequence[Event]) -> JsonObject | None:
    """Return a stream's body if `stream_of` can stand in for the stream, or else None."""
    assemble = FORMATS[api].assemble
    body, _, regular = assemble(events)
    return body if regular and same(assemble(stream_of(api, body)).body, body) else None


def as_requested(api: Api, response: Response | NoResponse, request: JsonObject) -> Response | None:
    """Return a reply streamed or whole, as a request asks; None if it cannot take that form."""
    if isinstance(response, NoResponse):
        return None
    wire = FORMATS[api]
    has = wire.framing_of(response)
    wants = wire.framing_for(request) if request.get("stream") else None
    if not response.ok or has is wants:
        return response
    if has and wants:
        return wants.response(has.parse(response.body), response.cut)
    if response.cut:
        return None
    if has:
        body = whole_body(api, has.parse(response.body))
        return None if body is None else Response.of_json(response.status, wire.unstreamed(body))
    body = jsontext.loads_container(response.body.decode("utf-8-sig", "replace"))
    if not isinstance(body, dict) or body.get("error"):
        return None
    return wire.framing_for(request).response(wire.stream_for(request, body))


def with_aliases(api: Api, response: Response, aliases: Aliases) -> Response:
    """Return a model's answer with its URLs replaced, also inside frames that have checksums."""
    framing = FORMATS[api].framing_of(response)
    if framing is None or framing.is_text:
        return aliases.http(response)
    events = framing.parse(response.body)
    edited = [Event(name, aliases.value(data)) for name, data in events]
    return response if edited == events else replace(response, body=framing.encode(edited))
