"""A case's handler, for a subprocess, whose HTTP clients cannot be intercepted.

Each origin gets a loopback port of its own and keeps its paths, so any way of joining URLs works:

    the suite has         API_URL=https://api.example.com/v1
    the process gets      API_URL=http://127.0.0.1:PORT/v1
    and asks for          http://127.0.0.1:PORT/v1/configs
    the handler sees      https://api.example.com/v1/configs

Links in bodies and headers are swapped in the same way. So the handler never sees a port, and the
subprocess never gets a link that leads past the handler.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from urllib.parse import quote, urlsplit

from replayeval.core.http import NoResponse, Request, Response
from replayeval.providers.base_urls import base_urls
from replayeval.traffic.loopback import LoopbackServer
from replayeval.traffic.messages import plain_url
from replayeval.traffic.outcomes import Forward, Guarded, Handler
from replayeval.traffic.proxying import ForwardTo, Rewrite, rewritten_headers

_SPELLINGS: tuple[Callable[[str], str], ...] = (
    str,
    lambda origin: origin.replace("/", "\\/"),
    partial(quote, safe=""),
)


class CaseServer:
    """Serves from entry to exit. `environment` holds only the variables to add or change.

    `service_urls` is by service name. `service_variables` and `provider_urls` give each
    variable's present URL; a provider that is left out has the URL that its SDK would use.
    """

    environment: dict[str, str]

    def __init__(
        self,
        handler: Handler,
        service_urls: Mapping[str, str],
        service_variables: Mapping[str, str],
        provider_urls: Mapping[str, str] | None = None,
    ) -> None:
        self._handler = handler
        named = {_variable(name): url for name, url in service_urls.items()}
        self._services = {
            variable: url
            for variable, url in {**service_variables, **named}.items()
            if url.lower().startswith(("http://", "https://"))
        }
        self._urls = {**base_urls(os.environ), **(provider_urls or {}), **self._services}

    def __enter__(self) -> CaseServer:
        with ExitStack() as servers:
            local: dict[str, str] = {}  # The loopback origin that stands for each real one.
            for origin in dict.fromkeys(map(_origin, self._urls.values())):
                server = servers.enter_context(LoopbackServer(partial(self._answer, origin)))
                local[origin] = server.url
            self._servers = servers.pop_all()
        self._to_real = _replacer({url: origin for origin, url in local.items()})
        service_origins = map(_origin, self._services.values())
        self._to_local = _replacer({origin: local[origin] for origin in service_origins})
        moved = {name: _moved(url, local[_origin(url)]) for name, url in self._urls.items()}
        self.environment = moved | _without_proxy()
        return self

    def __exit__(self, *_: object) -> None:
        self._servers.close()

    def with_local_links(self, text: str) -> str:
        """Return text that is on its way to the subprocess, such as the conversation."""
        return self._to_local(text.encode()).decode()

    def with_real_links(self, text: str) -> str:
        """Return text that came from the subprocess, such as its reply, without our ports."""
        return self._to_real(text.encode()).decode()

    def _answer(self, origin: str, request: Request) -> Response | NoResponse | ForwardTo:
        # A target without its slash, such as "@host/", could change the host that it is added to.
        if not request.url.startswith("/"):
            return Response(400, body=b"this server is not a proxy")
        real = Request(
            request.method,
            origin + self.with_real_links(request.url),
            rewritten_headers(request, self._to_real),
            self._to_real(request.body),
        )
        outcome = self._handler(real)
        if isinstance(outcome, Forward | Guarded):
            return ForwardTo(outcome, real, self._to_local)
        if isinstance(outcome, Response):
            headers = rewritten_headers(outcome, self._to_local)
            return replace(outcome, headers=headers, body=self._to_local(outcome.body))
        return outcome


def _variable(service: str) -> str:
    return f"REPLAYEVAL_SERVICE_{re.sub(r'[^A-Z0-9]', '_', service.upper())}_URL"


def _origin(url: str) -> str:
    parts = urlsplit(plain_url(url))
    return f"{parts.scheme}://{parts.netloc}"


def _moved(url: str, origin: str) -> str:
    """Return a URL on another origin, with its credentials, path and query as they were."""
    parts = urlsplit(url)
    userinfo, at, _ = parts.netloc.rpartition("@")
    return parts._replace(scheme="http", netloc=userinfo + at + urlsplit(origin).netloc).geturl()


def _without_proxy() -> dict[str, str]:
    """Return the variables that exempt our loopback ports from a proxy, which cannot reach them."""
    hosts = os.environ.get("no_proxy") or os.environ.get("NO_PROXY", "")
    hosts = hosts if hosts == "*" else f"127.0.0.1,{hosts}".rstrip(",")
    return {"NO_PROXY": hosts, "no_proxy": hosts}


def _replacer(origins: Mapping[str, str]) -> Rewrite:
    """Replace whole origins: plain, escaped as some servers write JSON, or inside a query."""
    table: dict[bytes, bytes] = {}
    for old, new in origins.items():
        for spell in _SPELLINGS:
            table[spell(old).encode()] = spell(new).encode()
    if not table:
        return lambda data: data
    # What follows must not make it another origin, as more of a name or a port would.
    pattern = re.compile(rb"(?:%b)(?![\w-]|\.\w|(?::|%%3A)\d)" % b"|".join(map(re.escape, table)))
    return partial(pattern.sub, lambda match: table[match[0]])
