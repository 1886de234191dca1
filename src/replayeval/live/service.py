"""What lasts from case to case on one live service."""

from __future__ import annotations

import threading

from replayeval.adapters.adapter import Adapter
from replayeval.core.errors import UsageError
from replayeval.core.http import Exchange
from replayeval.core.secrets.replacing import PLACEHOLDER
from replayeval.live.census import Census
from replayeval.live.claims import Claims
from replayeval.live.connection import Connection
from replayeval.live.journal import Journal
from replayeval.live.tracker import WriteTracker
from replayeval.live.wire import Wire


class LiveService:
    """One service's tracker, claims and census, which all of a command's cases share."""

    def __init__(
        self,
        connection: Connection,
        adapter: Adapter,
        journal: Journal,
        lock: threading.RLock,
    ) -> None:
        placeholder = PLACEHOLDER.search(" ".join([connection.url, *connection.headers.values()]))
        if placeholder:
            raise UsageError(
                f'service "{connection.name}" is given {placeholder[0]}, which only stands in '
                "for a secret; set the real value"
            )
        self.tracker = WriteTracker(adapter, Wire(connection, adapter), journal)
        self.claims = Claims(connection.base)
        self.census = Census(self.tracker, self.claims)
        self.tracker.before_write = self.census.before_write
        self.tracker.witness = self.census.witness
        self.lock = lock
        self.checks: dict[str, list[Exchange]] = {}
        """The exchanges of each first-write check that has been passed, by its label."""
        self.never_settle: set[str] = set()
        """The kinds whose seeds stay busy, as a request that waits for approval does."""

    def close(self) -> None:
        self.claims.release()
        self.tracker.wire.close()
