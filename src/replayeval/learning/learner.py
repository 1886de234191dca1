"""From histories of live exchanges to a service's description.

Each stage adds settings to the kinds, and the histories are read again whenever those change
what a request means. The last stage plays the evidence back, and mends the rules that fail.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from replayeval.core.http import Exchange
from replayeval.learning.answers.behaviour import Behaviour
from replayeval.learning.answers.fixed import fixed_answers
from replayeval.learning.answers.guesses import take_the_usual
from replayeval.learning.fields import computed
from replayeval.learning.fields.validation import Validation
from replayeval.learning.files.support import supports_of
from replayeval.learning.files.tidying import tidied
from replayeval.learning.histories.negotiation import as_tools_hear
from replayeval.learning.histories.timeline import Timeline
from replayeval.learning.kinds import structure
from replayeval.learning.knowledge import Histories, Knowledge
from replayeval.learning.lesson import Lesson
from replayeval.learning.testing.mending import mended
from replayeval.learning.testing.odd_writes import OddWrite, least_spoilt, refuse_the_like
from replayeval.service.description import ServiceDescription

# These say something about the moment or the client, and nothing about the service's rules.
_TRANSIENT_STATUSES = (304, 401, 406, 407, 408, 429, 502, 503, 504)
_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")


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

    return least_spoilt(leaving_out((), ()), leaving_out)


def _learned(knowledge: Knowledge, set_aside: Sequence[OddWrite]) -> Lesson:
    structure.find_layouts(knowledge)
    structure.find_what_started_empty(knowledge)
    structure.find_computed_fields(knowledge)
    structure.find_inputs(knowledge)
    structure.find_server_fields(knowledge)
    structure.find_dependence(knowledge)
    validations = structure.find_validation(knowledge)
    structure.find_ids(knowledge)
    refuse_the_like(knowledge, set_aside)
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
