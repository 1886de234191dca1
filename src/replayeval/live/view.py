"""What one case has seen of a service, by address: what it found there, and what is ours.

A replay's mock starts from what the case found, so every resource that an answer shows is noted
here. To `meet` a resource is to note it as it was before the case; to `hold` one is to note it
after a write. Where the service chooses ids, the view also keeps the names that cases use:

    item           document                address
    configs/17     {"name": "billing"}     configs/billing
    configs/23     {"name": "billing"}     configs/billing#2
"""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping

from replayeval.adapters.bodies import shown_fields
from replayeval.adapters.errors import IF_THERE_IS_NO_LIST, Unavailable
from replayeval.adapters.values import UNREAD, Group
from replayeval.core.jsontext import Json
from replayeval.live.listing import whole_documents
from replayeval.live.tracker import WriteTracker
from replayeval.service.fields import text_of, value_at
from replayeval.service.state import Address, Document, State


class View:
    def __init__(self, tracker: WriteTracker) -> None:
        self._tracker, self._adapter, self._wire = tracker, tracker.adapter, tracker.wire
        self._documents: dict[Address, Document] = {}
        """By item."""
        self._written: set[Address] = set()
        self._names: dict[Address, str] = {}
        """What cases call each item whose id the service chose."""
        self._items_by_name: dict[tuple[Group, str], Address] = {}
        """The item that was last seen under each name in each group."""
        self._defined: set[str] = set()
        """The kinds whose definitions have been asked for."""
        self.found: State = {}
        """What was there already, by address, as it was when the case first met it."""

    @property
    def items(self) -> list[Address]:
        """Everything that has been read in full, and is there."""
        return [item for item, document in self._documents.items() if UNREAD not in document]

    def snapshot(self) -> State:
        return {self.address(item): document for item, document in self._documents.items()}

    def items_at(self, addresses: Collection[Address]) -> list[Address]:
        return [item for item in self._documents if self.address(item) in addresses]

    def chosen_ids(self) -> set[str]:
        """Return the ids that the service chose, which will be different next time."""
        return {item.keys[-1] for item in self._names}

    def known_id(self, address: Address) -> Json:
        """Return the id of a resource that has been seen, as its document spells it, or None."""
        for item, document in self._documents.items():
            if (
                item.kind == address.kind
                and UNREAD not in document
                and self.address(item) == address
            ):
                return self._adapter.id_of(item, document)
        return None

    def address(self, item: Address) -> Address:
        """Return what cases call an item: each chosen id in it gives way to a name."""
        if not self._names:
            return item
        keys = list(item.keys)
        for each in (*self._adapter.ancestors(item), item):
            keys[len(each.keys) - 1] = self._names.get(each, each.keys[-1])
        return Address(item.kind, tuple(keys))

    def hold(self, item: Address, document: Document | None) -> None:
        """Note what a resource that the case has changed holds now."""
        if document is None:
            self._documents.pop(item, None)
            return
        self._written.add(item)
        self.name(item, document)
        self._documents[item] = shown_fields(document)

    def meet(self, item: Address, document: Document | None) -> None:
        """Note a resource that was already there, and those that it is nested under."""
        if document is not None and self._is_unmet(item):
            self.meet_ancestors(item)
            self.name(item, document)
            self.found[self.address(item)] = self._documents[item] = shown_fields(document)

    def meet_shown(self, shown: Mapping[Address, Document | None], *, listed: bool) -> None:
        """Note the resources that an answer held. A list may abridge them."""
        unmet = {item: document for item, document in shown.items() if self._is_unmet(item)}
        if listed:
            rows = {item: row for item, row in unmet.items() if row is not None}
            unmet |= whole_documents(self._tracker, rows)
        for item, document in unmet.items():
            if document is None:
                document = self._tracker.read(item)
            if document is not None and not listed:
                item = self._adapter.own_address(self._wire, item, document)
            self.meet(item, document)

    def meet_definitions(self, kind: str) -> None:
        """Note what the mock needs in order to answer about a kind, such as its schema."""
        if kind not in self._defined:
            self._defined.add(kind)
            for item, document in self._adapter.definitions(self._wire, kind).items():
                self.meet(item, document)

    def meet_ancestors(self, place: Address | Group) -> list[Address]:
        """Note the resources that a place is nested under, and return those that are missing."""
        self.meet_definitions(place.kind)
        ancestors = self._adapter.ancestors(place)
        for item in ancestors:
            if not self._is_read(item):
                self.meet(item, self._tracker.read(item))
        return [item for item in ancestors if item not in self._documents]

    def name(self, item: Address, document: Document) -> None:
        """Note what cases call an item. A second one with a name is `name#2`."""
        name = self._name_in(item, document)
        current = self._names.get(item, "")
        if name and name not in (current, plain_name(current)):
            self._names[item] = self._free_name(item, name)
        self._items_by_name[_siblings(item), self._names.get(item, item.keys[-1])] = item

    def _free_name(self, item: Address, name: str) -> str:
        """Return the first of `name`, `name#2`, `name#3` and so on that no other item has."""
        candidate, number = name, 1
        while self._item_named(_siblings(item), candidate) not in (None, item):
            number += 1
            candidate = f"{name}#{number}"
        return candidate

    def group_for(self, address: Address) -> Group | None:
        """Return where an address would be, or None if its parent cannot be found by its name."""
        outer, parents = address.keys[:-1], self._adapter.ancestors(address)
        if not parents:
            return Group(address.kind, outer)
        located = self.locate(parents[-1])
        if not located:
            return None
        return Group(address.kind, located[0].keys + outer[len(parents[-1].keys) :])

    def locate(self, address: Address) -> list[Address]:
        """Return the live items at an address. Several may share a name that is not their id."""
        group, name = self.group_for(address), address.keys[-1]
        if group is None:
            return []
        if seen := self._item_named(group, name):
            return [seen]
        if not self._adapter.kind_of(address).named_by:
            item = group.item(name)
            return [] if self._tracker.read(item) is None else [item]
        members = self._adapter.list(self._wire, group)
        if members is None:
            raise Unavailable(
                f"{group} cannot be listed with ids, so no item can be found by its `key`.\n"
                f"  Check `collection`, `list` and `id` under resources.{group.kind}.\n"
                f"  {IF_THERE_IS_NO_LIST}"
            )
        located = [item for item, row in members.items() if self._listed_name(item, row) == name]
        for number, item in enumerate(located, 1):
            self._names[item] = f"{name}#{number}" if number > 1 else name
        return located

    def _is_read(self, item: Address) -> bool:
        return item in self._documents and UNREAD not in self._documents[item]

    def _is_unmet(self, item: Address) -> bool:
        """Return whether the case has neither written an item nor read it in full."""
        return item not in self._written and not self._is_read(item)

    def _listed_name(self, item: Address, row: Document) -> str:
        """Return a listed item's name, reading the item if its row leaves the name out."""
        return self._name_in(item, row) or self._name_in(item, self._tracker.read(item) or {})

    def _name_in(self, item: Address, document: Document) -> str:
        field = self._adapter.kind_of(item).named_by
        name = value_at(document, field) if field else None
        return text_of(name) if type(name) in (str, int) else ""

    def _item_named(self, group: Group, name: str) -> Address | None:
        """Return the item that was last seen under a name, unless it is gone or renamed."""
        item = self._items_by_name.get((group, name))
        if item is None or item not in self._documents:
            return None
        return item if self._names.get(item, item.keys[-1]) == name else None


def _siblings(item: Address) -> Group:
    return Group(item.kind, item.keys[:-1])


def plain_name(name: str) -> str:
    """Return `name` for `name#2`."""
    return re.sub(r"(?<=.)#\d+$", "", name)
