"""Making a live service hold what a case declares."""

from __future__ import annotations

from collections.abc import Callable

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
        """Return what a seed would overwrite or delete, or raise `Refused`. Only reads."""
        refuse_placeholders(dumps([address.keys, declared]))
        there = self._view.locate(address)
        if self._adapter.kind_of(address).read_only:
            self._require_as_given(address, declared, there)
            return []
        fields = declared if isinstance(declared, dict) else {}
        kept = [] if declared == ABSENT else there[:1]
        return [
            *(self._access.to_write(item, fields) for item in kept),
            *(self._access.to_delete(item) for item in there[len(kept) :]),
        ]

    def seed(self, address: Address, declared: Declared) -> None:
        fields = declared if isinstance(declared, dict) else {}
        planned = self.in_the_way(address, declared)
        if self._first_writes.check([intent for intents in planned for intent in intents]):
            planned = self.in_the_way(address, declared)
        if declared != ABSENT and not planned and not self._adapter.kind_of(address).read_only:
            self._create(address, fields)
        for first, *dependents in planned:
            if first.fields is None:
                self._tracker.remove(first.entry, [intent.entry for intent in dependents])
            else:
                self._overwrite(address, first.entry, fields)

    def _require_as_given(self, address: Address, declared: Declared, there: list[Address]) -> None:
        """Reference data cannot be seeded, so it must already be as the case says."""
        document = self._tracker.read(there[0]) if there else None
        if document is None:
            is_as_given = declared == ABSENT
        else:
            self._view.meet(there[0], document)
            fields = declared if isinstance(declared, dict) else {}
            fits = self._adapter.explains(there[0], document, fields, document)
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
        planned = [Intent(self._tracker.new_entry(item, str(address)), fields)]
        self._first_writes.check(planned)
        sent = self._with_example(address, fields)
        watched = self._tracker.watched([Intent(planned[0].entry, sent)], nearby=True)
        entry = self._tracker.create(item, sent, str(address))
        self._tracker.take_side_effects([other for other in watched if other is not entry])
        if (actual := self._view.address(entry.item)) != address:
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
        example, kind = self._example(address), self._adapter.kind_of(address)
        for name in kind.naming_fields:
            if name not in kind.keys[:-1]:
                example = with_value(example, name, MISSING)
        return merged_fields(example, fields)

    def _require_taken(self, entry: Entry, fields: Document) -> None:
        """A case must not run on a state other than the one that it declares."""
        if entry.holds is None:
            raise Refused("it is gone after it was written")
        if name := self._adapter.ignored_field(entry.item, entry.before, fields, entry.holds):
            held = shown_fields(entry.holds).get(name, MISSING)
            raise Refused(f'the service did not take "{name}", which is still {show(held)}')
