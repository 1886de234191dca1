"""Services whose answers depend on the `Accept` header.

The mock answers the agent's tools, so it must learn the words that they would hear. A request in
the evidence has `accept` if a tool sent it, or if `probe` sent it as the tools would. The others
are replayeval's own, which ask for JSON:

    GET /zones/a   accept: */*   404 Not Found
    GET /zones/a                 404 {"error": "Not Found"}   no tool would get this
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from replayeval.core.http import Exchange, media_type

ACCEPT = "accept"


def tools_accept(exchanges: Iterable[Exchange]) -> str | None:
    """Return the tools' usual `Accept`, among those that never brought them anything but JSON."""
    uses: Counter[str] = Counter()
    unfit = set()
    for exchange in exchanges:
        accept, response = exchange.request.headers.get(ACCEPT), exchange.response
        if accept and response.ok and response.body:
            uses[accept] += 1
            if not media_type(response.headers).endswith("json"):
                unfit.add(accept)
    return next((accept for accept, _ in uses.most_common() if accept not in unfit), None)


def as_tools_hear(histories: Mapping[str, Sequence[Exchange]]) -> Mapping[str, Sequence[Exchange]]:
    """Return histories without our own requests' errors, if the tools get theirs in other forms."""
    forms: defaultdict[tuple[str, int, bool], set[str]] = defaultdict(set)
    for exchange in chain(*histories.values()):
        request, response = exchange.request, exchange.response
        if response.status >= 400:
            is_like_tools = ACCEPT in request.headers
            forms[request.path, response.status, is_like_tools].add(media_type(response.headers))
    differs = any(
        found.isdisjoint(forms.get((path, status, True), found))
        for (path, status, _), found in forms.items()
    )
    if not differs:
        return histories
    return {
        label: [e for e in history if e.response.status < 400 or ACCEPT in e.request.headers]
        for label, history in histories.items()
    }
