"""The answers to reads of one item, and of a list."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from replayeval.core.diff import MISSING
from replayeval.core.jsontext import Json, JsonObject
from replayeval.service.calls import Call
from replayeval.service.checks import pointed_to
from replayeval.service.decision import Decision
from replayeval.service.documents import place_context
from replayeval.service.fields import value_at
from replayeval.service.kind import Kind
from replayeval.service.listing import agreed_page, page_context, readings
from replayeval.service.refusal import Refusal
from replayeval.service.route import Route, RouteKey
from replayeval.service.store import Item, pointed_id
from replayeval.service.templates import render
from replayeval.service.world import World


def missing_parent(world: World, call: Call) -> Decision | None:
    """Return the decision for a request under something that is not there."""
    places = list(world.ancestors(call.name, call.ids)) if call.kind.needs_parent else []
    world.require_certain(filter(None, (world.store.find(*p) for p in places)))
    absent = [place for place in places if world.store.find(*place) is None]
    if absent:
        return Decision("parent_missing" if len(absent) == 1 else "ancestor_missing")
    for field, value in call.scope.items():
        reference = call.kind.references.get(field)
        if reference and not pointed_to(reference, value, world.kinds, world.store):
            return Decision("parent_missing", {"parent": value})
    return None


def missing_item(world: World, call: Call) -> Decision:
    """Return the decision for an absent item: `gone` if it was deleted, or else `missing`."""
    if (old := world.store.deleted.get((call.name, call.ids))) is not None:
        return Decision("gone", {"old": old})
    check_id(call.kind, call.ids[-1])
    return Decision("missing")


def check_id(kind: Kind, text: str) -> None:
    if kind.id_pattern and not re.fullmatch(kind.id_pattern, text):
        raise Refusal(f'an id such as "{text}" was never seen', "id_pattern: '.+'")


def item_context(world: World, item: Item) -> JsonObject:
    context = place_context(world.kinds[item.address.kind], item.ids)
    context |= world.computed(item)
    return {**context, "item": item.shown, "etag": world.etag(item.document)}


def read_item(world: World, call: Call) -> Decision:
    item = world.store.find(call.name, call.ids)
    if item is None:
        return missing_item(world, call)
    world.require_certain([item])
    return Decision("ok", item_context(world, item))


def read_list(world: World, call: Call, key: RouteKey, route: Route) -> Decision:
    items = in_scope(call, world.store.under(call.name, call.ids))
    world.require_certain(items)
    query = key.for_listing(call.query)
    listing = call.kind.listing
    page = agreed_page(listing, items, readings(call, query, items))
    context = page_context(call, page, listing, world.base_url)
    rows = rows_of(world, call.kind, route, page.rows)
    first = world.store.first.get((call.name, call.ids), MISSING)
    ids = [call.kind.typed_id(item.ids[-1]) for item in page.rows]
    context |= {"items": rows, "ids": ids, "first": first}
    return Decision(page.outcome, context, listed=page.rows)


def in_scope(call: Call, items: Collection[Item]) -> Collection[Item]:
    """Return the items that match the id prefix and the fields that a list's path gives."""
    if call.prefix:
        items = [item for item in items if item.ids[-1].startswith(call.prefix)]
    for field, wanted in call.scope.items():
        kept = []
        for item in items:
            value = value_at(item.document, field)
            if value is not MISSING and pointed_id(value) == wanted:
                kept.append(item)
        items = kept
    return items


def rows_of(world: World, kind: Kind, route: Route, items: Sequence[Item]) -> Json:
    rows: list[Json]
    if route.each == "{{item}}":
        rows = [item.shown for item in items]
    else:
        contexts = (row_context(kind, i, world.base_url) | world.computed(i) for i in items)
        rows = [render(route.each, context) for context in contexts]
    if any(row is MISSING for row in rows):
        raise Refusal(f"an item has no value for the row {route.each}")
    return dict(zip((item.ids[-1] for item in items), rows, strict=True)) if route.keyed else rows


def row_context(kind: Kind, item: Item, base: str) -> JsonObject:
    return {**place_context(kind, item.ids), "item": item.shown, "base": base}
