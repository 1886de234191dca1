"""Whether recording again changed anything that is worth a diff.

Two recordings of one behaviour never have the same text, since ids and timestamps are made
afresh. So those values are first paired, old with new. Then every old step must have a new one
that is alike under that pairing. A call with the id `call_Zk81mQ2p` may come back as
`call_Hn47xT9c`, but a timeout of 30 that comes back as 60 is a change.

Requests may change places between two model calls, as those of parallel tools do.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from replayeval.cassette.client_values import client_value_pairs
from replayeval.cassette.comparable import comparable, comparable_messages, masked
from replayeval.cassette.counterparts import Counterparts
from replayeval.cassette.http_steps import http_data
from replayeval.cassette.provider_ids import id_pairs
from replayeval.cassette.recording import Cassette, HttpStep, ModelStep, Recording, ServiceStep
from replayeval.cassette.state_format import state_data
from replayeval.core.diff import same
from replayeval.core.http import NoResponse, Response, status_of
from replayeval.core.http_format import kept_response
from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.formats import FORMATS
from replayeval.providers.replies import read_reply, reply_body
from replayeval.providers.shapes import mapping
from replayeval.providers.wire_format import WireFormat

Item = TypeVar("Item")

_REQUEST_ID = re.compile(r"\b(?:req|resp|msg)_\w{12,}")


def same_behaviour(
    old: Cassette,
    new: Cassette,
    generated: Mapping[str, frozenset[str]],
    volatile: Sequence[re.Pattern[str]] = (),
) -> bool:
    """Whether two cassettes differ only in what is generated afresh on each recording.

    `generated` names the fields that the service makes, by kind. In doubt, the answer is no.
    """
    if len(old.runs) != len(new.runs) or not same(old.state, new.state):
        return False
    values = paired_values(old, new, generated, volatile)
    runs = zip(old.runs, new.runs, strict=True)
    if not all(_same_run(was, now, values, volatile) for was, now in runs):
        return False
    return values.alike(state_data(old.found), state_data(new.found))


def paired_values(
    old: Cassette,
    new: Cassette,
    generated: Mapping[str, frozenset[str]],
    volatile: Sequence[re.Pattern[str]],
) -> Counterparts:
    """Pair what services, the provider and the agent made up, in two cassettes of as many runs."""
    values = Counterparts(old, new, generated)
    for runs in zip(old.runs, new.runs, strict=True):
        for was, now in (*id_pairs(*runs), *client_value_pairs(*runs, volatile)):
            values.pair(was, now)
    return values


def same_requests(old: Recording, new: Recording, values: Counterparts) -> list[int] | None:
    """Return each old request's place among the new ones, if two runs made the same requests.

    Model calls are not compared. The generated values in the answers are added to `values`.
    """
    if old.edited or not same(old.given, new.given):
        return None
    if not values.alike(state_data(old.seeded), state_data(new.seeded)):
        return None
    places = matching(_requests(old), _requests(new), lambda a, b: _same_request(a, b, values))
    return places if places is not None and _replays_as_fully(old, new, places) else None


def _same_run(
    old: Recording, new: Recording, values: Counterparts, volatile: Sequence[re.Pattern[str]]
) -> bool:
    # A count of other people's items moves all the time. Only whether there are any matters.
    if (old.complete, old.others.keys()) != (new.complete, new.others.keys()):
        return False
    # Service steps first: their answers hold generated values that reach the model.
    requests = same_requests(old, new, values)
    if requests is None:
        return False
    turns = matching(_turns(old, volatile), _turns(new, volatile), values.alike)
    if turns is None:
        return False
    if turns != sorted(turns):
        return True  # The model was asked concurrently, so turns give requests no order.
    new_turns = _turns_before(new)
    return _turns_before(old) == [new_turns[index] for index in requests]


def matching(
    old: list[Item], new: list[Item], alike: Callable[[Item, Item], bool]
) -> list[int] | None:
    """Return each old item's place among the new ones, or None unless all have a partner."""
    free = dict(enumerate(new))
    places = []
    for item in old:
        place = next((index for index, other in free.items() if alike(item, other)), None)
        if place is None:
            return None
        del free[place]
        places.append(place)
    return None if free else places


