"""Making the steps of a live run fit to store."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from replayeval.cassette.recording import ModelStep, Step
from replayeval.core import jsontext
from replayeval.core.http import NoResponse, Response
from replayeval.core.http_format import kept_response
from replayeval.core.jsontext import Json
from replayeval.core.secrets.replacing import PLACEHOLDER
from replayeval.core.stream_pieces import edited_whole
from replayeval.providers.calls import Api, ModelCall
from replayeval.providers.deltas import joined_events
from replayeval.providers.events import Event
from replayeval.providers.formats import FORMATS
from replayeval.providers.shapes import mapping
from replayeval.providers.streams import stream_of, whole_body


def is_retried(call: ModelCall) -> bool:
    """Whether the providers' SDKs try again after this call's answer."""
    response = call.response
    if isinstance(response, NoResponse):
        return True
    if response.ok:
        return response.cut and not FORMATS[call.api].framing_of(response)
    return response.status in (408, 409, 429) or response.status >= 500


def collapse_retries(steps: list[Step]) -> list[Step]:
    """Drop each failed model call that was tried again, since its replay would repeat the wait."""
    if not any(isinstance(step, ModelStep) and is_retried(step.call) for step in steps):
        return list(steps)
    kept: list[Step] = []
    asked_later: set[str] = set()
    for step in reversed(steps):
        if isinstance(step, ModelStep):
            call = step.call
            request = jsontext.canonical([call.api, call.deployment, call.request, step.speaker])
            if request in asked_later and is_retried(call):
                continue
            asked_later.add(request)
        kept.append(step)
    return kept[::-1]


def scrubbed_call(call: ModelCall, scrub: Callable[[Json], Json]) -> ModelCall:
    """Return a call with `scrub` applied to all that it holds, and with no volatile header.

    A stream's text is joined first, since a secret may be split between two deltas.
    """
    response = call.response
    if isinstance(response, Response):
        body = _scrubbed_body(call.api, response, scrub)
        if b'"logprob"' in body and PLACEHOLDER.search(body.decode("latin-1")):
            # They would spell the secret again, token by token and byte by byte.
            body = _scrubbed_body(call.api, replace(response, body=body), _without_logprobs)
        headers = kept_response(Response(response.status, response.headers)).headers
        if framing := FORMATS[call.api].framing_of(response):
            headers = {**headers, "content-type": framing.content_type}
        response = replace(response, headers=scrub(headers), body=body)
    return ModelCall(call.api, scrub(call.request), response, call.deployment)


def _without_logprobs(value: Json) -> Json:
    if isinstance(value, list):
        return [_without_logprobs(item) for item in value if "logprob" not in mapping(item)]
    if isinstance(value, dict):
        return {key: _without_logprobs(item) for key, item in value.items()}
    return value


def _scrubbed_body(api: Api, response: Response, scrub: Callable[[Json], Json]) -> bytes:
    if not (framing := FORMATS[api].framing_of(response)):
        text = response.body.decode("utf-8", "surrogateescape")
        value = scrub(jsontext.loads_container(text))
        is_text = isinstance(value, str)
        return value.encode("utf-8", "surrogateescape") if is_text else jsontext.dump_bytes(value)
    events = framing.parse(response.body)
    if (body := whole_body(api, events)) is not None:
        return framing.encode(stream_of(api, scrub(body)))
    events = joined_events(FORMATS[api], events)
    scrubbed = edited_whole([event.data for event in events], scrub)
    return framing.encode(map(Event, (event.name for event in events), scrubbed))
