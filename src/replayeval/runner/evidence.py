"""Live traffic on its way into the service files."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from replayeval.core.aliases import reserved_url
from replayeval.core.diff import differences, format_path
from replayeval.core.http import Exchange, Response
from replayeval.core.http_format import kept_request, kept_response
from replayeval.learning.store import learned_with, update_service_file
from replayeval.runner.project import Project
from replayeval.service.description import ServiceDescription
from replayeval.service.state import State

Histories: TypeAlias = Mapping[str, Sequence[Exchange]]


def teach(project: Project, service: str, histories: Histories) -> ServiceDescription:
    """Add live histories, with real values in them, to a service's file and to the project."""
    description = update_service_file(*_lesson(project, service, histories))
    project.catalog = project.catalog_with({**project.catalog.descriptions, service: description})
    return description


class Evidence:
    """The live traffic of one recording, learned from as seldom as is safe: learning is slow."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._pending: dict[str, dict[str, Sequence[Exchange]]] = {}
        self._examined: set[tuple[str, str]] = set()
        self._is_needed = False

    def generated_fields(
        self, histories: Mapping[str, Histories], before: State, after: State
    ) -> Mapping[str, frozenset[str]]:
        """Return the fields that services make up, going by a run that is not over yet too."""
        changed = {
            (address.kind, format_path(difference.path))
            for address in before.keys() & after.keys()
            for difference in differences(before[address], after[address])
        }
        project = self._project
        if changed <= self._examined:
            return project.catalog.generated_fields
        self._examined |= changed
        self._is_needed = True
        descriptions = dict(project.catalog.descriptions)
        for service, labelled in histories.items():
            if labelled := {**self._pending.get(service, {}), **labelled}:
                descriptions[service] = learned_with(*_lesson(project, service, labelled))
        return project.catalog_with(descriptions).generated_fields

    def add(self, histories: Mapping[str, Histories]) -> None:
        """Take in a finished run. It is saved at once if a replay could not do without it."""
        for service, labelled in histories.items():
            if labelled:
                self._pending.setdefault(service, {}).update(labelled)
                self._is_needed |= not self._project.source.service_file(service).exists()
        if self._is_needed:
            self.save()

    def save(self) -> None:
        pending, self._pending, self._is_needed = self._pending, {}, False
        for service, labelled in pending.items():
            teach(self._project, service, labelled)


def declared_kinds(project: Project, service: str) -> ServiceDescription:
    """Return all that is known of a service, less the kinds that nobody declared."""
    known, declared = project.catalog.descriptions[service], project.declared[service].resources
    if known.resources.keys() == declared.keys():
        return known
    values = {name: getattr(known, name) for name in type(known).model_fields}
    values["resources"] = {name: known.resources[name] for name in declared}
    return ServiceDescription.model_construct(known.model_fields_set, **values)


def _lesson(
    project: Project, service: str, histories: Histories
) -> tuple[Path, ServiceDescription, str, Histories]:
    path, scrubbed = project.source.service_file(service), _scrubbed(project, service, histories)
    return path, project.declared[service], reserved_url(service), scrubbed


def _scrubbed(project: Project, service: str, histories: Histories) -> Histories:
    scrubber, keep = project.scrubber.for_one_run(), project.endpoints.by_name[service].keep_headers
    for history in histories.values():
        for exchange in history:
            scrubber.redactor.notice_http(exchange.request)
            scrubber.redactor.notice_http(exchange.response)

    def stored(exchange: Exchange) -> Exchange:
        response = scrubber.response(kept_response(exchange.response, keep))
        assert isinstance(response, Response)
        return Exchange(scrubber.request(kept_request(exchange.request, keep)), response)

    return {label: list(map(stored, history)) for label, history in histories.items()}
