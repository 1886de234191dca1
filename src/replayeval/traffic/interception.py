"""Switching interception on.

The patches go in once and stay, so that a thread which outlives its case is still refused after
the command is over. Code that has nothing to do with a case passes straight through them.
"""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module

from replayeval.traffic import guard, threads
from replayeval.traffic.patching import ImportWatcher, Patcher
from replayeval.traffic.scope import kept_offline


def _client(name: str) -> Patcher:
    return lambda library: import_module(f"replayeval.traffic.clients.{name}").patch(library)


_watcher = ImportWatcher(
    {
        "threading": threads.patch_threading,
        "queue": threads.patch_queue,
        "concurrent.futures.thread": threads.patch_executor,
        "socket": guard.patch_socket,
        "ssl": guard.patch_ssl,
        "httpx": _client("httpx"),
        "httpx2": _client("httpx"),
        "urllib3": _client("urllib3"),
        "requests": _client("requests"),
        "urllib.request": _client("urllib"),
        "aiohttp": _client("aiohttp"),
    }
)
_installing = threading.Lock()


@contextmanager
def intercept(*, offline: bool) -> Iterator[None]:
    """Send each request of a supported client to its `Scope`. May be nested, and overlapped.

    With `offline`, traffic outside every scope is blocked too: at import time, for instance.
    """
    with _installing:
        guard.install_audit_hook()
        _watcher.install()
    with kept_offline() if offline else nullcontext():
        yield
