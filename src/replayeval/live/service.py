"""What lasts from case to case on one live service."""

from __future__ import annotations

import threading

from replayeval.core.errors import UsageError
from replayeval.core.http import Exchange
from replayeval.core.secret_replacing import PLACEHOLDER
from replayeval.live.claims import Claims
from replayeval.live.connection import Connection
from replayeval.live.journal import Journal
from replayeval.live.ledger import Ledger
from replayeval.live.remote import Remote
from replayeval.live.routes import Routes
from replayeval.live.wire import Wire
from replayeval.service.description import ServiceDescription


class LiveService:
    def __init__(
        self,
        connection: Connection,
        description: ServiceDescription,
        journal: Journal,
        lock: threading.RLock,
    ) -> None:
        if found := PLACEHOLDER.search(" ".join([connection.url, *connection.headers.values()])):
            raise UsageError(
                f'service "{connection.name}" is given {found[0]}, which only stands in for a '
                "secret; set the real value"
            )
        self.ledger = Ledger(Remote(Wire(connection), Routes.of(description)), journal)
        self.claims = Claims(connection.base)
        self.lock = lock
        self.checks: dict[str, list[Exchange]] = {}

    def close(self) -> None:
        self.claims.release()
        self.ledger.remote.wire.close()
