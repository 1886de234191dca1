"""Replies that an agent fetches later: those of a background call, and those of a batch.

Such a call is answered with a ticket, and the model's reply comes in the answer to a GET:

    POST /v1/responses {"background": true}    {"id": "resp_1", "status": "queued"}
    GET /v1/responses/resp_1                   {"id": "resp_1", "status": "completed", ...}

The GET is stored and replayed like any other request. This module only finds the replies in it.
"""

from __future__ import annotations

from collections.abc import Iterator

from replayeval.core import jsontext
from replayeval.core.http import Request, Response
from replayeval.core.jsontext import JsonObject
from replayeval.providers.calls import ModelCall
from replayeval.providers.formats import FORMATS
from replayeval.providers.framing import JSON_LINES
from replayeval.providers.replies import read_reply, reply_body
from replayeval.providers.shapes import mapping, mappings


def pending_id(call: ModelCall) -> str:
    """Return the id by which a call's reply is yet to be fetched, or "" if it has come."""
    return FORMATS[call.api].pending_id(call.request, reply_body(call))


def polled(waiting: ModelCall, request: Request, response: Response) -> ModelCall | None:
    """Return a background call with its reply, if this exchange is a poll that brings it."""
    if pending_id(waiting) not in request.path.split("/") or not response.ok:
        return None
    answered = ModelCall(waiting.api, waiting.request, response, waiting.deployment)
    has_reply = FORMATS[waiting.api].stop_reason(reply_body(answered)) != ""
    return answered if has_reply and not pending_id(answered) else None


def starts_batch(request: Request) -> bool:
    """Return whether a request starts a batch whose replies may hold tool calls."""
    if request.method != "POST" or "batch" not in request.path.lower():
        return False
    body = mapping(jsontext.loads_container(request.body.decode("utf-8", "replace")))
    return any(wire.starts_batch(request.path.rstrip("/"), body) for wire in FORMATS.values())


def batch_replies(response: Response) -> Iterator[ModelCall]:
    """Yield the replies in a batch's results, as calls whose requests are not known."""
    for document in _documents(response):
        for wire in FORMATS.values():
            for body in wire.batch_replies(document):
                call = ModelCall(wire.api, {}, Response.of_json(200, body))
                if not read_reply(call).error:
                    yield call


def _documents(response: Response) -> list[JsonObject]:
    """Return a body's one JSON object, or the object on each of its lines."""
    whole = jsontext.loads_container(response.body.decode("utf-8-sig", "replace"))
    if isinstance(whole, dict):
        return [whole]
    return mappings([event.data for event in JSON_LINES.parse(response.body)])
