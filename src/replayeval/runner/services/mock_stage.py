"""A run's services as mocks: recorded answers first, and then the rules.

A request gets the first of these: the answer that the tape holds for it in the present state, the
answer of one of the user's own routes, or the answer that the adapter derives from the state.

Seeding decides whether the tape applies. A declaration that is as it was when the case was recorded
gets the recorded document, with its ids and timestamps, so the recorded answers fit. An edited one
is created afresh by the adapter. The state then differs from the recorded one, and answers are
derived.
"""

from __future__ import annotations

import threading
from collections.abc import Iterator, Mapping

from replayeval.adapters.simulation import Simulation, unknown_answer
from replayeval.adapters.tape import ActionTape, Fingerprint, Tape, TapeEntry
from replayeval.cassette.recording import Cassette, Recording, ServiceStep
from replayeval.core.aliases import reserved_url
from replayeval.core.diff import same
from replayeval.core.http import Request, Response, Send
from replayeval.core.jsontext import Json
from replayeval.runner.loading.project import Job
from replayeval.runner.scrubbing.scrubber import Scrubber
from replayeval.runner.services.own_routes import OwnRoutes
from replayeval.runner.services.stage import Stage
from replayeval.service.state import (
    ABSENT,
    Address,
    Answer,
    Declared,
    Document,
    State,
    with_ids,
)
from replayeval.suite.seeding import seeding_order, stacked


class _TapedMock:
    """One service's mock, with the tape of its recorded answers in front."""

    def __init__(self, mock: Simulation, entries: list[TapeEntry], recorded_start: State) -> None:
        self.mock, self._tape = mock, Tape(entries)
        self._entries, self._recorded_start = entries, recorded_start
        self._actions: ActionTape | None = None
        self.own_routes: OwnRoutes | None = None
        self._fingerprint: Fingerprint | None = None
        self._lock = threading.Lock()

    def add_routes(self, base_url: str, handlers: object) -> None:
        self.own_routes = OwnRoutes(base_url, lambda: self.mock)
        self.own_routes.add(handlers)

    def answer(self, request: Request, send: Send | None = None) -> Answer:
        with self._lock:
            fingerprint = self._fingerprint or self._start()
            entry = self._tape.play(fingerprint.before(request), request)
            if entry is None and self._actions:
                entry = self._actions.play(request)
            if entry:
                self.mock.apply(entry.answer.changes)
                if isinstance(entry.answer.response, Response):
                    self.mock.heard(request, entry.answer.response)
                request, answer = entry.request, entry.answer
            else:
                own = self.own_routes.answer(request) if self.own_routes else None
                answer = own or self._derived(request, fingerprint)
            fingerprint.advance(request, answer)
            if self._actions:
                self._actions.advance(request, answer)
            return answer

    def _start(self) -> Fingerprint:
        """Take the seeded state as the start, once the first request shows that seeding is over."""
        adapter, state, follows = self.mock.adapter, self.mock.snapshot(), self._tape.follows_writes
        self._fingerprint = Fingerprint(adapter, state, follows_writes=follows)
        if follows:
            self._actions = ActionTape(adapter, self._entries, self._recorded_start, state)
        return self._fingerprint

    def _derived(self, request: Request, fingerprint: Fingerprint) -> Answer:
        # Only the resources that the adapter knows were read again after such a write.
        if fingerprint.is_after_unknown_write and self.mock.adapter.meaning(request) is None:
            return unknown_answer(
                request,
                "it was not recorded after the same writes, which may have changed anything. "
                "Record this case again, or declare its kind under `resources`",
            )
        return self.mock.answer(request)

    def id_of(self, address: Address) -> Json:
        return self.mock.id_of(address)

    def snapshot(self) -> State:
        with self._lock:
            return self.mock.snapshot()

    def stand_ins(self) -> Mapping[Address, frozenset[str]]:
        with self._lock:
            return self.mock.stand_ins()


