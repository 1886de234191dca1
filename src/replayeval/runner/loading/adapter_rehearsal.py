"""Before a live command starts, users' adapters are tried on their own mocks."""

from __future__ import annotations

from replayeval.adapters.checked import is_users_own
from replayeval.adapters.rehearsal import rehearse
from replayeval.adapters.scratch import scratch_name
from replayeval.runner.loading.project import Project
from replayeval.service.state import Address, Document, merged_fields, references


def rehearse_adapters(project: Project) -> None:
    """Try each of the user's own adapters on its mock, or raise `AdapterMistake`. Sends nothing."""
    for service, adapter in project.catalog.adapters.items():
        # A declared service's mock is learned, and may not yet answer as an override expects.
        if not is_users_own(type(adapter)) or service in project.catalog.descriptions:
            continue
        for address, given in _samples(project, service):
            kind = adapter.kind_of(address)
            fields = merged_fields(kind.example, given)
            if not kind.read_only and not any(references(fields)):
                rehearse(project.new_adapter(service, None), address, fields)


def _samples(project: Project, service: str) -> list[tuple[Address, Document]]:
    """Return one resource of each kind, as a case gives it if any does."""
    samples: dict[str, tuple[Address, Document]] = {
        name: (Address(name, (scratch_name(),)), {})
        for name, kind in project.catalog.adapters[service].kinds.items()
        if len(kind.keys) == 1
    }
    for planned in project.cases:
        for address, declared in project.catalog.share_of(service, planned.given).items():
            if isinstance(declared, dict):
                samples[address.kind] = address, declared
    return list(samples.values())
