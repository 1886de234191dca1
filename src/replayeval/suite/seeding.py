"""From layers of declarations to one start state, in the order that it can be created.

A resource is created after its parent, and after each resource whose id it holds. If
`alerts/slow` has `{config_id: {$id_of: configs/billing}}`, then `configs/billing` goes first,
wherever it is listed. Otherwise the author's order is kept.
"""

from __future__ import annotations

from collections.abc import Mapping

from replayeval.adapters.simulation import Simulation
from replayeval.core.errors import InvalidValue
from replayeval.service.state import (
    ABSENT,
    EXISTS,
    Address,
    Declared,
    Given,
    layered,
    references,
    with_ids,
)
from replayeval.suite.catalog import Catalog


def stacked(catalog: Catalog, *layers: Mapping[Address, Declared]) -> Given:
    """Merge layers field by field, with later ones on top.

    An `absent` also removes whatever earlier layers had nested under that address.
    """
    given: Given = {}
    for layer in filter(None, layers):
        gone = {address for address, value in layer.items() if value == ABSENT}
        if gone:
            given = {
                address: declared
                for address, declared in given.items()
                if gone.isdisjoint(catalog.ancestors(address))
            }
        given = layered(given, layer) if given else dict(layer)
    return given


def seeding_order(catalog: Catalog, given: Given) -> Given:
    """Return `given` with parents and `$id_of` targets first. A parent that is left out `exists`.

    Raises InvalidValue for a cycle, and for a dependency that will not be there.
    """
    ordered: Given = {}
    for first in given:
        trail = [first]  # A depth-first search, in which each address waits for the next.
        while trail:
            address = trail[-1]
            needs = _needs(catalog, given, address)
            waiting = next((need for need in needs if need not in ordered), None)
            if waiting is None:
                ordered[trail.pop()] = given.get(address, EXISTS)
            elif waiting in trail:
                circle = " -> ".join(map(str, [*trail[trail.index(waiting) :], waiting]))
                raise InvalidValue(f"these need each other's ids, so none can go first: {circle}")
            else:
                trail.append(waiting)
    return ordered


def _needs(catalog: Catalog, given: Given, address: Address) -> list[Address]:
    """Return the resources that must exist before this one can be created."""
    declared = given.get(address, EXISTS)
    if declared == ABSENT:
        return []
    needs = list(references(declared))
    for target in needs:
        is_reference_data = catalog.knows(target) and catalog.kind(target).read_only
        if given.get(target, EXISTS if is_reference_data else ABSENT) == ABSENT:
            raise InvalidValue(
                f"{address} needs the id of {target}, which is not given; add `{target}: exists`"
            )
    if parent := catalog.parent_of(address):
        if given.get(parent) == ABSENT:
            raise InvalidValue(f"{address} cannot exist while its parent {parent} is absent")
        needs.insert(0, parent)
    return needs


def seed_all(service: Simulation, given: Given) -> None:
    """Put one service into a given state."""
    for address, declared in seeding_order(Catalog({"service": service.adapter}), given).items():
        service.seed(address, with_ids(declared, service.id_of))