class MockStage(Stage):
    live = False
    backends: dict[str, _TapedMock]

    def __init__(self, job: Job, cassette: Cassette, recording: Recording, scrubber: Scrubber):
        self.catalog = job.project.catalog
        self._recording, self._found = recording, job.project.reference_data | cassette.found
        self._layers = (job.planned.given, cassette.state)
        self._scrubber, self.recorded_steps = scrubber, recording.steps
        self.given = {}
        self._remembered: dict[Address, list[Document]] = {}
        """Each version of each resource that the cassette holds, oldest first."""
        for address, document in self._documents_seen():
            self._remembered.setdefault(address, []).append(document)
        found = {at: held for at, held in cassette.found.items() if isinstance(held, dict)}
        recorded_start = found | recording.seeded
        self.backends = {}
        for service, adapter in self.catalog.adapters.items():
            remembered = self.catalog.share_of(service, self._remembered)
            mock = adapter.simulation(reserved_url(service), remembered)
            start = self.catalog.share_of(service, recorded_start)
            self.backends[service] = _TapedMock(mock, list(self._entries(service)), start)
        self._handlers = job.project.code.handlers

    def seed(self) -> None:
        catalog = self.catalog
        declared = self._scrubber.state(stacked(catalog, *self._layers))
        start = stacked(catalog, self._found, declared) if self._found else declared
        mocked = self._recorded_on_mock()
        for address, value in seeding_order(catalog, start).items():
            if address in declared or address not in self._found:
                self.given[address] = value
            if value == ABSENT:
                continue
            service, local = catalog.locate(address)
            mock, fields = self.backends[service].mock, with_ids(value, self.id_of)
            document = self._exact(address, value, fields)
            if document is None:
                mock.seed(local, fields)
                continue
            mock.apply({local: document})
            if address not in self._found and service in mocked:
                mock.distrust(local)
        for service, handlers in self._handlers.items():
            self.backends[service].add_routes(reserved_url(service), handlers)

    def stand_ins(self) -> dict[Address, frozenset[str]]:
        found: dict[Address, frozenset[str]] = {}
        for service, backend in self.backends.items():
            found |= self.catalog.qualified(service, backend.stand_ins())
        return found

    def _recorded_on_mock(self) -> set[str]:
        """Return the services that gave no live answer, whose recorded seeds are the mock's too."""
        steps = self._service_steps()
        derived = {step.service for step in steps if step.source == "derived"}
        live = {step.service for step in steps if step.source == "live"}
        return derived - live

    def _exact(self, address: Address, declared: Declared, fields: Json) -> Document | None:
        """Return the whole document for a declaration, if the recording has it."""
        recording = self._recording
        if isinstance(self._found.get(address), dict):
            return fields if self._is_whole(address, fields) else None
        if address in recording.seeded and not recording.edited:
            was = recording.given.get(address)
            if same(was, declared) and same(fields, with_ids(declared, self._recorded_id)):
                return recording.seeded[address]
        return None

    def _recorded_id(self, address: Address) -> Json:
        seen = self._remembered.get(address)
        return self.catalog.id_in(address, seen[0]) if seen else self.id_of(address)

    def _is_whole(self, address: Address, document: Document) -> bool:
        """Return whether a document is as the service shows one, and not a user's few fields."""
        service, local = self.catalog.locate(address)
        others = (seen[0] for at, seen in self._remembered.items() if at.kind == address.kind)
        return self.backends[service].mock.is_whole(local, document, others)

    def _documents_seen(self) -> Iterator[tuple[Address, Document]]:
        seeded = {} if self._recording.edited else self._recording.seeded
        layers: list[Mapping[Address, Json]] = [self._found, seeded]
        for documents in layers + [step.changes for step in self._service_steps()]:
            yield from ((at, value) for at, value in documents.items() if isinstance(value, dict))

    def _entries(self, service: str) -> Iterator[TapeEntry]:
        for step in self._service_steps():
            if step.service == service and step.source == "live":
                changes = self.catalog.share_of(service, step.changes)
                yield TapeEntry(
                    step.state, step.request, Answer(step.response, "recorded", changes)
                )

    def _service_steps(self) -> list[ServiceStep]:
        return [s for s in self._recording.steps if isinstance(s, ServiceStep) and not s.edited]
