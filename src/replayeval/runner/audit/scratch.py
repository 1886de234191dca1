"""What `probe` and `verify` share: a live session, and scratch items modelled on the suite's."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from replayeval.adapters.adapter import Adapter
from replayeval.adapters.declared.adapter import DeclaredAdapter
from replayeval.adapters.declared.probing.samples import Sample, prerequisites, reference_data
from replayeval.adapters.declared.probing.steps import A, Actor
from replayeval.adapters.scratch import scratch_name
from replayeval.adapters.values import UNREAD, Meaning
from replayeval.cassette.recording import ServiceStep
from replayeval.core.http import Request
from replayeval.core.jsontext import Json
from replayeval.live.case import LiveCase
from replayeval.live.errors import SeedFailed
from replayeval.live.session import LiveSession
from replayeval.runner.case.workers import Cancelled
from replayeval.runner.commands.replaying import stored_cassette
from replayeval.runner.loading.project import Job, Project
from replayeval.service.state import Address, Document

Written: TypeAlias = list[tuple[Address, Document]]


def written_by(project: Project, service: str, jobs: Sequence[Job]) -> Written:
    """Return what the cases give a service, and what their agents wrote to it.

    Of a declared kind, only fields that someone chose to set are kept. Scratch items are given odd
    values in these, and an odd value in a field of the service's own can do lasting harm.
    """
    catalog, written = project.catalog, []
    adapter = catalog.adapters[service]
    chosen: set[tuple[str, str]] = set()
    for job in jobs:
        given = _documents(catalog.share_of(service, job.planned.given))
        chosen.update((address.kind, name) for address, fields in given for name in fields)
        written += given
        cassette = stored_cassette(job)
        for run in cassette.runs:
            written += _documents(catalog.share_of(service, run.seeded))
            held = dict(_documents(catalog.share_of(service, {**cassette.found, **run.seeded})))
            for step in run.steps:
                if isinstance(step, ServiceStep) and step.service == service:
                    changed = _documents(catalog.share_of(service, step.changes))
                    chosen.update(_fields_set(adapter, step.request, changed, held))
                    written += changed
                    held.update(changed)
    if not isinstance(adapter, DeclaredAdapter):
        return written
    for name, kind in adapter.known.resources.items():
        chosen.update((name, field.partition(".")[0]) for field in kind.required)
    return [
        (address, {name: value for name, value in fields.items() if (address.kind, name) in chosen})
        for address, fields in written
    ]


def _documents(state: Mapping[Address, Json]) -> Written:
    """Return each address with its fields, or with none where they are not known."""
    return [
        (address, value if isinstance(value, dict) and UNREAD not in value else {})
        for address, value in state.items()
    ]


def _fields_set(
    adapter: Adapter, request: Request, changed: Written, held: Mapping[Address, Document]
) -> Iterator[tuple[str, str]]:
    """Yield the kind and name of each field that a request set. To send one back is not to."""
    meaning = adapter.meaning(request) or Meaning()
    bodies = [*meaning.writes.values(), *(fields for _, fields in meaning.creates)]
    for address, _ in changed:
        earlier = held.get(address, {})
        for fields in bodies:
            for name, value in fields.items():
                if name not in earlier or earlier[name] != value:
                    yield address.kind, name


def sent_to(service: str, jobs: Sequence[Job]) -> list[Request]:
    """Return the requests that the cases' tools made to a service."""
    steps = (step for job in jobs for run in stored_cassette(job).runs for step in run.steps)
    return [s.request for s in steps if isinstance(s, ServiceStep) and s.service == service]


class Scratchpad:
    """Lends out live cases, and undoes each. Stops at the first that it cannot undo."""

    def __init__(self, project: Project, session: LiveSession, not_undone: list[str]) -> None:
        self.project, self.session, self._not_undone = project, session, not_undone

    @contextlib.contextmanager
    def undone(self) -> Iterator[None]:
        """Raises `Cancelled` if the command was interrupted, or something was left behind."""
        try:
            yield
        finally:
            self._not_undone += map(self.project.scrubber.text, self.session.undo())
            if self._not_undone or self.project.cancelled.is_set():
                raise Cancelled  # This outranks any other trouble.

    @contextlib.contextmanager
    def case(self, service: str) -> Iterator[LiveCase]:
        with self.undone():
            case = self.session.case(service)
            yield case
            if case.surprise:
                raise case.surprise

    def check_kind(self, service: str, samples: dict[str, Sample], kind: str) -> None:
        """Make one item as a seed would, so that a declared kind's first-write check is passed."""
        with self.case(service) as case:
            assert isinstance(case.adapter, DeclaredAdapter)
            meet_reference_data(case, samples)
            actor = Actor(case.adapter, scratch_name())
            for address in (*prerequisites(case.adapter, samples, kind), samples[kind].address(A)):
                sample = samples[address.kind]
                fields = actor.resolved(sample.least(), lambda to: case.id_of(actor.actual(to)))
                case.try_kind(
                    actor.actual(address), "?" if sample.like == A else sample.like, fields
                )
                case.seed(actor.actual(address), fields)


def meet_reference_data(case: LiveCase, samples: dict[str, Sample]) -> None:
    for address in reference_data(case.adapter, samples):
        try:
            case.id_of(address)
        except KeyError:
            raise SeedFailed(f"{address} is not on the live service") from None
