"""What `probe` and `verify` share: a live session, and scratch items modelled on the suite's."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from replayeval.adapters.declared.adapter import DeclaredAdapter
from replayeval.adapters.declared.probing.samples import Sample, prerequisites, reference_data
from replayeval.adapters.declared.probing.steps import A, Actor
from replayeval.adapters.scratch import scratch_name
from replayeval.adapters.values import UNREAD
from replayeval.cassette.recording import ServiceStep
from replayeval.core.http import Request
from replayeval.core.jsontext import Json
from replayeval.live.case import LiveCase
from replayeval.live.errors import SeedFailed
from replayeval.live.session import LiveSession
from replayeval.runner.case.workers import Cancelled
from replayeval.runner.commands.replaying import stored_cassette
from replayeval.runner.loading.project import Job, Project
from replayeval.service.state import Address, Document, with_ids

Written: TypeAlias = list[tuple[Address, Document]]


def written_by(project: Project, service: str, jobs: Sequence[Job]) -> Written:
    """Return what the cases give a service, and what their agents wrote to it."""
    written: Written = []
    for job in jobs:
        states: list[Mapping[Address, Json]] = [job.planned.given]
        for run in stored_cassette(job).runs:
            states += [run.seeded, *(s.changes for s in run.steps if isinstance(s, ServiceStep))]
        for state in states:
            for address, value in project.catalog.share_of(service, state).items():
                is_whole = isinstance(value, dict) and UNREAD not in value
                written.append((address, value if is_whole else {}))
    return written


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
                fields = with_ids(sample.least(), lambda to: case.id_of(actor.actual(to)))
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
