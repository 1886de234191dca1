"""The route that a recorded request belongs to."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection

from replayeval.learning.kinds.envelopes import Traffic
from replayeval.service.calls import Call, with_carried
from replayeval.service.fields import below
from replayeval.service.route import ANY_VALUE, REVISION, RouteKey


def key_of(call: Call, carriers: Collection[str], needed: Collection[str]) -> RouteKey:
    """Return the route of a call, such as `PUT item` on the condition that it has a revision.

    `carriers` are the places that hold a revision, and `needed` those without which a list is
    turned down.
    """
    conditions = (
        _read_conditions(call, needed) if call.is_read else _write_conditions(call, carriers)
    )
    return RouteKey(call.request.method, call.target, tuple(sorted(conditions.items())))


def _read_conditions(call: Call, needed: Collection[str]) -> dict[str, str]:
    if call.is_item:
        return dict(call.conditions())
    conditions = {place: ANY_VALUE for place in needed if call.carried(place) is not None}
    for place, value in call.conditions().items():
        # Filters and paging are left to the kind's listing, and make no route of their own.
        if not place.startswith("?") or _is_switch(call, place[1:], value):
            conditions[place] = value
    return conditions


def _write_conditions(call: Call, carriers: Collection[str]) -> dict[str, str]:
    conditions = {}
    for place, value in with_carried(call, carriers).items():
        # A marker such as `cas=0` means "only if absent", so it stays a route of its own.
        is_revision = place in carriers and value not in call.kind.revision_markers
        conditions[place] = REVISION if is_revision else value
    return conditions


def _is_switch(call: Call, name: str, value: str) -> bool:
    """Whether a list's parameter picks another view, as `?keys` does, and not other rows."""
    about_rows = name in call.kind.known_fields or re.search(r"(?i)desc|reverse|\[|__", name)
    return value in ("", "true") and not about_rows


def needed_by_lists(traffic: Traffic) -> dict[str, set[str]]:
    """Return, by target, the parts of a request that no list was seen to be answered without.

    A search is taken to need them. A query is, only if a list that lacked them was turned down.
    """
    answered: defaultdict[str, list[set[str]]] = defaultdict(list)
    lacking: defaultdict[str, list[set[str]]] = defaultdict(list)
    for call, exchange in traffic:
        if call.is_read and not call.is_item:
            places = {f"?{name}" for name, _ in call.request.query}
            if exchange.response.status in (400, 422):
                lacking[call.target].append(places)
            elif exchange.response.ok and call.is_search and isinstance(call.body, dict):
                answered[call.target].append(places | {below("body", name) for name in call.body})
                lacking[call.target].append(places)
            elif exchange.response.ok:
                answered[call.target].append(places)
    return {
        target: set.intersection(*found) - set.intersection(*lacking[target])
        for target, found in answered.items()
        if lacking[target]
    }
