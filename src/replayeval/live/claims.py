"""Claims on resources, shared by all live commands on this machine, whatever their checkout.

Without them, a command that borrows a resource could save another's seed as the original.
"""

from __future__ import annotations

import contextlib
import hashlib
import tempfile
from pathlib import Path

from filelock import FileLock, Timeout

from replayeval.live.errors import Refusal


class Claims:
    """The system drops a claim when its process dies."""

    def __init__(self, base: str) -> None:
        self._base = base.lower().replace("//localhost", "//127.0.0.1")
        self._held: dict[str, FileLock] = {}

    def take(self, url: str, label: str) -> None:
        """Claim a resource until `release`, or raise `Refusal` if another command has."""
        if url in self._held:
            return
        name = hashlib.sha256((self._base + url).encode("utf-8", "replace")).hexdigest()[:32]
        folder = Path(tempfile.gettempdir(), "replayeval-claims")
        lock = FileLock(folder / name, thread_local=False, mode=0o666)
        try:
            with contextlib.suppress(FileExistsError):
                folder.mkdir()
                folder.chmod(0o1777)
            lock.acquire(timeout=0)
        except Timeout:
            raise Refusal(f"{label} is in use by another live command; wait for it") from None
        except OSError:
            return  # Undo still checks what a resource holds, as it must between machines.
        self._held[url] = lock

    def release(self) -> None:
        while self._held:
            self._held.popitem()[1].release()
