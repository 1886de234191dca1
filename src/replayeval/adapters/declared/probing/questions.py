"""The telling examples: requests whose answers settle how a kind behaves."""

from __future__ import annotations

from collections.abc import Iterator

from replayeval.adapters.adapter import Adapter
from replayeval.adapters.declared.probing.samples import UNSEEN_FIELDS, Sample, prerequisites
from replayeval.adapters.declared.probing.steps import (
    CAPITALISED,
    MISSING_ITEM,
    ODD_NAMES,
    A,
    B,
    C,
    ScratchStep,
)
from replayeval.core.jsontext import Json
from replayeval.service.route import RouteKey
from replayeval.service.state import ID_OF, Address, Document, references

_MOST_FIELDS = 8
_MOST_INNER_FIELDS = 3


def questions(
    adapter: Adapter, samples: dict[str, Sample], kind: str
) -> dict[str, list[ScratchStep]]:
    """Return a kind's histories by topic. Each starts from nothing, and relies on undo to end so.

    They are kept apart so that an answer which the learner misreads spoils only its own history.
    """
    sample, before = samples[kind], prerequisites(adapter, samples, kind)
    ancestors = adapter.ancestors(sample.address(A))
    set_up = _set_up(samples, before)
    steps: list[ScratchStep] = []
    for step in set_up:
        if step.address in ancestors:
            steps += _missing(sample, A)
        steps.append(step)
    for ask in (_creation, _order, _updates, _revisions, _fields, _deletion):
        steps += ask(sample)
    for address in (*references(list(sample.values.values())), *reversed(ancestors)):
        if address in before:
            steps += _loss_of(sample, address, samples[address.kind])
    # Last, since a service that takes it makes an item that no later step could address.
    steps.append(ScratchStep("POST", sample.address(C), sample.least(C), named=False))
    topics = {"values": _odd_values, "names": _odd_names, "lists": _filters}
    asked = {topic: list(ask(sample)) for topic, ask in topics.items()}
    asked |= {str(route): list(_on_route(sample, route)) for route in sample.routes}
    return {"": steps} | {topic: set_up + own for topic, own in asked.items() if own}


def small_updates(adapter: Adapter, samples: dict[str, Sample], kind: str) -> list[ScratchStep]:
    """Return steps that make an item, and update it with the least by each method of the tools'."""
    sample = samples[kind]
    steps = _set_up(samples, [*prerequisites(adapter, samples, kind), sample.address(A)])
    for method, fields in sample.updates.items():
        change = sample.with_first_values([name for name in sample.values if name in fields][:1])
        steps.append(_update(sample, method, change))
    return steps


def empty_post(adapter: Adapter, samples: dict[str, Sample], kind: str) -> list[ScratchStep]:
    """Return steps that end in a POST with no fields to the kind's collection."""
    set_up = _set_up(samples, prerequisites(adapter, samples, kind))
    return [*set_up, ScratchStep("POST", samples[kind].address(A), {}, named=False)]


def _set_up(samples: dict[str, Sample], addresses: list[Address]) -> list[ScratchStep]:
    return [ScratchStep("CREATE", address, samples[address.kind].least()) for address in addresses]


def _update(sample: Sample, method: str, change: Document, repeats: bool = True) -> ScratchStep:
    """Return one change to the first item. A PUT may replace it, so it has what is needed too."""
    if method == "PUT":
        return ScratchStep("PUT", sample.address(A), {**sample.least(), **change}, repeats=repeats)
    return ScratchStep("PATCH", sample.address(A), change, repeats=repeats)


def _missing(sample: Sample, role: str) -> Iterator[ScratchStep]:
    item, fields = sample.address(role), sample.least(role)
    yield from (ScratchStep("LIST", item), ScratchStep("GET", item))
    # A service may turn an empty update down before it looks for the item.
    change = fields or sample.with_first_values(sample.values, role)
    yield from (ScratchStep("PATCH", item, change), ScratchStep("DELETE", item))
    for action in ("PUT", "POST"):
        yield from (
            ScratchStep(action, item, fields),
            ScratchStep("GET", item),
            ScratchStep("DELETE", item),
        )


def _creation(sample: Sample) -> Iterator[ScratchStep]:
    yield from _missing(sample, MISSING_ITEM)
    yield ScratchStep("CREATE", sample.address(B), sample.least(B))


