"""The one way that a write reaches a service: journal it, send it, read it back.

A write is pending from the moment it is journalled until its effect has been seen, or the service
has said no. One that stays pending, because its answer was lost or reads are lagging, is looked for
again before each later request, and by undo. For a PATCH of `{"timeout": 60}` that times out:

    journalled           holds {"timeout": 30}    pending [{"timeout": 60}]
    read back            holds {"timeout": 30}    pending [{"timeout": 60}]
    the next request     holds {"timeout": 60}    pending []

Start at `WriteTracker._write`, which every write goes through.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from replayeval.adapters.adapter import Adapter
from replayeval.adapters.client import LAG_PAUSES
from replayeval.adapters.errors import IF_DELETES_ARE_SOFT, Refused, Unavailable
from replayeval.adapters.scratch import scratch_part
from replayeval.adapters.values import Group
from replayeval.core.diff import same
from replayeval.core.http import NoResponse, Request, status_of
from replayeval.live.creation import find_created
from replayeval.live.journal import Entry, Journal, ServiceRecord
from replayeval.live.ownership import foreign_change, shows, written_fields
from replayeval.live.read_back import WriteOutcome, is_under_way, lag_pauses
from replayeval.live.settling import is_busy, pauses_up_to
from replayeval.live.signals import signals_delayed
from replayeval.live.wire import PAUSES, Reply, Wire, pause
from replayeval.service.state import Address, Document

_Sort = tuple[str, bool, bool]
"""A sort of write: its kind, whether it creates, and whether it deletes."""

_MOST_WATCHED = 25
_AWAITED_SECONDS = 10.0
SETTLING_SECONDS = 15.0
"""How long undo waits for a service that says it is at work on one of our writes."""


class Intent(NamedTuple):
    """One thing that a write may do. The first of a write's intents is the one that it is for."""

    entry: Entry
    fields: Document | None
    """None deletes the resource."""

    @property
    def is_shown(self) -> bool:
        """Whether the resource, when it was last read, was as this write would leave it."""
        return self.entry.has_id and shows(self.fields, self.entry.holds)


