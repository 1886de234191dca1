"""Switching interception on.

The patches go in when a command starts. A Python program gets its process back without them,
unless a case has left something running, whose requests must still be refused. The `replayeval`
command owns its process, so there the patches and the fence stand until it ends, and they hold for
exit handlers and late threads too.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module

from replayeval.traffic import background, guard, threads
from replayeval.traffic.patching import ImportWatcher, Patcher
from replayeval.traffic.scope import close_for_good, kept_offline


def _client(name: str) -> Patcher:
    """Return a patcher that imports our module for a client only when it is called."""
    return lambda library: import_module(f"replayeval.traffic.clients.{name}").patch(library)


_watcher = ImportWatcher(
    {
        "threading": threads.patch_threading,
        "queue": threads.patch_queue,
        "concurrent.futures.thread": threads.patch_executor,
        "asyncio.base_events": threads.patch_event_loop,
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
_open_blocks = 0
_owns_process = False
_last_fence = ExitStack()
"""In a process that is ours, it keeps the latest block's fence up after that block has ended."""


def own_the_process() -> None:
    """Say that nothing but one replayeval command will run in this process."""
    global _owns_process
    _owns_process = True


def guard_services(is_service: Callable[[str], object], hosts: Collection[tuple[str, int]]) -> None:
    """In a process that is ours, let no code write to these services from outside a case."""
    if _owns_process:
        close_for_good(is_service, hosts)


@contextmanager
def intercept(*, offline: bool) -> Iterator[None]:
    """Send each request of a supported client to its `Scope`. May be nested, and overlapped.

    With `offline`, traffic outside every scope is blocked too: at import time, for instance.
    """
    global _open_blocks
    with _installing:
        guard.install_audit_hook()
        _watcher.install()
        _open_blocks += 1
        # A command may read its suite offline, and then go live.
        _last_fence.close()
    fence = ExitStack()
    if offline:
        fence.enter_context(kept_offline())
    try:
        yield
    finally:
        with _installing:
            _open_blocks -= 1
            if _owns_process:
                _last_fence.push(fence)
            else:
                fence.close()
                if not _open_blocks and not background.any_is_running():
                    _watcher.uninstall()
