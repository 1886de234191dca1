"""Fields for scratch items, taken from what the suite declares and its cases have written."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from replayeval.adapters.adapter import Adapter
from replayeval.adapters.declared.live_kind import LiveKind
from replayeval.adapters.declared.meaning import call_of
from replayeval.adapters.declared.probing.steps import ROLES, SPELLED, A
from replayeval.adapters.declared.probing.tool_updates import tool_updates
from replayeval.adapters.declared.writing import can_be_spelled
from replayeval.core.diff import MISSING
from replayeval.core.http import Request
from replayeval.core.jsontext import Json, canonical
from replayeval.core.secrets.replacing import PLACEHOLDER
from replayeval.service.calls import Call
from replayeval.service.fields import list_of, steps, type_of, value_at, values_at, with_value
from replayeval.service.kind import Kind
from replayeval.service.route import COLLECTION, ITEM, RouteKey
from replayeval.service.rules import Reference
from replayeval.service.state import ID_OF, Address, Document, as_id, references
from replayeval.service.store import pointed_id

if TYPE_CHECKING:
    from replayeval.adapters.declared.adapter import DeclaredAdapter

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
    like: str
    """A name that the service takes for such an item."""
    queries: tuple[tuple[tuple[str, Json], ...], ...] = ()
    """The queries with which tools list the kind. A role stands for an item's name."""
    routes: tuple[RouteKey, ...] = ()
    """The routes that were seen to work, beyond the plain ones that every kind is asked on."""
    updates: Mapping[str, Document] = dataclasses.field(default_factory=dict)
    """By method, the fields that the tools' updates always had."""

    def address(self, role: str) -> Address:
        return Address(self.kind, (*self.outer_keys, role))

    def least(self, role: str = A) -> Document:
        return self.with_first_values(self.needed, role)

    def with_first_values(self, names: Iterable[str], role: str = A) -> Document:
        return {name: self._distinct(name, ROLES.index(role[:3])) for name in names}

    def _distinct(self, name: str, place: int) -> Json:
        value = self.values[name][0]
        if not place or name not in self.unique or type(value) not in (str, int):
            return value
        return value + place if isinstance(value, int) else f"r{place}{value}"


def samples(
    adapter: DeclaredAdapter,
    written: Sequence[tuple[Address, Document]],
    sent: Iterable[Request] = (),
) -> dict[str, Sample]:
    """Return a sample of each kind that may be written.

    `written` is what cases declared or left behind, and may hold `$id_of`. `sent` holds the
    requests that their tools made.
    """
    kinds = {name: live for name, live in adapter.live_kinds.items() if not live.kind.read_only}
    homes = {name: _outer_keys(adapter, name, written) for name in kinds}
    made, calls = {}, [call for each in sent if (call := call_of(adapter.declared, each))]
    for name, live in kinds.items():
        kind = live.kind
        own = [(address, document) for address, document in written if address.kind == name]
        documents = [kind.example, *(document for _, document in own)]
        values = _values(kind, [live.unnamed(document) for document in documents])
        given_as = {}
        for field, reference in _references(kind, documents).items():
            if reference.given_as:
                # Items show this reference inside the item that it points to, unlike writes.
                values.pop(steps(field)[0], None)
                given_as[steps(field)[0]] = reference.given_as
                field = reference.given_as
            rows = values.pop(field.partition(".*")[0], [])
            target = adapter.live_kinds.get(reference.kind)
            if target is None or target is live or reference.by not in (None, target.key):
                continue
            if target.name in homes:
                pointer = {ID_OF: str(Address(target.name, (*homes[target.name], A)))}
                _place(values, field, pointer | _spelling(field, reference, documents), rows)
            elif not reference.by:  # Reference data stays real.
                real = [each[field] for each in documents if list(references(each.get(field)))]
                values |= {field: real[:1]} if real else {}
        for field in live.scope:  # A collection's own parameter may name reference data by its id.
            owner = adapter.live_kinds.get(getattr(kind.references.get(field), "kind", ""))
            if owner and not owner.key and field not in values:
                ids = [id for each in documents if (id := as_id(each.get(field)))]
                values |= {field: [{ID_OF: str(Address(owner.name, (ids[0],)))}]} if ids else {}
        wanted = dict.fromkeys([*kind.example, *live.scope, *kind.required, *kind.maybe_required])
        unique = frozenset(field for fields in kind.unique for field in fields)
        given = dict.fromkeys(given_as.get(field.partition(".")[0], field) for field in wanted)
        needed = tuple(field for field in given if field in values)
        like = own[0][0].keys[-1] if own else A
        names = {address.keys[-1] for address, _ in own}
        own_calls = [call for call in calls if call.name == name]
        queries = _queries((call for call in own_calls if call.is_read and not call.is_item), names)
        made[name] = Sample(
            *(name, homes[name], values, needed, unique, like),
            queries=queries,
            routes=_routes(live),
            updates=tool_updates(own_calls, names),
        )
    return made


def _queries(lists: Iterable[Call], names: set[str]) -> tuple[tuple[tuple[str, Json], ...], ...]:
    """Return one query for each set of parameters, with a scratch item in place of a named one."""
    found: dict[tuple[str, ...], tuple[tuple[str, Json], ...]] = {}
    for call in lists:
        query = tuple((name, _with_role(value, names)) for name, value in call.request.query)
        if query and not PLACEHOLDER.search(str(query)):
            found.setdefault(tuple(name for name, _ in query), query)
    return tuple(found.values())[:_MOST_VALUES]


