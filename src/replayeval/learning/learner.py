"""From histories of live exchanges to a service's description.

Each stage adds settings to the kinds, and the histories are read again whenever those change
what a request means. The last stage plays the evidence back, and mends the rules that fail.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from replayeval.core.http import Exchange
from replayeval.core.jsontext import JsonObject
from replayeval.learning.answers.behaviour import Behaviour
from replayeval.learning.answers.fixed import fixed_answers
from replayeval.learning.answers.guesses import take_the_usual
from replayeval.learning.fields import computed
from replayeval.learning.fields.validation import Validation
from replayeval.learning.files.support import Supports, supports_of
from replayeval.learning.files.tidying import tidied
from replayeval.learning.histories.negotiation import as_tools_hear
from replayeval.learning.histories.timeline import Timeline
from replayeval.learning.kinds import structure
from replayeval.learning.knowledge import Histories, Knowledge
from replayeval.learning.testing import odd_writes
from replayeval.learning.testing.mending import mended
from replayeval.learning.testing.odd_writes import OddWrite
from replayeval.learning.testing.playback import Playback
from replayeval.service.description import ServiceDescription

# These say something about the moment or the client, and nothing about the service's rules.
_TRANSIENT_STATUSES = (304, 401, 406, 407, 408, 429, 502, 503, 504)
_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")


@dataclass(frozen=True, slots=True)
class Lesson:
    """The result of learning."""

    settings: JsonObject
    """A service description as plain values."""
    supports: Supports
    timelines: Sequence[Timeline]
    playback: Playback
    """How the settings do on the evidence that they were learned from."""
    by_ids: ServiceDescription
    """The settings without keys, as playing back needs them."""


def is_evidence(exchange: Exchange) -> bool:
    """Return whether an exchange can show anything about the service's rules."""
    request, response = exchange.request, exchange.response
    is_transient = response.status in _TRANSIENT_STATUSES or response.cut
    return request.method in _METHODS and not is_transient


def survey(histories: Histories, declared: ServiceDescription, *, in_suite: bool) -> list[Timeline]:
    """Return the situation that each exchange met, at a small part of the cost of learning."""
    knowledge = Knowledge(histories, declared, in_suite)
    structure.find_layouts(knowledge)
    return knowledge.timelines


def learn(histories: Histories, declared: ServiceDescription, *, in_suite: bool = False) -> Lesson:
    """Return the rules that some histories show, on top of what a person declared.

    `in_suite` says that the histories come from a suite's recordings. The service may then have
    held other items too, and all its kinds and envelopes are declared.
    """
    usable = {label: [*filter(is_evidence, histories[label])] for label in sorted(histories)}
    evidence = as_tools_hear(usable) if in_suite else usable

    def leaving_out(odd: Sequence[OddWrite], exchanges: Collection[int]) -> Lesson:
        kept = {label: [e for e in evidence[label] if id(e) not in exchanges] for label in evidence}
        return _learned(Knowledge(kept, declared, in_suite), odd)

    return _least_spoilt(leaving_out((), ()), leaving_out)


def _least_spoilt(
    whole: Lesson, leaving_out: Callable[[Sequence[OddWrite], Collection[int]], Lesson]
) -> Lesson:
    """Return the lesson from all evidence, unless odd writes make it worse for ordinary ones."""
    odd = odd_writes.odd_writes(whole.timelines)
    after_odd = odd_writes.exchanges_after(whole.timelines, odd)

    def flaws(lesson: Lesson, kind: str) -> odd_writes.Flaws:
        results = lesson.playback.of_kind(kind)
        return odd_writes.flaws_of(lesson.by_ids.resources[kind], results, after_odd)

    def without(writes: Sequence[OddWrite]) -> Lesson:
        return leaving_out(writes, odd_writes.exchanges_after(whole.timelines, writes))

    flawed = {kind for kind in {write.kind for write in odd} if any(flaws(whole, kind))}
    if not flawed:
        return whole
    plain = without([write for write in odd if write.kind in flawed])
    spoilt = {kind for kind in flawed if flaws(plain, kind) < flaws(whole, kind)}
    if not spoilt:
        return whole
    # Most odd values are harmless, and show the mock that it may take them.
    suspects = [write for write in odd if write.kind in spoilt]
    lesson = without(odd_writes.answered_wrongly(suspects, plain.by_ids, whole.timelines))
    if all(flaws(lesson, kind) < flaws(whole, kind) for kind in spoilt):
        return lesson
    # To refuse every odd value is better than to lose a route, and worse than one more stand-in.
    is_route_lost = any(flaws(plain, k).unanswered < flaws(whole, k).unanswered for k in spoilt)
    return plain if is_route_lost else whole


def _learned(knowledge: Knowledge, set_aside: Sequence[OddWrite]) -> Lesson:
    structure.find_layouts(knowledge)
    structure.find_what_started_empty(knowledge)
    structure.find_computed_fields(knowledge)
    structure.find_inputs(knowledge)
    structure.find_server_fields(knowledge)
    structure.find_dependence(knowledge)
    validations = structure.find_validation(knowledge)
    structure.find_ids(knowledge)
    odd_writes.refuse_the_like(knowledge, set_aside)
    computed.fill_slots(knowledge)
    routes = Behaviour(knowledge, validations).routes()
    if knowledge.in_suite:
        take_the_usual(knowledge, routes)
    playback = mended(knowledge, routes)
    _choose_keys(knowledge, validations)
    learned = tidied(knowledge.settings, fixed_answers(knowledge.timelines))
    supports = supports_of(knowledge, learned, playback)
    return Lesson(learned, supports, knowledge.timelines, playback, knowledge.description())


def _choose_keys(knowledge: Knowledge, validations: Mapping[str, Validation]) -> None:
    """Let cases address an item by a field that names it, where nobody can foresee its id."""
    for name, settings in knowledge.settings.items():
        names = [fields[-1] for fields in settings["unique"]] + validations[name].names
        makes_ids = knowledge.kind(name).id_field in settings["generated"]
        if names and makes_ids and not knowledge.is_declared(name):
            settings["key"] = names[0]
