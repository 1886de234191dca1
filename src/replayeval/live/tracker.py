"""The one way that a write reaches a service: journal it, send it, read it back.

A write is pending from the moment it is journalled until its effect has been seen, or the service
has said no. One that stays pending, because its answer was lost or reads are lagging, is looked for
again before each later request, and by undo.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from replayeval.adapters.adapter import Adapter
from replayeval.adapters.client import LAG_PAUSES
from replayeval.adapters.errors import Refused, Unavailable
from replayeval.adapters.scratch import scratch_part
from replayeval.adapters.values import Group
from replayeval.core.diff import same
from replayeval.core.http import NoResponse, Request, Response, status_of
from replayeval.live.creation import find_created
from replayeval.live.journal import Entry, Journal, ServiceRecord
from replayeval.live.ownership import foreign_change, shows, written_fields
from replayeval.live.settling import is_busy, pauses_up_to
from replayeval.live.signals import signals_delayed
from replayeval.live.wire import PAUSES, Reply, Wire, is_transient, pause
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


@dataclass(frozen=True, slots=True)
class WriteOutcome:
    """What the service said to a request, or to all the requests of one operation."""

    response: Reply
    accepted: bool
    """It said yes to at least one."""
    in_doubt: bool
    """An effect may have come without a yes, or may come later."""
    is_awaited: bool = False
    """It is a write of our own that got 202, and what we do next builds on it."""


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
        self.beyond_undo: list[str] = []
        """Changes that a request turned out to make, of which nothing had been saved."""

    @property
    def entries(self) -> list[Entry]:
        return [entry for entry in self.journal.entries.values() if entry.service == self.service]

    def entry_for(self, item: Address) -> Entry | None:
        return next((entry for entry in self.entries if entry.place == item), None)

    def is_created(self, item: Address) -> bool:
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
        self._write(intents, lambda: self._outcome([(request, send(request))]))

    def create(
        self, item: Address, fields: Document, label: str, *, scratch: bool = False
    ) -> Entry:
        """Make a resource that is known to be missing. Its last key may be a name, not an id."""
        kind, entries = self.adapter.kind_of(item), []
        if not kind.named_by:
            entries.append(self.entry_for(item) or self.new_entry(item, label))
        if kind.named_by or kind.may_rename:
            entries.append(self.new_creation(self.adapter.group_of(item), label))
        for entry in entries if scratch else ():
            entry.scratch = item.keys[-1]
        sent = {kind.named_by: item.keys[-1], **fields} if kind.named_by else fields

        def made() -> Entry | None:
            return next((entry for entry in entries if entry.holds is not None), None)

        self.operate(
            [Intent(entry, sent) for entry in entries],
            lambda: self.adapter.put(self.wire, item, fields, None),
            lambda: made() is not None,
        )
        if (result := made()) is None:
            raise Refused("the service took it, and yet it cannot be read")
        return result

    def overwrite(self, entry: Entry, fields: Document, operation: Callable[[], None]) -> None:
        """Run an adapter's `put` or `put_back`, which may delete the resource on the way."""
        self.operate([Intent(entry, fields), Intent(entry, None)], operation, lambda: False)

    def remove(self, entry: Entry, dependents: Sequence[Entry] = ()) -> None:
        """Raises `Refused` if the resource stays."""
        self.operate(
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
            raise Refused("it can still be read after it was deleted")

    def operate(
        self, intents: Sequence[Intent], operation: Callable[[], None], done: Callable[[], bool]
    ) -> None:
        """Run one of the adapter's writes, and again after passing trouble unless it is `done`."""
        failure: Exception | None = None

        def run() -> WriteOutcome:
            nonlocal failure
            failure, self.wire.writes = None, []
            try:
                operation()
            except (Refused, Unavailable) as error:
                failure = error
            outcome = self._outcome(self.wire.writes)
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
        if change is None:
            has_changed = not same(now, entry.holds)
            self._accept(entry, now, entry.pending)
            if has_changed:
                if not _is_under_way(entry, entry.pending[:1]):
                    del entry.pending[:1]
                    entry.confirmed = False
                self._settle(entry, 0)
        return change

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
        """Return our other resources that are intact, so that a write can answer for changes."""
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
            length, now = len(history), self.read(entry.item)
            has_changed = not same(now, entry.holds)
            if intents and not has_changed and not self._is_related(entry, intents):
                del history[length:]  # That nothing happened to a bystander teaches nothing.
            self._accept(entry, now, [])
            if has_changed:
                self._settle(entry, 0)

    def _is_related(self, entry: Entry, intents: Sequence[Intent]) -> bool:
        """Whether a resource is nested with one that is written, or one holds the other's id."""
        ancestors, own = self.adapter.ancestors, (entry.holds or {}).values()
        return any(
            other.place in ancestors(entry.place)
            or entry.place in ancestors(other.place)
            or any(str(value) in other.place.keys[-1:] for value in own)
            or any(str(value) in entry.place.keys[-1:] for value in (sent or {}).values())
            for other, sent in intents
        )

    def _outcome(self, writes: Sequence[tuple[Request, Reply]]) -> WriteOutcome:
        accepted = in_doubt = False
        response: Reply = Response(400)  # An operation that sent nothing is like a rejected one.
        for request, response in writes:
            if isinstance(response, NoResponse) or response.status in (202, 408, 502, 504):
                in_doubt = True
            if isinstance(response, Response) and self.adapter.succeeded(request, response):
                accepted = True
        return WriteOutcome(response, accepted, in_doubt)

    def _write(self, intents: Sequence[Intent], send: Callable[[], WriteOutcome]) -> WriteOutcome:
        self.before_write(intents)
        with signals_delayed():
            self._write_ahead(intents)
            outcome = send()
            response = outcome.response
            status = response.status if isinstance(response, Response) else 0
            is_rejected = 304 <= status < 500 and not is_transient(response)
            if is_rejected and not (outcome.accepted or outcome.in_doubt):
                self._take_rejection(intents)
                return outcome
            for entry, _ in intents:
                entry.accepted |= outcome.accepted
                entry.confirmed |= outcome.accepted and status in (201, 202)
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
                entry.pending.pop()
            raise

    def _take_rejection(self, intents: Sequence[Intent]) -> None:
        for entry, _ in intents:
            self._settle(entry, 1)
        for entry in dict.fromkeys(entry for entry, _ in intents if entry.has_id):
            if self.refresh(entry) and entry.is_untouched:
                self.journal.close(entry)  # Someone else got there first.

    def _read_back(self, intents: Sequence[Intent], outcome: WriteOutcome) -> None:
        """Read what a write did. If it was accepted and nothing shows, wait for lagging reads."""
        sent: dict[Entry, list[Document | None]] = {}
        for entry, fields in intents:
            sent.setdefault(entry, []).append(fields)
        first = intents[0]
        may_lag = outcome.accepted and not outcome.in_doubt and self.adapter.reads_may_lag
        changed: set[Entry] = set()
        sort = (first.entry.place.kind, first.entry.holds is None, first.fields is None)
        pauses = self._patience(first) if may_lag else [0]
        if outcome.is_awaited and sort not in self._awaited_in_vain:
            pauses = [0, *pauses_up_to(_AWAITED_SECONDS)]
        for number, seconds in enumerate(pauses):
            pause(seconds)
            was_any_changed = bool(changed)
            for entry, fields_sent in sent.items():
                if self._has_changed(entry, fields_sent, outcome.response):
                    changed.add(entry)
            is_shown = first.entry.has_id and shows(first.fields, first.entry.holds)
            # A change elsewhere may have shown just after the first resource was read.
            if first.entry in changed or is_shown or was_any_changed:
                self._has_lagged |= number > 0 and first.entry in changed
                break
        # A scratch resource is removed whatever it holds, so nothing is gained by waiting for it.
        is_harmless = bool(first.entry.scratch and first.entry.holds and not self._has_lagged)
        has_ended = bool(changed) or is_shown or is_harmless or not may_lag
        is_over = has_ended and not outcome.in_doubt
        if outcome.is_awaited and not (is_over := bool(changed) or is_shown):
            self._awaited_in_vain.add(sort)
        for entry, fields_sent in sent.items():
            # The change that was seen may be that of an earlier write, which was still pending.
            may_be_earlier = len(entry.pending) > len(fields_sent) and not is_shown
            is_under_way = outcome.accepted and _is_under_way(entry, fields_sent)
            is_seen = (is_over or entry in changed) and not is_under_way
            is_settled = is_seen and not (may_be_earlier and outcome.accepted)
            entry.accepted &= not is_settled
            entry.confirmed &= not is_seen
            self._settle(entry, len(fields_sent) if is_settled else 0)

    def _patience(self, first: Intent) -> Sequence[float]:
        """Return the pauses before each read-back. An update may well have changed nothing."""
        if self._has_lagged or first.entry.holds is None or first.fields is None:
            return LAG_PAUSES
        return LAG_PAUSES[:1] if first.entry.scratch else LAG_PAUSES[:4]

    def _has_changed(self, entry: Entry, sent: list[Document | None], response: Reply) -> bool:
        if not entry.has_id:
            return self._identify(entry, response)
        now = self.read(entry.item)
        has_changed = not same(now, entry.holds)
        if has_changed and entry.holds is None and now is not None:
            item = self.adapter.own_address(self.wire, entry.item, now)
            entry.place = entry.place if self.entry_for(item) else item
        if has_changed and now is None and None not in sent and entry.before is None:
            entry.vanished = entry.holds
        self._accept(entry, now, sent)
        return has_changed

    def _identify(self, entry: Entry, response: Reply | None) -> bool:
        """Turn a create's entry into its resource's. Returns whether that was found."""
        if (made := find_created(self, entry, response)) is None:
            return False
        item, document = made
        if own := self.entry_for(item):
            with self.wire.off_the_record():
                self.take_side_effects([own] * (not own.pending))
        else:
            entry.place, entry.known = item, None
            self._accept(entry, document, entry.pending[-1:])
        return True

    def _accept(self, entry: Entry, now: Document | None, sent: list[Document | None]) -> None:
        has_appeared = entry.holds is None and now is not None and any(s is not None for s in sent)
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
        if entry.pending or entry.vanished or entry.before is not None or entry.holds is not None:
            self.journal.update(entry)
        else:
            self.journal.close(entry)


def _is_under_way(entry: Entry, sent: Sequence[Document | None]) -> bool:
    """Return whether a resource's status says "busy", and these writes do not show in it yet."""
    unseen = (fields != {} and not shows(fields, entry.holds) for fields in sent)
    return bool(sent) and is_busy(entry.holds) and all(unseen)
