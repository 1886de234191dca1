"""What a client's own transport is asked to do, and the real answer that it gives back."""

from __future__ import annotations

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from replayeval.core.http import NoResponse
from replayeval.traffic.messages import HeaderPairs, WireRequest

if TYPE_CHECKING:
    import ssl


@dataclass(frozen=True, slots=True)
class TlsFiles:
    verify: bool | str
    """Whether to check the server's certificate, or the path of the CA bundle to check it with."""
    cert: str | None

    @property
    def context(self) -> ssl.SSLContext:
        """Raises `OSError` if a file cannot be used."""
        return _context(self)


@lru_cache(maxsize=16)
def _context(files: TlsFiles) -> ssl.SSLContext:
    import ssl

    import httpx

    if isinstance(files.verify, str):
        context = ssl.create_default_context(cafile=files.verify)
    else:
        context = httpx.create_ssl_context(verify=files.verify)
    if files.cert:
        context.load_cert_chain(files.cert)
    return context


@dataclass(frozen=True, slots=True)
class Overrides:
    """A service's settings, which win over those of the client."""

    tls: TlsFiles | None = None
    timeout: float | None = None
    socket: str | None = None
    """Only for a subprocess's requests. A client in this process chooses its own sockets."""

    def shortened(self, seconds: float | None) -> float | None:
        """Return one of the client's own timeouts, or the service's if that is shorter."""
        limits = [limit for limit in (seconds, self.timeout) if limit is not None]
        return min(limits, default=None)


@dataclass(frozen=True, slots=True)
class Upstream:
    """A real answer whose body is still to come, and still encoded."""

    status: int
    headers: HeaderPairs
    chunks: Iterator[bytes]
    close: Callable[[], object]
    interrupt: Callable[[], object]
    """Wakes a thread that is waiting for a chunk. Closing would not, and may wait for it."""


@dataclass(frozen=True, slots=True)
class AsyncUpstream:
    status: int
    headers: HeaderPairs
    chunks: AsyncIterator[bytes]
    close: Callable[[], Awaitable[object]]


Transport = Callable[[WireRequest, Overrides], Upstream]
"""Sends a request once, and follows no redirect. Raises the client's own exceptions."""

AsyncTransport = Callable[[WireRequest, Overrides], Awaitable[AsyncUpstream]]


def failure_of(error: BaseException) -> NoResponse:
    """Return what a transport's exception amounts to.

    For a timeout, every supported client raises or wraps `TimeoutError` or a class named for it.
    """
    cause: BaseException | None = error
    for _ in range(5):
        if cause is None or isinstance(cause, ConnectionError):
            break
        if isinstance(cause, TimeoutError) or type(cause).__name__.endswith("Timeout"):
            return NoResponse("timeout")
        cause = cause.__cause__ or cause.__context__
    return NoResponse("dropped")
