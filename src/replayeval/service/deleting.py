"""The answer to a delete, and what goes with the item."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from replayeval.core.diff import MISSING
from replayeval.core.jsontext import JsonObject
from replayeval.service.calls import Call
from replayeval.service.checks import pointed_to
from replayeval.service.decision import Decision
from replayeval.service.fields import value_at, with_value
from replayeval.service.reading import item_context, missing_item
from replayeval.service.refusal import Refusal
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
    context = {**item_context(world, item), "old": item.document}
    if key.checks_revision and is_stale(world, call, key, item):
        return Decision("stale", context)
    removed: dict[Address, Item] = {item.address: item}
    cleared: dict[Address, Item] = {}
    waiting = [item]
    while waiting:
        for dependant, field, effect in _dependants(world, waiting.pop()):
            if effect == "restrict":
                return Decision("in_use", context)
            if effect == "clear" and field:
                held = cleared.get(dependant.address, dependant).document
                document = with_value(held, field, None)
                cleared[dependant.address] = Item(dependant.address, dependant.ids, document)
            elif effect == "cascade" and dependant.address not in removed:
                removed[dependant.address] = dependant
                waiting.append(dependant)
    removed.update((swept.address, swept) for swept in _swept(world))
    kept = [other for address, other in cleared.items() if address not in removed]
    return Decision("ok", {**context, "fresh": _fresh(world, item)}, kept, [*removed.values()])


def _fresh(world: World, item: Item) -> JsonObject:
    """Return the values that one more write would give, which a tombstone shows."""
    fresh: JsonObject = {}
    for name, rule in world.kinds[item.address.kind].generated.items():
        if rule.when != "create":
            value = world.generator.new_value(item.address, name, value_at(item.document, name))
            fresh = with_value(fresh, name, value)
    return fresh


def _dependants(world: World, item: Item) -> Iterator[tuple[Item, str, str]]:
    """Yield each item that depends on one, with the field that points to it and the effect."""
    for child in world.children(item):
        name = child.address.kind
        setting = "on_parent_delete: cascade"
        yield child, "", _settled(world.kinds[name].on_parent_delete, name, setting)
    for name, kind in world.kinds.items():
        for field, reference in kind.references.items():
            value = value_at(item.document, reference.by) if reference.by else item.ids[-1]
            if reference.kind != item.address.kind or value is MISSING:
                continue
            for other in world.store.having(name, field, value):
                setting = f"references: {{{field}: {{kind: {reference.kind}, on_delete: cascade}}}}"
                yield other, field, _settled(reference.on_delete, name, setting)


def _settled(effects: Sequence[str], name: str, setting: str) -> str:
    if len(effects) != 1:
        gap = f"what the delete does to {name} is open ({' or '.join(effects)})"
        raise Refusal(gap, setting, name)
    return effects[0]


def _swept(world: World) -> Iterator[Item]:
    for name, kind in world.kinds.items():
        for field, reference in kind.references.items():
            for value in (
                world.store.values_of(name, field) if "sweep" in reference.dangling else ()
            ):
                if value != "null" and not pointed_to(reference, value, world.kinds, world.store):
                    setting = (
                        f"references: {{{field}: {{kind: {reference.kind}, dangling: sweep}}}}"
                    )
                    _settled(reference.dangling, name, setting)
                    yield from world.store.having(name, field, value)
