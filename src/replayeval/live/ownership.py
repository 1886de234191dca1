"""Whether a resource still holds what we wrote, and whether it is as it was before.

Undo must not wipe out what someone else has done meanwhile. So each time a resource is read, what
it holds has to follow from its entry in the journal. If it last held `{"timeout": 30}`, and our
write of `{"timeout": 60}` is pending:

    {"timeout": 30}     ours: the write has not shown yet
    {"timeout": 60}     ours: the write has shown
    {"timeout": 45}     a foreign change: "timeout changed"
"""

from __future__ import annotations

from replayeval.adapters.adapter import Adapter
from replayeval.core.diff import MISSING, Difference, differences, format_path, same
from replayeval.live.journal import Entry
from replayeval.live.settling import with_progress
from replayeval.service.state import Document


def foreign_change(adapter: Adapter, entry: Entry, now: Document | None) -> str | None:
    """Return in words how someone else has changed a resource, or None if nobody has."""
    has_come_back = entry.vanished and now is not None
    if entry.scratch or has_come_back:
        return None
    if now is None:
        may_be_missing = entry.holds is None or None in entry.pending
        return None if may_be_missing else "it was deleted"

    expected = with_progress(entry, now)
    for sent in entry.pending:
        if sent is not None and adapter.explains(entry.item, expected, sent, now):
            return None
    if expected is None:
        return "it was created"

    unexplained = []
    for difference in differences_that_count(adapter, entry, expected, now):
        is_in_our_field = difference.path[0] in entry.written
        if is_in_our_field or not adapter.moves_by_itself(entry.item, difference):
            unexplained.append(difference)
    return f"{field_names(unexplained)} changed" if unexplained else None


def differences_that_count(
    adapter: Adapter, entry: Entry, wanted: Document, now: Document
) -> list[Difference]:
    """Return how a resource differs from `wanted`, apart from what the service keeps up to date.

    A field that took our value always counts. The adapter may think that `version` is generated,
    but if we could set it, then it is a setting.
    """
    found = list(adapter.differences(entry.item, wanted, now))
    for name in entry.written:
        if isinstance(now.get(name), dict):
            continue  # An object may hold generated fields beside ours.
        in_field = differences(wanted.get(name, MISSING), now.get(name, MISSING), (name,))
        found += [difference for difference in in_field if difference not in found]
    return found


def written_fields(entry: Entry, sent: list[Document | None], now: Document | None) -> list[str]:
    """Return the fields that hold values of ours, counting these writes."""
    earlier = entry.holds or {}
    written = set(entry.written)
    for fields in sent:
        for name, value in (fields or {}).items():
            was_different = not same(value, earlier.get(name, MISSING))
            if was_different and same(value, (now or {}).get(name, MISSING)):
                written.add(name)
    return sorted(written)


def shows(sent: Document | None, now: Document | None) -> bool:
    """Return whether a resource visibly is as a write would leave it.

    It must hold each value that was sent, other than a null. A write of no fields never shows.
    """
    if sent is None or now is None:
        return sent is now
    if not sent:
        return False
    return all(difference.old in (MISSING, None) for difference in differences(sent, now))


def field_names(found: list[Difference]) -> str:
    """Return the fields that differ, for a message. Their values may be secret, so are left out."""
    names = (format_path(difference.path) for difference in found)
    return ", ".join(dict.fromkeys(name.removeprefix("$restore_only.") for name in names))
