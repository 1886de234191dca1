"""Every kind's listing, with what the lists of one kind show about those of the others."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

from replayeval.core.jsontext import JsonObject
from replayeval.learning.answers.lists import Listed, ListFindings, examine, size_settings
from replayeval.learning.answers.paging import link_parameters
from replayeval.learning.answers.parameters import for_any_field, twins
from replayeval.learning.histories.timeline import Settings
from replayeval.service.kind import Kind
from replayeval.service.listing import FILTERS, agreed_page, page_context, readings
from replayeval.service.mock import DEFAULT_BASE_URL
from replayeval.service.refusal import Refusal


def listings(
    kinds: Mapping[str, Kind], lists: Mapping[str, Sequence[Listed]], peers: Mapping[str, list[str]]
) -> Settings:
    found = {name: examine(kind, lists[name]) for name, kind in kinds.items()}
    for name in kinds:
        sizes = {found[peer].page_size for peer in peers[name]} - {None}
        longest = max((len(e.step.rows or ()) for e in lists[name] if not e.query), default=0)
        if (
            found[name].page_size is None
            and len(sizes) == 1
            and longest <= (size := sizes.pop() or 0)
        ):
            found[name] = examine(kinds[name], lists[name], size)
    settings = {}
    for name, own in found.items():
        others = [found[peer] for peer in peers[name]]
        cursors = link_parameters([each.step for each in lists[name]])
        orders = _without_random_ids(kinds[name], own.orders)
        shared = [o for o in orders if all(o in other.orders for other in others)]
        settings[name] = {
            "order": shared or orders,
            **size_settings(lists[name], own.page_size),
            "query": {**cursors, **_query(kinds[name], own, others)},
        }
    return settings


def _without_random_ids(kind: Kind, orders: list[str]) -> list[str]:
    """Return the orders less that by random ids, which fits short lists by chance."""
    rule = kind.generated.get(kind.id_field)
    if rule is None or rule.style not in ("uuid", "token") or rule.ascending:
        return orders
    return [order for order in orders if not order.endswith("$id")] or orders


def _family(role: str) -> str:
    return "filter" if role.partition(" ")[0] in FILTERS else "arranging"


def _query(kind: Kind, own: ListFindings, others: Sequence[ListFindings]) -> JsonObject:
    everywhere = [pair for found in (own, *others) for pair in found.roles.items()]
    # A service that heeds one parameter of a sort is taken to heed the rest that clients send.
    heeded = {_family(roles[0]) for _, roles in everywhere if "ignore" not in roles}
    lenient = any(roles[0].startswith("filter_if_held") for _, roles in everywhere)
    query: dict[str, list[str]] = {}
    for pattern, roles in everywhere:
        field = roles[0].partition(" ")[2]
        if pattern in own.roles or not field or _family(roles[0]) != "filter":
            narrowed = [role for role in query.get(pattern, roles) if role in roles]
            query[pattern] = narrowed or query[pattern]
    for pattern, roles in list(query.items()):
        best = next((r for r in roles if lenient and r.startswith("filter_if_held")), roles[0])
        is_open = "ignore" in roles and _family(best) not in heeded
        query[pattern] = [best, "ignore"] if is_open and best != "ignore" else [best]
        for twin, twin_roles in twins(pattern, best).items():
            query.setdefault(twin, twin_roles)
    return {**query, **_any_field(kind, everywhere, lenient)}


def _any_field(kind: Kind, found: Sequence[tuple[str, list[str]]], lenient: bool) -> JsonObject:
    """Without a schema, a service that filters by two fields filters by any."""
    general: dict[str, set[str]] = {}
    for pattern, roles in found:
        role, _, field = roles[0].partition(" ")
        if role in ("filter", "filter_if_held") and (any_field := for_any_field(pattern, field)):
            general.setdefault(any_field, set()).add(field)
    is_heeded = any(_family(roles[0]) == "filter" and "ignore" not in roles for _, roles in found)
    role = "filter_if_held" if lenient else "filter"
    wide = [pattern for pattern, fields in general.items() if len(fields) > 1]
    return {pattern: [role] for pattern in wide if is_heeded and not kind.defaults}


def classify(kind: Kind, lists: Sequence[Listed]) -> None:
    """Give each list that the kind's listing explains its outcome, and the slots for its reply."""
    for each in lists:
        step, call = each.step, replace(each.step.call, kind=kind)
        query = step.key.for_listing(call.query)
        with contextlib.suppress(Refusal):
            choices = [uses[:1] for uses in readings(call, query, each.items)]
            first = kind.listing.model_copy(update={"order": kind.listing.order[:1]})
            page = agreed_page(first, each.items, choices)
            if each.shows(page, kind.listing.order[0]):
                step.outcome = page.outcome
                step.slots.update(page_context(call, page, kind.listing, DEFAULT_BASE_URL))
