"""Users' own respx routes, for what is not CRUD. They come before the mock, and share its state."""

from __future__ import annotations

from collections.abc import Callable, Iterator, MutableMapping
from copy import deepcopy
from typing import Any

from replayeval.adapters.simulation import Simulation
from replayeval.core import jsontext
from replayeval.core.errors import UsageError
from replayeval.core.http import FRAMING, Request, Response
from replayeval.core.jsontext import Json
from replayeval.service.state import ABSENT, EXISTS, Address, Answer, Changes, Document


class StateByText(MutableMapping[str, Json]):
    """A mock's items by address: `state["configs/billing"]`. What is read is a copy."""

    def __init__(self, mock: Callable[[], Simulation]) -> None:
        self._mock = mock
        self.changes: Changes = {}

    def __getitem__(self, address: str) -> Document:
        if (document := self._mock().state.get(Address.parse(address))) is None:
            raise KeyError(address)
        return deepcopy(document)

    def __setitem__(self, address: str, fields: Json) -> None:
        """Make an item hold these fields, and what the service adds."""
        if fields != EXISTS and not isinstance(fields, dict):
            raise UsageError(f'{address} takes a dict of fields or "exists"; `del` removes it')
        exact = jsontext.loads(jsontext.dumps(fields))
        self.changes.update(self._mock().seed(Address.parse(address), exact))

    def __delitem__(self, address: str) -> None:
        if address not in self:
            raise KeyError(address)
        self.changes.update(self._mock().seed(Address.parse(address), ABSENT))

    def __iter__(self) -> Iterator[str]:
        return map(str, self._mock().snapshot())

    def __len__(self) -> int:
        return len(self._mock().snapshot())

    def __repr__(self) -> str:
        return repr(dict(self))


class OwnRoutes:
    def __init__(self, base_url: str, mock: Callable[[], Simulation]) -> None:
        import respx

        self._base_url = base_url
        self.router = respx.Router(base_url=base_url, assert_all_called=False)
        self.state = StateByText(mock)

    def add(self, function: Any) -> None:
        """Let a function add routes: `function(router, state)`."""
        if not callable(function):
            raise UsageError("handlers must be a function that takes (router, state)")
        function(self.router, self.state)

    def answer(self, request: Request) -> Answer | None:
        """Return the answer of the first route that takes a request, if one does."""
        import httpx
        from respx.models import AllMockedAssertionError

        if not self.router.routes:
            return None
        url, self.state.changes = self._base_url + request.url, {}
        sent = httpx.Request(
            request.method, url, headers=dict(request.headers), content=request.body
        )
        try:
            reply = self.router.handler(sent)
        except AllMockedAssertionError:
            return None
        headers = {name: value for name, value in reply.headers.items() if name not in FRAMING}
        response = Response(reply.status_code, headers, reply.read())
        return Answer(response, "derived", self.state.changes)
