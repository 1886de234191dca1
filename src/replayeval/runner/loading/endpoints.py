"""Where a suite's services are on this machine, and which of them a URL belongs to."""

from __future__ import annotations

import base64
import os
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import lru_cache
from urllib.parse import quote, unquote, urlsplit

from replayeval.core.errors import InvalidValue
from replayeval.suite.service import Service
from replayeval.suite.source import SuiteSource
from replayeval.suite.variables import expanded

Host = tuple[str, int]

_LOOPBACK = ("localhost", "127.0.0.1", "::1", "0.0.0.0")


@dataclass(frozen=True, slots=True)
class Endpoint:
    """One service's URL on this machine, with its variables filled in."""

    name: str
    url: str
    """Without credentials or a final slash."""
    headers: dict[str, str]
    """For replayeval's own requests."""
    keep_headers: frozenset[str]
    """The further headers that are stored with its requests and answers."""
    host: Host
    """Every name for the loopback interface is `localhost` here."""
    path: str

    @property
    def origin(self) -> str:
        return "/".join(self.url.split("/")[:3])

    @property
    def spellings_of_host(self) -> list[Host]:
        name, port = self.host
        return [(alias, port) for alias in _LOOPBACK] if name == _LOOPBACK[0] else [self.host]


class Endpoints:
    def __init__(self, source: SuiteSource) -> None:
        self.by_name: dict[str, Endpoint] = {}
        for name, service in source.suite.services.items():
            with source.at("services", name, "url"):
                self._add(_endpoint(name, service))
        # One service may lie under another's path, and then the longer path wins.
        self._innermost_first = sorted(self.by_name.values(), key=lambda each: -len(each.path))
        self.hosts: set[Host] = set()
        for endpoint in self.by_name.values():
            self.hosts.update(endpoint.spellings_of_host)
        self._ignore = [
            pattern.rstrip("/") for pattern in expanded(source.suite.ignore, os.environ)
        ]

    def _add(self, endpoint: Endpoint) -> None:
        for other in self.by_name.values():
            if (other.host, other.path) == (endpoint.host, endpoint.path):
                raise InvalidValue(f'"{other.name}" has the same URL; make the two one service')
        self.by_name[endpoint.name] = endpoint

    def keep_headers(self, name: str, headers: Collection[str]) -> None:
        """Add the headers that a service's adapter needs to those that are recorded."""
        old = self.by_name[name]
        kept = old.keep_headers | {header.lower() for header in headers}
        self.by_name[name] = new = replace(old, keep_headers=kept)
        self._innermost_first[self._innermost_first.index(old)] = new

    def service_of(self, url: str) -> tuple[Endpoint, str] | None:
        """Return the service that a URL is under, and the rest of the URL."""
        host, target = _split(url)
        for endpoint in self._innermost_first:
            if endpoint.host == host and target.startswith(endpoint.path):
                rest = target[len(endpoint.path) :]
                if rest[:1] in ("", "/", "?"):  # `/api2` is not under `/api`.
                    return endpoint, "/" + rest.removeprefix("/")
        return None

    def neighbour_of(self, url: str) -> Endpoint | None:
        """Return a service on the same host and port as a URL."""
        host, _ = _split(url)
        return next((each for each in self._innermost_first if each.host == host), None)

    def ignores(self, url: str) -> bool:
        """Return whether the suite's `ignore` has a URL's host, or the start of the URL itself."""
        if not self._ignore or not url:
            return False
        (_, port), _ = _split(url)
        if self.ignores_host(urlsplit(url).hostname or "", port):
            return True
        without_scheme = url.partition("://")[2]
        for pattern in self._ignore:
            if "://" in pattern and fnmatchcase(url, f"{pattern}*"):
                return True
            if "/" in pattern and fnmatchcase(without_scheme, f"{pattern}*"):
                return True
        return False

    def ignores_host(self, name: str, port: int | None) -> bool:
        """Return whether the suite's `ignore` has a host, with or without its port."""
        names = _LOOPBACK if name in _LOOPBACK else (name,)
        spellings = [*names, *(f"{alias}:{port}" for alias in names)]
        for pattern in self._ignore:
            without_scheme = pattern.lower().rpartition("://")[2]
            if any(fnmatchcase(spelling, without_scheme) for spelling in spellings):
                return True
        return False


def _split(url: str) -> tuple[Host, str]:
    """Return a URL's host and port, and its path and query exactly as they are spelled."""
    scheme, _, rest = url.partition("://")
    authority = rest.partition("/")[0].partition("?")[0]
    return _host(scheme, authority), rest[len(authority) :]


@lru_cache(maxsize=256)
def _host(scheme: str, authority: str) -> Host:
    parts = urlsplit(f"//{authority}")
    name = (parts.hostname or "").rstrip(".")
    port = parts.port or (443 if scheme.lower() == "https" else 80)
    return _LOOPBACK[0] if name in _LOOPBACK else name, port


def _endpoint(name: str, service: Service) -> Endpoint:
    try:
        parts = urlsplit(expanded(service.url, os.environ).strip())
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.query:
            raise ValueError
        host = _host(parts.scheme, parts.netloc)
    except ValueError:
        cause = f"{service.url} must give a URL such as https://host/path, with no query"
        if re.search(r"\$\w|%\w+%", service.url):
            cause += "; write a variable as ${NAME}"
        raise InvalidValue(cause) from None
    # A token from a file or a YAML block ends in a line break, which no header may hold.
    written = expanded(service.headers, os.environ)
    headers = {header.lower(): value.strip() for header, value in written.items()}
    if parts.username:
        pair = f"{unquote(parts.username)}:{unquote(parts.password or '')}"
        headers.setdefault("authorization", f"Basic {base64.b64encode(pair.encode()).decode()}")
    path = quote(parts.path.rstrip("/"), safe="/%:@!$&'()*+,;=")
    url = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}"
    return Endpoint(name, url, headers, frozenset(map(str.lower, service.keep_headers)), host, path)
