"""Making a live service hold what a case declares."""

from __future__ import annotations

from collections.abc import Callable
from itertools import chain

from replayeval.adapters.bodies import shown_fields
from replayeval.adapters.errors import Refused
from replayeval.core.diff import MISSING, show
from replayeval.core.jsontext import dumps
from replayeval.live.access import Access
from replayeval.live.guard import refuse_placeholders
from replayeval.live.journal import Entry
from replayeval.live.tracker import Intent, WriteTracker
from replayeval.live.view import View, plain_name
from replayeval.live.workbench import FirstWriteChecks
from replayeval.service.fields import with_value
from replayeval.service.state import ABSENT, Address, Declared, Document, merged_fields


class Seeder:
    """Writes a case's `given`, under the same rules of access as the agent's own writes."""

    def __init__(
        self,
        tracker: WriteTracker,
        view: View,
        access: Access,
        first_writes: FirstWriteChecks,
        example: Callable[[Address], Document],
    ) -> None:
        self._tracker, self._view, self._access = tracker, view, access
        self._adapter, self._first_writes, self._example = tracker.adapter, first_writes, example

    def in_the_way(self, address: Address, declared: Declared) -> list[list[Intent]]:
        """Return the writes that a seed needs to what is there, or raise `Refused`. Only reads.

        Several resources may share a name. The first is overwritten, and the others are deleted.
        """
        refuse_placeholders(dumps([address.keys, declared]))
        there = self._view.locate(address)
        if self._adapter.kind_of(address).read_only:
            self._require_as_given(address, declared, there)
            return []
        writes = []
        for position, item in enumerate(there):
            if position == 0 and declared != ABSENT:
                writes.append(self._access.to_write(item, _fields_of(declared)))
            else:
                writes.append(self._access.to_delete(item))
        return writes

    def seed(self, address: Address, declared: Declared) -> None:
        """Make an address hold what is declared, or raise `Refused`."""
        fields = _fields_of(declared)
        writes = self.in_the_way(address, declared)
        if self._first_writes.check(list(chain.from_iterable(writes))):
            # The check may have taught the adapter something, so it is asked again.
            writes = self.in_the_way(address, declared)
        if declared != ABSENT and not writes and not self._adapter.kind_of(address).read_only:
            self._create(address, fields)
        for first, *dependents in writes:
            if first.fields is None:
                self._tracker.remove(first.entry, [intent.entry for intent in dependents])
            else:
                self._overwrite(address, first.entry, fields)

    def _require_as_given(self, address: Address, declared: Declared, there: list[Address]) -> None:
        """Raise `Refused` unless reference data, which cannot be seeded, is as the case says."""
        document = self._tracker.read(there[0]) if there else None
        if document is None:
            is_as_given = declared == ABSENT
        else:
            self._view.meet(there[0], document)
            fits = self._adapter.explains(there[0], document, _fields_of(declared), document)
            is_as_given = declared != ABSENT and fits
        if not is_as_given:
            raise Refused(f"{address} is `read_only`, and on the live service it is not as given")

    def _create(self, address: Address, fields: Document) -> None:
        group = self._view.group_for(address)
        if group is None or self._view.meet_ancestors(group):
            raise Refused("what it is nested under does not exist")
        self._access.claim(address)
        is_named = self._adapter.kind_of(address).named_by
        item = group.item(plain_name(address.keys[-1]) if is_named else address.keys[-1])
        planned = self._tracker.new_entry(item, str(address))
        self._first_writes.check([Intent(planned, fields)])
        sent = self._with_example(address, fields)
        watched = self._tracker.watched([Intent(planned, sent)], nearby=True)
        entry = self._tracker.create(item, sent, str(address))
        self._tracker.take_side_effects([other for other in watched if other is not entry])
        actual = self._view.address(entry.item)
        if actual != address:
            raise Refused(f"the service named it {actual}; use that address")
        self._require_taken(entry, fields)

    def _overwrite(self, address: Address, entry: Entry, fields: Document) -> None:
        sent, wire = self._with_example(address, fields), self._tracker.wire
        self._tracker.overwrite(
            entry, sent, lambda: self._adapter.put(wire, entry.item, sent, entry.holds)
        )
        if entry.pending and entry.accepted:
            self._tracker.look_for_pending()
        self._require_taken(entry, fields)

    def _with_example(self, address: Address, fields: Document) -> Document:
        """Return a seed's fields on top of its kind's `example`, whose own name is left out."""
        example, kind = self._example(address), self._adapter.kind_of(address)
        for name in kind.naming_fields:
            if name not in kind.keys[:-1]:
                example = with_value(example, name, MISSING)
        return merged_fields(example, fields)

    def _require_taken(self, entry: Entry, fields: Document) -> None:
        """Raise `Refused` if the service ignored a seed, as the case would run on another state."""
        if entry.holds is None:
            raise Refused("it is gone after it was written")
        if name := self._adapter.ignored_field(entry.item, entry.before, fields, entry.holds):
            held = shown_fields(entry.holds).get(name, MISSING)
            raise Refused(f'the service did not take "{name}", which is still {show(held)}')


def _fields_of(declared: Declared) -> Document:
    return declared if isinstance(declared, dict) else {}
