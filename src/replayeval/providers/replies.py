"""A model's answer, streamed or not, read into the one neutral form."""

from __future__ import annotations

from dataclasses import replace

from replayeval.core import jsontext
from replayeval.core.http import NoResponse, Response
from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.calls import ModelCall, ModelReply
from replayeval.providers.events import error_message
from replayeval.providers.formats import FORMATS
from replayeval.providers.shapes import mapping, string
from replayeval.providers.wire_format import CUT_OFF, WireFormat

_NO_RESPONSE = {"timeout": "the request timed out", "dropped": "the connection was dropped"}


def read_reply(call: ModelCall) -> ModelReply:
    """Return what the model said. Callers share the result, so copy `args` before changing it."""
    return _parsed(call)[1]


def remember_body(call: ModelCall, body: JsonObject) -> None:
    """Spare the parsing, for a call whose response was just built from this body."""
    if not body.get("error"):
        call._parsed.append((body, _read(call, body, "")))


def reply_body(call: ModelCall) -> JsonObject:
    """Return the reply's JSON body, assembled if it was streamed. Callers share it."""
    return _parsed(call)[0]


def issued_ids(call: ModelCall) -> set[str]:
    """Return the ids that the provider gave to a reply's calls, blocks and items."""
    wire = FORMATS[call.api]
    return _ids_in(wire, wire.reply_messages(reply_body(call)))


def _ids_in(wire: WireFormat, value: Json) -> set[str]:
    if isinstance(value, list):
        return {given for item in value for given in _ids_in(wire, item)}
    part = mapping(value)
    ids = {string(part.get(key)) for key in wire.id_keys} - {""}
    return ids.union(*(_ids_in(wire, part[key]) for key in wire.nesting_keys if key in part))


def _parsed(call: ModelCall) -> tuple[JsonObject, ModelReply]:
    if not call._parsed:
        body, error = _body_and_error(FORMATS[call.api], call.response)
        reply = _read(call, body, error)
        if isinstance(call.response, Response) and call.response.ok:
            if error:
                reply = replace(reply, unfinished=f"could not be read to its end: {error}")
            elif call.response.cut:
                reply = replace(reply, error="the connection broke")
        call._parsed.append((body, reply))
    return call._parsed[0]


def _body_and_error(wire: WireFormat, response: Response | NoResponse) -> tuple[JsonObject, str]:
    if isinstance(response, NoResponse):
        return {}, _NO_RESPONSE[response.reason]
    if response.ok and (framing := wire.framing_of(response)):
        body, error, _ = wire.assemble(framing.parse(response.body))
        return body, error
    data = jsontext.loads_container(response.body.decode("utf-8-sig", "replace"))
    if not response.ok:
        return {}, error_message(data)[:2000] if data else f"HTTP {response.status}"
    if not isinstance(data, dict):
        return {}, "the reply was cut short" if response.cut else "the reply is not a JSON object"
    if data.get("error"):
        return data, error_message(data)
    return data, "" if wire.is_reply(data) else f"the reply does not have the shape of {wire.api}"


def _read(call: ModelCall, body: JsonObject, error: str) -> ModelReply:
    wire = FORMATS[call.api]
    messages = wire.reply_messages(body)
    calls = [made for message in messages for made in wire.calls(message)]
    fate, reason = wire.fate(body), wire.stop_reason(body)
    if calls and fate == CUT_OFF and (wire.hides_cut_arguments or calls[-1].malformed):
        calls[-1] = replace(calls[-1], incomplete=True)
    tokens = wire.tokens(body)
    asked_model = call.deployment or string(call.request.get("model"))
    return ModelReply(
        text="".join(wire.text(message) + wire.refusal(message) for message in messages),
        tool_calls=tuple(calls),
        other_calls=tuple(wire.other_calls(messages)),
        input_tokens=tokens.input,
        output_tokens=tokens.output,
        cache_read_tokens=tokens.cache_read,
        cache_write_tokens=tokens.cache_write,
        model=string(body.get(wire.model_key)) or asked_model,
        error=error,
        unfinished=f"{fate} ({reason})" if fate and reason else fate,
    )
