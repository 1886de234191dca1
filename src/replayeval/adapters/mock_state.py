"""The resources that one mock holds, as an adapter's `answer` reads and changes them."""

from __future__ import annotations

import contextlib
import copy
from collections.abc import Iterator, Mapping, MutableMapping, Sequence
from datetime import UTC, datetime, timedelta
from types import MappingProxyType
from typing import Any

from replayeval.adapters.values import Group
from replayeval.service.state import Address, Changes, Document, State

_START_OF_TIME = datetime(2030, 1, 1, tzinfo=UTC)


class MockState(MutableMapping[Address, Document]):
    """Documents by address, oldest first. To change one, assign a new one: never edit it in place.

    If `answer` raises `Unknown`, whatever it had changed is taken back.
    """

    def __init__(
        self, base_url: str, recorded: Mapping[Address, Sequence[Document]] = MappingProxyType({})
    ) -> None:
        self.base_url = base_url
        self.memory: dict[str, Any] = {}
        """For what is no resource, such as a counter. A recorded answer does not update it."""
        self.history: dict[Address, list[Document]] = {}
        """Every document that an address has held, oldest first. A delete leaves them."""
        self._documents: State = {}
        self._recorded = recorded
        self._writes: list[Address] = []
        """The address of every assignment so far, in order."""
        self._replaced: Changes = {}
        """What each address held before the current transaction changed it."""

    def within(self, group: Group) -> State:
        return {address: document for address, document in self.items() if group.holds(address)}

    def recorded(self, address: Address) -> Document | None:
        """Return what the recording saw after the write that comes next at an address, if any.

        Reusing its ids and times keeps a cassette valid after a fixture has been edited.
        """
        documents = self._recorded.get(address, ())
        writes_so_far = len(self.history.get(address, ()))
        return documents[writes_so_far] if writes_so_far < len(documents) else None

    def now(self) -> datetime:
        """Return a time that moves on with every write, and is the same on every replay."""
        return _START_OF_TIME + timedelta(seconds=len(self._writes))

    def __getitem__(self, address: Address) -> Document:
        return self._documents[address]

    def __setitem__(self, address: Address, document: Document) -> None:
        self._replaced.setdefault(address, self._documents.get(address))
        self._documents[address] = document
        self.history.setdefault(address, []).append(document)
        self._writes.append(address)

    def __delitem__(self, address: Address) -> None:
        self._replaced.setdefault(address, self._documents.pop(address))

    def __iter__(self) -> Iterator[Address]:
        return iter(self._documents)

    def __len__(self) -> int:
        return len(self._documents)

    @contextlib.contextmanager
    def transaction(self) -> Iterator[Changes]:
        """Collect what the block changes, or take it all back if the block raises."""
        changes: Changes = {}
        memory_before, writes_before = copy.copy(self.memory), len(self._writes)
        self._replaced = {}
        try:
            yield changes
        except BaseException:
            self.memory = memory_before
            while len(self._writes) > writes_before:
                self.history[self._writes.pop()].pop()
            for address, earlier in self._replaced.items():
                if earlier is None:
                    self._documents.pop(address, None)
                else:
                    self._documents[address] = earlier
            raise
        changes.update((address, self.get(address)) for address in self._replaced)
