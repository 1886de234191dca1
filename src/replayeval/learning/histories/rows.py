"""The rows in a list's answer, and the item that each stands for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from replayeval.core.diff import MISSING
from replayeval.core.jsontext import Json
from replayeval.learning.hints import id_rank, scalars, sounds_like_id
from replayeval.service.fields import below, value_at
from replayeval.service.kind import Kind

KEYS = "$keys"
"""In place of the field that holds a row's id: the rows are a mapping by id."""


def containers(body: Json, path: str = "", depth: int = 3) -> Iterator[tuple[str, list[Json]]]:
    """Yield the arrays in a body, outermost first."""
    if isinstance(body, list):
        yield path, body
    elif isinstance(body, dict) and depth:
        for name in sorted(body, key=lambda name: not isinstance(body[name], list)):
            yield from containers(body[name], below(path, name), depth - 1)


@dataclass(frozen=True, slots=True)
class RowFinder:
    """Finds the rows in one kind's lists.

    For `{"results": [{"id": 7}], "count": 1}` it has learned the place `("results", "id")`.
    """

    places: Sequence[tuple[str, str]]
    """Where rows were seen, each with the field of a row that held its id; likeliest first."""
    whole_ids: bool
    """Whether ids hold slashes. If not, only the last segment of a link or a name is the id."""

    @classmethod
    def learned(cls, kind: Kind, bodies: Sequence[Json], ids: Collection[str]) -> RowFinder:
        whole_ids = "+}" in kind.path
        own = (kind.id_field, f"{kind.envelope}.{kind.id_field}")
        votes: Counter[tuple[str, str]] = Counter()
        for body in bodies:
            for place, rows in containers(body):
                for field, text in chain.from_iterable(map(scalars, rows[:20])):
                    if field in own or _is_known(field, text, _id_in(text, whole_ids), ids):
                        votes[place, field] += 1
            if not isinstance(body, dict):
                continue
            for place, mapping in [("", body), *body.items()]:
                if isinstance(mapping, dict) and any(key in ids for key in mapping):
                    votes[place, KEYS] += 1

        def rank(candidate: tuple[str, str]) -> tuple[bool, int, tuple[int, int]]:
            _, field = candidate
            return field not in own, -votes[candidate], id_rank(field)

        return cls(sorted(votes, key=rank), whole_ids)

    def find(self, body: Json) -> tuple[str | None, list[tuple[str, Json]]] | None:
        """Return where the rows are, and each with its id. None if this is no list."""
        for place, field in self.places:
            rows = value_at(body, place)
            if field == KEYS and isinstance(rows, dict) and rows:
                return place, list(rows.items())
            if isinstance(rows, list) and rows:
                ids = [value_at(row, field) for row in rows]
                if all(type(each) in (str, int) for each in ids):
                    texts = (_id_in(str(each), self.whole_ids) for each in ids)
                    return place, list(zip(texts, rows, strict=True))
        for place, _ in self.places:
            rows = value_at(body, place)
            if rows in ([], {}):
                return place, []
            if rows in (None, MISSING):
                return None, []  # Some services spell no rows as null, or leave the field out.
        empty = next((place for place, rows in containers(body) if not rows), None)
        return None if self.places or empty is None else (empty, [])


def _is_known(field: str, text: str, own_id: str, ids: Collection[str]) -> bool:
    """Return whether a row's field holds the id of a known item.

    A bare number counts only in a field that is named like an id, since it may as well be a count.
    """
    return own_id in ids and (not field or sounds_like_id(field) or not text.isdecimal())


def _id_in(text: str, whole: bool) -> str:
    return text if whole else text.rstrip("/").rpartition("/")[2]
