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
    """Return the route of a call.

    `carriers` are the places that hold a revision; a marker there (`cas=0`) stays as it is.
    `needed` are the places without which a list is turned down.
    """
    if call.is_read:
        conditions = {
            name: value
            for name, value in call.conditions().items()
            if call.is_item or name[0] != "?" or _is_switch(call, name[1:], value)
        }
        if not call.is_item:
            present = (place for place in needed if call.carried(place) is not None)
            conditions = {**dict.fromkeys(present, ANY_VALUE), **conditions}
    else:
        conditions = {
            name: REVISION
            if name in carriers and value not in call.kind.revision_markers
            else value
            for name, value in with_carried(call, carriers).items()
        }
    return RouteKey(call.request.method, call.target, tuple(sorted(conditions.items())))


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
