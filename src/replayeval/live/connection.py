"""How to reach one live service, and what may be written there."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any
from urllib.parse import urlsplit

from replayeval.core.http import Request
from replayeval.core.route_patterns import matches_route
from replayeval.service.state import Address


@dataclass(frozen=True, slots=True)
class Connection:
    """Holds real credentials, which its `repr` leaves out."""

    name: str
    url: str = field(repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    """For replayeval's own requests. An agent's requests keep their own."""
    borrow: Sequence[str] = ()
    """Globs of the addresses that are lent."""
    allow_live: Sequence[str] = ()
    """Undeclared writes that may be sent, such as `POST /configs/*/reload`."""
    secret: Sequence[str] = ()
    """The names of further fields whose values are secrets."""
    verify: bool | str = True
    cert: str | None = None
    timeout: float = 30
    socket: str | None = None
    """The path of a Unix socket to connect to, in place of the URL's host."""
    auth: Any = field(default=None, repr=False)
    """An `httpx.Auth` for replayeval's own requests."""
    others_write: bool = False
    """Other people write to the service, so a change that we cannot explain may be theirs."""

    @property
    def base(self) -> str:
        """The URL without credentials, query or final slash. Safe to store and show."""
        parts = urlsplit(self.url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"

    def lends(self, address: Address) -> bool:
        """Return whether the suite lists an address under `borrow`."""
        text = str(address)
        return any(text == glob or fnmatchcase(text, glob) for glob in self.borrow)

    def allows(self, request: Request) -> bool:
        """Return whether the suite lists a request under `allow_live`."""
        return matches_route(request, self.allow_live)
