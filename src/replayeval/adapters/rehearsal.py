"""Trying an adapter's live operations on its own mock, before they touch the real service.

A `remove` that crashes would otherwise be found only once there is something to remove.
"""

from __future__ import annotations

import contextlib

from replayeval.adapters.adapter import Adapter
from replayeval.adapters.client import Client
from replayeval.adapters.errors import Refused, Unavailable
from replayeval.adapters.simulation import DEFAULT_BASE_URL, Simulation
from replayeval.core.errors import InvalidValue
from replayeval.core.http import Request, Response
from replayeval.service.state import EXISTS, Address, Document


class _MockClient(Client):
    def __init__(self, mock: Simulation) -> None:
        self._mock = mock

    def send(self, request: Request) -> Response:
        answer = self._mock.answer(request)
        if answer.source == "unknown" or not isinstance(answer.response, Response):
            raise Unavailable(answer.reason)
        return answer.response

    def pause(self, seconds: float) -> None:
        """A mock never lags."""


def rehearse(adapter: Adapter, address: Address, fields: Document) -> None:
    """Create, list, read and remove a resource on the mock. Raises `AdapterMistake`.

    It ends quietly where the mock cannot answer. The adapter may remember what the mock told it,
    so it must not be used live afterwards.
    """
    mock = adapter.simulation(DEFAULT_BASE_URL, {})
    client = _MockClient(mock)
    with contextlib.suppress(Refused, Unavailable, InvalidValue):
        for parent in adapter.ancestors(address):
            mock.seed(parent, EXISTS)
        adapter.put(client, address, fields, None)
        members = adapter.list(client, adapter.group_of(address))
        # Where the service chooses ids, only the list tells where the new resource is.
        made = list(members or ()) if adapter.kind_of(address).named_by else [address]
        for item in made:
            document = adapter.read(client, item)
            if document is not None:
                adapter.put_back(client, item, document, document)
                adapter.remove(client, item, adapter.read(client, item) or document)
                adapter.read(client, item)
