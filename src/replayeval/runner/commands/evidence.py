"""Live traffic on its way into the service files.

A history is the exchanges of one run or one check, in order, under a label. It is scrubbed and rid
of other people's items, replaces the stored history with its label, and the rules are learned anew.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from replayeval.adapters.declared.soft_misses import is_soft_miss
from replayeval.core.aliases import reserved_url
from replayeval.core.diff import MISSING, same
from replayeval.core.http import Exchange, Response
from replayeval.core.http_format import kept_request, kept_response
from replayeval.core.jsontext import Json, canonical
from replayeval.core.secrets.redaction import Redactor
from replayeval.learning.files.evidence import PROBE, History, is_large_read
from replayeval.learning.files.other_people import without_other_peoples_items
from replayeval.learning.files.service_file import Update, rebased, relearn, stored_in
from replayeval.learning.histories.negotiation import ACCEPT, tools_accept
from replayeval.runner.loading.project import Project
from replayeval.service.calls import content
from replayeval.service.description import ServiceDescription
from replayeval.service.documents import followers
from replayeval.service.fields import leaves, steps, value_at
from replayeval.service.prior import with_prior
from replayeval.service.state import Address, State
from replayeval.suite.catalog import Catalog

Histories: TypeAlias = Mapping[str, Sequence[Exchange]]
"""One service's histories, by label."""


class _UnsentChange(NamedTuple):
    """A field that got a value which no request sent, so that the service may have made it up."""

    kind: str
    field: str
    in_update: bool
    """A field is looked at again after an update, since a counter seems a default until then."""


def teach(project: Project, service: str, histories: Histories) -> ServiceDescription:
    """Add live histories, with real values in them, to a service's file and to the project."""
    scrubbed = _scrubbed(project, service, histories)
    _adopt(project, service, _relearned(project, service, scrubbed))
    return project.catalog.descriptions[service]


def tools_headers(project: Project, service: str) -> dict[str, str]:
    """Return the headers that make a service answer our requests as it answers the tools'."""
    if service not in project.catalog.descriptions:
        return {}
    _, histories = stored_in(project.source.service_file(service))
    recorded = [each.exchanges for label, each in histories.items() if not label.startswith(PROBE)]
    accept = tools_accept(itertools.chain(*recorded))
    return {ACCEPT: accept} if accept else {}


class Evidence:
    """The live traffic of one `record` command.

    Learning reads all the evidence, so it is done when the command ends. It is done earlier only
    where a case needs it: for a service that has no file yet, and for a field that seems to be
    the service's own doing and that no rule knows.
    """

    def __init__(self, project: Project) -> None:
        self._project = project
        self._unlearned: dict[str, dict[str, Sequence[Exchange]]] = {}
        """The scrubbed histories that the service files lack, by service and label."""
        self._examined: set[_UnsentChange] = set()
        self._taken: dict[tuple[str, str], list[Exchange]] = {}
        """Each history as it was last scrubbed. Every run brings the first-write checks again."""

    def generated_fields(
        self,
        histories: Mapping[str, Histories],
        before: State,
        after: State,
        redactor: Redactor | None,
    ) -> Mapping[str, frozenset[str]]:
        """Return the fields that services make up, going by a run that is not over yet too."""
        project = self._project
        suspects = set(_unsent_changes(project.catalog, histories, before, after)) - self._examined
        self._examined |= suspects
        services = {project.catalog.locate(Address(each.kind, ()))[0] for each in suspects}
        for service in services:
            self._take(service, histories.get(service, {}), redactor)
            update = _relearned(project, service, self._unlearned.get(service, {}))
            known = project.catalog.descriptions[service]
            now = with_prior(update.description, project.documented.get(service, {}))
            # The case's cassette cannot be replayed without these, should the command be killed.
            if _services_own(now) != _services_own(known):
                _adopt(project, service, update)
        return project.catalog.generated_fields

    def add(self, histories: Mapping[str, Histories], redactor: Redactor | None) -> None:
        """Take in a finished run. `redactor` knows the secrets that it met in a store."""
        for service, labelled in histories.items():
            self._take(service, labelled, redactor)
            is_first = not self._project.source.service_file(service).exists()
            if is_first and service in self._unlearned:
                self._learn(service)

    def save(self) -> None:
        for service in list(self._unlearned):
            self._learn(service)

    def _take(self, service: str, histories: Histories, redactor: Redactor | None) -> None:
        """Scrub the histories that are new or have grown, and keep them until they are learned."""
        new = {}
        for label, history in histories.items():
            exchanges = list(history)
            if self._taken.get((service, label)) != exchanges:
                self._taken[service, label] = new[label] = exchanges
        if new:
            scrubbed = _scrubbed(self._project, service, new, redactor)
            self._unlearned.setdefault(service, {}).update(scrubbed)

    def _learn(self, service: str) -> None:
        update = _relearned(self._project, service, self._unlearned.pop(service))
        _adopt(self._project, service, update)


