"""What `probe` and `verify` share: a live session, and scratch items modelled on the suite's."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping, Sequence

from replayeval.cassette.recording import ServiceStep
from replayeval.core.jsontext import Json
from replayeval.live.audit.samples import Sample, prerequisites, samples
from replayeval.live.audit.steps import A, Actor
from replayeval.live.case import LiveCase
from replayeval.live.session import LiveSession
from replayeval.runner import evidence
from replayeval.runner.project import Job, Project
from replayeval.runner.replaying import stored_cassette
from replayeval.runner.workers import Cancelled
from replayeval.service.state import Address, Document, with_ids


def samples_for(project: Project, service: str, jobs: Sequence[Job]) -> dict[str, Sample]:
    """Return a sample of each declared kind, from what the cases give and their agents wrote."""
    written: list[tuple[Address, Document]] = []
    for job in jobs:
        states: list[Mapping[Address, Json]] = [job.planned.given]
        for run in stored_cassette(job).runs:
            states += [run.seeded, *(s.changes for s in run.steps if isinstance(s, ServiceStep))]
        for state in states:
            share = project.catalog.share_of(service, state)
            written += [
                (at, value if isinstance(value, dict) else {}) for at, value in share.items()
            ]
    return samples(evidence.declared_kinds(project, service), written)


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
        """Make one item as a seed would, so that a kind's first-write check is passed in full."""
        kinds = self.project.catalog.descriptions[service].resources
        with self.case(service) as case:
            actor = Actor(case.routes, kinds)
            for address in (*prerequisites(case.routes, samples, kind), samples[kind].address(A)):
                fields = with_ids(
                    samples[address.kind].least(), lambda to: case.id_of(actor.actual(to))
                )
                case.seed(actor.actual(address), fields)
