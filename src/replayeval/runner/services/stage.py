"""The services of one run, live or mock, behind one interface."""

from __future__ import annotations

import abc
from collections.abc import Mapping, Sequence
from typing import Protocol

from replayeval.cassette.recording import Step
from replayeval.core.http import Request, Send
from replayeval.core.jsontext import Json
from replayeval.core.secrets.redaction import Redactor
from replayeval.service.state import Address, Answer, Changes, Given, State
from replayeval.suite.catalog import Catalog


class Backend(Protocol):
    """One service on a stage."""

    def answer(self, request: Request, send: Send | None = None) -> Answer: ...
    def id_of(self, address: Address) -> Json: ...
    def snapshot(self) -> State: ...


class Watcher(Protocol):
    """What must see a service's values before anything is scrubbed."""

    def in_state(self) -> None: ...
    def in_answer(self, service: str, request: Request, answer: Answer) -> None: ...
    def redactor_with(self, unmet: State) -> Redactor: ...


class Stage(abc.ABC):
    """All the services of one run.

    Its addresses are as cases write them, with the service's name in front where that is needed.
    Only the addresses inside an `Answer` are local to one service.
    """

    live: bool
    """Requests and answers hold real values. A mock's are scrubbed."""
    catalog: Catalog
    backends: Mapping[str, Backend]

    recorded_steps: Sequence[Step] = ()
    """The recording whose answers a mock repeats, with a live model too."""

    watcher: Watcher | None = None

    given: Given
    """What `seed` was asked for, with the parents that it implied."""

    @abc.abstractmethod
    def seed(self) -> None:
        """Put the services into the case's start state."""

    def found(self) -> State:
        """Return what has been met so far that was there before the run, as it was then."""
        return {}

    def others(self) -> dict[str, int]:
        """Return, by kind, how many items other people have on the live services."""
        return {}

    def await_accepted_writes(self) -> dict[str, Changes]:
        """Wait for writes that were accepted for later. Return, by service, what they changed."""
        return {}

    def answer(self, service: str, request: Request, send: Send | None = None) -> Answer:
        """`send` leads through the agent's own client. A mock has no use for it."""
        answer = self.backends[service].answer(request, send)
        if self.watcher:
            self.watcher.in_answer(service, request, answer)
        return answer

    def id_of(self, address: Address) -> Json:
        service, local = self.catalog.locate(address)
        return self.backends[service].id_of(local)

    def id_for_history(self, address: Address) -> Json:
        """Return the id that stands for an `$id_of` in a case's earlier messages."""
        try:
            return self.id_of(address)
        except KeyError:
            return address.keys[-1]  # Deleted earlier in the conversation: any steady id will do.

    def snapshot(self) -> State:
        state: State = {}
        for service, backend in self.backends.items():
            state |= self.catalog.qualified(service, backend.snapshot())
        return state

    def stand_ins(self) -> Mapping[Address, frozenset[str]]:
        """Return the fields of `snapshot` that a mock invented, since no rule gives them."""
        return {}

    def generated_fields(self, before: State, after: State) -> Mapping[str, frozenset[str]]:
        """Return, by kind, the fields that the service makes up, which are never a change."""
        return self.catalog.generated_fields
