"""Which case a request belongs to.

A request belongs to the scope in its context, which tasks and executors' jobs inherit. A bare
thread, one that was started by hand, inherits none, and knows at most its `origin`. So:

    the context has a scope               that scope, if it has not ended
    the thread's origin has ended         refused, as the work of a case that is over
    one scope is running                  that scope
    several are running                   refused, since it may be any one's
    none is running                       refused offline; live, only a service's writes are

`scope_for` decides this.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar, Token
from urllib.parse import urlsplit

from replayeval.core.http import READ_METHODS
from replayeval.traffic.background import Background
from replayeval.traffic.outcomes import Blocked, Escape, Handler

_bound: ContextVar[Scope | None] = ContextVar("replayeval_scope", default=None)
_exempt = ContextVar("replayeval_unintercepted", default=False)
_read_only: ContextVar[Callable[[str], object] | None] = ContextVar("read_only", default=None)

origin: ContextVar[Scope | None] = ContextVar("replayeval_origin", default=None)
"""In a bare thread: the case that started it, or that last gave it work."""

_running: dict[Scope, None] = {}
_offline_holds: list[None] = []
"""One item for each open `kept_offline`. Unlike a counter, a list needs no lock."""
_closed_for_good: list[tuple[Callable[[str], object], Collection[tuple[str, int]]]] = []

_LATE_WRITE = (
    "was not sent: it came from a thread or task after the agent had replied;"
    " have the tool wait for its work"
)


class Scope:
    """One run of one case. Enter it once, in the thread that runs the case.

    A `fenced` scope may open no connection. Otherwise only `guarded_hosts`, as (host, port), are
    closed to clients that are not intercepted. `on_escape` may be called from any thread, and is
    not called once the scope has ended. Nor is `on_stray`, which hears of requests that were
    refused meanwhile because their own scope was over.
    """

    _token: Token[Scope | None]

    def __init__(
        self,
        handler: Handler,
        on_escape: Callable[[Escape], None],
        *,
        fenced: bool,
        guarded_hosts: Collection[tuple[str, int]] = (),
        on_stray: Callable[[Escape], None] = lambda _: None,
    ) -> None:
        self.handler, self.fenced, self.guarded_hosts = handler, fenced, guarded_hosts
        self.ended = False
        self.on_late_write: Callable[[Escape], None] | None = None
        self.background = Background()
        self._on_escape, self.on_stray = on_escape, on_stray
        self._streams: dict[Callable[[], None], None] = {}
        self._lock = threading.Lock()

    def __enter__(self) -> Scope:
        self._token = _bound.set(self)
        _running[self] = None
        return self

    def __exit__(self, *_: object) -> None:
        _bound.reset(self._token)
        self.end()

    def wind_down(
        self, on_write: Callable[[Escape], None], should_stop: Callable[[], bool]
    ) -> None:
        """Wait for what the case left running, which may still read meanwhile.

        From now on a write is refused, and `on_write` hears of it, after the scope's end too.
        """
        self.on_late_write = on_write
        self.background.wait(should_stop)

    def end(self) -> None:
        """Close open streams and refuse further requests. Any thread may do this to a hung case."""
        with self._lock:
            self.ended = True
            _running.pop(self, None)
            closers, self._streams = self._streams, {}
        self.background.forget_if_done()
        if closers:
            with ExitStack() as stack:
                for close in reversed(closers):
                    stack.callback(close)

    def report(self, escape: Escape) -> None:
        if not self.ended:
            self._on_escape(escape)

    def hold(self, close: Callable[[], None]) -> bool:
        """Have `close` called when the scope ends. Return False if it already has."""
        with self._lock:
            if not self.ended:
                self._streams[close] = None
            return not self.ended

    def release(self, close: Callable[[], None]) -> None:
        with self._lock:
            self._streams.pop(close, None)


def _disown_scopes() -> None:
    """In a forked child, a handler is a copy: its case would never learn what it answered."""
    for scope in _running:
        scope.ended = True
    _running.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_scopes)


@contextmanager
def unintercepted() -> Iterator[None]:
    """Let replayeval's own traffic past the handlers and the guard."""
    token = _exempt.set(True)
    try:
        yield
    finally:
        _exempt.reset(token)


