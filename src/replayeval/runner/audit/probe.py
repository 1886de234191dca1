"""`probe`: fetch the telling examples that the recordings lack, with scratch items."""

from __future__ import annotations

import contextlib
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NoReturn

from replayeval.adapters.declared.adapter import DeclaredAdapter
from replayeval.adapters.declared.probing.questions import questions
from replayeval.adapters.declared.probing.samples import Sample, reference_data, samples
from replayeval.adapters.declared.probing.steps import Actor, ScratchStep
from replayeval.adapters.errors import Surprise
from replayeval.adapters.simulation import DEFAULT_BASE_URL
from replayeval.core.errors import UsageError, suggestion
from replayeval.core.http import Exchange, NoResponse, Request, Response
from replayeval.learning.files.evidence import PROBE
from replayeval.live.case import LiveCase
from replayeval.live.errors import SeedFailed
from replayeval.live.signals import interruptible
from replayeval.runner.audit.habits import actor_for, habits_of
from replayeval.runner.audit.scratch import Scratchpad, sent_to, written_by
from replayeval.runner.case.workers import Cancelled
from replayeval.runner.commands import evidence
from replayeval.runner.loading.project import Project, SuiteReference, open_project
from replayeval.runner.options import OFFLINE, Mode
from replayeval.runner.services.live_stage import live_adapter, live_session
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
    skipped: list[str] = field(default_factory=list)
    """The kinds that could not be written, each with the reason."""
    not_undone: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    interrupted: bool = False


def planned_requests(
    suite: SuiteReference, kinds: Sequence[str] = ()
) -> Iterator[tuple[str, str, list[Request]]]:
    """Yield each service and kind with its requests. Sends nothing, and needs no credentials."""
    with open_project(suite, OFFLINE) as project:
        samples = _samples(project)
        for service, chosen in _chosen(samples, kinds).items():
            adapter, made = _learning_adapter(project, service), samples[service]
            for kind in chosen:
                rehearsed = _rehearsed(adapter, made, questions(adapter, made, kind))
                yield service, kind, [request for request, _ in rehearsed]


def probe(suite: SuiteReference, kinds: Sequence[str] = ()) -> Probed:
    """Probe the named kinds, or all that are declared."""
    probed, cancelled = Probed(), threading.Event()
    with open_project(suite, Mode(service_live=True)) as project, interruptible(cancelled):
        project.cancelled = cancelled
        samples = _samples(project)
        chosen = _chosen(samples, kinds)
        for service in project.suite.services:
            if service not in project.catalog.descriptions:
                probed.notes.append(f"{service}: its adapter answers for it, so it needs no probe")
        with (
            live_session(project, probed.not_undone, probed.notes, like_tools=True) as session,
            contextlib.suppress(Cancelled),
        ):
            pad = Scratchpad(project, session, probed.not_undone)
            for service, names in chosen.items():
                _probe_service(pad, service, samples[service], names, probed)
    probed.interrupted = cancelled.is_set()
    if probed.skipped and not (probed.kinds or probed.not_undone):
        raise UsageError("\n".join(probed.skipped))
    return probed


def _chosen(samples: dict[str, dict[str, Sample]], kinds: Sequence[str]) -> dict[str, list[str]]:
    known = [kind for made in samples.values() for kind in made]
    for kind in kinds:
        if kind not in known:
            raise UsageError(f'there is no kind "{kind}" to probe{suggestion(kind, known)}')
    return {
        service: [kind for kind in made if not kinds or kind in kinds]
        for service, made in samples.items()
    }


def _learning_adapter(project: Project, service: str) -> DeclaredAdapter:
    adapter = live_adapter(project, service)
    assert isinstance(adapter, DeclaredAdapter)
    return adapter


def _samples(project: Project) -> dict[str, dict[str, Sample]]:
    jobs, learning = project.jobs(), project.catalog.descriptions
    found = {}
    for service in learning:
        written, sent = written_by(project, service, jobs), sent_to(service, jobs)
        found[service] = samples(_learning_adapter(project, service), written, sent)
    if not any(found.values()) and len(learning) == len(project.suite.services):
        raise UsageError("there is nothing to probe: no service declares `resources`")
    return {service: made for service, made in found.items() if made}


