"""Putting back what the journal lists. A resource that someone else has changed is left alone."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from replayeval.adapters.client import LAG_PAUSES
from replayeval.adapters.errors import Refused, Unavailable, Unreachable
from replayeval.core.diff import same
from replayeval.live.journal import Entry, Journal
from replayeval.live.ownership import field_names, foreign_change, unlike
from replayeval.live.settling import is_busy
from replayeval.live.tracker import SETTLING_SECONDS, WriteTracker
from replayeval.live.wire import pause
from replayeval.service.state import Address, Document

LATE_WRITE_SECONDS = 1.0
"""How long a pending write is given to show up, before it counts as never applied."""


@dataclass(slots=True)
class Restored:
    undone: list[str] = field(default_factory=list)
    left: list[str] = field(default_factory=list)
    """What could not be put back, and why."""


def undo(journal: Journal, trackers: Mapping[str, WriteTracker]) -> Restored:
    """Undo every entry that can be. The others stay in the journal."""
    with journal.undoing():
        return _Undo(journal, trackers).run()


class _Undo:
    def __init__(self, journal: Journal, trackers: Mapping[str, WriteTracker]) -> None:
        self._journal, self._trackers = journal, trackers
        self._cleared: list[Entry] = []
        self._why_left: dict[Entry, str] = {}
        self._unreachable: dict[str, str] = {}
        self._undone: list[str] = []

    def run(self) -> Restored:
        # Everything is inspected first, since undoing one resource can change another.
        self._each(self._open_entries(), self._catch_up)
        if any(entry.pending for entry in self._open_entries() if entry not in self._why_left):
            time.sleep(LATE_WRITE_SECONDS)
        self._each(self._open_entries(), self._inspect)
        # Borrowed things go first, parents before children: they may point at what we created.
        self._cleared.sort(
            key=lambda e: (e.before is None, e.before is not None and len(e.place.keys))
        )
        remaining = None
        while remaining != len(self._journal.entries):  # One may be in another's way.
            remaining = len(self._journal.entries)
            self._each(
                [e for e in self._cleared if e.number in self._journal.entries], self._revert
            )
        self._journal.remove_if_finished()
        left = [
            f"{_name(entry)}: {self._why_left.get(entry, 'it was made to test access, and stays')}"
            for entry in self._open_entries()
        ]
        return Restored(self._undone, left)

    def _open_entries(self) -> list[Entry]:
        return sorted(self._journal.entries.values(), key=lambda entry: -entry.number)

    def _each(self, entries: list[Entry], step: Callable[[WriteTracker, Entry], None]) -> None:
        for entry in entries:
            try:
                if entry.service in self._unreachable:
                    raise Unreachable(self._unreachable[entry.service])
                if entry.service not in self._trackers:
                    base, adapter, _ = self._journal.services[entry.service]
                    raise Refused(
                        f'the suite has no service "{entry.service}" at {base} ({adapter})'
                    )
                step(self._trackers[entry.service], entry)
            except (Refused, Unavailable) as error:
                self._why_left[entry] = str(error)
                if isinstance(error, Unreachable):
                    self._unreachable[entry.service] = str(error)
            except Exception as error:
                # A mistake in one adapter's code must not keep everything else from being undone.
                self._why_left[entry] = f"the adapter raised {type(error).__name__}: {error}"

    def _catch_up(self, tracker: WriteTracker, entry: Entry) -> None:
        """What undo must send depends on what a write did, so wait for an accepted one to show."""
        earlier = entry.holds
        for seconds in LAG_PAUSES if entry.accepted else LAG_PAUSES[:1]:
            if entry.pending and entry.holds is earlier:
                pause(seconds)
                tracker.refresh(entry)
                entry.holds = earlier if same(entry.holds, earlier) else entry.holds

    def _inspect(self, tracker: WriteTracker, entry: Entry) -> None:
        if not entry.has_id:
            tracker.refresh(entry)
        if not entry.has_id:
            self._give_up_looking(entry)
            return
        if entry.is_untouched:
            self._journal.close(entry)
            return
        now, change = self._read_patiently(tracker, entry)
        if now is None and entry.before is None:
            if entry.holds is None and entry.confirmed:
                raise Refused("the service said that it was created, but it cannot be found")
            if change or entry.vanished or (entry.holds is None and entry.accepted):
                self._prove_access(tracker, entry)
        elif change and not _is_as_before(tracker, entry, now):
            raise Refused(f"left alone, as it no longer holds what replayeval wrote: {change}")
        elif change:
            self._journal.close(entry)  # Someone else has put it back.
            return
        entry.holds = now
        self._cleared.append(entry)

    def _give_up_looking(self, entry: Entry) -> None:
        if entry.confirmed:
            raise Refused("the service said that it was created, but it cannot be found")
        if entry.pending and entry.known is None and not entry.scratch:
            raise Refused("it may have been created, and there is no list to find it in")
        self._journal.close(entry)

    def _read_patiently(
        self, tracker: WriteTracker, entry: Entry
    ) -> tuple[Document | None, str | None]:
        """Return what a resource holds, and how that is someone else's doing. Reads may lag."""
        for seconds in LAG_PAUSES[:6]:
            pause(seconds)
            with tracker.wire.off_the_record():
                now = tracker.read(entry.item)
            change = foreign_change(tracker.adapter, entry, now)
            if not change:
                break
        return now, change

    def _prove_access(self, tracker: WriteTracker, entry: Entry) -> None:
        """A service may hide everything once credentials expire, so a 404 alone proves nothing.

        The resource really is gone if another can still be read, or else if the same one can be
        made, read and removed again.
        """
        with tracker.wire.off_the_record():
            witness = tracker.witness(entry.place.kind)
            if witness is not None and tracker.read(witness) is not None:
                return
        if any(tracker.read(parent) is None for parent in _our_parents(tracker, entry)):
            return  # Its parent's own entry is put to this test.
        adapter = tracker.adapter
        document = entry.holds or entry.vanished or next(filter(None, entry.pending), {})
        name = document.get(adapter.kind_of(entry.item).named_by or "", entry.item.keys[-1])
        item = Address(entry.item.kind, (*entry.item.keys[:-1], str(name)))
        fields = adapter.without_generated(entry.item, document)
        earlier, entry.holds = entry.holds, None
        try:
            with tracker.wire.off_the_record():
                tracker.remove(tracker.create(item, fields, entry.label))
        except (Refused, Unavailable) as error:
            if entry.holds is None:
                entry.holds = earlier
                self._journal.reopen(entry)
            raise Refused(
                f"it can no longer be read, perhaps only because credentials have expired: {error}"
            ) from None

    def _revert(self, tracker: WriteTracker, entry: Entry) -> None:
        if self._undone:
            with tracker.wire.off_the_record():
                tracker.take_side_effects([entry])
        if entry.before is None:
            if entry.holds is not None:
                self._remove(tracker, entry)
                self._undone.append(f"{_name(entry)}: removed")
        # Even a difference that looks like a new revision may be a setting, and a write that the
        # service took may not be showing yet.
        elif entry.accepted or not same(entry.holds, entry.before):
            self._put_back(tracker, entry, entry.before)
            self._undone.append(f"{_name(entry)}: put back")
        self._journal.close(entry)

    def _remove(self, tracker: WriteTracker, entry: Entry) -> None:
        children = [] if entry.scratch else map(str, tracker.children(entry.item))
        others = [child for child in children if child not in entry.came_with]
        if others:
            raise Refused(f"left alone, as deleting it could take {', '.join(others[:3])} with it")
        tracker.remove(entry)

    def _put_back(self, tracker: WriteTracker, entry: Entry, saved: Document) -> None:
        written, objection = entry.written, ""
        try:
            tracker.overwrite(
                entry,
                tracker.adapter.without_generated(entry.item, saved),
                lambda: tracker.adapter.put_back(tracker.wire, entry.item, saved, entry.holds),
            )
        except Refused as refusal:
            objection = str(refusal)
        entry.written = written  # Sending the old values back does not make them ours.
        for seconds in () if objection else LAG_PAUSES[1:]:
            if not _is_as_before(tracker, entry, entry.holds):
                pause(seconds)
                tracker.take_side_effects([entry])
        if not objection and not is_busy(saved):
            tracker.wait_while_busy(entry, SETTLING_SECONDS)
        if entry.holds is None:
            raise Refused(objection or "it could not be created again")
        if differing := unlike(tracker.adapter, entry, saved, entry.holds):
            raise Refused(f"{field_names(differing)} could not be put back. {objection}".strip())


def _is_as_before(tracker: WriteTracker, entry: Entry, now: Document | None) -> bool:
    if entry.before is None or now is None:
        return entry.before is now
    return not unlike(tracker.adapter, entry, entry.before, now)


def _our_parents(tracker: WriteTracker, entry: Entry) -> list[Address]:
    return [parent for parent in tracker.adapter.ancestors(entry.item) if tracker.entry_for(parent)]


def _name(entry: Entry) -> str:
    by_id = "" if entry.label.endswith(str(entry.place)) else f" ({entry.place})"
    return f"{entry.service}: {entry.label}{by_id}"
