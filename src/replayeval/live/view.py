"""What one case has seen of a service, by address: what it found there, and what is ours."""

from __future__ import annotations

import itertools
import re

from replayeval.core.diff import same
from replayeval.core.jsontext import Json
from replayeval.live.bodies import read_page
from replayeval.live.layout import Ref, as_id
from replayeval.live.remote import Remote
from replayeval.service.fields import value_at
from replayeval.service.state import Address, Document, State


class View:
    def __init__(self, remote: Remote) -> None:
        self._remote, self._routes = remote, remote.routes
        self._documents: dict[Ref, Document] = {}
        self._touched: set[Ref] = set()
        self._keys: dict[Ref, str] = {}
        self._holders: dict[tuple[Ref, str], Ref] = {}
        self.found: State = {}

    def snapshot(self) -> State:
        return {self.address(item): document for item, document in self._documents.items()}

    def known_id(self, address: Address) -> Json:
        """Return the id of a resource that has been seen, as its document spells it, or None."""
        for item, document in self._documents.items():
            if item.kind == address.kind and self.address(item) == address:
                values = (value_at(document, name) for name in self._routes[item.kind].id_fields)
                return next((v for v in values if as_id(v) == item.ids[-1]), item.ids[-1])
        return None

    def address(self, item: Ref) -> Address:
        keys = list(item.ids)
        for each in (*self._routes.ancestors(item), item):
            keys[len(each.ids) - 1] = self._keys.get(each, each.ids[-1])
        return Address(item.kind, tuple(keys))

    def hold(self, item: Ref, body: Json) -> None:
        """Note what a resource of ours holds now."""
        if body is None:
            self._documents.pop(item, None)
            return
        self._touched.add(item)
        self._documents[item] = self.name(item, body)

    def meet(self, item: Ref, body: Json) -> None:
        """Note a resource that was already there, and those that it is nested under."""
        if body is not None and item not in self._touched and item not in self._documents:
            self.meet_ancestors(item)
            self._documents[item] = self.name(item, body)
            self.found[self.address(item)] = self._documents[item]

    def meet_read(self, item: Ref, body: Json) -> None:
        """Note an item that the agent read. Without a body, it is read again in full."""
        if item not in self._touched and item not in self._documents:
            body = self._remote.read(item) if body is None else body
            if isinstance(body, dict):
                self.meet(self._remote.proper_name(item, body), body)

    def meet_ancestors(self, ref: Ref) -> list[Ref]:
        """Returns those that are missing."""
        ancestors = self._routes.ancestors(ref)
        for item in ancestors:
            if item not in self._documents:
                self.meet(item, self._remote.read(item))
        return [item for item in ancestors if item not in self._documents]

    def meet_listed(self, collection: Ref, body: Json) -> None:
        """Note a list's items. Lists may abridge them, so they are read until one proves whole."""
        page = read_page(self._routes[collection.kind], body)
        if page is None or self.meet_ancestors(collection):
            return
        whole = False
        for item, listed in (self._remote.by_id(collection, page.items) or {}).items():
            if item not in self._touched and item not in self._documents:
                read = listed if whole else self._remote.try_to_read(item) or listed
                whole = same(self._routes[item.kind].document(read), listed)
                self.meet(item, read)

    def name(self, item: Ref, body: Json) -> Document:
        """Give an item its key, if the server chooses its id. Returns its document."""
        layout = self._routes[item.kind]
        document = layout.document(body)
        key = layout.key_in(document)
        if key and key not in (self._keys.get(item), plain_key(self._keys.get(item, ""))):
            numbered = (f"{key}#{number}" for number in itertools.count(2))
            free = (k for k in itertools.chain([key], numbered) if not self._is_taken(item, k))
            self._keys[item] = next(free)
        self._holders[item.collection, self._keys.get(item, item.ids[-1])] = item
        return document

    def _is_taken(self, item: Ref, key: str) -> bool:
        return self._holder(item.collection, key) not in (None, item)

    def _holder(self, collection: Ref, key: str) -> Ref | None:
        """Return the item that was last seen under a key, unless it is gone or renamed."""
        item = self._holders.get((collection, key))
        is_there = item and item in self._documents and self._keys.get(item, item.ids[-1]) == key
        return item if is_there else None

    def collection_of(self, address: Address) -> Ref | None:
        """Return where an address would be, or None if its parent cannot be found by its key."""
        collection = Ref(address.kind, address.keys[:-1])
        parent = self._routes.parent(collection)
        if parent is None:
            return collection
        located = self.locate(Address(*parent))
        if not located:
            return None
        return Ref(address.kind, located[0].ids + collection.ids[len(parent.ids) :])

    def locate(self, address: Address) -> list[Ref]:
        """Return the live items at an address. Several may share a key that is not their id."""
        collection, key = self.collection_of(address), address.keys[-1]
        if collection is None:
            return []
        if seen := self._holder(collection, key):
            return [seen]
        if not self._routes[address.kind].key:
            item = collection.item(key)
            return [] if self._remote.read(item) is None else [item]
        keyed = self._remote.keyed(collection, self._remote.required_members(collection))
        located = [item for item, its_key in keyed.items() if its_key == key]
        self._keys.update(
            (item, f"{key}#{n}" if n > 1 else key) for n, item in enumerate(located, 1)
        )
        return located


def plain_key(key: str) -> str:
    """Return `name` for `name#2`."""
    return re.sub(r"(?<=.)#\d+$", "", key)