def _probe_service(
    pad: Scratchpad, service: str, made: dict[str, Sample], kinds: list[str], probed: Probed
) -> None:
    project = pad.project
    before = _learning_adapter(project, service)
    asked = {kind: questions(before, made, kind) for kind in kinds}
    histories: dict[str, list[Exchange]] = {}
    sent: Counter[str] = Counter()
    for kind, topics in asked.items():
        try:
            pad.check_kind(service, made, kind)
            habits = habits_of(pad, service, made, kind)
            for topic, steps in topics.items():
                with pad.case(service) as case:
                    sent[kind] += _ask(pad, case, actor_for(case, made, habits), steps, probed)
                histories[f"{PROBE}{kind} {topic}".strip()] = _without_repeats(case.history)
        except (SeedFailed, Surprise) as error:
            probed.skipped.append(project.scrubber.text(f"{service}: {kind}: {error}"))
    if not histories:
        return
    headers = evidence.tools_headers(project, service)
    as_sent = {label: _with_headers(history, headers) for label, history in histories.items()}
    evidence.teach(project, service, {**pad.session.checks(service), **as_sent})
    after, file = _learning_adapter(project, service), project.source.service_file(service)
    for kind, count in sent.items():
        was_open, is_open = (_open(adapter, made, asked[kind]) for adapter in (before, after))
        probed.kinds.append(ProbedKind(service, kind, count, was_open, is_open, file))


def _ask(
    pad: Scratchpad, case: LiveCase, actor: Actor, steps: list[ScratchStep], probed: Probed
) -> int:
    """Send one history's requests, and return how many were sent."""
    sent = 0
    unanswered: Request | None = None
    for step in steps:
        if not pad.project.cancelled.is_set() and (request := actor.request(step)):
            evidence_so_far = len(case.history)
            answer = case.answer(request, own=True)
            if _is_rejection_by_500(case, request, answer):
                assert isinstance(answer.response, Response)
                case.history.append(Exchange(request, answer.response))
            if step.escaped:  # A 404 for it would teach the mock that the item is missing.
                del case.history[evidence_so_far:]
            actor.note(step, answer.response, answer.changes)
            if answer.source == "refused":
                probed.not_sent.append(pad.project.scrubber.text(f"{request}: {answer.reason}"))
                if unanswered:
                    _give_up(pad, unanswered, probed)
            else:
                sent += 1
                unanswered = request if isinstance(answer.response, NoResponse) else None
    return sent


def _give_up(pad: Scratchpad, request: Request, probed: Probed) -> NoReturn:
    """Stop asking a service that has been out of reach since a request, which may be the cause."""
    line = f"{request} {request.body.decode(errors='replace')}".strip()
    probed.notes.append(pad.project.scrubber.text(f"the service stopped answering at {line}"))
    raise SeedFailed("the service stopped answering")


def _is_rejection_by_500(case: LiveCase, request: Request, answer: Answer) -> bool:
    """Return whether a 500 is the service's way of saying no, by sending the request again.

    A 500 is no evidence by itself, since it may be passing trouble. It counts if the service could
    still be read, nothing changed, and the same words come back.
    """

    def refusal_in(answer: Answer) -> bytes | None:
        response = answer.response
        if answer.source != "live" or answer.changes or not isinstance(response, Response):
            return None
        return response.body if response.status == 500 and not response.cut else None

    if request.method == "GET" or (words := refusal_in(answer)) is None:
        return False
    return refusal_in(case.answer(request, own=True)) == words


def _without_repeats(history: list[Exchange]) -> list[Exchange]:
    """The guard and the journal read an item around every write, and most of that is no news."""
    kept: list[Exchange] = []
    since_last_change: list[Exchange] = []
    for exchange in history:
        if exchange.request.method != "GET":
            kept.append(exchange)
            if exchange.response.ok:
                since_last_change.clear()
        elif not any(_is_repeat(exchange, earlier) for earlier in since_last_change):
            kept.append(exchange)
            since_last_change.append(exchange)
    return kept


def _with_headers(history: list[Exchange], headers: dict[str, str]) -> list[Exchange]:
    """A history holds our requests without the headers that the connection adds to them."""
    return [
        Exchange(replace(each.request, headers={**headers, **each.request.headers}), each.response)
        for each in history
    ]


def _is_repeat(read: Exchange, earlier: Exchange) -> bool:
    answers = [(each.response.status, each.response.body) for each in (read, earlier)]
    return read.request.url == earlier.request.url and answers[0] == answers[1]


def _rehearsed(
    adapter: DeclaredAdapter, made: dict[str, Sample], topics: dict[str, list[ScratchStep]]
) -> Iterator[tuple[Request, Answer]]:
    for steps in topics.values():
        mock, actor = adapter.simulation(DEFAULT_BASE_URL, {}), Actor(adapter, None)
        for address in reference_data(adapter, made):
            actor.meet(mock.seed(address, EXISTS))
        for step in steps:
            if request := actor.request(step):
                answer = mock.answer(request)
                actor.note(step, answer.response, answer.changes)
                yield request, answer


def _open(
    adapter: DeclaredAdapter, made: dict[str, Sample], topics: dict[str, list[ScratchStep]]
) -> int:
    return sum(answer.source == "unknown" for _, answer in _rehearsed(adapter, made, topics))
