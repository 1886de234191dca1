"""The first-write check: each kind is tried on a scratch item before anything real is written.

If a kind's resources can be made but not removed, the command finds that out at the cost of one
item with a random name, and stops. The adapter's `check` does the trying. This module decides when
one is due, and gives it a `Workbench` whose writes go through the journal.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Sequence

from replayeval.adapters.bodies import shown_fields
from replayeval.adapters.client import Client
from replayeval.adapters.errors import AdapterMistake, Refused, Surprise, Unavailable
from replayeval.adapters.scratch import is_scratch
from replayeval.adapters.values import Group
from replayeval.core.http import Exchange
from replayeval.core.jsontext import dumps
from replayeval.live.tracker import Intent, WriteTracker
from replayeval.live.view import View
from replayeval.service.state import Address, Document


class FirstWriteChecks:
    def __init__(
        self,
        tracker: WriteTracker,
        view: View,
        histories: dict[str, list[Exchange]],
        example: Callable[[Address | Group], Document],
    ) -> None:
        """`histories` holds the checks that have been passed, and outlives the case."""
        self._tracker, self._view, self._adapter = tracker, view, tracker.adapter
        self._histories, self._example = histories, example

    def check(self, intents: Sequence[Intent]) -> bool:
        """Run the checks that are due before a write. Returns whether there were any."""
        has_run = False
        for entry, fields in intents:
            place = entry.place
            label = f"check {place.kind}"
            # Deleting what is missing writes nothing, and gives the check no fields to try.
            if label in self._histories or (entry.holds is None and fields is None):
                continue
            group = self._adapter.group_of(place) if isinstance(place, Address) else place
            missing_parents = self._view.meet_ancestors(group)
            if missing_parents:
                continue  # There is nowhere to put a scratch item yet.
            sample = {**shown_fields(entry.holds or {}), **(fields or {})}
            name = Address.parse(entry.label).keys[-1]
            names = [] if name == "?" else [name]  # The guard's label for a create without a name.
            bench = _Bench(self._tracker, names, self._example(place))
            self._run(bench, group, sample)
            self._histories[label] = bench.history
            has_run = True
        return has_run

    def _run(self, bench: _Bench, group: Group, sample: Document) -> None:
        wire = self._tracker.wire
        # The check's exchanges are evidence of their own, and no part of the case's.
        cases_history = wire.history
        wire.history = bench.history
        try:
            self._adapter.check(bench, group, sample)
        except Refused as refusal:
            raise Surprise(f'service "{wire.service}", kind "{group.kind}": {refusal}') from None
        finally:
            wire.history = cases_history


class _Bench:
    """The `Workbench` that an adapter's check gets."""

    def __init__(self, tracker: WriteTracker, names: Sequence[str], example: Document) -> None:
        self._tracker, self.names, self.example = tracker, names, example
        self.client: Client = tracker.wire
        self.history: list[Exchange] = []
        self.may_borrow = bool(tracker.wire.connection.borrow)

    def create(self, address: Address, fields: Document) -> tuple[Address, Document]:
        is_named = self._tracker.adapter.kind_of(address).named_by
        # A short name, such as a number, may be taken by chance.
        if not is_named and not is_scratch(address.path) and self._tracker.read(address):
            raise Surprise(f"{address} is taken by chance; run the command again")
        try:
            entry = self._tracker.create(address, fields, f"scratch item {address}", scratch=True)
        except AdapterMistake:
            if is_scratch(address.path):
                with contextlib.suppress(AdapterMistake, Refused, Unavailable):
                    self._remove_unread(address, fields)
            raise
        return entry.item, entry.holds or {}

    def put_back(self, address: Address, saved: Document) -> None:
        tracker = self._tracker
        entry = tracker.entry_for(address)
        assert entry is not None
        tracker.overwrite(
            entry, saved, lambda: tracker.adapter.put_back(self.client, address, saved, entry.holds)
        )

    def _remove_unread(self, address: Address, fields: Document) -> None:
        """Remove a scratch item without reading it.

        Undo reads before it removes, so it is no help when the adapter's mistake is in `read`.
        """
        tracker, name = self._tracker, address.keys[-1]
        made = {address: fields}
        if tracker.adapter.kind_of(address).named_by:
            members = tracker.adapter.list(self.client, tracker.adapter.group_of(address)) or {}
            made = {item: row for item, row in members.items() if name in dumps(row)}
        for item, document in made.items():
            tracker.adapter.remove(self.client, item, document)
        for entry in tracker.entries:
            if made and entry.scratch == name:
                tracker.journal.close(entry)

    def remove(self, address: Address) -> None:
        try:
            if entry := self._tracker.entry_for(address):
                self._tracker.remove(entry)
        except Refused as refusal:
            raise Surprise(
                f'service "{self._tracker.service}", kind "{address.kind}": {refusal}\n'
                "  replayeval writes only what it can remove again, so it has stopped."
            ) from None
