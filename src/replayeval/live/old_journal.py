"""Reading a journal of format 1, so that an upgrade never strands an unfinished undo."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from replayeval.adapters.declared.adapter import DeclaredAdapter
from replayeval.core.http import Request
from replayeval.core.jsontext import JsonObject
from replayeval.service.description import ServiceDescription
from replayeval.service.state import Address

if TYPE_CHECKING:
    from replayeval.live.journal import ServiceRecord

_SETTINGS = ("path", "key", "id", "create", "envelope", "request_envelope")
_FINDINGS = ("puts_id", "supplied", "beside", "hidden")


def upgraded(record: JsonObject, services: Mapping[str, ServiceRecord]) -> JsonObject:
    """Return a record as the present format has it. Format 1 knew only declared kinds."""
    if record.get("format") == 1:
        return _service(record)
    if "ref" in record.get("entry", ()):
        return {"entry": _entry(record["entry"], services[record["entry"]["service"]].notes)}
    return record


def _service(record: JsonObject) -> JsonObject:
    kinds, found = {}, {}
    for kind in record["kinds"]:
        settings = {name: kind[name] for name in _SETTINGS}
        kinds[kind["name"]] = {**settings, "collection": kind["collection_path"]}
        findings = {name: kind[name] for name in _FINDINGS}
        found[kind["name"]] = {**findings, "restless": kind["generated"]}
    notes = {"declared": kinds, "known": kinds, "found": found}
    return {**record, "format": 2, "adapter": DeclaredAdapter.__name__, "notes": notes}


def _entry(old: JsonObject, notes: JsonObject) -> JsonObject:
    adapter = DeclaredAdapter(ServiceDescription())
    adapter.resume(notes)
    entry = dict(old)
    name, ids = entry.pop("ref")
    kind = adapter.live_kinds[name]
    entry["place"] = [name, ids] if len(ids) == len(kind.kind.parameters) else [name, ids, ""]
    entry["pending"] = entry.pop("unanswered")
    for side in ("before", "holds"):
        entry[side] = None if old[side] is None else kind.saved(old[side])
    children: list[Address] = []
    for url in old["came_with"]:
        meaning = adapter.meaning(Request("GET", url))
        children += meaning.reads if meaning else ()
    return {**entry, "came_with": list(map(str, children))}
