"""The second half of a model step: the answer, in the most readable form that loses nothing.

A `reply` holds just what the model said. It is written only if reading it back gives the same
body. Otherwise a stream is stored as its `events`, and anything else, such as an error, as the
whole HTTP `response`.
"""

from __future__ import annotations

from typing import NamedTuple

from replayeval.cassette import envelopes
from replayeval.cassette.fields import ANY, Shape, checked, within
from replayeval.cassette.patches import patch_between, patched
from replayeval.cassette.reply_format import read_parts, reply_data
from replayeval.core import http_format, jsontext
from replayeval.core.diff import same
from replayeval.core.errors import InvalidValue
from replayeval.core.http import NoResponse, Response
from replayeval.core.jsontext import Json, JsonObject
from replayeval.core.yaml.writer import OneLine
from replayeval.providers.calls import ModelCall
from replayeval.providers.deltas import joined_events
from replayeval.providers.events import Event
from replayeval.providers.formats import FORMATS
from replayeval.providers.shapes import mapping, string
from replayeval.providers.streams import whole_body
from replayeval.providers.wire_format import WireFormat

ANSWER_SHAPE: Shape = {
    "reply": (dict, list, str),
    "streamed": (bool,),
    "envelope": (dict,),
    "events": (list,),
    "cut": (bool,),
    "response": (dict,),
    "usage": (dict,),
}
_USAGE: Shape = {
    "input_tokens": (int,),
    "output_tokens": (int,),
    "seconds": (int, float),
    "cost": (int, float),
}
_RESPONSE: Shape = dict.fromkeys(http_format.RESPONSE_KEYS, ANY)
_FORMS = ("reply", "events", "response")


class ReadAnswer(NamedTuple):
    response: Response | NoResponse
    body: JsonObject
    """What the client may send back of it; empty after an error."""
    envelope: JsonObject | None
    """What the next reply's envelope is compared with."""


def answer_data(call: ModelCall, seconds: float, before: JsonObject | None) -> JsonObject:
    """Return a step's `reply`, or else its `events`, or else its whole HTTP `response`."""
    data = _answer_data(call, before)
    if seconds := round(seconds, 2):
        data["usage"] = {**data.get("usage", {}), "seconds": seconds}
    return data


def _answer_data(call: ModelCall, before: JsonObject | None) -> JsonObject:
    wire, response = FORMATS[call.api], call.response
    if isinstance(response, NoResponse):
        return {"response": http_format.response_data(response)}
    framing = wire.framing_of(response)
    if response.status == 200 and framing is wire.framing_for(call.request):
        events = wire.framing_for(call.request).parse(response.body)
        body = None if response.cut else whole_body(call.api, events)
        if data := _reply_data(call, body, True, before):
            return data
        entries = [_event_data(wire, event) for event in joined_events(wire, events)]
        return {"events": entries, "cut": True} if response.cut else {"events": entries}
    if response.status == 200 and not response.cut:
        body = jsontext.loads_container(response.body.decode("utf-8-sig", "replace"))
        if data := _reply_data(call, body, False, before):
            return data
    return {"response": http_format.response_data(http_format.kept_response(response))}


def _reply_data(
    call: ModelCall, body: Json, streamed: bool, before: JsonObject | None
) -> JsonObject | None:
    """Return an answer in the `reply` form, or None if that would not read back the same."""
    wire = FORMATS[call.api]
    if not isinstance(body, dict) or not (halves := wire.split_reply(body)):
        return None
    envelope, parts = halves
    tokens = envelopes.token_counts(wire, envelope)
    expected = envelopes.expected_envelope(wire, call.request, parts, tokens, before)
    try:
        data = {"reply": reply_data(wire, parts)}
        if streamed != bool(call.request.get("stream")):
            data["streamed"] = streamed
        if patch := patch_between(expected, envelope):
            data["envelope"] = OneLine(patch)
        if any(tokens):
            data["usage"] = {"input_tokens": tokens[0], "output_tokens": tokens[1]}
        read_back = read_answer(wire, call.request, data, 0, before)
    except InvalidValue:
        return None
    return data if same(read_back.body, body) else None


def read_answer(
    wire: WireFormat, request: JsonObject, data: JsonObject, turn: int, before: JsonObject | None
) -> ReadAnswer:
    forms = [form for form in _FORMS if form in data]
    if len(forms) != 1:
        raise InvalidValue("a model step needs exactly one of reply, events and response")
    usage = within(("usage",), checked, data.get("usage", {}), _USAGE, "usage")
    if "response" in data:
        return within(("response",), _read_response, data["response"], before)
    if "events" in data:
        events = [_read_event(wire, entry) for entry in data["events"]]
        response = wire.framing_for(request).response(events, cut=data.get("cut", False))
        return ReadAnswer(response, wire.assemble(events).body, before)
    if "cut" in data:
        raise InvalidValue("cut goes with events, not with reply", ("cut",))
    parts = within(("reply",), read_parts, wire, data["reply"], turn)
    tokens = usage.get("input_tokens", 0), usage.get("output_tokens", 0)
    expected = envelopes.expected_envelope(wire, request, parts, tokens, before)
    envelope = mapping(patched(expected, data.get("envelope", {})))
    body = wire.joined_reply(envelope, parts)
    if data.get("streamed", request.get("stream")):
        return ReadAnswer(wire.framing_for(request).response(wire.stream_of(body)), body, envelope)
    return ReadAnswer(Response.of_json(200, body), body, envelope)


def _read_response(data: JsonObject, before: JsonObject | None) -> ReadAnswer:
    response = http_format.read_response(checked(data, _RESPONSE, "a response"))
    is_ok = isinstance(response, Response) and response.ok
    return ReadAnswer(response, mapping(data.get("reply")) if is_ok else {}, before)


def _event_data(wire: WireFormat, event: Event) -> Json:
    name, data = event
    if name != wire.event_name(data) or mapping(data).keys() == {"event", "data"}:
        return OneLine(event=name, data=data)
    return OneLine(data) if isinstance(data, dict) else data


def _read_event(wire: WireFormat, entry: Json) -> Event:
    if mapping(entry).keys() == {"event", "data"}:
        return Event(string(entry["event"]), entry["data"])
    return Event(wire.event_name(entry), entry)