def _order(sample: Sample) -> Iterator[ScratchStep]:
    """Names, creation and change each give another order. Shared values show what is unique."""
    for role in (C, A):
        yield ScratchStep("CREATE", sample.address(role), sample.least(role))
    yield ScratchStep("LIST", sample.address(A))
    for role in (B, C):
        whole = {**sample.with_first_values(sample.values, B), **_other_values(sample)}
        yield ScratchStep("PATCH", sample.address(role), whole or {"note": "shared"})
        yield ScratchStep("PUT", sample.address(role), {**whole, "note": "shared"})
        yield ScratchStep("LIST", sample.address(role))


def _updates(sample: Sample) -> Iterator[ScratchStep]:
    """Replace or merge, how deep, what null does, and whether a write without news counts."""
    item, least = sample.address(A), sample.least()
    first, second = ({name: values[n] for name, values in UNSEEN_FIELDS.items()} for n in (0, 1))
    changes: list[Document] = [first, second, second, {"note": None}, first, {}, {}]
    yield from (ScratchStep("PATCH", item, change) for change in changes)
    yield from (ScratchStep("PUT", item, {**least, **change}) for change in changes)
    for method, fields in sample.updates.items():
        for name in [name for name in sample.values if name in fields][:_MOST_INNER_FIELDS]:
            # Only a failure with nothing odd in it shows that the tools' other fields are needed.
            yield _update(sample, method, sample.with_first_values([name]), repeats=False)
    for named in (True, False):
        yield from (
            ScratchStep("PATCH", item, least, named, repeats=False),
            ScratchStep("PUT", sample.address(C), least, named, repeats=False),
        )
    yield from (ScratchStep("DELETE", sample.address(C)), ScratchStep("LIST", item))


def _revisions(sample: Sample) -> Iterator[ScratchStep]:
    """Skipped where the service sends no ETag, but for If-None-Match."""
    item, other = sample.address(A), sample.address(C)
    for action in ("PUT", "PATCH", "DELETE"):
        fields = None if action == "DELETE" else {**sample.least(), "note": action.lower()}
        yield ScratchStep(action, item, fields, condition="stale")
        yield from (
            ScratchStep("GET", item),
            ScratchStep(action, item, fields, condition="current"),
        )
    yield from (ScratchStep("DELETE", item), ScratchStep("CREATE", item, sample.least()))
    yield ScratchStep("CREATE", other, sample.least(C), condition="absent")
    yield ScratchStep("PUT", other, sample.least(C), condition="absent")
    yield ScratchStep("DELETE", other)


def _fields(sample: Sample) -> Iterator[ScratchStep]:
    """Which fields are required, what types they take, and what a PUT without them does."""
    item, other, least = sample.address(A), sample.address(C), sample.least(C)
    attempts = [{**least, **_first_unseen()}, {**least, "note": "alone"}]
    for name, values in list(sample.values.items())[:_MOST_FIELDS]:
        without = {field: value for field, value in least.items() if field != name}
        attempts += [without] * (name in least)
        attempts += [{**least, name: value} for value in (values[-1], None, _mistyped(values[0]))]
        for value in (*values, None, _mistyped(values[0]), values[-1]):
            yield ScratchStep("PATCH", item, {name: value})
        yield ScratchStep(
            "PUT", item, {field: v for field, v in sample.least().items() if field != name}
        )
        yield ScratchStep("PUT", item, sample.least())
    for fields in attempts:
        yield from (ScratchStep("CREATE", other, fields), ScratchStep("DELETE", other))


def _deletion(sample: Sample) -> Iterator[ScratchStep]:
    """What is left of a deleted item, whether its id is used again, and duplicates."""
    item, other = sample.address(C), sample.address(B)
    yield from (ScratchStep("CREATE", item, sample.least(C)), ScratchStep("DELETE", item))
    yield from _missing(sample, C)
    # Clashes with two items show whether the answer quotes the item that is in the way.
    yield ScratchStep("CREATE", sample.address(A), sample.least(A))
    yield ScratchStep("CREATE", other, sample.least(B))
    yield ScratchStep("CREATE", other, {**sample.least(B), **_other_values(sample)})
    yield ScratchStep("POST", other, {**sample.least(C), "note": "duplicate"})
    yield from (ScratchStep("POST", other, sample.least(C)), ScratchStep("LIST", other))


def _loss_of(sample: Sample, lost: Address, its_sample: Sample) -> Iterator[ScratchStep]:
    """What deleting a parent, or an item that is pointed to, does to those that depend on it."""
    item, whole = sample.address(A), sample.with_first_values(sample.values)
    yield from (
        ScratchStep("DELETE", item),
        ScratchStep("CREATE", item, whole),
        ScratchStep("DELETE", lost),
    )
    yield from (ScratchStep("GET", item), ScratchStep("LIST", item))
    yield ScratchStep("CREATE", sample.address(C), sample.with_first_values(sample.values, C))
    yield from (
        ScratchStep("CREATE", lost, its_sample.least()),
        ScratchStep("LIST", item),
        ScratchStep("GET", item),
    )


