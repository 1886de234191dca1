"""Putting back what the journal lists. A resource that someone else has changed is left alone."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from replayeval.live.dependents import can_be_remade
from replayeval.live.errors import Refusal, Unavailable, Unreachable
from replayeval.live.journal import Entry, Journal
from replayeval.live.ledger import Ledger
from replayeval.live.overwrite import Overwriter
from replayeval.live.ownership import field_names, foreign_change, unlike

LATE_WRITE_SECONDS = 1.0
"""How long a write that got no answer is given to show up, before it counts as never applied."""


@dataclass(slots=True)
class Restored:
    undone: list[str] = field(default_factory=list)
    left: list[str] = field(default_factory=list)
    """What could not be put back, and why."""


def undo(journal: Journal, ledgers: Mapping[str, Ledger]) -> Restored:
    """Undo every entry that can be. The others stay in the journal."""
    with journal.undoing():
        return _Undo(journal, ledgers).run()


class _Undo:
    def __init__(self, journal: Journal, ledgers: Mapping[str, Ledger]) -> None:
        self._journal, self._ledgers = journal, ledgers
        self._cleared: list[Entry] = []
        self._why_left: dict[Entry, str] = {}
        self._unreachable: dict[str, str] = {}
        self._undone: list[str] = []

    def run(self) -> Restored:
        # Everything is inspected first, since undoing one resource can change another.
        self._each(self._open_entries(), self._catch_up)
        if any(entry.unanswered for entry in self._open_entries() if entry not in self._why_left):
            time.sleep(LATE_WRITE_SECONDS)
        self._each(self._open_entries(), self._inspect)
        # Borrowed things go first, parents before children: they may point at what we created.
        self._cleared.sort(
            key=lambda e: (e.before is None, e.before is not None and len(e.ref.ids))
        )
        remaining = None
        while remaining != len(self._journal.entries):  # One may be in another's way.
            remaining = len(self._journal.entries)
            self._each(
                [e for e in self._cleared if e.number in self._journal.entries], self._revert
            )
        self._journal.remove_if_finished()
        left = [f"{self._name(entry)}: {self._why_left[entry]}" for entry in self._open_entries()]
        return Restored(self._undone, left)

    def _open_entries(self) -> list[Entry]:
        return sorted(self._journal.entries.values(), key=lambda entry: -entry.number)

    def _each(self, entries: list[Entry], step: Callable[[Ledger, Entry], None]) -> None:
        for entry in entries:
            try:
                if entry.service in self._unreachable:
                    raise Unreachable(self._unreachable[entry.service])
                if entry.service not in self._ledgers:
                    base = self._journal.services[entry.service][0]
                    raise Refusal(f'the suite has no service "{entry.service}" at {base}')
                step(self._ledgers[entry.service], entry)
            except (Refusal, Unavailable) as error:
                self._why_left[entry] = str(error)
                if isinstance(error, Unreachable):
                    self._unreachable[entry.service] = str(error)

    def _name(self, entry: Entry) -> str:
        routes = self._journal.services[entry.service][1]
        return f"{entry.service}: {entry.label} ({routes.url(entry.ref)})"

    def _catch_up(self, ledger: Ledger, entry: Entry) -> None:
        if entry.unanswered:
            ledger.refresh(entry)

    def _inspect(self, ledger: Ledger, entry: Entry) -> None:
        if not ledger.routes.is_item(entry.ref):
            ledger.refresh(entry)
        if not ledger.routes.is_item(entry.ref):
            if entry.confirmed:
                raise Refusal("the service said that it was created, but it cannot be found")
            if entry.known is None and not entry.scratch:
                raise Refusal("it may have been created, and there is no list to find it in")
            self._journal.close(entry)
            return
        if entry.is_untouched:
            self._journal.close(entry)
            return
        with ledger.remote.off_the_record():
            body = ledger.remote.read(entry.ref)
        change = foreign_change(ledger.routes[entry.ref.kind], entry, body)
        entry_was = entry.holds
        entry.holds = body
        if not self._is_as_before(ledger, entry) and change:
            entry.holds = entry_was
            raise Refusal(f"left alone, as it no longer holds what replayeval wrote: {change}")
        self._cleared.append(entry)

    def _is_as_before(self, ledger: Ledger, entry: Entry) -> bool:
        if entry.before is None or entry.holds is None:
            return entry.before is entry.holds
        return not unlike(ledger.routes[entry.ref.kind], entry, entry.before, entry.holds)

    def _revert(self, ledger: Ledger, entry: Entry) -> None:
        if self._undone:
            with ledger.remote.off_the_record():
                ledger.take_side_effects([entry])
        if not self._is_as_before(ledger, entry):
            if entry.before is None:
                self._remove(ledger, entry)
            else:
                self._put_back(ledger, entry)
            verb = "removed" if entry.before is None else "put back"
            self._undone.append(f"{self._name(entry)}: {verb}")
        self._journal.close(entry)

    def _remove(self, ledger: Ledger, entry: Entry) -> None:
        with ledger.remote.off_the_record():
            children = [] if entry.scratch else ledger.remote.children(entry.ref, all_or_fail=False)
        urls = [url for url in map(ledger.routes.url, children) if url not in entry.came_with]
        if urls:
            raise Refusal(f"left alone, as deleting it could take {', '.join(urls[:3])} with it")
        Overwriter(ledger, entry).delete()

    def _put_back(self, ledger: Ledger, entry: Entry) -> None:
        layout, writer = ledger.routes[entry.ref.kind], Overwriter(ledger, entry)
        fields, outside = layout.document(entry.before), layout.outside(entry.before)
        written = entry.written

        def done() -> bool:
            entry.written = written  # Sending the old stamps back does not make them ours.
            return self._is_as_before(ledger, entry)

        stuck = entry.holds is not None and not writer.update(fields, outside, done)
        # A field that neither PUT nor PATCH removes goes only with the resource itself.
        if stuck and writer.accepted and can_be_remade(ledger.remote, entry.ref, entry.before):
            writer.delete()
        if entry.holds is None:
            if layout.key:
                raise Refusal("it was deleted, and the server would give a copy another id")
            if not writer.create(fields, outside):
                raise Refusal(writer.trouble or "it could not be created again")
            if not done():
                writer.update(fields, outside, done)
        if not done():
            names = field_names(unlike(layout, entry, entry.before, entry.holds))
            raise Refusal(f"{names} could not be put back. {writer.trouble}".strip())
