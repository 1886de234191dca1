"""Every kind's listing, with what the lists of one kind show about those of the others."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

from replayeval.core.jsontext import JsonObject
from replayeval.learning.answers.analogy import narrowed
from replayeval.learning.answers.lists import Listed, ListFindings, examine, size_settings
from replayeval.learning.answers.paging import link_parameters
from replayeval.learning.answers.parameters import for_any_field, twins
from replayeval.learning.histories.timeline import Settings
from replayeval.service.kind import Kind
from replayeval.service.listing import FILTERS, agreed_page, page_context, readings
from replayeval.service.refusal import Refusal
from replayeval.service.world import DEFAULT_BASE_URL


def listings(
    kinds: Mapping[str, Kind], lists: Mapping[str, Sequence[Listed]], peers: Mapping[str, list[str]]
) -> Settings:
    """Return each kind's `listing`: its order, its page size and the roles of its parameters."""
    found = {name: examine(kind, lists[name]) for name, kind in kinds.items()}
    # A kind that never filled a page takes the size on which its peers agree.
    for name, kind in kinds.items():
        sizes = {found[peer].page_size or 0 for peer in peers[name]} - {0}
        longest = max((each.row_count for each in lists[name] if not each.query), default=0)
        if found[name].page_size is None and len(sizes) == 1 and longest <= min(sizes):
            found[name] = examine(kind, lists[name], min(sizes))

    settings = {}
    for name, own in found.items():
        others = [found[peer] for peer in peers[name]]
        cursors = link_parameters([each.step for each in lists[name]])
        orders = _without_random_ids(kinds[name], own.orders)
        settings[name] = {
            "order": narrowed(orders, [other.orders for other in others]),
            **size_settings(lists[name], own.page_size),
            "query": {**cursors, **_query(kinds[name], own, others)},
        }
    return settings


def _without_random_ids(kind: Kind, orders: list[str]) -> list[str]:
    """Return the orders less those by random ids, which fit short lists by chance."""
    return [order for order in orders if not kind.is_random_order(order)] or orders


def _family(role: str) -> str:
    return "filter" if role.partition(" ")[0] in FILTERS else "arranging"


def _query(kind: Kind, own: ListFindings, others: Sequence[ListFindings]) -> JsonObject:
    """Return the roles of the parameters that a kind or its peers were sent.

    Each gets its best role, and `ignore` too while the service may be paying it no heed.
    """
    everywhere = [pair for found in (own, *others) for pair in found.roles.items()]
    query: dict[str, list[str]] = {}
    for pattern, roles in everywhere:
        # A peer's way to page or sort carries over. Its filter on one of its own fields does not.
        filters_by_field = _family(roles[0]) == "filter" and roles[0].partition(" ")[2]
        if pattern in own.roles or not filters_by_field:
            query[pattern] = narrowed(query.get(pattern, roles), [roles])

    # A service that heeds one parameter of a sort is taken to heed the rest that clients send.
    heeded = {_family(roles[0]) for _, roles in everywhere if "ignore" not in roles}
    # If `filter` was ruled out anywhere in favour of `filter_if_held`, that holds for all.
    lenient = any(roles[0].startswith("filter_if_held") for _, roles in everywhere)
    for pattern, roles in list(query.items()):
        if_held = [role for role in roles if role.startswith("filter_if_held")]
        best = if_held[0] if lenient and if_held else roles[0]
        is_open = "ignore" in roles and _family(best) not in heeded
        query[pattern] = [best, "ignore"] if is_open and best != "ignore" else [best]
        for twin, twin_roles in twins(pattern, best).items():
            query.setdefault(twin, twin_roles)
    return {**query, **_any_field(kind, everywhere, lenient)}


def _any_field(kind: Kind, found: Sequence[tuple[str, list[str]]], lenient: bool) -> JsonObject:
    """Return patterns such as `{field}={value}`, for a filter that works on any field.

    A service without a schema that was seen to filter by two fields is taken to filter by all.
    """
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