def _odd_values(sample: Sample) -> Iterator[ScratchStep]:
    """Values of other sorts than the tools have sent, one to a request, in creates and updates."""
    item, other = sample.address(A), sample.address(C)
    attempts = [
        (name, value)
        for name, values in list(sample.values.items())[:_MOST_FIELDS]
        for value in _unlike(values)
    ]
    if attempts:
        yield ScratchStep("CREATE", item, sample.with_first_values(sample.values))
    for name, value in attempts:
        yield from (
            ScratchStep("CREATE", other, {**sample.least(C), name: value}),
            ScratchStep("DELETE", other),
        )
        yield ScratchStep("PATCH", item, {name: value})
        yield ScratchStep("PUT", item, {**sample.least(), name: value})


def _unlike(values: list[Json]) -> list[Json]:
    first = values[0]
    if isinstance(first, dict) and ID_OF in first:
        target = Address.parse(first[ID_OF])
        return [{**first, ID_OF: str(Address(target.kind, (*target.keys[:-1], MISSING_ITEM)))}]
    if isinstance(first, dict):
        first = max(values, key=len)  # An example may leave out what the tools put there.
        inner = list(first.items())[:_MOST_INNER_FIELDS]
        return [{**first, name: odd} for name, value in inner for odd in _unlike([value])]
    if isinstance(first, bool):
        return [not first]
    if isinstance(first, int | float):
        highest = int(max(abs(value) for value in values if isinstance(value, int | float)))
        return [1, 0, -1, 10 * highest + 1, 1_000_000 + 100 * highest]
    if isinstance(first, str):
        return ["", "Odd Text!"]
    if any(references(first)):
        return [[], *([odd] for odd in _unlike(first)[:1])]
    return [[]] if first else []


def _odd_names(sample: Sample) -> Iterator[ScratchStep]:
    if sample.like.isdecimal():
        return
    yield ScratchStep("GET", sample.address(MISSING_ITEM))
    yield ScratchStep("CREATE", sample.address(B), sample.least(B))
    yield ScratchStep("GET", sample.address(B), escaped=True)
    for name in ODD_NAMES:
        item = sample.address(name)
        yield from (ScratchStep("GET", item), ScratchStep("CREATE", item, sample.least(name)))
        if name == CAPITALISED:  # It comes first only where letter case matters to the order.
            yield ScratchStep("LIST", item)
        yield from (ScratchStep("GET", item), ScratchStep("DELETE", item))


def _filters(sample: Sample) -> Iterator[ScratchStep]:
    """The tools' own queries, when nothing, another item, and the item itself are there."""
    item = sample.address(A)
    for role in (None, B, A, C) if sample.queries else ():
        if role:
            yield ScratchStep(
                "CREATE", sample.address(role), sample.with_first_values(sample.values, role)
            )
        yield from (ScratchStep("LIST", item, query=query) for query in sample.queries)


def _on_route(sample: Sample, route: RouteKey) -> Iterator[ScratchStep]:
    """One route on a missing item, on one that is there, and on one that was deleted."""
    item, least = sample.address(A), sample.least()
    whole, unseen = sample.with_first_values(sample.values), _first_unseen()
    updates = [whole, whole, {**whole, **_other_values(sample), **unseen}, least]

    def asking(role: str, fields: Document) -> ScratchStep:
        return ScratchStep("ROUTE", sample.address(role), fields, route=route)

    yield asking(MISSING_ITEM, sample.with_first_values(sample.values, MISSING_ITEM))
    yield from (
        ScratchStep("DELETE", sample.address(MISSING_ITEM)),
        ScratchStep("CREATE", item, least),
    )
    for fields in updates if route.method not in ("GET", "DELETE") else [{}]:
        yield asking(A, fields)
    yield from (ScratchStep("DELETE", item), asking(A, whole))


def _first_unseen() -> Document:
    return {name: values[0] for name, values in UNSEEN_FIELDS.items()}


def _other_values(sample: Sample) -> Document:
    return {name: values[-1] for name, values in sample.values.items() if name not in sample.unique}


def _mistyped(value: Json) -> Json:
    # A careless service would take text for a list, and make something of each letter.
    return 7 if isinstance(value, str | list) else "text"
