"""The items that exist, found by address, by id or by a field's value without a search."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from replayeval.core.jsontext import Json, canonical
from replayeval.service.fields import text_of, values_at
from replayeval.service.invented import marked
from replayeval.service.state import Address, Document

Ids: TypeAlias = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Item:
    address: Address
    ids: Ids
    """What stands in its path. It differs from the address's keys where the server makes ids."""
    document: Document
    created: int = 0
    updated: int = 0
    stand_ins: frozenset[str] = frozenset()
    """The fields whose values the real service may not hold."""

    @property
    def shown(self) -> Document:
        """The document for a reply's template, in which stand-ins are marked."""
        return marked(self.document, self.stand_ins) if self.stand_ins else self.document


def index_key(value: Json) -> str:
    return canonical(value) if isinstance(value, dict | list) else text_of(value)


def pointed_id(value: Json) -> str:
    """Return the id in a reference, which may be a link."""
    text = index_key(value)
    return text.rstrip("/").rpartition("/")[2] if text.startswith(("/", "http")) else text


class Store:
    def __init__(self) -> None:
        self.by_address: dict[Address, Item] = {}
        self.deleted: dict[tuple[str, Ids], Document] = {}
        self.first: dict[tuple[str, Ids], Document] = {}
        """The item with which each collection came into being."""
        self._under: defaultdict[tuple[str, Ids], dict[Ids, Item]] = defaultdict(dict)
        # Built for a field when it is first asked about, and kept up from then on.
        self._indexes: defaultdict[str, dict[str, dict[str, dict[Ids, Item]]]] = defaultdict(dict)
        self.writes = 0

    def find(self, kind: str, ids: Ids) -> Item | None:
        return self._under[kind, ids[:-1]].get(ids)

    def under(self, kind: str, outer: Ids = ()) -> Collection[Item]:
        """Return the items of a kind whose ids start with `outer`, oldest first."""
        return self._under[kind, outer].values()

    def having(self, kind: str, field: str, value: Json) -> Collection[Item]:
        """Return the items whose field may hold a value, or a link that ends in it."""
        return self._index(kind, field).get(pointed_id(value), {}).values()

    def values_of(self, kind: str, field: str) -> Iterable[str]:
        return self._index(kind, field)

    def put(self, new: Item) -> None:
        """Store an item in place of any with the same ids or address.

        A new item comes last in the order of creation, unless its `created` says otherwise.
        """
        address, ids, document = new.address, new.ids, new.document
        self.writes += 1
        old = self.find(address.kind, ids)
        if (there := self.by_address.get(address)) and there is not old:
            self.remove(there)
        if old:
            self._unindex(old)
            if old.address != address:
                del self.by_address[old.address]
        created = old.created if old else new.created or self.writes
        item = Item(address, ids, document, created, self.writes, new.stand_ins)
        self.by_address[address] = item
        self.first.setdefault((address.kind, ids[:-1]), document)
        self.deleted.pop((address.kind, ids), None)
        for outer in _outer(ids):
            self._under[address.kind, outer][ids] = item
        for field, index in self._indexes[address.kind].items():
            _enter(index, field, item)

    def remove(self, item: Item) -> None:
        del self.by_address[item.address]
        self.deleted[item.address.kind, item.ids] = item.document
        self._unindex(item)
        for outer in _outer(item.ids):
            del self._under[item.address.kind, outer][item.ids]

    def _index(self, kind: str, field: str) -> dict[str, dict[Ids, Item]]:
        if field not in (indexes := self._indexes[kind]):
            indexes[field] = {}
            for item in self.under(kind):
                _enter(indexes[field], field, item)
        return indexes[field]

    def _unindex(self, item: Item) -> None:
        for field, index in self._indexes[item.address.kind].items():
            for key in set(map(pointed_id, values_at(item.document, field))):
                del index[key][item.ids]
                if not index[key]:
                    del index[key]


def _outer(ids: Ids) -> Iterator[Ids]:
    return (ids[:depth] for depth in range(len(ids)))


def _enter(index: dict[str, dict[Ids, Item]], field: str, item: Item) -> None:
    for value in values_at(item.document, field):
        index.setdefault(pointed_id(value), {})[item.ids] = item
