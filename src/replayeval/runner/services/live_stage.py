"""A run's services, live: seeded for real, guarded, and journalled for undo."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator, Mapping

from replayeval.adapters.adapter import Adapter
from replayeval.adapters.scratch import is_scratch
from replayeval.core.errors import InvalidValue
from replayeval.core.http import Exchange
from replayeval.core.secrets.redaction import Redactor
from replayeval.live.case import LiveCase
from replayeval.live.connection import Connection
from replayeval.live.errors import SeedFailed
from replayeval.live.session import LiveSession
from replayeval.runner.commands.evidence import Evidence, declared_kinds, tools_headers
from replayeval.runner.loading.adapter_rehearsal import rehearse_adapters
from replayeval.runner.loading.project import Job, Project
from replayeval.runner.loading.reference_data import named_in_examples
from replayeval.runner.result import CENSUS
from replayeval.runner.routing.own_transport import socket_of
from replayeval.runner.services.stage import Stage
from replayeval.service.state import Address, Changes, Given, State, with_ids
from replayeval.suite.seeding import seeding_order, stacked
from replayeval.suite.service import Tls

STATE_FOLDER = ".replayeval"


def live_adapter(project: Project, service: str) -> Adapter:
    """Return a new adapter for a live command. It knows only the kinds that are declared."""
    learns = service in project.catalog.descriptions
    return project.new_adapter(service, declared_kinds(project, service) if learns else None)


def live_services(
    project: Project, *, like_tools: bool = False
) -> dict[str, tuple[Connection, Adapter]]:
    """`like_tools` asks for answers in the form in which the recorded tools got theirs."""
    return {
        name: (_connection(project, name, like_tools), live_adapter(project, name))
        for name in project.suite.services
    }


def _connection(project: Project, name: str, like_tools: bool) -> Connection:
    service, endpoint = project.suite.services[name], project.endpoints.by_name[name]
    tls, directory = service.tls or Tls(), project.source.directory
    lent = [text.removeprefix(f"{name}.") for text in (*service.borrow, *project.options.borrow)]
    return Connection(
        name=name,
        url=endpoint.url,
        headers={**(tools_headers(project, name) if like_tools else {}), **endpoint.headers},
        borrow=tuple(lent),
        allow_live=tuple(service.allow_live),
        secret=tuple(service.secret),
        verify=str(directory / tls.verify) if isinstance(tls.verify, str) else tls.verify,
        cert=tls.cert and str(directory / tls.cert),
        timeout=service.timeout,
        socket=socket_of(project, name),
        auth=_auth(project, name),
        others_write=service.others_write,
    )


def _auth(project: Project, name: str) -> object:
    import httpx

    if (reference := project.suite.services[name].auth) is None:
        return None
    with project.source.at("services", name, "auth"):
        auth = project.code.value(reference)
        if not isinstance(auth, httpx.Auth):
            found = (
                "a class; name an instance of it" if isinstance(auth, type) else "something else"
            )
            raise InvalidValue(f"`auth` must be an httpx.Auth, and {reference} is {found}")
    return auth


@contextlib.contextmanager
def live_session(
    project: Project, not_undone: list[str], notes: list[str], *, like_tools: bool = False
) -> Iterator[LiveSession]:
    """Open a suite's live services. What the closing census finds is added to the two lists."""
    rehearse_adapters(project)
    folder = project.source.directory / STATE_FOLDER
    services = live_services(project, like_tools=like_tools)
    session = LiveSession(folder, project.suite.name, services)
    try:
        with session:
            yield session
    finally:
        scrubbed = project.scrubber.for_one_run().text
        not_undone += [CENSUS + scrubbed(line) for line in session.census.differences]
        notes += [CENSUS + scrubbed(line) for line in session.census.notes]


def check_given(job: Job, state: Given, session: LiveSession) -> None:
    """Raise `UsageError` if seeding would touch what is not ours. Writes nothing."""
    catalog = job.project.catalog
    given = stacked(catalog, job.planned.given, state)
    named = dict.fromkeys([*given, *job.planned.expected_addresses])
    for service in catalog.adapters:
        session.include(service, catalog.share_of(service, named))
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
        self.backends = {service: session.case(service) for service in self.catalog.adapters}

    def seed(self) -> None:
        self._meet(named_in_examples(self.catalog))
        for address, declared in seeding_order(self.catalog, self._declared).items():
            if self._job.project.cancelled.is_set():
                return
            service, local = self.catalog.locate(address)
            backend, implied = self.backends[service], address not in self._declared
            backend.seed(local, with_ids(declared, self.id_of), implied=implied)
            if not (implied and local in backend.found):
                self.given[address] = declared
        # Unless what the checks name is looked up, `absent` would hold of anything never read.
        self._meet(sorted(self._job.planned.expected_addresses - self._declared.keys()))
        if self.watcher:
            self.watcher.in_state()

    def _meet(self, addresses: Iterable[Address]) -> None:
        """Read these resources, if they exist, so that they count among what was `found`."""
        for address in addresses:
            service, local = self.catalog.locate(address)
            with contextlib.suppress(KeyError, SeedFailed):
                self.backends[service].id_of(local)

    def found(self) -> State:
        found: State = {}
        for service, backend in self.backends.items():
            found |= self.catalog.qualified(service, backend.found)
        return {address: value for address, value in found.items() if address not in self.given}

    def await_accepted_writes(self) -> dict[str, Changes]:
        return {
            service: self.catalog.qualified(service, backend.await_accepted_writes())
            for service, backend in self.backends.items()
        }

    def others(self) -> dict[str, int]:
        counts = {}
        for service, backend in self.backends.items():
            for kind, count in backend.others().items():
                counts[self.catalog.name_of(service, kind)] = count
        return counts

    def histories(self) -> dict[str, dict[str, list[Exchange]]]:
        """Return each service's traffic so far, by label, for learning."""
        label = f"case {self._job.case.name}"
        return {
            service: self._session.checks(service) | _labelled(label, case.history)
            for service, case in self.backends.items()
            if service in self.catalog.descriptions
        }

    def generated_fields(self, before: State, after: State) -> Mapping[str, frozenset[str]]:
        if self._evidence is None:
            return super().generated_fields(before, after)
        # On a first recording, only this very run can say which fields the service makes up.
        return self._evidence.generated_fields(self.histories(), before, after, self.redactor())

    def redactor(self) -> Redactor | None:
        """Return what knows the stored secrets in this run's histories, if an adapter has any."""
        if self.watcher is None:
            return None
        set_aside: State = {}
        for service, backend in self.backends.items():
            set_aside |= self.catalog.qualified(service, backend.set_aside)
        return self.watcher.redactor_with(set_aside)


def _labelled(label: str, history: list[Exchange]) -> dict[str, list[Exchange]]:
    # Undo may look again for a check's scratch items, which says nothing about the case.
    own = [each for each in history if not is_scratch(each.request.path.rpartition("/")[2])]
    return {label: own} if own else {}
