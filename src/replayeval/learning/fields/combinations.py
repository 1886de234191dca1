"""Uniqueness over several fields, such as a DNS record's type, host and answer.

Each write that was taken shows sets of fields that two items may share. A create that was turned
down, and that shares with some item a set which was never seen shared, clashed on that set or on
a part of it.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from replayeval.core.diff import MISSING, same
from replayeval.core.jsontext import JsonObject
from replayeval.learning.histories.timeline import Step
from replayeval.service.checks import Violation
from replayeval.service.fields import value_at
from replayeval.service.kind import Kind
from replayeval.service.store import Item, Store

_MOST_FIELDS, _MOST_ITEMS = 8, 50


class Combinations:
    def __init__(self, kind: Kind, always_sent: Sequence[str]) -> None:
        self._kind = kind
        outer = {field.rpartition(".")[0] for field in always_sent}
        self._fields = [field for field in always_sent if field not in outer][:_MOST_FIELDS]
        self._shared: set[frozenset[str]] = set()
        self._clashes: list[list[str]] = []

    def note_taken(self, step: Step, document: JsonObject, store: Store) -> None:
        """Take note of the fields that a successful write shares with each other item."""
        for _, fields in self._overlaps(step, document, store):
            self._shared.add(frozenset(fields))

    def clashes(self, step: Step, sent: JsonObject, store: Store) -> Iterator[Violation]:
        """Yield the clash that may explain a rejected create, if there is one."""
        overlaps = [
            pair for pair in self._overlaps(step, sent, store) if self._was_never_shared(pair[1])
        ]
        if overlaps:
            other, fields = max(overlaps, key=lambda pair: len(pair[1]))
            self._clashes.append(fields)
            value = value_at(sent, fields[-1])
            yield Violation("not_unique", " ".join(fields), value, other.document)

    def doubts(self, unique: Sequence[list[str]], *, has_names: bool) -> list[list[str]]:
        """Return the smallest sets of fields that may be unique, beyond those known to be."""
        found: list[list[str]] = []
        for clash in self._clashes:
            for part in _proper_parts(clash):
                is_implied = any(set(smaller) <= set(part) for smaller in (*found, *unique))
                if self._was_never_shared(part) and not is_implied:
                    found.append(part)
        # With nothing to call an item by, the same item twice is the one likely duplicate.
        makes_ids = self._kind.id_field in self._kind.generated
        if makes_ids and not (has_names or unique) and self._was_never_shared(self._fields):
            found.append(self._fields)
        return found

    def _was_never_shared(self, fields: Sequence[str]) -> bool:
        return bool(fields) and not any(shared.issuperset(fields) for shared in self._shared)

    def _overlaps(
        self, step: Step, document: JsonObject, store: Store
    ) -> Iterator[tuple[Item, list[str]]]:
        """Yield each item under the same parent, with the fields that it has in common."""
        outer = step.call.ids[: len(self._kind.parameters) - 1]
        values = {field: value_at(document, field) for field in self._fields}
        for item in itertools.islice(store.under(step.call.name, outer), _MOST_ITEMS):
            if item.ids != step.ids:
                common = []
                for field, value in values.items():
                    if value is not MISSING and same(value, value_at(item.document, field)):
                        common.append(field)
                yield item, common


def _proper_parts(fields: list[str]) -> Iterator[list[str]]:
    """Yield each choice of some but not all fields, smallest first."""
    for size in range(1, len(fields)):
        yield from map(list, itertools.combinations(fields, size))
