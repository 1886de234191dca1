"""The writes whose effect no state shows.

A side write is a notification, a reload or anything else that no adapter understands. It must be
sent as often as it was, and carry the same.

A blind write goes to a resource that the case knows nothing of. It changes nothing in the mock,
where the resource is absent, and may change anything on the real service. A new `DELETE
/configs/legacy` gets 404 here, and so would pass every check.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TypeAlias

from replayeval.adapters.values import Group, Meaning
from replayeval.cassette.recording import HttpStep, ServiceStep
from replayeval.core.diff import show
from replayeval.core.http import Response
from replayeval.core.http_format import parse_body
from replayeval.core.jsontext import Json
from replayeval.core.route_patterns import matches_route
from replayeval.runner.routing.side_traffic import is_sign_in
from replayeval.runner.verdicts.tool_drift.activity import (
    Activity,
    RequestStep,
    ToolDrift,
    label_of,
    route_of,
)
from replayeval.runner.verdicts.tool_drift.likeness import Likeness
from replayeval.service.state import Address, Given, State
from replayeval.suite.service import Service

Target: TypeAlias = tuple[str, Address | Group]
"""A service, and something in it."""


def side_write_drift(
    recorded: Activity,
    replayed: Activity,
    likeness: Likeness,
    services: Mapping[str, Service],
) -> Iterator[ToolDrift]:
    """Yield each side write that is new, is missing, or carried something else."""
    missing = list(_side_writes(recorded, services))
    extra = []
    for step in _side_writes(replayed, services):
        counterpart = next(
            (old for old in missing if likeness.alike(_sent(old), _sent(step))), None
        )
        if counterpart is None:
            extra.append(step)
        else:
            missing.remove(counterpart)

    # A write that is left over on each side of one route is the same write, with new content.
    for step in extra:
        counterpart = next((old for old in missing if route_of(old) == route_of(step)), None)
        if counterpart is None:
            yield ToolDrift(f"{label_of(step)} was sent more often than in the recording")
            continue
        missing.remove(counterpart)
        details = [
            f"recorded {show(_content(counterpart), 200)}",
            f"now {show(_content(step), 200)}",
        ]
        yield ToolDrift(f"{label_of(step)} carried something else", details, counterpart)
    for step in missing:
        yield ToolDrift(f"{label_of(step)} was not sent", [], step)


def blind_write_drift(recorded: Activity, replayed: Activity, given: Given) -> Iterator[ToolDrift]:
    """Yield each write to a resource of which neither the case nor its recording tells."""
    known = {*_resources(recorded), *_resources(replayed)}
    known.update(map(replayed.catalog.locate, filter(replayed.catalog.knows, given)))
    for step, meaning in recorded.understood():
        for target in (*meaning.reads, *_targets(recorded, step, meaning)):
            known.add((step.service, target))

    for step, meaning in replayed.understood():
        for target in _targets(replayed, step, meaning):
            if (step.service, target) not in known:
                advice = f"The case does not say what is at {target}, so its effect is not known."
                yield ToolDrift(f"{label_of(step)} is a write that the recording lacks", [advice])
                break


def _side_writes(activity: Activity, services: Mapping[str, Service]) -> Iterator[RequestStep]:
    """Yield the writes that were accepted, and whose effect is not in the state."""
    for step in activity.requests:
        if not isinstance(step.response, Response) or is_sign_in(step) or activity.is_read(step):
            continue
        if isinstance(step, HttpStep):
            # A redirect is often the answer to a form that was accepted.
            if step.response.status < 400:
                yield step
        elif step.service in services:
            is_in_state = _shows_in_state(step, activity.meaning(step), services[step.service])
            adapter = activity.catalog.adapters[step.service]
            if not is_in_state and adapter.succeeded(step.request, step.response):
                yield step


def _shows_in_state(step: ServiceStep, meaning: Meaning | None, service: Service) -> bool:
    """Return whether comparing states is enough to judge a write."""
    if meaning is None:
        return False
    if step.changes:
        return True
    # An ordinary write that changed nothing did nothing. An action may have done anything.
    return not (meaning.action or matches_route(step.request, service.allow_live))


def _sent(step: RequestStep) -> Json:
    return [*route_of(step), _content(step)]


def _content(step: RequestStep) -> Json:
    request = step.request
    body = parse_body(request.body, request.headers)[1]
    query = sorted(map(list, request.query))
    return {"query": query, "body": body} if query else body


def _resources(activity: Activity) -> Iterator[Target]:
    """Yield every resource that a run held at some time, by the id that requests use for it."""
    catalog = activity.catalog
    held: State = {}
    states: list[Mapping[Address, Json]] = [activity.before]
    states += [step.changes for step in activity.service_steps]
    for state in states:
        present = {address: document for address, document in state.items() if document is not None}
        held |= present
        for address in filter(catalog.knows, present):
            service, local = catalog.locate(address)
            yield service, Address(local.kind, _ids(activity, address, held))


def _ids(activity: Activity, address: Address, held: State) -> tuple[str, ...]:
    """Return an address's keys, with the id that the service chose in place of each name."""
    keys = list(address.keys)
    for each in (*activity.catalog.ancestors(address), address):
        if each in held and activity.catalog.kind(each).named_by:
            keys[len(each.keys) - 1] = str(activity.catalog.id_in(each, held[each]))
    return tuple(keys)


def _targets(activity: Activity, step: ServiceStep, meaning: Meaning) -> list[Address | Group]:
    """Return what must be known for the mock's answer to a write to be the service's too."""
    adapter = activity.catalog.adapters[step.service]
    targets = [*meaning.writes, *meaning.deletes]
    for group, _ in meaning.creates:
        targets += adapter.ancestors(group)
    return targets
