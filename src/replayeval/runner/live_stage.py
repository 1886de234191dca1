"""A run's services, live: seeded for real, guarded, and journalled for undo."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping

from replayeval.core.http import Exchange
from replayeval.live.case import LiveCase
from replayeval.live.connection import Connection
from replayeval.live.errors import SeedFailed
from replayeval.live.remote import is_scratch
from replayeval.live.session import LiveSession
from replayeval.runner.evidence import Evidence, declared_kinds
from replayeval.runner.project import Job, Project
from replayeval.runner.stage import Stage
from replayeval.service.state import Given, State, with_ids
from replayeval.suite.seeding import seeding_order, stacked
from replayeval.suite.service import Tls

STATE_FOLDER = ".replayeval"


def connections(project: Project) -> dict[str, Connection]:
    made = {}
    for name, service in project.suite.services.items():
        endpoint, tls = project.endpoints.by_name[name], service.tls or Tls()
        directory = project.source.directory
        lent = [
            text.removeprefix(f"{name}.") for text in (*service.borrow, *project.options.borrow)
        ]
        made[name] = Connection(
            name=name,
            url=endpoint.url,
            headers=endpoint.headers,
            borrow=tuple(lent),
            allow_live=tuple(service.allow_live),
            secret=tuple(service.secret),
            verify=str(directory / tls.verify) if isinstance(tls.verify, str) else tls.verify,
            cert=tls.cert and str(directory / tls.cert),
            timeout=service.timeout,
        )
    return made


def live_session(project: Project) -> LiveSession:
    # The guard goes by what people declared. A kind that was only learned is not theirs to write.
    services = {
        name: (connection, declared_kinds(project, name))
        for name, connection in connections(project).items()
    }
    return LiveSession(project.source.directory / STATE_FOLDER, project.suite.name, services)


def check_given(job: Job, state: Given, session: LiveSession) -> None:
    """Raise `UsageError` if seeding would touch what is not ours. Writes nothing."""
    catalog = job.project.catalog
    given = stacked(catalog, job.planned.given, state)
    for service in catalog.descriptions:
        if share := catalog.share_of(service, given):
            session.check_given(service, share)


class LiveStage(Stage):
    live = True
    backends: dict[str, LiveCase]

    def __init__(
        self, job: Job, state: Given, session: LiveSession, evidence: Evidence | None = None
    ) -> None:
        """`state` is the cassette's, and goes on top of the case's `given`."""
        self._job, self._session, self._evidence = job, session, evidence
        self.catalog = job.project.catalog
        self._declared = stacked(self.catalog, job.planned.given, state)
        self.given = {}
        self.backends = {service: session.case(service) for service in self.catalog.descriptions}

    def seed(self) -> None:
        for address, declared in seeding_order(self.catalog, self._declared).items():
            if self._job.project.cancelled.is_set():
                return
            service, local = self.catalog.locate(address)
            backend, implied = self.backends[service], address not in self._declared
            backend.seed(local, with_ids(declared, self.id_of), implied=implied)
            if not (implied and local in backend.found):
                self.given[address] = declared
        self._meet_expected()

    def _meet_expected(self) -> None:
        """Look up what the checks name, or `absent` would hold of anything that was never read."""
        for address in sorted(self._job.planned.expected_addresses - self._declared.keys()):
            service, local = self.catalog.locate(address)
            with contextlib.suppress(KeyError, SeedFailed):
                self.backends[service].id_of(local)

    def found(self) -> State:
        found: State = {}
        for service, backend in self.backends.items():
            found |= self.catalog.qualified(service, backend.found)
        return {address: value for address, value in found.items() if address not in self.given}

    def histories(self) -> dict[str, dict[str, list[Exchange]]]:
        """Return each service's traffic so far, by label, for learning."""
        label = f"case {self._job.case.name}"
        return {
            service: self._session.checks(service) | _labelled(label, case.history)
            for service, case in self.backends.items()
        }

    def generated_fields(self, before: State, after: State) -> Mapping[str, frozenset[str]]:
        if self._evidence is None:
            return super().generated_fields(before, after)
        # On a first recording, only this very run can say which fields the service makes up.
        return self._evidence.generated_fields(self.histories(), before, after)


def _labelled(label: str, history: list[Exchange]) -> dict[str, list[Exchange]]:
    # Undo may look again for a check's scratch items, which says nothing about the case.
    own = [each for each in history if not is_scratch(each.request.path.rpartition("/")[2])]
    return {label: own} if own else {}
