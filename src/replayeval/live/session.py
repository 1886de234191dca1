"""A live command from start to end: nothing is written outside one, or left behind by one."""

from __future__ import annotations

import signal
import threading
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path

from replayeval.adapters.adapter import Adapter
from replayeval.adapters.errors import Refused, Surprise, Unavailable
from replayeval.core.errors import UsageError, location
from replayeval.core.http import Exchange
from replayeval.live.case import LiveCase
from replayeval.live.census import CensusResult
from replayeval.live.connection import Connection
from replayeval.live.journal import Journal
from replayeval.live.service import LiveService
from replayeval.live.signals import signals_held
from replayeval.live.undo import undo
from replayeval.service.state import ABSENT, Address, Given


class LiveSession:
    """A context manager around all that a command does to live services.

    Entering it locks the suite. Leaving it undoes whatever is left, and takes the census.
    """

    def __init__(
        self,
        directory: Path,
        suite: str,
        services: Mapping[str, tuple[Connection, Adapter]],
    ) -> None:
        self._journal = Journal.of_suite(directory, suite)
        self._lock = threading.RLock()
        self._services = {
            name: LiveService(connection, adapter, self._journal, self._lock)
            for name, (connection, adapter) in services.items()
        }
        self._cases: dict[str, LiveCase] = {}
        self._inspected: set[tuple[str, Address, bool]] = set()
        """The seeds that `check_given` has passed: service, address, and whether it is absent."""
        self._needs_undo = False
        self._held_signal: int | None = None
        self.left: list[str] = []
        """What the latest undo could not put back."""
        self.census = CensusResult()
        """What else differs on the services. It is filled in when the session ends."""

    def __enter__(self) -> LiveSession:
        with ExitStack() as stack:
            stack.enter_context(self._journal)
            bases = [service.tracker.wire.connection.base for service in self._services.values()]
            path = self._journal.unfinished_for(bases)
            if path:
                suite = "" if path == self._journal.path else f' with the suite named "{path.stem}"'
                raise UsageError(
                    "an earlier live command did not finish undoing its changes "
                    f"({location(path)})\n  Run: replayeval restore{suite}"
                )
            for service in self._services.values():
                stack.callback(service.close)
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        with self._cleanup:
            if self._needs_undo:
                self.undo()
            self._take_census()
        # A signal would end the process before it has reported what went wrong.
        if not (self.left or self.census.differences) and failure is None:
            self._deliver_held_signal()

    def check_given(self, service: str, given: Given) -> None:
        """Raise `UsageError` if seeding this would touch what it must not. Only reads."""
        case = LiveCase(self._services[service])
        try:
            for address, declared in given.items():
                seed = (service, address, declared == ABSENT)
                if seed not in self._inspected:
                    case.inspect(address, declared)
                    self._inspected.add(seed)
        except (Refused, Unavailable) as error:
            raise UsageError(f'service "{service}": {error}') from None
        finally:
            self._services[service].claims.release()

    def include(self, service: str, addresses: Iterable[Address]) -> None:
        """Have the census cover the folders and namespaces of addresses that the suite names."""
        live = self._services[service]
        adapter = live.tracker.adapter
        for address in addresses:
            # A name that stands for a chosen id cannot be listed under.
            if not any(adapter.kind_of(parent).named_by for parent in adapter.ancestors(address)):
                live.census.include([adapter.group_of(address)])

    def case(self, service: str) -> LiveCase:
        """Start a case, which ends the service's previous one."""
        self._deliver_held_signal()
        if self.left:
            raise Surprise("no case can start while changes are not undone: " + self.left[0])
        if service in self._cases:
            self._cases[service].end()
        with self._lock:
            self._needs_undo = True
            self._cases[service] = LiveCase(self._services[service])
            return self._cases[service]

    def undo(self) -> list[str]:
        """End every case and put everything back. Returns what could not be.

        No signal stops it. One that arrives meanwhile takes effect when the next case starts,
        or the session ends.
        """
        with signals_held() as arrived:
            for case in self._cases.values():
                case.end()
            with self._lock:
                trackers = {name: service.tracker for name, service in self._services.items()}
                for tracker in trackers.values():
                    # A case's last snapshot must show what the agent left, and not what undo does.
                    tracker.on_read_back = lambda *_: None
                self.left = undo(self._journal, trackers).left
                for service in self._services.values():
                    self.left += service.tracker.beyond_undo
                    service.claims.release()
                self._needs_undo = False
        self._held_signal = arrived[0] if arrived else self._held_signal
        return list(self.left)

    def adapter(self, service: str) -> Adapter:
        return self._services[service].tracker.adapter

    def checks(self, service: str) -> dict[str, list[Exchange]]:
        """Return the exchanges of the first-write checks so far, by label."""
        return dict(self._services[service].checks)

    def _take_census(self) -> None:
        with self._lock:
            for service in self._services.values():
                result = service.census.close()
                self.census.differences += result.differences
                self.census.notes += result.notes

    def _deliver_held_signal(self) -> None:
        number, self._held_signal = self._held_signal, None
        if number is not None:
            signal.raise_signal(number)