def _with_role(value: str, names: set[str]) -> str:
    """A name may be all of a parameter's value, or a word in it: `name eq "billing"`."""
    return A if value in names else re.sub(r"[\w-]+", lambda m: A if m[0] in names else m[0], value)


def _routes(live: LiveKind) -> tuple[RouteKey, ...]:
    """Return the routes such as `POST item`, `DELETE item?force=true` or a PATCH of another type.

    The mock keeps each route's answers apart, so those of the plain routes do not help here.
    """
    found = []
    for key in live.kind.route_keys:
        route = live.kind.routes[str(key)]
        is_special = bool(key.conditions) or (key.method, key.target) == ("POST", ITEM)
        is_on_one_item = key.target == ITEM or (key.method, key.target) == ("POST", COLLECTION)
        if live.kind.lists(key):
            continue
        has_worked = route.ok is not None or route.created is not None
        can_be_sent = can_be_spelled(key) and all(map(_is_switch, key.conditions))
        if is_special and is_on_one_item and has_worked and can_be_sent:
            found.append(key)
    return tuple(found)[:_MOST_VALUES]


def _is_switch(condition: tuple[str, str]) -> bool:
    """Return whether a condition is known to name no item, and no revision of one."""
    place, value = condition
    if place.startswith("?"):
        return value.lower() in ("", "0", "1", "true", "false")
    return place in ("content-type", "prefer")


def reference_data(adapter: Adapter, samples: dict[str, Sample]) -> list[Address]:
    """Return the read-only items that scratch items lie under or point to."""
    needed = [address for sample in samples.values() for address in _needs(adapter, sample)]
    return [address for address in dict.fromkeys(needed) if address.kind not in samples]


def _needs(adapter: Adapter, sample: Sample) -> list[Address]:
    return [*adapter.ancestors(sample.address(A)), *references(list(sample.values.values()))]


def prerequisites(adapter: Adapter, samples: dict[str, Sample], kind: str) -> list[Address]:
    """Return the scratch items that a kind's items are nested under or point to, in order."""
    ordered: dict[Address, None] = {}

    def visit(sample: Sample, trail: tuple[str, ...]) -> None:
        for address in _needs(adapter, sample):
            if address.kind not in trail and address.kind in samples:
                visit(samples[address.kind], (*trail, address.kind))
                ordered[address] = None

    visit(samples[kind], (kind,))
    return list(ordered)


def _outer_keys(
    adapter: Adapter, kind: str, written: Sequence[tuple[Address, Document]]
) -> tuple[str, ...]:
    depth = len(adapter.kinds[kind].keys) - 1
    parent = adapter.kinds[kind].parent
    is_scratch = parent is not None and not adapter.kinds[parent].read_only
    inherited = (*_outer_keys(adapter, parent, written), A) if parent and is_scratch else ()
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
                # A later value of another type is how the service shows the field, once written.
                earlier = found.setdefault(name, {})
                if all(type_of(value) == type_of(other) for other in earlier.values()):
                    earlier[text] = value
    return {name: list(values.values())[:_MOST_VALUES] for name, values in found.items()}


def _spelling(field: str, reference: Reference, documents: list[Document]) -> Document:
    """Return how a field names the item that it points to, if that is not by its bare id."""
    if reference.by:
        return {SPELLED: "{name}"}
    for value in (value for document in documents for value in values_at(document, field)):
        if (
            isinstance(value, str)
            and (id := pointed_id(value)) != value
            and ".invalid" not in value
        ):
            start, _, end = value.rpartition(id)
            return {SPELLED: start + "{id}" + end}
    return {}


def _place(values: dict[str, list[Json]], field: str, pointer: Document, old: list[Json]) -> None:
    """Put a reference into a field's values. It may lie inside one, as `spec.config` does.

    `old` holds the lists that were written there, if the reference lies in their rows.
    """
    outer, *inner = steps(field)
    if parts := list_of(field):
        written: Document = {outer: next(filter(None, values.get(outer, old)), {})}
        row = _pointing_row(value_at(written, f"{parts[0]}.0"), parts[1], pointer)
        values[outer] = [with_value(written, parts[0], [row])[outer]]
    elif not inner:
        values[outer] = [pointer]
    elif outer in values:
        whole = ({outer: value} for value in values[outer] if isinstance(value, dict))
        values[outer] = [with_value(each, field, pointer)[outer] for each in whole] or values[outer]


def _pointing_row(recorded: Json, place: str, pointer: Document) -> Document:
    """Return a list's row that points to a scratch item, and is otherwise like a recorded one."""
    if not place:
        return pointer
    row = recorded if isinstance(recorded, dict) else {}
    # A name beside the id would still speak of the recorded item.
    others = {name: value for name, value in row.items() if name.lower() not in ("id", "name")}
    return with_value(others, place, pointer)


def _references(kind: Kind, documents: list[Document]) -> dict[str, Reference]:
    """Return the fields that were learned to point to items, and those given with `$id_of`."""
    declared = {
        name: Reference(kind=next(references(value)).kind)
        for document in documents
        for name, value in document.items()
        if isinstance(value, dict) and ID_OF in value
    }
    return {**kind.references, **declared}