@contextmanager
def writes_refused(is_guarded: Callable[[str], object]) -> Iterator[None]:
    """Outside every scope, refuse all but reads of the URLs that `is_guarded` picks."""
    token = _read_only.set(is_guarded)
    try:
        yield
    finally:
        _read_only.reset(token)


def close_for_good(is_guarded: Callable[[str], object], hosts: Collection[tuple[str, int]]) -> None:
    """As `writes_refused`, but in every thread and until the process ends."""
    _closed_for_good.append((is_guarded, hosts))


def _is_read_only(url: str) -> bool:
    """Return whether a URL is a service's, and so may not be written from outside a case."""
    is_guarded_here = _read_only.get()
    if is_guarded_here and is_guarded_here(url):
        return True
    return any(is_guarded(url) for is_guarded, _ in _closed_for_good)


def is_closed_for_good(host: str, port: int | None) -> bool:
    """Return whether `close_for_good` was given this host."""
    return any((host, port) in hosts for _, hosts in _closed_for_good)


@contextmanager
def kept_offline() -> Iterator[None]:
    """Block the traffic that is outside every scope."""
    _offline_holds.append(None)
    try:
        yield
    finally:
        _offline_holds.pop()


def is_offline() -> bool:
    return bool(_offline_holds)


def is_exempt() -> bool:
    return _exempt.get()


def is_intercepted() -> bool:
    """Return whether a request made here would be handled or refused, and not simply sent."""
    return not is_exempt() and bool(candidate_scopes() or _offline_holds)


def acting_scope() -> Scope | None:
    """Return the case on whose behalf this code runs, as far as is known. It may have ended."""
    return _bound.get() or origin.get()


def candidate_scopes() -> list[Scope]:
    """Return the scopes that the calling code may be working for."""
    if scope := _bound.get():
        return [scope]
    scope = origin.get()
    return [scope] if scope and scope.ended else list(_running)


def scope_for(method: str, url: str) -> Scope | None:
    """Return a request's scope, or None if it is not ours to handle. Raises `Blocked`."""
    if _exempt.get():
        return None
    is_write = method not in READ_METHODS
    scopes = candidate_scopes()
    if len(scopes) == 1:
        owner = scopes[0]
        if is_write and owner.on_late_write:
            escape = request_escape(method, url, _LATE_WRITE)
            owner.on_late_write(escape)
            _report_stray(escape, apart_from=owner)
            raise Blocked(escape.message)
        if not owner.ended:
            return owner
    if not scopes and not _offline_holds:
        if is_write and _is_read_only(url):
            why = "was not sent: outside a case nothing would undo it; move it to a `setup` hook"
            raise Blocked(request_escape(method, url, why).message)
        return None

    escape = _ownerless(method, url, len(scopes))
    for scope in scopes:
        scope.report(escape)
    if len(scopes) == 1:
        _report_stray(escape)
    raise Blocked(escape.message)


def _report_stray(escape: Escape, apart_from: Scope | None = None) -> None:
    """Tell the running cases of a refused request, as it may be a shared worker's for them."""
    for scope in list(_running):
        if scope is not apart_from:
            scope.on_stray(escape)


def request_escape(method: str, url: str, problem: str, *, ambiguous: bool = False) -> Escape:
    url = url.partition("?")[0]
    parts = urlsplit(url)
    port = parts.port or (443 if parts.scheme == "https" else 80)
    return Escape(f"{method} {url} {problem}", parts.hostname or "", port, url, ambiguous)


def _ownerless(method: str, url: str, candidates: int) -> Escape:
    if candidates == 0:
        why = "no case is running, and an offline run opens no connection"
    elif candidates == 1:
        why = (
            "the case that it came from has ended, or runs in another process;"
            " a worker that cases share must be a ThreadPoolExecutor, or take its work from a Queue"
        )
    else:
        why = (
            "it came from a bare thread while several cases were running;"
            " use --jobs 1, or send it from a ThreadPoolExecutor"
        )
    return request_escape(method, url, f"was not sent: {why}", ambiguous=candidates > 1)
