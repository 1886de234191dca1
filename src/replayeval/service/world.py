"""One mock's state, and the operations on it that seeding and requests share."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from replayeval.core.aliases import Aliases
from replayeval.core.diff import MISSING, same
from replayeval.core.jsontext import JsonObject, digest
from replayeval.service.checks import pointed_to
from replayeval.service.description import ServiceDescription
from replayeval.service.documents import completed, computed_fields, place_context
from replayeval.service.fields import is_within, text_of, value_at, with_value
from replayeval.service.generator import Generator
from replayeval.service.kind import Kind
from replayeval.service.refusal import Doubt, Refusal
from replayeval.service.relatives import Relatives
from replayeval.service.state import Address, Changes, Document
from replayeval.service.store import Ids, Item, Store
from replayeval.service.templates import render_text, slots

DEFAULT_BASE_URL = "http://service.invalid"
"""Where a mock is unless it is told otherwise, and where links in the evidence lead."""


class World:
    def __init__(
        self,
        description: ServiceDescription,
        base_url: str,
        remembered: Mapping[Address, Sequence[Document]],
    ) -> None:
        self.kinds, self.parents = description.kinds, description.parents
        self._description, self.ancestors = description, description.ancestors
        self.base_url = base_url.rstrip("/")
        self._own_links = Aliases({DEFAULT_BASE_URL: self.base_url})
        self.store = Store()
        self.generator = Generator(self.kinds, self.store, remembered, self.outer_ids)
        self.doubts: dict[Address, Doubt] = {}
        self.etags: dict[str, str] = {}
        """Each entity tag that a client may hold, with the mock's own tag for the same content."""

    def require_certain(self, items: Iterable[Item]) -> None:
        """Refuse if an earlier delete may or may not have removed one of these items."""
        if not self.doubts:
            return
        for item in items:
            doubt = self.doubts.get(item.address)
            if doubt and None in doubt.documents:
                raise doubt.refusal

    def children(self, item: Item) -> Iterator[Item]:
        for name, parent in self.parents.items():
            if parent == item.address.kind:
                yield from self.store.under(name, item.ids)

    def outer_ids(self, address: Address) -> Ids:
        """Return the ids in the path of the collection that an address belongs to."""
        keys = address.keys[:-1]
        for name, outer in self.ancestors(address.kind, keys):
            if parent := self.store.by_address.get(Address(name, outer)):
                return parent.ids + keys[len(outer) :]
        return keys

    def address_for(self, name: str, outer: Ids, key: str, own: Item | None = None) -> Address:
        """Return where an item with this key goes: `name#2` if another one has `name`."""
        for kind, ids in self.ancestors(name, outer):
            if parent := self.store.find(kind, ids):
                outer = parent.address.keys + outer[len(ids) :]
                break
        field = self.kinds[name].key
        sharing = len(self.store.having(name, field, key)) if field else 0
        numbers = itertools.count(2 if sharing < 100 else sharing)
        keys = itertools.chain([key], (f"{key}#{number}" for number in numbers))
        addresses = (Address(name, (*outer, key)) for key in keys)
        return next(a for a in addresses if self.store.by_address.get(a, own) is own)

    def stamped(self, address: Address, fields: Document, old: Document | None) -> Document:
        """Return fields with the generated ones that a create, or an update of `old`, sets."""
        for name, rule in self.kinds[address.kind].generated.items():
            if old is None and rule.when != "update" and value_at(fields, name) is MISSING:
                if rule.follows:
                    value = render_text(rule.follows, {"item": fields})
                else:
                    value = self.generator.value(address, name)
                fields = with_value(fields, name, value)
            elif old is not None and rule.when != "create":
                value = self.generator.value(address, name, value_at(old, name))
                fields = with_value(fields, name, value)
        return fields

    def finished(self, draft: Item, sent: Document, old: Item | None) -> Item:
        """Return a written item with its defaults, derived fields and stand-ins.

        A field stays a stand-in until a write gives it a new value. A field that is derived from a
        stand-in is one too.
        """
        kind, fields = self.kinds[draft.address.kind], draft.document
        before = old.document if old else {}

        def is_given(field: str) -> bool:
            # A client that sends back the value that it read has not chosen that value.
            value = value_at(sent, field)
            return value is not MISSING and not same(value, value_at(before, field))

        stand_ins = {field for field in (old.stand_ins if old else ()) if not is_given(field)}
        for field, rule in kind.stand_ins.items():
            is_absent = value_at(fields, field) is MISSING
            shown = rule.shown_for(value_at(sent, field))
            if is_given(field) and shown is not MISSING:
                fields, is_invented = with_value(fields, field, shown), False
            elif is_given(field):
                is_invented = "sent" in rule.when or rule.is_the_services_own
            else:
                is_still_default = rule.when == ["update"] and old is None
                is_invented = rule.is_the_services_own and not is_still_default
                is_invented |= "absent" in rule.when and is_absent
                if is_invented:
                    context = {**self._place(kind, draft.ids), "item": fields, "body": sent}
                    value = self.generator.stand_in(draft.address, field, context)
                    fields = with_value(fields, field, self._own_links.value(value))
            if is_invented:
                stand_ins.update(rule.places(field))
        stand_ins |= draft.stand_ins
        for field, template in kind.derived.items() if stand_ins else ():
            sources = (path for root, path, _ in slots(template) if root == "item")
            if any(is_within(source, place) for source in sources for place in stand_ins):
                stand_ins.add(field)
        document = self.completed(kind, draft.ids, fields)
        return Item(draft.address, draft.ids, document, stand_ins=frozenset(stand_ins))

    def completed(self, kind: Kind, ids: Ids, fields: Document) -> Document:
        context = {**self._place(kind, ids), "linked": self._linked(kind, fields)}
        return completed(kind, fields, context)

    def _place(self, kind: Kind, ids: Ids) -> JsonObject:
        return {**place_context(kind, ids), "base": self.base_url, "path": kind.item_path(ids)}

    def _linked(self, kind: Kind, fields: Document) -> JsonObject:
        """Return, by kind, the items that these fields point to, for derived fields to use."""
        if not kind.derived:
            return {}
        found = {}
        for name, reference in kind.references.items():
            value = value_at(fields, name)
            if value is MISSING:
                continue
            if item := pointed_to(reference, value, self.kinds, self.store):
                found[reference.kind] = item.document
        return found

    def computed(self, item: Item) -> JsonObject:
        """Return the `computed` slot: the fields of an item that follow from related items."""
        name = item.address.kind
        if not (kind := self.kinds[name]).computed:
            return {}
        relatives = Relatives(self._description, self.store, name, item.ids, item.document)
        self.require_certain(
            itertools.chain(relatives.linked.values(), *relatives.children.values())
        )
        context = {**place_context(kind, item.ids), "item": item.shown, "base": self.base_url}
        fields = computed_fields(kind, context | relatives.context())
        needed = [field for field, rule in kind.computed.items() if "|or_omit" not in str(rule)]
        if lacking := [field for field in needed if value_at(fields, field) is MISSING]:
            raise Refusal(f"what {lacking[0]} shows without the other item was never seen")
        return {"computed": fields}

    def etag(self, document: Document) -> str:
        """Return the entity tag of a document, and remember that a client may now hold it."""
        tag = f'"{digest(document)}{digest([document])}"'
        return self.etags.setdefault(tag, tag)

    def ids_for(self, address: Address, document: Document) -> Ids:
        kind = self.kinds[address.kind]
        own = kind.id_in(document) if kind.server_chooses_id else None
        return (*self.outer_ids(address), address.keys[-1] if own is None else text_of(own))

    def commit(self, written: Iterable[Item], removed: Iterable[Item]) -> Changes:
        """Remove and store items, which ends any doubt about them, and return what changed."""
        changes: Changes = {}
        for item in removed:
            self.store.remove(item)
            changes[item.address] = None
        for item in written:
            self._put(item, changes)
        for address in changes if self.doubts else ():
            self.doubts.pop(address, None)
        return changes

    def _put(self, item: Item, changes: Changes) -> None:
        old = self.store.find(item.address.kind, item.ids)
        self.store.put(item)
        kind, noted = self.kinds[item.address.kind], item.document
        if not kind.holds_id and kind.id_field in kind.generated:
            noted = with_value(noted, kind.id_field, kind.typed_id(item.ids[-1]))
        self.generator.note(item.address, noted)
        changes[item.address] = item.document
        if old and old.address != item.address:  # Its key changed, and with it every address below.
            changes[old.address] = None
            for child in list(self.children(item)):
                keys = item.address.keys + child.address.keys[len(item.ids) :]
                self._put(replace(child, address=Address(child.address.kind, keys)), changes)
