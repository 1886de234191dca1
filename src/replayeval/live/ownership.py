"""Whether a resource still holds what we wrote, and whether it is as it was before."""

from __future__ import annotations

from replayeval.adapters.adapter import Adapter
from replayeval.core.diff import MISSING, Difference, differences, format_path, same
from replayeval.live.journal import Entry
from replayeval.live.settling import with_progress
from replayeval.service.state import Document


def foreign_change(adapter: Adapter, entry: Entry, now: Document | None) -> str | None:
    """Return how a resource differs from anything that our writes could have made of it."""
    if entry.scratch or (entry.vanished and now is not None):
        return None
    if now is None:
        return None if entry.holds is None or None in entry.pending else "it was deleted"
    expected = with_progress(entry, now)
    for sent in entry.pending:
        if sent is not None and adapter.explains(entry.item, expected, sent, now):
            return None
    if expected is None:
        return "it was created"
    changed = [
        difference
        for difference in unlike(adapter, entry, expected, now)
        if difference.path[0] in entry.written
        or not adapter.moves_by_itself(entry.item, difference)
    ]
    return f"{field_names(changed)} changed" if changed else None


def unlike(adapter: Adapter, entry: Entry, wanted: Document, now: Document) -> list[Difference]:
    """Return how a resource differs. A field that took our value counts, whatever it looks like."""
    found = list(adapter.differences(entry.item, wanted, now))
    for name in entry.written:
        ours = differences(wanted.get(name, MISSING), now.get(name, MISSING), (name,))
        is_scalar = not isinstance(now.get(name), dict)
        found += [difference for difference in ours if is_scalar and difference not in found]
    return found


def written_fields(entry: Entry, sent: list[Document | None], now: Document | None) -> list[str]:
    """Return the fields that hold values of ours, counting these writes."""
    earlier, taken = entry.holds or {}, set(entry.written)
    for fields in sent:
        for name, value in (fields or {}).items():
            is_news = not same(value, earlier.get(name, MISSING))
            if is_news and same(value, (now or {}).get(name, MISSING)):
                taken.add(name)
    return sorted(taken)


def shows(sent: Document | None, now: Document | None) -> bool:
    """Return whether a resource visibly is as a write would leave it."""
    if sent is None or now is None:
        return sent is now
    lacking = (each for each in differences(sent, now) if each.old not in (MISSING, None))
    return bool(sent) and next(lacking, None) is None


def field_names(found: list[Difference]) -> str:
    """Name the fields and not their values, which may be secret."""
    names = (format_path(difference.path) for difference in found)
    return ", ".join(dict.fromkeys(name.removeprefix("$restore_only.") for name in names))
