"""From histories of live exchanges to a service's description.

Each stage adds settings to the kinds, and the histories are read again whenever those change
what a request means. The last stage plays the evidence back, and mends the rules that fail.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from replayeval.core.http import Exchange
from replayeval.core.jsontext import JsonObject
from replayeval.learning import structure, views
from replayeval.learning.audit import Audit
from replayeval.learning.behaviour import Behaviour
from replayeval.learning.fixed import fixed_answers
from replayeval.learning.guesses import take_the_usual
from replayeval.learning.mending import mended
from replayeval.learning.study import Histories, Study
from replayeval.learning.support import Supports, supports_of
from replayeval.learning.tidying import tidied
from replayeval.learning.timeline import Timeline
from replayeval.service.description import ServiceDescription

# These say something about the moment or the client, and nothing about the service's rules.
_PASSING_STATUSES = (304, 401, 406, 407, 408, 429, 502, 503, 504)
_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")


@dataclass(frozen=True, slots=True)
class Lesson:
    settings: JsonObject
    """A service description as plain values."""
    supports: Supports
    timelines: Sequence[Timeline]
    audit: Audit


def is_evidence(exchange: Exchange) -> bool:
    request, response = exchange.request, exchange.response
    return request.method in _METHODS and not (response.status in _PASSING_STATUSES or response.cut)


def survey(histories: Histories, declared: ServiceDescription, *, in_suite: bool) -> list[Timeline]:
    """Return the situation that each exchange met, at a small part of the cost of learning."""
    study = Study(histories, declared, in_suite)
    structure.find_layouts(study)
    return study.timelines


def learn(histories: Histories, declared: ServiceDescription, *, in_suite: bool = False) -> Lesson:
    """`in_suite`: the service was not empty, and its kinds and envelopes are all declared."""
    usable = {label: [*filter(is_evidence, histories[label])] for label in sorted(histories)}
    study = Study(usable, declared, in_suite)
    structure.find_layouts(study)
    structure.find_what_started_empty(study)
    structure.find_views(study)
    structure.find_inputs(study)
    structure.find_server_fields(study)
    structure.find_dependence(study)
    validations = structure.find_validation(study)
    structure.find_ids(study)
    views.fill_slots(study)
    routes = Behaviour(study, validations).routes()
    if in_suite:
        take_the_usual(study, routes)
    result = mended(study, routes)
    for name, settings in study.settings.items():
        names = [fields[-1] for fields in settings["unique"]] + validations[name].names
        makes_ids = study.kind(name).id_field in settings["generated"]
        if names and makes_ids and not study.is_declared(name):
            settings["key"] = names[0]
    learned = tidied(study.settings, fixed_answers(study.timelines))
    return Lesson(learned, supports_of(study, learned, result), study.timelines, result)
