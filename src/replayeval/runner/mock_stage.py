"""A run's services as mocks: recorded answers first, and then the rules."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Mapping

from replayeval.cassette.recording import Cassette, Recording, ServiceStep
from replayeval.core.aliases import reserved_url
from replayeval.core.diff import same
from replayeval.core.http import Request, Response
from replayeval.core.jsontext import Json
from replayeval.runner.own_routes import OwnRoutes
from replayeval.runner.project import Job
from replayeval.runner.scrubber import Scrubber
from replayeval.runner.stage import Stage
from replayeval.service.mock import Mock
from replayeval.service.state import (
    ABSENT,
    Address,
    Answer,
    Declared,
    Document,
    State,
    with_ids,
)
from replayeval.service.tape import Entry, Fingerprint, Tape
from replayeval.suite.seeding import seeding_order, stacked


class _TapedMock:
    def __init__(self, mock: Mock, tape: Tape) -> None:
        self.mock, self._tape = mock, tape
        self.own_routes: OwnRoutes | None = None
        self._fingerprint: Fingerprint | None = None
        self._lock = threading.Lock()

    def add_routes(self, base_url: str, handlers: object) -> None:
        self.own_routes = OwnRoutes(base_url, lambda: self.mock)
        self.own_routes.add(handlers)

    def answer(self, request: Request) -> Answer:
        with self._lock:
            self._fingerprint = self._fingerprint or Fingerprint(self.mock.snapshot())
            if answer := self._tape.answer(self._fingerprint.before(request), request):
                self.mock.apply(answer.changes)
                if isinstance(answer.response, Response):
                    self.mock.heard(request, answer.response)
            else:
                own = self.own_routes.answer(request) if self.own_routes else None
                answer = own or self.mock.answer(request)
            self._fingerprint.advance(request, answer)
            return answer

    def id_of(self, address: Address) -> Json:
        return self.mock.id_of(address)

    def snapshot(self) -> State:
        with self._lock:
            return self.mock.snapshot()


class MockStage(Stage):
    live = False
    backends: dict[str, _TapedMock]

    def __init__(self, job: Job, cassette: Cassette, recording: Recording, scrubber: Scrubber):
        self.catalog = job.project.catalog
        self._recording, self._found = recording, cassette.found
        self._layers = (job.planned.given, cassette.state)
        self._scrubber = scrubber
        self.given = {}
        remembered: dict[Address, list[Document]] = {}
        for address, document in self._documents_seen():
            remembered.setdefault(address, []).append(document)
        self._remembered = remembered
        self.backends = {
            service: _TapedMock(
                Mock(
                    description, reserved_url(service), self.catalog.share_of(service, remembered)
                ),
                Tape(self._entries(service)),
            )
            for service, description in self.catalog.descriptions.items()
        }
        self._handlers = job.project.code.handlers

    def seed(self) -> None:
        catalog = self.catalog
        declared = self._scrubber.state(stacked(catalog, *self._layers))
        start = stacked(catalog, self._found, declared) if self._found else declared
        for address, value in seeding_order(catalog, start).items():
            if address in declared or address not in self._found:
                self.given[address] = value
            if value != ABSENT:
                service, local = catalog.locate(address)
                mock, fields = self.backends[service].mock, with_ids(value, self.id_of)
                if (document := self._exact(address, value, fields)) is None:
                    mock.seed(local, fields)
                else:
                    mock.apply({local: document})
        for service, handlers in self._handlers.items():
            self.backends[service].add_routes(reserved_url(service), handlers)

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
        id = self.catalog.kind(address).id_in(seen[0]) if seen else None
        return self.id_of(address) if id is None else id

    def _is_whole(self, address: Address, document: Document) -> bool:
        """Tell what a service showed under `found` from a few fields that someone added there."""
        kind = self.catalog.kind(address)
        if kind.id_in(document) is not None:
            return True
        others = (seen[0] for at, seen in self._remembered.items() if at.kind == address.kind)
        return not kind.server_chooses_id and all(kind.id_in(other) is None for other in others)

    def _documents_seen(self) -> Iterator[tuple[Address, Document]]:
        seeded = {} if self._recording.edited else self._recording.seeded
        layers: list[Mapping[Address, Json]] = [self._found, seeded]
        for documents in layers + [step.changes for step in self._service_steps()]:
            yield from ((at, value) for at, value in documents.items() if isinstance(value, dict))

    def _entries(self, service: str) -> Iterator[Entry]:
        for step in self._service_steps():
            if step.service == service and step.source == "live":
                changes = self.catalog.share_of(service, step.changes)
                yield Entry(step.state, step.request, Answer(step.response, "recorded", changes))

    def _service_steps(self) -> list[ServiceStep]:
        return [s for s in self._recording.steps if isinstance(s, ServiceStep) and not s.edited]
