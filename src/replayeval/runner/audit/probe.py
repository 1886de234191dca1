"""`probe`: fetch the telling examples that the recordings lack, with scratch items."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from replayeval.core.errors import UsageError
from replayeval.core.http import Exchange, Request
from replayeval.live.audit.questions import questions
from replayeval.live.audit.samples import Sample
from replayeval.live.audit.steps import Actor, Step
from replayeval.live.routes import Routes
from replayeval.live.signals import interruptible
from replayeval.runner import evidence
from replayeval.runner.audit.scratch import Scratchpad, samples_for
from replayeval.runner.live_stage import live_session
from replayeval.runner.options import OFFLINE, Mode
from replayeval.runner.project import Project, SuiteReference, open_project
from replayeval.runner.workers import Cancelled
from replayeval.service.description import ServiceDescription
from replayeval.service.mock import Mock
from replayeval.service.state import Answer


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
    interrupted: bool = False


def planned_requests(suite: SuiteReference) -> Iterator[tuple[str, str, list[Request]]]:
    """Yield each service and kind with its requests. Sends nothing, and needs no credentials."""
    with open_project(suite, OFFLINE) as project:
        for service, samples in _samples(project).items():
            description = evidence.declared_kinds(project, service)
            for kind in samples:
                steps = questions(Routes.of(description), samples, kind)
                yield service, kind, [request for request, _ in _rehearsed(description, steps)]


def probe(suite: SuiteReference) -> Probed:
    probed, cancelled = Probed(), threading.Event()
    with open_project(suite, Mode(service_live=True)) as project, interruptible(cancelled):
        project.cancelled = cancelled
        samples = _samples(project)
        with live_session(project) as session, contextlib.suppress(Cancelled):
            pad = Scratchpad(project, session, probed.not_undone)
            for service in samples:
                _probe_service(pad, service, samples[service], probed)
    probed.interrupted = cancelled.is_set()
    return probed


def _samples(project: Project) -> dict[str, dict[str, Sample]]:
    jobs = project.jobs()
    found = {service: samples_for(project, service, jobs) for service in project.declared}
    if not any(found.values()):
        raise UsageError("there is nothing to probe: no service declares `resources`")
    return {service: samples for service, samples in found.items() if samples}


def _probe_service(
    pad: Scratchpad, service: str, samples: dict[str, Sample], probed: Probed
) -> None:
    project = pad.project
    before = evidence.declared_kinds(project, service)
    asked = {kind: questions(Routes.of(before), samples, kind) for kind in samples}
    histories: dict[str, list[Exchange]] = {}
    sent = dict.fromkeys(asked, 0)
    for kind, steps in asked.items():
        pad.check_kind(service, samples, kind)
        with pad.case(service) as case:
            actor = Actor(case.routes, before.resources)
            for step in steps:
                if not project.cancelled.is_set() and (request := actor.request(step)):
                    answer = case.answer(request, own=True)
                    actor.note(request, answer)
                    sent[kind] += answer.source != "refused"
                    if answer.source == "refused":
                        probed.not_sent.append(project.scrubber.text(f"{request}: {answer.reason}"))
        histories[f"probe {kind}"] = case.history
    evidence.teach(project, service, {**pad.session.checks(service), **histories})
    after, file = evidence.declared_kinds(project, service), project.source.service_file(service)
    probed.kinds += [
        ProbedKind(service, kind, sent[kind], _open(before, steps), _open(after, steps), file)
        for kind, steps in asked.items()
    ]


def _rehearsed(
    description: ServiceDescription, steps: list[Step]
) -> Iterator[tuple[Request, Answer]]:
    mock = Mock(description)
    actor = Actor(Routes.of(description), description.resources, readable=True)
    for step in steps:
        if request := actor.request(step):
            actor.note(request, answer := mock.answer(request))
            yield request, answer


def _open(description: ServiceDescription, steps: list[Step]) -> int:
    return sum(answer.source == "unknown" for _, answer in _rehearsed(description, steps))