def _services_own(description: ServiceDescription) -> object:
    """Return what tells a check which changes are the service's own doing."""
    kinds = description.resources.items()
    return description.generated_fields(), {name: set(kind.derived) for name, kind in kinds}


def _unsent_changes(
    catalog: Catalog, histories: Mapping[str, Histories], before: State, after: State
) -> Iterator[_UnsentChange]:
    """Yield each field that got a value which no request sent, and which no rule explains."""
    sent: set[tuple[tuple[str, ...], str]] = set()
    for labelled in histories.values():
        for exchange in itertools.chain(*labelled.values()):
            for field, value in leaves(content(exchange.request)):
                sent.update(_unwrapped_forms(field, value))

    for address, document in after.items():
        old = before.get(address, {})
        kind = None if document == old else catalog.rules(address)
        if kind is None:
            continue
        explained = kind.server_fields | followers(kind, document)
        for field, value in leaves(document):
            has_rule = field in explained or same(value_at(kind.defaults, field), value)
            is_new = not same(value_at(old, field), value)
            if is_new and not has_rule and (steps(field), canonical(value)) not in sent:
                yield _UnsentChange(address.kind, field, in_update=address in before)


def _unwrapped_forms(field: str, value: Json) -> Iterator[tuple[tuple[str, ...], str]]:
    """Yield a sent field as an item may hold it, whichever outer steps are only an envelope."""
    path = steps(field) if value is not MISSING else ()
    yield from ((path[start:], canonical(value)) for start in range(len(path)))


def declared_kinds(project: Project, service: str) -> ServiceDescription:
    """Return all that is known of a service, less the kinds that nobody declared."""
    known, declared = project.catalog.descriptions[service], project.declared[service].resources
    if known.resources.keys() == declared.keys():
        return known
    values = {name: getattr(known, name) for name in type(known).model_fields}
    values["resources"] = {name: known.resources[name] for name in declared}
    return ServiceDescription.model_construct(known.model_fields_set, **values)


def _relearned(project: Project, service: str, scrubbed: Histories) -> Update:
    """Learn from a suite's live traffic. A history replaces the stored one with its label."""
    base_url = reserved_url(service)
    histories = {
        label: History(rebased(exchanges, base_url), from_suite=True)
        for label, exchanges in scrubbed.items()
    }
    return relearn(
        project.source.service_file(service),
        histories,
        project.declared[service],
        prior=lambda _: project.documented.get(service, {}),
        keeps_prior=False,
    )


def _adopt(project: Project, service: str, update: Update) -> None:
    """Write a service's file, and have the project's later cases go by its new rules."""
    update.save()
    descriptions = {**project.catalog.descriptions, service: update.description}
    project.catalog = project.catalog_with(descriptions)


def _scrubbed(
    project: Project, service: str, histories: Histories, redactor: Redactor | None = None
) -> Histories:
    """Return histories as a service file may hold them: only our own items, and no secrets."""
    scrubber = project.scrubber.for_one_run()
    if redactor is not None:
        # No name or format gives a stored secret away, so only the run that met it knows of it.
        scrubber.redactor = redactor.copy()
    keep = project.endpoints.by_name[service].keep_headers

    def stored(exchange: Exchange) -> Exchange:
        response = scrubber.response(kept_response(exchange.response, keep))
        assert isinstance(response, Response)
        request = kept_request(exchange.request, (*keep, ACCEPT))
        return Exchange(scrubber.request(request), response)

    adapter = project.catalog.adapters[service]
    without_soft_misses = {
        label: [exchange for exchange in history if not is_soft_miss(adapter, exchange)]
        for label, history in histories.items()
    }
    ours = without_other_peoples_items(project.catalog.descriptions[service], without_soft_misses)
    kept = {
        label: [exchange for exchange in history if not is_large_read(exchange)]
        for label, history in ours.items()
    }
    # A secret that one exchange reveals must be hidden in the earlier ones too.
    for exchange in itertools.chain(*histories.values()):
        scrubber.redactor.notice_http(exchange.request)
        if not is_large_read(exchange):
            scrubber.redactor.notice_http(exchange.response)
    return {label: list(map(stored, history)) for label, history in kept.items()}
