"""Putting back what the journal lists. A resource that someone else has changed is left alone.

Undo goes over the entries three times, newest first:

    1. Catch up: wait for pending writes to show, since what to send depends on what they did.
    2. Inspect: read each resource. If someone else has changed it, it is left and reported.
    3. Revert: put back what was lent, and remove what we created.

All are inspected before any is reverted. Say that we created `teams/red` and pointed the lent
`configs/billing` at it. Removing the team may clear the config's field, and a later inspection
would take that for someone else's change. One entry's failure never stops the others, and whatever
is not undone stays in the journal for `replayeval restore`.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from replayeval.adapters.client import LAG_PAUSES
from replayeval.adapters.errors import Refused, Unavailable, Unreachable
from replayeval.core.diff import same
from replayeval.live.journal import Entry, Journal
from replayeval.live.ownership import differences_that_count, field_names, foreign_change
from replayeval.live.settling import is_busy
from replayeval.live.tracker import SETTLING_SECONDS, WriteTracker
from replayeval.live.wire import pause
from replayeval.service.state import Address, Document

LATE_WRITE_SECONDS = 1.0
"""How long a pending write is given to show up, before it counts as never applied."""

_CONFIRMED_BUT_MISSING = "the service said that it was created, but it cannot be found"


@dataclass(slots=True)
class Restored:
    """The result of an undo, as lines for the user."""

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
        self._safe_to_revert: list[Entry] = []
        self._why_left: dict[Entry, str] = {}
        self._unreachable: dict[str, str] = {}
        """Why a service gave no answer, by its name. Its other entries are not tried."""
        self._undone: list[str] = []

    def run(self) -> Restored:
        self._each(self._open_entries(), self._catch_up)
        if any(entry.pending for entry in self._open_entries() if entry not in self._why_left):
            time.sleep(LATE_WRITE_SECONDS)
        self._each(self._open_entries(), self._inspect)
        self._revert_all()
        self._journal.remove_if_finished()

        left = []
        for entry in self._open_entries():
            # Only `_prove_access` opens an entry that has not been through the steps above.
            why = self._why_left.get(entry, "it was made to test access, and stays")
            left.append(f"{_name(entry)}: {why}")
        return Restored(self._undone, left)

    def _revert_all(self) -> None:
        """Revert in rounds, until one gets no further. A resource may be in another's way."""
        self._safe_to_revert.sort(key=_revert_order)
        open_entries = self._journal.entries
        open_before_round = None
        while open_before_round != len(open_entries):
            open_before_round = len(open_entries)
            waiting = [entry for entry in self._safe_to_revert if entry.number in open_entries]
            self._each(waiting, self._revert)

    def _open_entries(self) -> list[Entry]:
        """Return what the journal still lists, newest first."""
        return sorted(self._journal.entries.values(), key=lambda entry: -entry.number)

    def _each(self, entries: list[Entry], step: Callable[[WriteTracker, Entry], None]) -> None:
        """Take one step for each entry. Where it fails, note why and go on to the next."""
        for entry in entries:
            try:
                if entry.service in self._unreachable:
                    raise Unreachable(self._unreachable[entry.service])
                if entry.service not in self._trackers:
                    base, adapter, _ = self._journal.services[entry.service]
                    raise Refused(
                        f'the suite has no service "{entry.service}" at {base} with the adapter '
                        f"{adapter}. Give it the `url` and the adapter that it had for these writes"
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
        """Look for a pending write's effect: once, or for a while if the service accepted it."""
        earlier = entry.holds
        pauses = LAG_PAUSES if entry.accepted else LAG_PAUSES[:1]
        for seconds in pauses:
            if not entry.pending:
                return
            pause(seconds)
            tracker.refresh(entry)
            if not same(entry.holds, earlier):
                return
            entry.holds = earlier

    def _inspect(self, tracker: WriteTracker, entry: Entry) -> None:
        """Mark an entry as safe to revert, close it if nothing is to do, or raise `Refused`."""
        if not entry.has_id:
            tracker.refresh(entry)  # This may find what the create made.
        if not entry.has_id:
            self._give_up_looking(entry)
            return
        if entry.is_untouched:
            self._journal.close(entry)
            return

        now, change = self._read_patiently(tracker, entry)
        if now is None and not entry.is_lent:
            was_never_seen = entry.holds is None
            if was_never_seen and entry.confirmed:
                raise Refused(_CONFIRMED_BUT_MISSING)
            should_be_there = change or entry.vanished or (was_never_seen and entry.accepted)
            if should_be_there:
                self._prove_access(tracker, entry)
        elif change and not _is_as_before(tracker, entry, now):
            raise Refused(f"left alone, as it no longer holds what replayeval wrote: {change}")
        elif change:
            self._journal.close(entry)  # Someone else has put it back.
            return
        entry.holds = now
        self._safe_to_revert.append(entry)

    def _give_up_looking(self, entry: Entry) -> None:
        """Close the entry of a create that made nothing, or raise `Refused` if it may have."""
        if entry.confirmed:
            raise Refused(_CONFIRMED_BUT_MISSING)
        if entry.pending and entry.known is None and not entry.scratch:
            raise Refused("it may have been created, and there is no list to find it in")
        self._journal.close(entry)

    def _read_patiently(
        self, tracker: WriteTracker, entry: Entry
    ) -> tuple[Document | None, str | None]:
        """Return what a resource holds, and how someone else has changed it, if they have.

        A lagging read looks like such a change, so one counts only if it lasts.
        """
        for seconds in LAG_PAUSES[:6]:
            pause(seconds)
            with tracker.wire.off_the_record():
                now = tracker.read(entry.item)
            change = foreign_change(tracker.adapter, entry, now)
            if not change:
                break
        return now, change

    def _prove_access(self, tracker: WriteTracker, entry: Entry) -> None:
        """Raise `Refused` unless a resource that reads as missing is really gone.

        A service may hide everything once credentials expire, so a 404 alone proves nothing. The
        resource is gone if another can still be read, or else if the same one can be made, read and
        removed again.
        """
        with tracker.wire.off_the_record():
            witness = tracker.witness(entry.place.kind)
            if witness is not None and tracker.read(witness) is not None:
                return
        if any(tracker.read(parent) is None for parent in _our_parents(tracker, entry)):
            return  # Its parent's own entry is put to this test.
        adapter = tracker.adapter
        document = entry.holds or entry.vanished or next(filter(None, entry.pending), {})
        name_field = adapter.kind_of(entry.item).named_by or ""
        name = document.get(name_field, entry.item.keys[-1])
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
        # An earlier revert may have changed this resource, or taken it along.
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
        """Delete a resource that we created, unless someone else has put something under it."""
        children = [] if entry.scratch else map(str, tracker.children(entry.item))
        others = [child for child in children if child not in entry.came_with]
        if others:
            raise Refused(f"left alone, as deleting it could take {', '.join(others[:3])} with it")
        tracker.remove(entry)

    def _put_back(self, tracker: WriteTracker, entry: Entry, saved: Document) -> None:
        """Make a lent resource hold its saved copy, or raise `Refused`.

        What it holds in the end decides, and not what the service said to the write.
        """
        adapter = tracker.adapter
        written = entry.written
        objection = ""
        try:
            tracker.overwrite(
                entry,
                adapter.without_generated(entry.item, saved),
                lambda: adapter.put_back(tracker.wire, entry.item, saved, entry.holds),
            )
        except Refused as refusal:
            objection = str(refusal)
        entry.written = written  # Sending the old values back does not make them ours.

        if not objection:
            for seconds in LAG_PAUSES[1:]:
                if not _is_as_before(tracker, entry, entry.holds):
                    pause(seconds)
                    tracker.take_side_effects([entry])
            if not is_busy(saved):
                tracker.wait_while_busy(entry, SETTLING_SECONDS)

        if entry.holds is None:
            raise Refused(objection or "it could not be created again")
        differing = differences_that_count(adapter, entry, saved, entry.holds)
        if differing:
            raise Refused(f"{field_names(differing)} could not be put back. {objection}".strip())


def _revert_order(entry: Entry) -> tuple[int, int]:
    """Sort lent resources first, parents before children: they may point at what we created.

    What we created stays newest first, which has children before their parents.
    """
    return (0, len(entry.place.keys)) if entry.is_lent else (1, 0)


def _is_as_before(tracker: WriteTracker, entry: Entry, now: Document | None) -> bool:
    if entry.before is None or now is None:
        return entry.before is now
    return not differences_that_count(tracker.adapter, entry, entry.before, now)


def _our_parents(tracker: WriteTracker, entry: Entry) -> list[Address]:
    return [parent for parent in tracker.adapter.ancestors(entry.item) if tracker.entry_for(parent)]


def _name(entry: Entry) -> str:
    by_id = "" if entry.label.endswith(str(entry.place)) else f" ({entry.place})"
    return f"{entry.service}: {entry.label}{by_id}"
