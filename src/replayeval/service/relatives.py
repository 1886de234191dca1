"""The fields that an answer shows of other items: an embedded parent, a count of children."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from replayeval.core.diff import MISSING
from replayeval.core.jsontext import JsonObject
from replayeval.service.checks import pointed_to
from replayeval.service.description import ServiceDescription
from replayeval.service.fields import value_at
from replayeval.service.state import Document
from replayeval.service.store import Ids, Item, Store


class Relatives:
    """The items that one item points to or lies under, and those that do so with it."""

    def __init__(
        self, description: ServiceDescription, store: Store, name: str, ids: Ids, own: Document
    ) -> None:
        self._kinds, self._parents = description.resources, description.parents
        self._store, self._name, self._ids, self._own = store, name, ids, own
        self.linked = {item.address.kind: item for item in self._linked() if item}
        self.children = dict(self._children())

    def context(self) -> JsonObject:
        children = {name: self._rows(name, items) for name, items in self.children.items()}
        linked = {name: item.shown for name, item in self.linked.items()}
        return {"linked": linked, "children": children}

    def _rows(self, name: str, items: Collection[Item]) -> JsonObject:
        rows: JsonObject = {"count": len(items)}
        for order, ordered in (("", items), ("sorted_", sorted(items, key=lambda item: item.ids))):
            rows[f"{order}ids"] = [self._kinds[name].typed_id(item.ids[-1]) for item in ordered]
            rows[f"{order}items"] = [item.shown for item in ordered]
        return rows

    def _linked(self) -> Iterator[Item | None]:
        if parent := self._parents.get(self._name):
            yield self._store.find(parent, self._ids[: len(self._kinds[parent].parameters)])
        for field, reference in self._kinds[self._name].references.items():
            if (value := value_at(self._own, field)) is not MISSING:
                yield pointed_to(reference, value, self._kinds, self._store)

    def _children(self) -> Iterator[tuple[str, Collection[Item]]]:
        for name, kind in self._kinds.items():
            if self._parents.get(name) == self._name:
                yield name, self._store.under(name, self._ids)
            for field, reference in kind.references.items():
                if reference.kind == self._name:
                    value = value_at(self._own, reference.by) if reference.by else self._ids[-1]
                    found = () if value is MISSING else self._store.having(name, field, value)
                    yield name, sorted(found, key=lambda item: item.created)
