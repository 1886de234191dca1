"""Live traffic on its way into the service files."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from replayeval.core.http import Exchange, Response
from replayeval.core.http_format import kept_request, kept_response
from replayeval.learning.store import learned_with, update_service_file
from replayeval.runner.project import Project
from replayeval.service.description import ServiceDescription
from replayeval.suite.catalog import Catalog
from replayeval.suite.variables import reserved_url

Histories: TypeAlias = Mapping[str, Sequence[Exchange]]


def teach(project: Project, service: str, histories: Histories) -> ServiceDescription:
    """Add live histories, with real values in them, to a service's file and to the project."""
    description = update_service_file(
        project.source.service_file(service),
        project.declared[service],
        reserved_url(service),
        _scrubbed(project, service, histories),
    )
    project.catalog = project.catalog_with({**project.catalog.descriptions, service: description})
    return description


def preview(project: Project, histories: Mapping[str, Histories]) -> Catalog:
    """Return what would be known with these histories of each service. Writes nothing."""
    descriptions = dict(project.catalog.descriptions)
    for service, labelled in histories.items():
        if labelled:
            descriptions[service] = learned_with(
                project.source.service_file(service),
                project.declared[service],
                reserved_url(service),
                _scrubbed(project, service, labelled),
            )
    return project.catalog_with(descriptions)


def declared_kinds(project: Project, service: str) -> ServiceDescription:
    """Return all that is known of a service, less the kinds that nobody declared."""
    known, declared = project.catalog.descriptions[service], project.declared[service].resources
    if known.resources.keys() == declared.keys():
        return known
    values = {name: getattr(known, name) for name in type(known).model_fields}
    values["resources"] = {name: known.resources[name] for name in declared}
    return ServiceDescription.model_construct(known.model_fields_set, **values)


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
