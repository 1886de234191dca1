"""The fields that the tools put into their updates, for a service that takes no smaller one."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from replayeval.adapters.declared.live_kind import LiveKind
from replayeval.core.jsontext import canonical
from replayeval.core.secrets.replacing import PLACEHOLDER
from replayeval.service.calls import Call
from replayeval.service.fields import is_within
from replayeval.service.state import Document, as_id

OWN_NAME, OWN_ID = {"$own": "name"}, {"$own": "id"}
"""These stand for the name and the id of the item that an update is sent to."""


def tool_updates(calls: Iterable[Call], names: Collection[str]) -> dict[str, Document]:
    """Return, by method, the fields that all of a kind's recorded updates had.

    `names` are those of the items that the cases wrote.
    """
    found: dict[str, Document] = {}
    for call in calls:
        if call.is_item and not call.is_read and isinstance(call.sent, dict):
            fields = found.setdefault(call.request.method, _with_own_marked(call, names))
            for name in fields.keys() - call.sent.keys():
                del fields[name]
    return found


def _with_own_marked(call: Call, names: Collection[str]) -> Document:
    fields = {}
    for name, value in call.sent.items():
        if isinstance(value, str) and value in names:
            fields[name] = OWN_NAME
        elif name == call.kind.id_field and as_id(value) == call.ids[-1]:
            fields[name] = OWN_ID
        elif not PLACEHOLDER.search(canonical(value)):
            fields[name] = value
    return fields


def for_scratch_items(kind: LiveKind, fields: Document, held: Document) -> Document:
    """Return an update's fields with a scratch item's own values wherever it holds one.

    A tool may have sent back a real item's setting, such as being the default, which no scratch
    item must take over.
    """
    safe = {}
    for name, value in fields.items():
        if any(is_within(place, name) for place in kind.kind.references):
            continue  # It points to an item of the recording's, where probe brings its own.
        if value in (OWN_NAME, OWN_ID):
            safe[name] = value
        elif name not in kind.generated:
            safe[name] = held.get(name, value)
    return safe
