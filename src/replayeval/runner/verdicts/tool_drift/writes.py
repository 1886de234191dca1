"""The writes whose effect no state shows.

They are of two sorts. A notification, a reload or anything else that no adapter understands must
be sent as often as it was. A write to a resource that the case knows nothing of changes nothing in
the mock, where the resource is absent, and may change anything on the real service.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TypeAlias

from replayeval.adapters.values import Group, Meaning
from replayeval.cassette.recording import HttpStep, ServiceStep
from replayeval.core.diff import show
from replayeval.core.http import READ_METHODS, Response
from replayeval.core.http_format import parse_body
from replayeval.core.jsontext import Json
from replayeval.core.route_patterns import matches_route
from replayeval.runner.routing.side_traffic import is_sign_in
from replayeval.runner.verdicts.tool_drift.activity import (
    Activity,
    RequestStep,
    ToolDrift,
    named,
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
    missing = list(_side_writes(recorded, services))
    extra = []
    for step in _side_writes(replayed, services):
        twin = next((old for old in missing if likeness.alike(_sent(old), _sent(step))), None)
        if twin is None:
            extra.append(step)
        else:
            missing.remove(twin)
    for step in extra:
        twin = next((old for old in missing if route_of(old) == route_of(step)), None)
        if twin is None:
            yield ToolDrift(f"{named(step)} was sent more often than in the recording")
            continue
        missing.remove(twin)
        details = [f"recorded {show(_content(twin), 200)}", f"now {show(_content(step), 200)}"]
        yield ToolDrift(f"{named(step)} carried something else", details, twin)
    for step in missing:
        yield ToolDrift(f"{named(step)} was not sent", [], step)


def blind_write_drift(recorded: Activity, replayed: Activity, given: Given) -> Iterator[ToolDrift]:
    known = {*_resources(recorded), *_resources(replayed)}
    known.update(replayed.catalog.locate(at) for at in given if replayed.catalog.knows(at))
    for step, meaning in recorded.understood():
        targets = (*meaning.reads, *_targets(recorded, step, meaning))
        known.update((step.service, target) for target in targets)
    for step, meaning in replayed.understood():
        for target in _targets(replayed, step, meaning):
            if (step.service, target) not in known:
                advice = f"The case does not say what is at {target}, so its effect is not known."
                yield ToolDrift(f"{named(step)} is a write that the recording lacks", [advice])
                break


def _side_writes(activity: Activity, services: Mapping[str, Service]) -> Iterator[RequestStep]:
    for step in activity.requests:
        if not isinstance(step.response, Response) or is_sign_in(step):
            continue
        meaning = activity.meaning(step)
        if meaning.is_read if meaning else step.request.method in READ_METHODS:
            continue
        if isinstance(step, HttpStep):
            # A redirect is often the answer to a form that was accepted.
            if step.response.status < 400:
                yield step
        elif step.service in services:
            is_let_through = matches_route(step.request, services[step.service].allow_live)
            is_in_state = meaning and (step.changes or not (meaning.action or is_let_through))
            adapter = activity.catalog.adapters[step.service]
            if not is_in_state and adapter.succeeded(step.request, step.response):
                yield step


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
    for state in states + [step.changes for step in activity.service_steps]:
        present = {at: document for at, document in state.items() if document is not None}
        held |= present
        for address in filter(catalog.knows, present):
            service, local = catalog.locate(address)
            yield service, Address(local.kind, _ids(activity, address, held))


def _ids(activity: Activity, address: Address, held: State) -> tuple[str, ...]:
    keys = list(address.keys)
    for each in (*activity.catalog.ancestors(address), address):
        if each in held and activity.catalog.kind(each).named_by:
            keys[len(each.keys) - 1] = str(activity.catalog.id_in(each, held[each]))
    return tuple(keys)


def _targets(activity: Activity, step: ServiceStep, meaning: Meaning) -> list[Address | Group]:
    """Return what must be known for the mock's answer to a write to be the service's too."""
    adapter = activity.catalog.adapters[step.service]
    parents = [parent for group, _ in meaning.creates for parent in adapter.ancestors(group)]
    return [*meaning.writes, *meaning.deletes, *parents]
