"""Whether a resource still holds what we wrote, and whether it is as it was before."""

from __future__ import annotations

import re

from replayeval.core.diff import MISSING, Difference, FieldPath, differences, format_path, same
from replayeval.core.jsontext import Json, JsonObject, dumps
from replayeval.live.journal import Entry
from replayeval.live.layout import Layout
from replayeval.service.fields import steps
from replayeval.service.state import Document

_TIME = re.compile(
    r"(?i)(?:updated|modified|created|changed|accessed)[_-]?(?:at|on|by|time|date|ts|utc)?$"
    r"|(?:update|create|creation|modify|modification)[_-]?(?:time|timestamp|date)$"
    r"|last[_-]?update$|^_?(?:etag|timestamp|ts|[cm]time)$"
)
_COUNTER = re.compile(r"(?i)(?:version|revision|^_?rev|generation|index|count)$")
_PROGRESS = re.compile(r"(?i)status|state|phase|ready|health")


def is_stamp(layout: Layout, path: FieldPath) -> bool:
    """Whether the service itself keeps a field up to date, as with a time or a revision."""
    name = str(path[-1])
    spelled = tuple(map(str, path))
    if _TIME.search(name) or any(spelled[: len(g)] == g for g in map(steps, layout.generated)):
        return True
    return bool(_COUNTER.search(name)) and _at(layout.supplied, path) is not MISSING


def carries(layout: Layout, document: Document, sent: Document) -> bool:
    """Whether a document could be the outcome of sending these fields."""
    shown = [
        name
        for name in sent
        if name in document and name not in layout.hidden and not is_stamp(layout, (name,))
    ]
    return all(_resembles(document[name], sent[name]) for name in shown)


def foreign_change(layout: Layout, entry: Entry, body: Json) -> str | None:
    """Return how a resource differs from anything that our writes could have made of it."""
    if entry.scratch:
        return None
    if body is None:
        return None if entry.holds is None or None in entry.unanswered else "it was deleted"
    if any(sent is not None and _follows(layout, entry, body, sent) for sent in entry.unanswered):
        return None
    if entry.holds is None:
        return "it was created"
    changed = [
        difference
        for difference in unlike(layout, entry, entry.holds, body)
        if not _is_progress(layout, entry, difference.path)
    ]
    return f"{field_names(changed)} changed" if changed else None


def unlike(layout: Layout, entry: Entry, wanted: Json, body: Json) -> list[Difference]:
    """Return how a body differs from another, leaving out what the service keeps up to date."""
    inside = [
        difference
        for difference in differences(layout.document(wanted), layout.document(body))
        if difference.new is MISSING
        or difference.path[0] in entry.written
        or not is_stamp(layout, difference.path)
    ]
    old, new = (_stable_outside(layout, each) for each in (wanted, body))
    return inside + list(differences(old, new))


def written_fields(
    layout: Layout, entry: Entry, sent: list[Document | None], body: Json
) -> list[str]:
    """Return the fields that hold values of ours, counting these writes."""
    document = layout.document(body)
    pairs = (pair for fields in sent for pair in (fields or {}).items())
    taken = (name for name, value in pairs if same(value, document.get(name, MISSING)))
    return sorted({*entry.written, *taken})


def field_names(found: list[Difference]) -> str:
    """Name the fields and not their values, which may be secret."""
    return ", ".join(dict.fromkeys(format_path(difference.path) for difference in found))


def _follows(layout: Layout, entry: Entry, body: Json, sent: Document) -> bool:
    """Whether applying a write to what the entry holds, by merge or by replace, gives this body."""
    document = layout.document(body)
    earlier = {} if entry.holds is None else layout.document(entry.holds)
    return carries(layout, document, sent) and all(
        name in sent
        or name in (*layout.id_fields, *layout.parameters)
        or value is None
        or same(value, earlier.get(name, MISSING))
        or is_stamp(layout, (name,))
        or _could_be_supplied(layout, name, value)
        for name, value in document.items()
    )


def _could_be_supplied(layout: Layout, name: str, value: Json) -> bool:
    """A supplied number or flag is a constant default; text may derive from anything."""
    default = layout.supplied.get(name, MISSING)
    return default is not MISSING and (not isinstance(default, int | float) or default == value)


def _is_progress(layout: Layout, entry: Entry, path: FieldPath) -> bool:
    """Services move fields such as `status` on by themselves."""
    name = str(path[0])
    return name in layout.supplied and name not in entry.written and bool(_PROGRESS.search(name))


def _resembles(shown: Json, sent: Json) -> bool:
    """Services fill in nested defaults, trim text, fold its case and convert its type."""
    if isinstance(shown, dict) and isinstance(sent, dict):
        return all(_resembles(shown[name], sent[name]) for name in sent if name in shown)
    return sent is None or shown == sent or _plain(shown) == _plain(sent)


def _plain(value: Json) -> str:
    return (value if isinstance(value, str) else dumps(value)).strip().casefold()


def _stable_outside(layout: Layout, body: Json) -> JsonObject:
    outside = layout.outside(body)
    return {
        name: _without_writer(outside[name], own)
        for name, own in layout.beside.items()
        if name in outside and not _TIME.search(name) and name not in ("links", "_links", "meta")
    }


def _without_writer(value: Json, own: Json) -> Json:
    """Access lists have no order, and services add to them whoever writes."""
    if isinstance(value, dict):
        own = own if isinstance(own, dict) else {}
        parts = {name: _without_writer(item, own.get(name)) for name, item in value.items()}
        return {name: item for name, item in parts.items() if item != []}
    if isinstance(value, list):
        return sorted(dumps(item) for item in value if not (isinstance(own, list) and item in own))
    return value


def _at(value: Json, path: FieldPath) -> Json:
    for step in path:
        value = value.get(step, MISSING) if isinstance(value, dict) else MISSING
    return value
