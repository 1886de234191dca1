"""The mock as an object for ordinary tests."""

from __future__ import annotations

import importlib
import os
import re
from collections.abc import Mapping, MutableMapping
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from replayeval.adapters.adapter import Adapter
from replayeval.adapters.simulation import DEFAULT_BASE_URL
from replayeval.adapters.standalone import StandaloneMock, labelled
from replayeval.core.errors import UsageError
from replayeval.core.jsontext import Json
from replayeval.runner.services.own_routes import OwnRoutes
from replayeval.service.state import Address
from replayeval.suite.adapters import standalone_adapter
from replayeval.suite.fixtures import load_given
from replayeval.suite.seeding import seed_all
from replayeval.traffic.messages import WireRequest

if TYPE_CHECKING:
    import httpx
    import respx


class MockService:
    """A stateful stand-in for a CRUD service, in this process.

        service = MockService({"resources": {"configs": "/configs/{name}"}})
        service.state["configs/billing"] = {"timeout": 30}
        assert service.client().get("/configs/billing").json()["timeout"] == 30

    `description` is a service file's path, the settings that would stand in one (such as
    `{"preset": "consul-kv"}`), or an `Adapter`. `given` is a fixture's path or name, or a mapping
    by address. A request's path must start with that of `url`, and its host does not matter. What
    the mock cannot know gets status 501, and joins `refusals`.
    """

    def __init__(
        self,
        description: str | os.PathLike[str] | Mapping[str, Any] | Adapter,
        *,
        given: Json = None,
        url: str = DEFAULT_BASE_URL,
    ) -> None:
        self._adapter = standalone_adapter(description)
        self.url = url.rstrip("/")
        self.refusals: list[str] = []
        """Why each refused request was refused, and what would settle it."""
        self._prefix = urlsplit(self.url).path
        self._standalone = StandaloneMock(self._adapter, self.url, self._seeding(given or {}))

    def _seeding(self, given: Json) -> Any:
        return partial(seed_all, given=load_given(given, self._adapter))

    @cached_property
    def _own(self) -> OwnRoutes:
        return OwnRoutes(self.url, lambda: self._standalone.mock)

    @property
    def state(self) -> MutableMapping[str, Json]:
        """The items by address. To change one, assign its fields; what is read is a copy."""
        return self._own.state

    @property
    def routes(self) -> respx.Router:
        """Your own routes, for what is not CRUD. They are tried first, and may use `state`."""
        return self._own.router

    def id_of(self, address: str) -> Json:
        return self._standalone.mock.id_of(Address.parse(address))

    def reset(self, given: Json = None) -> None:
        """Go back to the state that the service started in, or start from another."""
        self._standalone.reset(None if given is None else self._seeding(given))
        self.refusals.clear()

    def transport(self, library: str = "httpx") -> Any:
        """Return a transport for a client of httpx or httpx2, plain or async."""
        if library not in ("httpx", "httpx2"):
            raise UsageError(f'a transport is for "httpx" or "httpx2", not "{library}"')
        return importlib.import_module(library).MockTransport(self.handle)

    def client(self) -> httpx.Client:
        import httpx

        return httpx.Client(base_url=self.url, transport=self.transport())

    def mount(self, router: respx.Router) -> respx.Route:
        """Answer every request under `url` that the router's earlier routes leave."""
        under_url = rf"^{re.escape(self.url)}(?:[/?]|$)"
        return router.route(url__regex=under_url).mock(
            side_effect=lambda request: self.handle(request)
        )

    def handle(self, request: Any) -> Any:
        """Answer an httpx or httpx2 request with a response of the same library."""
        library = importlib.import_module(type(request).__module__.partition(".")[0])
        target = request.url.raw_path.decode()
        sent = WireRequest.of(request.method, target, request.headers.raw, request.read()).plain
        if not f"{sent.path}/".startswith(f"{self._prefix}/"):
            raise UsageError(f"{sent} is not under the service's URL, {self.url}")
        sent = replace(sent, url="/" + target.removeprefix(self._prefix).removeprefix("/"))
        with self._standalone.lock:
            answer = self._own.answer(sent) or self._standalone.answer(sent)
            if answer.source == "unknown":
                self.refusals.append(answer.reason)
        response = labelled(answer)
        headers = {name: value.encode() for name, value in response.headers.items()}
        return library.Response(response.status, headers=headers, content=response.body)
