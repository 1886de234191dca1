"""`probe`: fetch the telling examples that the recordings lack, with scratch items."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from replayeval.adapters.declared.adapter import DeclaredAdapter
from replayeval.adapters.declared.probing.questions import questions
from replayeval.adapters.declared.probing.samples import Sample, reference_data, samples
from replayeval.adapters.declared.probing.steps import Actor, Step
from replayeval.adapters.scratch import scratch_name
from replayeval.adapters.simulation import DEFAULT_BASE_URL
from replayeval.core.errors import UsageError
from replayeval.core.http import Exchange, Request
from replayeval.live.signals import interruptible
from replayeval.runner import evidence
from replayeval.runner.audit.scratch import Scratchpad, meet_reference_data, written_by
from replayeval.runner.live_stage import live_adapter, live_session
from replayeval.runner.options import OFFLINE, Mode
from replayeval.runner.project import Project, SuiteReference, open_project
from replayeval.runner.workers import Cancelled
from replayeval.service.state import EXISTS, Answer


@dataclass(frozen=True, slots=True)
class ProbedKind:
    service: str
    kind: str
    sent: int
    open_before: int
    """How many of these requests the mock would have refused."""
    open_now: int
    file: Path


@dataclass(slots=True)
class Probed:
    kinds: list[ProbedKind] = field(default_factory=list)
    not_sent: list[str] = field(default_factory=list)
    not_undone: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    interrupted: bool = False


def planned_requests(suite: SuiteReference) -> Iterator[tuple[str, str, list[Request]]]:
    """Yield each service and kind with its requests. Sends nothing, and needs no credentials."""
    with open_project(suite, OFFLINE) as project:
        for service, made in _samples(project).items():
            adapter = _learning_adapter(project, service)
            for kind in made:
                rehearsed = _rehearsed(adapter, made, questions(adapter, made, kind))
                yield service, kind, [request for request, _ in rehearsed]


def probe(suite: SuiteReference) -> Probed:
    probed, cancelled = Probed(), threading.Event()
    with open_project(suite, Mode(service_live=True)) as project, interruptible(cancelled):
        project.cancelled = cancelled
        made = _samples(project)
        for service in project.suite.services:
            if service not in project.catalog.descriptions:
                probed.notes.append(f"{service}: its adapter answers for it, so it needs no probe")
        with (
            live_session(project, probed.not_undone, probed.notes) as session,
            contextlib.suppress(Cancelled),
        ):
            pad = Scratchpad(project, session, probed.not_undone)
            for service in made:
                _probe_service(pad, service, made[service], probed)
    probed.interrupted = cancelled.is_set()
    return probed


def _learning_adapter(project: Project, service: str) -> DeclaredAdapter:
    adapter = live_adapter(project, service)
    assert isinstance(adapter, DeclaredAdapter)
    return adapter


def _samples(project: Project) -> dict[str, dict[str, Sample]]:
    jobs, learning = project.jobs(), project.catalog.descriptions
    found = {
        service: samples(_learning_adapter(project, service), written_by(project, service, jobs))
        for service in learning
    }
    if not any(found.values()) and len(learning) == len(project.suite.services):
        raise UsageError("there is nothing to probe: no service declares `resources`")
    return {service: made for service, made in found.items() if made}


def _probe_service(pad: Scratchpad, service: str, made: dict[str, Sample], probed: Probed) -> None:
    project = pad.project
    before = _learning_adapter(project, service)
    asked = {kind: questions(before, made, kind) for kind in made}
    histories: dict[str, list[Exchange]] = {}
    sent = dict.fromkeys(asked, 0)
    for kind, steps in asked.items():
        pad.check_kind(service, made, kind)
        with pad.case(service) as case:
            assert isinstance(case.adapter, DeclaredAdapter)
            meet_reference_data(case, made)
            actor = Actor(case.adapter, scratch_name())
            actor.meet(case.snapshot())
            for step in steps:
                if not project.cancelled.is_set() and (request := actor.request(step)):
                    answer = case.answer(request, own=True)
                    actor.note(step, answer.response, answer.changes)
                    sent[kind] += answer.source != "refused"
                    if answer.source == "refused":
                        probed.not_sent.append(project.scrubber.text(f"{request}: {answer.reason}"))
        histories[f"probe {kind}"] = case.history
    evidence.teach(project, service, {**pad.session.checks(service), **histories})
    after, file = _learning_adapter(project, service), project.source.service_file(service)
    for kind, steps in asked.items():
        refused = (_open(adapter, made, steps) for adapter in (before, after))
        probed.kinds.append(
            ProbedKind(service, kind, sent[kind], next(refused), next(refused), file)
        )


def _rehearsed(
    adapter: DeclaredAdapter, made: dict[str, Sample], steps: list[Step]
) -> Iterator[tuple[Request, Answer]]:
    mock, actor = adapter.simulation(DEFAULT_BASE_URL, {}), Actor(adapter, None)
    for address in reference_data(adapter, made):
        actor.meet(mock.seed(address, EXISTS))
    for step in steps:
        if request := actor.request(step):
            answer = mock.answer(request)
            actor.note(step, answer.response, answer.changes)
            yield request, answer


def _open(adapter: DeclaredAdapter, made: dict[str, Sample], steps: list[Step]) -> int:
    return sum(answer.source == "unknown" for _, answer in _rehearsed(adapter, made, steps))
