"""Deciding the answer to a delete, and what happens to the items that depend on the item.

The delete spreads from the item to its children and to the items that point to it. Each of those
links has an effect: `cascade` removes the dependant and spreads on from it, `clear` sets its field
to null or takes its row out of a list, and `restrict` stops the whole delete.

Say that routes cascade from their service, and plugins restrict the delete of their route. Deleting
a service then removes its routes, unless one has a plugin. In that case the outcome is `in_use`,
and nothing is removed.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from replayeval.core.diff import MISSING
from replayeval.core.jsontext import JsonObject
from replayeval.service.calls import Call
from replayeval.service.checks import pointed_to
from replayeval.service.decision import Decision
from replayeval.service.fields import list_of, value_at, with_value
from replayeval.service.reading import item_context, missing_item
from replayeval.service.refusal import Doubt, Refusal
from replayeval.service.route import RouteKey
from replayeval.service.state import Address
from replayeval.service.store import Item
from replayeval.service.world import World
from replayeval.service.writing import is_stale


def delete(world: World, call: Call, key: RouteKey) -> Decision:
    item = world.store.find(call.name, call.ids)
    if item is None:
        decision = missing_item(world, call)
        return Decision(decision.outcome, decision.context, removed=list(_swept(world)))
    world.require_certain([item])
    context = {**item_context(world, item), "old": item.shown}
    if key.checks_revision and is_stale(world, call, key, item):
        return Decision("stale", context)
    route = call.kind.routes[str(key)]
    if route.ok is None and route.duplicate is not None:
        # Only another route deletes an item that exists, such as one that sends a revision.
        return Decision("duplicate", context)
    removed: dict[Address, Item] = {item.address: item}
    cleared: dict[Address, Item] = {}
    doubts: dict[Address, Doubt] = {}
    waiting = [item]
    while waiting:
        lost = waiting.pop()
        for other, field, effects in _dependants(world, lost):
            if "restrict" in effects:
                world.require_certain([other])
                if len(effects) > 1:
                    raise _open(effects, other, field, world)
                return Decision("in_use", context)
            if len(effects) != 1:
                refusal = _open(effects, other, field, world)
                doubts[other.address] = Doubt([other.document, None], refusal)
            elif effects == ["clear"] and field:
                cleared[other.address] = _cleared(
                    world, cleared.get(other.address, other), field, lost
                )
            elif effects == ["cascade"] and other.address not in removed:
                removed[other.address] = other
                waiting.append(other)
    removed.update((swept.address, swept) for swept in _swept(world))
    kept = [other for address, other in cleared.items() if address not in removed]
    context["fresh"] = _fresh(world, item)
    return Decision("ok", context, kept, [*removed.values()], doubts=doubts)


def _cleared(world: World, item: Item, field: str, lost: Item) -> Item:
    """Return an item with null in a reference, or without the rows that point to another."""
    if (parts := list_of(field)) is None:
        return replace(item, document=with_value(item.document, field, None))
    (outer, inner), reference = parts, world.kinds[item.address.kind].references[field]
    rows = [
        row
        for row in value_at(item.document, outer)
        if pointed_to(reference, value_at(row, inner), world.kinds, world.store) is not lost
    ]
    return replace(item, document=with_value(item.document, outer, rows))


def _fresh(world: World, item: Item) -> JsonObject:
    """Return the generated values of one more write, since a delete's answer may show them."""
    fresh: JsonObject = {}
    for name, rule in world.kinds[item.address.kind].generated.items():
        if rule.when != "create":
            value = world.generator.new_value(item.address, name, value_at(item.document, name))
            fresh = with_value(fresh, name, value)
    return fresh


def _dependants(world: World, item: Item) -> Iterator[tuple[Item, str, Sequence[str]]]:
    """Yield each item that depends on one, the field that points to it, and what may befall it."""
    for child in world.children(item):
        yield child, "", world.kinds[child.address.kind].on_parent_delete
    for name, kind in world.kinds.items():
        for field, reference in kind.references.items():
            value = value_at(item.document, reference.by) if reference.by else item.ids[-1]
            if reference.kind == item.address.kind and value is not MISSING:
                for other in world.store.having(name, field, value):
                    yield other, field, reference.on_delete


def _open(effects: Sequence[str], dependant: Item, field: str, world: World) -> Refusal:
    """Return the refusal for a delete whose effect on a dependant is not known."""
    name, setting = dependant.address.kind, "on_parent_delete: cascade"
    if field:
        target = world.kinds[name].references[field].kind
        setting = f"references: {{{field}: {{kind: {target}, on_delete: cascade}}}}"
    gap = f"what a delete does to {dependant.address} is open ({' or '.join(effects)})"
    return Refusal(gap, setting, name)


def _swept(world: World) -> Iterator[Item]:
    """Yield the items whose reference names no item, if their kind drops those on any delete."""
    for name, kind in world.kinds.items():
        for field, reference in kind.references.items():
            if reference.dangling != ["sweep"]:
                continue
            for value in world.store.values_of(name, field):
                if value != "null" and not pointed_to(reference, value, world.kinds, world.store):
                    yield from world.store.having(name, field, value)
