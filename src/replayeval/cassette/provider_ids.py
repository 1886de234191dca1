"""The ids and signatures in a run's model calls, paired with those of another recording.

A provider makes them afresh each time, and later requests point back to them: a tool's result
names its call, and `previous_response_id` names a whole reply.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from replayeval.cassette.recording import ModelStep, Recording
from replayeval.core.generated import is_distinctive_in_pair
from replayeval.core.jsontext import Json
from replayeval.providers.formats import FORMATS
from replayeval.providers.replies import reply_body
from replayeval.providers.shapes import mapping
from replayeval.providers.wire_format import WireFormat

_PREFIX = re.compile(r"(?:[a-z]+_)?")


def id_pairs(old: Recording, new: Recording) -> Iterator[tuple[str, str]]:
    """Yield each old id with the new one of the same sort that arose at the same point."""
    new_ids = _ids_by_origin(new)
    for origin, ids in _ids_by_origin(old).items():
        yield from zip(ids, new_ids.get(origin, ()), strict=False)


def _ids_by_origin(run: Recording) -> dict[tuple[int, str], list[str]]:
    """Return the ids in order, by the model step that first holds them and by their sort."""
    origins: dict[str, tuple[int, str]] = {}
    calls = [step.call for step in run.steps if isinstance(step, ModelStep)]
    for number, call in enumerate(calls):
        wire, body = FORMATS[call.api], reply_body(call)
        whole_reply = [{"id": body.get(key)} for key in ("id", "responseId")]
        container = mapping(body.get("container"))
        holders = [wire.messages(call.request), whole_reply, container, wire.reply_messages(body)]
        for sort, value in _ids_in(wire, holders):
            origins.setdefault(value, (number, sort))
    by_origin: dict[tuple[int, str], list[str]] = {}
    for value, origin in origins.items():
        by_origin.setdefault(origin, []).append(value)
    return by_origin


def _ids_in(wire: WireFormat, value: Json) -> Iterator[tuple[str, str]]:
    """Yield each id with its sort, which is its prefix, such as `call_`, or else "signature"."""
    if isinstance(value, list):
        for item in value:
            yield from _ids_in(wire, item)
    for key, item in mapping(value).items():
        if key == wire.payload_key(value):
            continue  # An `id` among a tool's arguments or results is the service's.
        if not isinstance(item, str):
            yield from _ids_in(wire, item)
        elif key in wire.signature_keys and is_distinctive_in_pair(item):
            yield "signature", item
        elif key in wire.id_keys and is_distinctive_in_pair(item):
            prefix = _PREFIX.match(item)
            yield prefix[0] if prefix else "", item
