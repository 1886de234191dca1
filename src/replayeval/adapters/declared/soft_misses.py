"""Keeping from the learner the answers that only an overridden `read` can understand.

A service may answer `200 {"found": false}` for a missing item. The learner would take that for an
item, and then make no sense of the create that follows.
"""

from __future__ import annotations

from replayeval.adapters.adapter import Adapter
from replayeval.adapters.client import Client
from replayeval.adapters.declared.adapter import DeclaredAdapter
from replayeval.adapters.errors import Refused, Unavailable
from replayeval.core.http import Exchange, Request, Response


class _OneExchange(Client):
    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange

    def send(self, request: Request) -> Response:
        if str(request) != str(self._exchange.request):
            raise Unavailable(f"{request} is not at hand")
        return self._exchange.response


def is_soft_miss(adapter: Adapter, exchange: Exchange) -> bool:
    """Return whether a user's `read` takes a successful answer to mean that an item is missing."""
    if type(adapter).read is DeclaredAdapter.read or not exchange.response.ok:
        return False
    meaning = adapter.meaning(exchange.request)
    if meaning is None or len(meaning.reads) != 1:
        return False
    try:
        return adapter.read(_OneExchange(exchange), meaning.reads[0]) is None
    except (Refused, Unavailable):
        return False
