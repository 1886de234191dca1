"""Steps that are plain HTTP: a service's, which are sealed, and all other traffic.

A seal reads `STATE-MARK`. `STATE` is a digest of the state in which the answer was given, and so of
when it may be given again. `MARK` is a digest of the step itself. If that no longer fits, someone
has edited the step, and it is not evidence of what the service does.
"""

from __future__ import annotations

from collections.abc import Iterator

from replayeval.cassette.exact_answers import EXACT_KEYS, exact_answer_data, read_exact_answer
from replayeval.cassette.fields import ANY, Shape, checked, within
from replayeval.cassette.recording import HttpStep, ServiceStep
from replayeval.core import http_format, jsontext
from replayeval.core.errors import InvalidValue
from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.shapes import mapping, without
from replayeval.service.state import ABSENT, Address, Changes, Document

_HTTP_STEP: Shape = {
    **dict.fromkeys(sorted(http_format.REQUEST_KEYS | http_format.RESPONSE_KEYS), ANY),
    **dict.fromkeys(sorted(EXACT_KEYS), ANY),
    "own_headers": (dict,),
    "by_hook": (bool,),
}
_SERVICE_STEP: Shape = {
    **_HTTP_STEP,
    "changes": (dict,),
    "source": (str,),
    "applied": (bool,),
    "only_reads": (bool,),
    "seal": ANY,
}
_SOURCES = ("live", "derived", "fault")


def http_data(step: HttpStep | ServiceStep) -> JsonObject:
    sender = {"own_headers": dict(step.own_headers), "by_hook": step.by_hook}
    return {
        **http_format.request_data(step.request),
        **{key: value for key, value in sender.items() if value},
        **exact_answer_data(step.response),
    }


def read_http_step(data: Json) -> HttpStep:
    checked(data, _HTTP_STEP, "an http step")
    return HttpStep(http_format.read_request(data), read_exact_answer(data), *_sender(data))


def service_data(step: ServiceStep) -> JsonObject:
    data = http_data(step)
    if step.changes:
        data["changes"] = {
            str(address): _change_data(document, data) for address, document in step.changes.items()
        }
    if step.source != "live":
        data["source"] = step.source
    if step.applied:
        data["applied"] = True
    if step.only_reads:
        data["only_reads"] = True
    mark = "edited" if step.edited else _mark(step.service, step.state, data)
    return {**data, "seal": f"{step.state}-{mark}".removeprefix("-")}


def read_service_step(service: str, data: Json) -> ServiceStep:
    checked(data, _SERVICE_STEP, f"a step of the service {service}")
    request, response = http_format.read_request(data), read_exact_answer(data)
    source = data.get("source", "live")
    if source not in _SOURCES:
        raise InvalidValue(f"source must be one of {', '.join(_SOURCES)}", ("source",))
    state, _, mark = str(data.get("seal", "")).rpartition("-")
    # YAML reads a mark of digits alone as a number, which loses its leading zeros.
    edited = mark.zfill(8) != _mark(service, state, without(data, "seal"))
    changes: Changes = {}
    for text, value in data.get("changes", {}).items():
        address = within(("changes", text), Address.parse, text)
        if value == ABSENT:
            changes[address] = None
        elif (document := _read_document(value, data)) is not None:
            changes[address] = document
        elif not edited or not str(value).startswith("reply"):
            cause = f"{text} must be absent, its fields, or their place, such as reply.data"
            raise InvalidValue(cause, ("changes", text))
    flags = data.get("applied", False), data.get("only_reads", False)
    return ServiceStep(
        service, request, response, changes, state, source, edited, *_sender(data), *flags
    )


def _sender(data: JsonObject) -> tuple[dict[str, str], bool]:
    headers = {name.lower(): str(value) for name, value in data.get("own_headers", {}).items()}
    return headers, data.get("by_hook", False)


def _mark(service: str, state: str, data: JsonObject) -> str:
    return jsontext.digest([service, state, data])


def _change_data(document: Document | None, step: JsonObject) -> Json:
    """Return the place in the reply that holds a document, or else the document."""
    if document is None:
        return ABSENT
    text = jsontext.dumps(document)  # The order of fields counts: a tool may print it.
    for place, held in _places(step.get("reply"), "reply"):
        if held == document and jsontext.dumps(held) == text:
            return place
    return document


def _places(value: Json, place: str) -> Iterator[tuple[str, JsonObject]]:
    if isinstance(value, dict):
        yield place, value
        for key, item in value.items():
            if "." not in key:
                yield from _places(item, f"{place}.{key}")


def _read_document(value: Json, step: JsonObject) -> Document | None:
    if isinstance(value, str):
        keys, value = value.split("."), step
        for key in keys:
            value = mapping(value).get(key)
    return value if isinstance(value, dict) else None