def _requests(run: Recording) -> list[ServiceStep | HttpStep]:
    return [step for step in run.steps if not isinstance(step, ModelStep)]


def _turns_before(run: Recording) -> list[int]:
    """Return how many model steps come before each other step."""
    places = [index for index, step in enumerate(run.steps) if not isinstance(step, ModelStep)]
    return [place - others for others, place in enumerate(places)]


def _same_request(
    old: ServiceStep | HttpStep, new: ServiceStep | HttpStep, values: Counterparts
) -> bool:
    if old.request.method != new.request.method or _origin(old) != _origin(new):
        return False
    if isinstance(old, ServiceStep) and isinstance(new, ServiceStep):
        changes = state_data(old.changes), state_data(new.changes)
        return values.alike(*changes) and values.alike_exchanges(_compared(old), _compared(new))
    was, now = _compared(old), _compared(new)
    if old.request.method == "POST":
        # Whatever a POST makes elsewhere, such as a provider's stored conversation, is new.
        for key in ("id", "created", "created_at"):
            values.pair(mapping(was.get("reply")).get(key), mapping(now.get("reply")).get(key))
    return values.alike_exchanges(was, now)


def _compared(step: ServiceStep | HttpStep) -> JsonObject:
    if isinstance(step.response, Response):
        step = replace(step, response=kept_response(step.response))
    return http_data(step)


def _replays_as_fully(old: Recording, new: Recording, places: list[int]) -> bool:
    """Return whether each old answer has the headers and the layout that a tool may now need."""
    steps = _requests(new)
    for step, place in zip(_requests(old), places, strict=True):
        was, now = http_data(step), http_data(steps[place])
        if was.get("reply_layout") != now.get("reply_layout"):
            return False
        if now.get("other_headers", {}).keys() - was.get("other_headers", {}).keys():
            return False
    return True


def _origin(step: ServiceStep | HttpStep) -> tuple[object, ...]:
    """Return the facts about where a step came from that must be equal in both recordings."""
    if isinstance(step, HttpStep):
        return ()
    return step.service, step.source, step.edited, bool(step.state)


def _turns(run: Recording, volatile: Sequence[re.Pattern[str]]) -> list[JsonObject]:
    return [_turn(step, volatile) for step in run.steps if isinstance(step, ModelStep)]


def _turn(step: ModelStep, volatile: Sequence[re.Pattern[str]]) -> JsonObject:
    """Return what is compared of a model step: what was asked, what was said, and how it ended."""
    call, body, wire = step.call, reply_body(step.call), FORMATS[step.call.api]
    request = comparable(call.api, call.request, call.deployment, (), volatile)
    if "previous_response_id" in request:
        request["previous_response_id"] = True
    request[wire.messages_key] = _without_signatures(wire, request[wire.messages_key])
    said = comparable_messages(call.api, [*wire.reply_messages(body), *wire.other_choices(body)])
    response = call.response
    # A success that could not be parsed is compared by its bytes.
    unread = ""
    if not body and not isinstance(response, NoResponse) and response.ok:
        unread = response.body.hex()
    return {
        "asked": [call.api, step.speaker, bool(call.request.get("stream")), request],
        "said": masked(_without_signatures(wire, said), volatile),
        "model": body.get(wire.model_key),
        "status": status_of(response),
        "ending": wire.stop_reason(body),
        "error": _REQUEST_ID.sub("", read_reply(call).error),
        "unread": unread,
    }


def _without_signatures(wire: WireFormat, value: Json) -> Json:
    """Leave out signatures and encrypted reasoning, which never come out the same twice."""
    if isinstance(value, list):
        return [_without_signatures(wire, item) for item in value]
    if not isinstance(value, dict):
        return value
    is_reasoning = "thinking" in str(value.get("type")) or "reasoning" in str(value.get("type"))
    kept = {}
    for key, item in value.items():
        if key in wire.signature_keys or (key == "data" and is_reasoning):
            continue
        # A tool's arguments and results are the user's data, where `signature` may mean anything.
        is_payload = key == wire.payload_key(value)
        kept[key] = item if is_payload else _without_signatures(wire, item)
    return kept
