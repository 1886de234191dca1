"""Making a live service hold what a case declares."""

from __future__ import annotations

import re
from collections.abc import Callable

from replayeval.core.diff import MISSING, same, show
from replayeval.core.jsontext import Json, dumps
from replayeval.live.access import Access
from replayeval.live.dependents import can_be_remade
from replayeval.live.errors import Refusal
from replayeval.live.guard import refuse_placeholders
from replayeval.live.journal import Entry
from replayeval.live.layout import Ref
from replayeval.live.ledger import Intents, Ledger
from replayeval.live.overwrite import Overwriter
from replayeval.live.ownership import is_stamp
from replayeval.live.routes import is_ambiguous
from replayeval.live.view import View, plain_key
from replayeval.service.fields import value_at
from replayeval.service.state import ABSENT, Address, Declared, Document, merged_fields


class Seeder:
    def __init__(
        self,
        ledger: Ledger,
        view: View,
        access: Access,
        check: Callable[[Ref, Document], bool],
        example: Callable[[str], Document],
    ) -> None:
        """`check` runs a kind's first-write check if it is due, and says whether it was."""
        self._ledger, self._view, self._access = ledger, view, access
        self._routes, self._check, self._example = ledger.routes, check, example

    def in_the_way(self, address: Address, declared: Declared) -> list[Intents]:
        """Return what a seed would overwrite or delete, or raise `Refusal`. Only reads."""
        refuse_placeholders(dumps([address.keys, declared]))
        layout = self._routes[address.kind]
        if not layout.key and is_ambiguous(layout.url(Ref(*address))):
            raise Refusal(f"{address} cannot be spelled safely in a path")
        there = self._view.locate(address)
        fields = declared if isinstance(declared, dict) else {}
        kept = [] if declared == ABSENT else there[:1]
        return [
            *({self._access.to_write(item, fields): fields} for item in kept),
            *(self._access.to_delete(item) for item in there[len(kept) :]),
        ]

    def seed(self, address: Address, declared: Declared) -> None:
        fields = declared if isinstance(declared, dict) else {}
        planned = self.in_the_way(address, declared)
        entries = [entry for intents in planned for entry in intents]
        saved = {e.ref.collection: self._routes[e.ref.kind].document(e.holds) for e in entries}
        if sum(self._check(collection, sample) for collection, sample in saved.items()):
            planned = self.in_the_way(address, declared)
        if declared != ABSENT and not planned:
            self._create(address, fields)
        for intents in planned:
            entry, *nested = intents
            if intents[entry] is None:
                Overwriter(self._ledger, entry).delete(dict.fromkeys(nested))
            else:
                self._overwrite(address, entry, fields)

    def _create(self, address: Address, fields: Document) -> None:
        collection = self._view.collection_of(address)
        if collection is None or self._view.meet_ancestors(collection):
            raise Refusal("what it is nested under does not exist")
        self._access.claim(address)
        self._check(collection, fields)
        name, sent = self._name(address), self._with_example(address, fields)
        watched = self._ledger.watched({self._ledger.new_entry(collection, ""): sent}, nearby=True)
        entry, line = self._ledger.create(collection, name, sent, str(address))
        if entry is None:
            raise Refusal(line)
        self._ledger.take_side_effects([other for other in watched if other is not entry])
        if (actual := self._view.address(entry.ref)) != address:
            raise Refusal(f"the service named it {actual}; use that address")
        self._require_taken(entry, fields, self._routes[address.kind].supplied)

    def _overwrite(self, address: Address, entry: Entry, fields: Document) -> None:
        """In place if possible, which keeps its children, its id and the time it was made."""
        layout = self._routes[address.kind]
        old = layout.document(entry.holds)
        unnamed = layout.unnamed(old)
        stamps = {name for name in (*old, *layout.supplied) if is_stamp(layout, (name,))}
        defaults = {n: v for n, v in layout.supplied.items() if n not in stamps and _is_constant(v)}
        kept = {n: v for n, v in old.items() if n in stamps or not same(v, unnamed.get(n, MISSING))}
        wanted = merged_fields({**defaults, **kept}, self._with_example(address, fields))

        def left_over() -> Document:
            return {
                name: value
                for name, value in layout.document(entry.holds).items()
                if name in old.keys() - stamps
                and (value is None or same(value, old[name]))
                and not same(value, wanted.get(name, value if name in layout.supplied else MISSING))
            }

        writer = Overwriter(self._ledger, entry)
        writer.update(wanted, {}, lambda: writer.accepted and not left_over())
        if not writer.accepted:
            raise Refusal(writer.trouble)
        if left_over() and can_be_remade(self._ledger.remote, entry.ref, entry.holds):
            writer.delete()
            self._create(address, fields)
        elif stuck := [name for name, value in left_over().items() if value is not None]:
            raise Refusal(f"the service kept the old {', '.join(stuck)}")
        else:
            self._require_taken(entry, fields, old)

    def _name(self, address: Address) -> str | int:
        layout, key = self._routes[address.kind], address.keys[-1]
        key = plain_key(key) if layout.key else key
        numeric = type(value_at(layout.example, layout.name_field)) is int
        return int(key) if numeric and key.isdecimal() else key

    def _with_example(self, address: Address, fields: Document) -> Document:
        return merged_fields(
            self._routes[address.kind].unnamed(self._example(address.kind)), fields
        )

    def _require_taken(self, entry: Entry, fields: Document, otherwise: Document) -> None:
        """A case must not run on a state other than the one that it declares."""
        layout = self._routes[entry.ref.kind]
        document = layout.document(entry.holds)
        for name, value in fields.items():
            held = document.get(name, MISSING)
            ignored = name in document and held != value and held == otherwise.get(name, MISSING)
            if ignored and not isinstance(held, dict) and name not in layout.hidden:
                raise Refusal(f'the service did not take "{name}", which is still {show(held)}')


def _is_constant(value: Json) -> bool:
    """Whether a value that the service supplied is a default, and not made from an id or a time."""
    return not re.search(r"replayeval|\d{5}|\d[a-f]|[a-f]\d|\d-\d|/\d", dumps(value))
