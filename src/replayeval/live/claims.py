"""Claims on resources, shared by all live commands on this machine, whatever their checkout.

Without them, a command that borrows a resource could save another's seed as the original.
"""

from __future__ import annotations

import contextlib
import hashlib
import tempfile
from pathlib import Path

from filelock import FileLock, Timeout

from replayeval.adapters.errors import Refused
from replayeval.service.state import Address


class Claims:
    """One command's claims on one service. Each is a lock on a file in the temporary folder.

    The system drops a lock when its process dies, so a crash leaves no claim behind.
    """

    def __init__(self, base: str) -> None:
        self._base = base.lower().replace("//localhost", "//127.0.0.1")
        self._held: dict[Address, FileLock] = {}

    def take(self, address: Address) -> None:
        """Claim a resource until `release`, or raise `Refused` if another command has."""
        if address in self._held:
            return
        path = self._path(address)
        # The files are open to everyone, since other users' commands must see the claim too.
        lock = FileLock(path, thread_local=False, mode=0o666)
        try:
            with contextlib.suppress(FileExistsError):
                path.parent.mkdir()
                path.parent.chmod(0o1777)
            lock.acquire(timeout=0)
        except Timeout:
            raise Refused(f"{address} is in use by another live command; wait for it") from None
        except OSError:
            return  # Undo still checks what a resource holds, as it must between machines.
        self._held[address] = lock

    def is_held_by_another(self, address: Address) -> bool:
        """Return whether another command holds a resource now."""
        if address in self._held or not self._path(address).exists():
            return False
        try:
            self.take(address)
        except Refused:
            return True
        lock = self._held.pop(address, None)  # It was taken only to find out.
        if lock:
            lock.release()
        return False

    def _path(self, address: Address) -> Path:
        name = hashlib.sha256(f"{self._base} {address}".encode("utf-8", "replace")).hexdigest()
        return Path(tempfile.gettempdir(), "replayeval-claims", name[:32])

    def release(self) -> None:
        while self._held:
            _, lock = self._held.popitem()
            lock.release()
