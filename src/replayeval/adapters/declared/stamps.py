"""Telling settings from stamps: the fields that a service keeps up to date, such as a revision.

Nobody declares most stamps, so they are recognised by name. That only ever forgives a difference
after undo has sent the old value back: a setting that merely looks like a stamp is still restored.
"""

from __future__ import annotations

import re

from replayeval.adapters.bodies import shown_fields
from replayeval.adapters.declared.live_kind import LiveKind
from replayeval.adapters.values import RESTORE_ONLY
from replayeval.core.diff import MISSING, Difference, FieldPath, differences, same
from replayeval.core.jsontext import Json, JsonObject, dumps
from replayeval.service.fields import steps
from replayeval.service.state import Document

_TIME = re.compile(
    r"(?i)(?:updated|modified|created|changed|accessed)[_-]?(?:at|on|by|time|date|ts|utc)?$"
    r"|(?:update|create|creation|modify|modification)[_-]?(?:time|timestamp|date)$"
    # Some services show a time again in words, such as "2 seconds ago", which then move on.
    r"|(?:updated|modified|created|changed)[_-]?(?:at|on)[_-]?(?:\w*human\w*|relative|ago)$"
    r"|last[_-]?update$|^_?(?:etag|timestamp|ts|[cm]time)$"
)
_COUNTER = re.compile(r"(?i)(?:version|revision|^_?rev|generation|index|count)$")
_PROGRESS = re.compile(r"(?i)status|state|phase|ready|health")


def is_stamp(kind: LiveKind, path: FieldPath) -> bool:
    name, spelled = str(path[-1]), tuple(map(str, path))
    if _TIME.search(name) or any(spelled[: len(g)] == g for g in map(steps, kind.generated)):
        return True
    return bool(_COUNTER.search(name)) and _at(kind.found.supplied, path) is not MISSING


def is_services_own(kind: LiveKind, name: str) -> bool:
    """Return whether a strict service may object to being sent a field."""
    own = (*kind.id_fields, *kind.kind.parameters, *kind.declared.derived, *kind.declared.computed)
    return name in own or is_stamp(kind, (name,))


def changed_settings(kind: LiveKind, old: Document, new: Document) -> list[Difference]:
    inside = [
        difference
        for difference in differences(shown_fields(old), shown_fields(new))
        if difference.new is MISSING or not is_stamp(kind, difference.path)
        if difference.path[0] not in kind.declared.computed
    ]
    return inside + list(differences(_stable_outside(kind, old), _stable_outside(kind, new)))


def could_follow(kind: LiveKind, old: Document, sent: Document, new: Document) -> bool:
    """Return whether a write, by merging or by replacing, could have made `new` out of `old`."""
    for name, value in shown_fields(new).items():
        if name in sent:
            is_ignored = name in kind.found.hidden or name in kind.declared.derived
            if not (is_ignored or is_stamp(kind, (name,)) or _resembles(value, sent[name])):
                return False
        elif not (
            value is None
            or same(value, old.get(name, MISSING))
            or is_services_own(kind, name)
            or _could_be_supplied(kind, name, value)
        ):
            return False
    return True


def is_progress(kind: LiveKind, path: FieldPath) -> bool:
    """Services move fields such as `status` on by themselves."""
    name = str(path[0])
    return name in kind.found.supplied and bool(_PROGRESS.search(name))


def _could_be_supplied(kind: LiveKind, name: str, value: Json) -> bool:
    """A supplied number or flag is a constant default; text may derive from anything."""
    default = kind.found.supplied.get(name, MISSING)
    return default is not MISSING and (not isinstance(default, int | float) or default == value)


def _resembles(shown: Json, sent: Json) -> bool:
    """Services fill in nested defaults, trim text, fold its case and convert its type."""
    if isinstance(shown, dict) and isinstance(sent, dict):
        return all(_resembles(shown[name], sent[name]) for name in sent if name in shown)
    return sent is None or shown == sent or _plain(shown) == _plain(sent)


def _plain(value: Json) -> str:
    return (value if isinstance(value, str) else dumps(value)).strip().casefold()


def _stable_outside(kind: LiveKind, document: Document) -> JsonObject:
    outside = document.get(RESTORE_ONLY, {})
    return {
        name: _without_writer(outside[name], own)
        for name, own in kind.found.beside.items()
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