class WriteTracker:
    """What we have changed on one service."""

    def __init__(self, adapter: Adapter, wire: Wire, journal: Journal) -> None:
        self.adapter, self.wire, self.journal = adapter, wire, journal
        self.service = wire.connection.name
        self.on_read_back: Callable[[Address, Document | None], None] = lambda *_: None
        self.before_write: Callable[[Sequence[Intent]], None] = lambda _: None
        self.witness: Callable[[str], Address | None] = lambda kind: None
        """Gives someone else's resource of a kind, which shows whether we can still read."""
        self._has_lagged = False
        self._awaited_in_vain: set[_Sort] = set()
        """The sorts of write that got 202 and never showed, which are not waited for again."""
        self.beyond_undo: list[str] = []
        """Changes that a request turned out to make, of which nothing had been saved."""

    @property
    def entries(self) -> list[Entry]:
        return [entry for entry in self.journal.entries.values() if entry.service == self.service]

    def entry_for(self, item: Address) -> Entry | None:
        return next((entry for entry in self.entries if entry.place == item), None)

    def is_created(self, item: Address) -> bool:
        """Return whether a resource is ours, as opposed to lent or never written."""
        entry = self.entry_for(item)
        return entry is not None and entry.before is None

    def read(self, item: Address) -> Document | None:
        return self.adapter.read(self.wire, item)

    def children(self, item: Address) -> list[Address]:
        with self.wire.off_the_record():
            return list(self.adapter.children(self.wire, item))

    def new_entry(
        self, place: Address | Group, label: str, before: Document | None = None
    ) -> Entry:
        """Return an entry, which joins the journal with its first write."""
        scratch = scratch_part(label) if before is None else ""
        return Entry(self.service, place, label, before=before, holds=before, scratch=scratch)

    def new_creation(self, group: Group, label: str) -> Entry:
        """Return an entry for a new member of a group, whose id is not known yet."""
        entry, members = self.new_entry(group, label), self.adapter.list(self.wire, group)
        entry.known = None if members is None else [item.path for item in members]
        return entry

    def send(
        self, request: Request, intents: Sequence[Intent], send: Callable[[Request], Reply]
    ) -> None:
        """Send a request once. Raises `Unavailable` if it was sent and cannot be read back."""
        self._write(intents, lambda: WriteOutcome.of(self.adapter, [(request, send(request))]))

    def create(
        self, item: Address, fields: Document, label: str, *, scratch: bool = False
    ) -> Entry:
        """Make a resource that is known to be missing. Its last key may be a name, not an id."""
        kind = self.adapter.kind_of(item)
        # Where the service may keep the name or choose another, both outcomes are journalled.
        entries = []
        if not kind.named_by:
            entries.append(self.entry_for(item) or self.new_entry(item, label))
        if kind.named_by or kind.may_rename:
            entries.append(self.new_creation(self.adapter.group_of(item), label))
        if scratch:
            for entry in entries:
                entry.scratch = item.keys[-1]
        sent = {kind.named_by: item.keys[-1], **fields} if kind.named_by else fields

        def made() -> Entry | None:
            return next((entry for entry in entries if entry.holds is not None), None)

        self._operate(
            [Intent(entry, sent) for entry in entries],
            lambda: self.adapter.put(self.wire, item, fields, None),
            lambda: made() is not None,
        )
        result = made()
        if result is None:
            raise Refused("the service took it, and yet it cannot be read")
        return result

    def overwrite(self, entry: Entry, fields: Document, operation: Callable[[], None]) -> None:
        """Run an adapter's `put` or `put_back`, which may delete the resource on the way."""
        self._operate([Intent(entry, fields), Intent(entry, None)], operation, lambda: False)

    def remove(self, entry: Entry, dependents: Sequence[Entry] = ()) -> None:
        """Delete a resource, and wait until it is gone. Raises `Refused` if it stays."""
        self._operate(
            [Intent(each, None) for each in (entry, *dependents)],
            lambda: self.adapter.remove(self.wire, entry.item, entry.holds or {}),
            lambda: entry.holds is None,
        )
        for seconds in LAG_PAUSES[1:]:  # Some services delete in the background.
            if entry.holds is not None:
                pause(seconds)
                self.take_side_effects([entry])
        self.wait_while_busy(entry, SETTLING_SECONDS)
        if entry.holds is not None:
            raise Refused(f"it can still be read after it was deleted. {IF_DELETES_ARE_SOFT}")

    def _operate(
        self, intents: Sequence[Intent], operation: Callable[[], None], done: Callable[[], bool]
    ) -> None:
        """Run one of the adapter's writes, and again after passing trouble unless it is `done`."""
        failure: Exception | None = None

        def run() -> WriteOutcome:
            nonlocal failure
            failure = None
            self.wire.writes = []
            try:
                operation()
            except (Refused, Unavailable) as error:
                failure = error
            outcome = WriteOutcome.of(self.adapter, self.wire.writes)
            return replace(outcome, is_awaited=status_of(outcome.response) == 202)

        response: Reply | None = None
        for seconds in PAUSES:
            pause(seconds, response)
            response = self._write(intents, run).response
            # A create that timed out may still be applied, and a second would make a duplicate.
            may_duplicate = response == NoResponse("timeout") and not intents[-1].entry.has_id
            if not isinstance(failure, Unavailable) or done() or may_duplicate:
                break
        if failure and not done():
            raise failure

    def refresh(self, entry: Entry) -> str | None:
        """Catch up with a resource. Returns how someone else has changed it, if they have."""
        if not entry.has_id:
            if entry.pending and self._identify(entry, None):
                self._settle(entry, len(entry.pending))
            return None
        now = self.read(entry.item)
        change = foreign_change(self.adapter, entry, now)
        if change is not None:
            return change  # The entry stays as it is, so that undo finds the change too.
        has_changed = not same(now, entry.holds)
        self._note_contents(entry, now, entry.pending)
        if has_changed:
            # One change accounts for one write, the oldest. Later ones may still be to come.
            if not is_under_way(entry, entry.pending[:1]):
                del entry.pending[:1]
                entry.confirmed = False
            self._settle(entry, 0)
        return None

    def look_for_pending(self) -> None:
        for entry in self.entries:
            if entry.pending:
                with self.wire.off_the_record():
                    self.refresh(entry)

    def wait_while_busy(self, entry: Entry, seconds: float) -> None:
        """Give the service time to finish its work on a resource."""
        for step in pauses_up_to(seconds):
            if not is_busy(entry.holds):
                return
            pause(step)
            with self.wire.off_the_record():
                if self.refresh(entry):
                    return

    def watched(self, intents: Sequence[Intent], *, nearby: bool = False) -> list[Entry]:
        """Return our other resources that nobody else has changed, having just read them.

        Whatever differs in them right after a write is then its doing; see `take_side_effects`.
        """
        written = {intent.entry for intent in intents}
        others = [entry for entry in self.entries if entry not in written and entry.has_id]
        if nearby or (intents and len(others) > _MOST_WATCHED):
            others = [entry for entry in others if self._is_related(entry, intents)]
        with self.wire.off_the_record():
            return [entry for entry in others if entry.scratch or self.refresh(entry) is None]

    def take_side_effects(self, watched: list[Entry], intents: Sequence[Intent] = ()) -> None:
        """Read resources again, and count whatever has changed in them as our doing."""
        history = self.wire.history
        for entry in watched:
            length = len(history)
            now = self.read(entry.item)
            has_changed = not same(now, entry.holds)
            if intents and not has_changed and not self._is_related(entry, intents):
                del history[length:]  # That nothing happened to a bystander teaches nothing.
            self._note_contents(entry, now, [])
            if has_changed:
                self._settle(entry, 0)

    def _is_related(self, entry: Entry, intents: Sequence[Intent]) -> bool:
        """Return whether a resource is nested with a written one, or one holds the other's id."""
        ancestors = self.adapter.ancestors
        for other, sent in intents:
            if other.place in ancestors(entry.place) or entry.place in ancestors(other.place):
                return True
            if _refers_to(entry.holds, other.place) or _refers_to(sent, entry.place):
                return True
        return False

    def _write(self, intents: Sequence[Intent], send: Callable[[], WriteOutcome]) -> WriteOutcome:
        self.before_write(intents)
        with signals_delayed():
            self._write_ahead(intents)
            outcome = send()
            if outcome.is_rejection:
                self._take_rejection(intents)
                return outcome
            for entry, _ in intents:
                entry.accepted |= outcome.accepted
                entry.confirmed |= outcome.accepted and status_of(outcome.response) in (201, 202)
            self._read_back(intents, outcome)
            return outcome

    def _write_ahead(self, intents: Sequence[Intent]) -> None:
        for entry, sent in intents:
            entry.pending.append(sent)
        base, name = self.wire.connection.base, type(self.adapter).__name__
        try:
            entries = list(dict.fromkeys(entry for entry, _ in intents))
            self.journal.write_ahead(entries, ServiceRecord(base, name, self.adapter.notes()))
        except Exception:
            for entry, _ in intents:
                entry.pending.pop()  # The write will not be sent.
            raise

    def _take_rejection(self, intents: Sequence[Intent]) -> None:
        for entry, _ in intents:
            self._settle(entry, 1)
        for entry in dict.fromkeys(entry for entry, _ in intents if entry.has_id):
            if self.refresh(entry) and entry.is_untouched:
                self.journal.close(entry)  # Someone else got there first.

    def _read_back(self, intents: Sequence[Intent], outcome: WriteOutcome) -> None:
        """Read what a write did, and decide for each resource whether it is still pending."""
        sent: dict[Entry, list[Document | None]] = {}
        for entry, fields in intents:
            sent.setdefault(entry, []).append(fields)
        first = intents[0]
        sort = (first.entry.place.kind, first.entry.holds is None, first.fields is None)
        may_lag = outcome.accepted and not outcome.in_doubt and self.adapter.reads_may_lag
        pauses: Sequence[float] = [0]
        if outcome.is_awaited and sort not in self._awaited_in_vain:
            pauses = [0, *pauses_up_to(_AWAITED_SECONDS)]
        elif may_lag:
            pauses = lag_pauses(first.entry, first.fields, has_lagged=self._has_lagged)

        changed = self._read_until_shown(first, sent, pauses, outcome.response)
        is_shown = first.is_shown
        has_effect = bool(changed) or is_shown
        if outcome.is_awaited:
            is_over = has_effect
            if not has_effect:
                self._awaited_in_vain.add(sort)
        else:
            # A scratch item is removed whatever it holds, so nothing is gained by waiting for it.
            is_harmless = bool(first.entry.scratch and first.entry.holds and not self._has_lagged)
            is_over = (has_effect or is_harmless or not may_lag) and not outcome.in_doubt

        for entry, fields_sent in sent.items():
            is_in_progress = outcome.accepted and is_under_way(entry, fields_sent)
            is_seen = (is_over or entry in changed) and not is_in_progress
            # The change that was seen may be that of an earlier write, which was still pending.
            may_be_earlier = len(entry.pending) > len(fields_sent) and not is_shown
            is_settled = is_seen and not (may_be_earlier and outcome.accepted)
            entry.accepted &= not is_settled
            entry.confirmed &= not is_seen
            self._settle(entry, len(fields_sent) if is_settled else 0)

    def _read_until_shown(
        self,
        first: Intent,
        sent: dict[Entry, list[Document | None]],
        pauses: Sequence[float],
        response: Reply,
    ) -> set[Entry]:
        """Read the written resources after each pause until the write shows. Return the changed."""
        changed: set[Entry] = set()
        for number, seconds in enumerate(pauses):
            pause(seconds)
            # Another resource's change earns one more round, as the first may have been read early.
            is_last_round = bool(changed)
            for entry, fields_sent in sent.items():
                if self._read_change(entry, fields_sent, response):
                    changed.add(entry)
            if first.entry in changed or first.is_shown or is_last_round:
                self._has_lagged |= number > 0 and first.entry in changed
                break
        return changed

    def _read_change(self, entry: Entry, sent: list[Document | None], response: Reply) -> bool:
        """Read a resource just after a write, and return whether it has changed."""
        if not entry.has_id:
            return self._identify(entry, response)
        now = self.read(entry.item)
        has_changed = not same(now, entry.holds)
        if has_changed and entry.holds is None and now is not None:
            item = self.adapter.own_address(self.wire, entry.item, now)
            if not self.entry_for(item):
                entry.place = item  # The service spells the new resource's id in its own way.
        if has_changed and now is None and None not in sent and entry.before is None:
            entry.vanished = entry.holds
        self._note_contents(entry, now, sent)
        return has_changed

    def _identify(self, entry: Entry, response: Reply | None) -> bool:
        """Turn a create's entry into its resource's. Returns whether that was found."""
        made = find_created(self, entry, response)
        if made is None:
            return False
        item, document = made
        overwritten = self.entry_for(item)
        if overwritten is None:
            entry.place, entry.known = item, None
            self._note_contents(entry, document, entry.pending[-1:])
        elif not overwritten.pending:
            with self.wire.off_the_record():
                self.take_side_effects([overwritten])
        return True

    def _note_contents(
        self, entry: Entry, now: Document | None, sent: list[Document | None]
    ) -> None:
        """Take what a resource holds now as our own doing."""
        was_written = any(fields is not None for fields in sent)
        has_appeared = entry.holds is None and now is not None and was_written
        entry.written = written_fields(entry, sent, now)
        entry.holds = now
        entry.vanished = entry.vanished if now is None else None
        self.on_read_back(entry.item, now)
        if has_appeared:
            entry.came_with = list(map(str, self.children(entry.item)))

    def _settle(self, entry: Entry, writes: int) -> None:
        """Forget an entry's latest pending writes, and bring the journal up to date."""
        del entry.pending[max(len(entry.pending) - writes, 0) :]
        if not entry.pending:
            entry.accepted = entry.confirmed = False
        if entry.pending or entry.vanished or entry.is_lent or entry.holds is not None:
            self.journal.update(entry)
        else:
            self.journal.close(entry)


def _refers_to(document: Document | None, place: Address | Group) -> bool:
    return any(str(value) in place.keys[-1:] for value in (document or {}).values())
