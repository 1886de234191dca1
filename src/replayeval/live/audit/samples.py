"""Fields for scratch items, taken from what the suite declares and its cases have written."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from replayeval.core.diff import MISSING
from replayeval.core.jsontext import Json, canonical
from replayeval.core.secret_replacing import PLACEHOLDER
from replayeval.live.audit.steps import ROLES, A
from replayeval.live.layout import Ref
from replayeval.live.routes import Routes
from replayeval.service.description import ServiceDescription
from replayeval.service.fields import with_value
from replayeval.service.kind import Kind
from replayeval.service.state import ID_OF, Address, Document, references

UNSEEN_FIELDS: dict[str, list[Json]] = {
    "note": ["first", "second"],
    "extra": [{"one": 1, "two": 2}, {"one": 3}],
}
"""Fields that a service has probably never heard of."""

_MOST_VALUES = 4


@dataclass(frozen=True, slots=True)
class Sample:
    """How to make scratch items of one kind."""

    kind: str
    outer_keys: tuple[str, ...]
    """Where they go: under scratch parents, or under real keys where no kind is declared."""
    values: dict[str, list[Json]]
    """Values that the service has taken, by field. References point to scratch items."""
    needed: tuple[str, ...]
    unique: frozenset[str]

    def address(self, role: str) -> Address:
        return Address(self.kind, (*self.outer_keys, role))

    def least(self, role: str = A) -> Document:
        return self.with_first_values(self.needed, role)

    def with_first_values(self, names: Iterable[str], role: str = A) -> Document:
        return {name: self._distinct(name, ROLES.index(role)) for name in names}

    def _distinct(self, name: str, place: int) -> Json:
        value = self.values[name][0]
        if not place or name not in self.unique or type(value) not in (str, int):
            return value
        return value + place if isinstance(value, int) else f"r{place}{value}"


def samples(
    description: ServiceDescription, written: Sequence[tuple[Address, Document]]
) -> dict[str, Sample]:
    """`written` is what cases declared or left behind, and may hold `$id_of`."""
    routes = Routes.of(description)
    homes = {name: _outer_keys(routes, name, written) for name in routes}
    made = {}
    for name, kind in description.resources.items():
        documents = [kind.example, *(doc for address, doc in written if address.kind == name)]
        values = _values(kind, [routes[name].unnamed(document) for document in documents])
        for field, target in _references(kind, documents).items():
            values.pop(field, None)
            if target in homes and target != name:
                values[field] = [{ID_OF: str(Address(target, (*homes[target], A)))}]
        wanted = dict.fromkeys([*kind.example, *kind.required, *kind.maybe_required])
        unique = frozenset(field for fields in kind.unique for field in fields)
        needed = tuple(field for field in wanted if field in values)
        made[name] = Sample(name, homes[name], values, needed, unique)
    return made


def prerequisites(routes: Routes, samples: dict[str, Sample], kind: str) -> list[Address]:
    """Return the scratch items that a kind's items are nested under or point to, in order."""
    ordered: dict[Address, None] = {}

    def visit(sample: Sample, trail: tuple[str, ...]) -> None:
        parents = [Address(*ref) for ref in routes.ancestors(Ref(*sample.address(A)))]
        for address in (*parents, *references(list(sample.values.values()))):
            if address.kind not in trail:
                visit(samples[address.kind], (*trail, address.kind))
                ordered[address] = None

    visit(samples[kind], (kind,))
    return list(ordered)


def _outer_keys(
    routes: Routes, kind: str, written: Sequence[tuple[Address, Document]]
) -> tuple[str, ...]:
    depth = len(routes[kind].parameters) - 1
    parent = routes.parent(Ref(kind, (A,) * depth))
    inherited = (*_outer_keys(routes, parent.kind, written), A) if parent else ()
    used = next((address.keys for address, _ in written if address.kind == kind), (A,) * depth)
    return (*inherited, *used[len(inherited) : depth])


def _values(kind: Kind, documents: list[Document]) -> dict[str, list[Json]]:
    found: dict[str, dict[str, Json]] = {}
    for document in documents:
        for name in (*kind.server_fields, *kind.derived, *kind.parameters[:-1]):
            document = with_value(document, name, MISSING)
        for name, value in document.items():
            text = canonical(value)
            is_stand_in = PLACEHOLDER.search(text) or ".invalid" in text or ID_OF in text
            if value is not None and not is_stand_in:
                found.setdefault(name, {}).setdefault(text, value)
    return {name: list(values.values())[:_MOST_VALUES] for name, values in found.items()}


def _references(kind: Kind, documents: list[Document]) -> dict[str, str | None]:
    """Return the kind whose id each field holds; None where it points by another field."""
    declared = {
        name: next(references(value)).kind
        for document in documents
        for name, value in document.items()
        if isinstance(value, dict) and ID_OF in value
    }
    learned = {name: None if to.by else to.kind for name, to in kind.references.items()}
    return {**learned, **declared}
