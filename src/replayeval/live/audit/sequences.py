"""Seeded random sequences of requests, and cutting one down to what shows a difference."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import Any

from replayeval.live.audit.samples import UNSEEN_FIELDS, Sample, prerequisites
from replayeval.live.audit.steps import A, B, C, Step
from replayeval.live.routes import Routes
from replayeval.service.state import Document

_WEIGHTS: dict[Any, int] = {
    "CREATE": 5,
    "GET": 4,
    "LIST": 3,
    "PATCH": 4,
    "PUT": 3,
    "POST": 1,
    "DELETE": 2,
}
_OFTEN, _SOMETIMES, _RARELY = 0.9, 0.4, 0.1


def random_sequence(
    random: Random, routes: Routes, samples: dict[str, Sample], length: int
) -> list[Step]:
    """Return steps on one kind, and now and then on what it is nested under or points to."""
    kind = random.choice(sorted(samples))
    before = prerequisites(routes, samples, kind)
    steps = [Step("CREATE", address, samples[address.kind].least()) for address in before]
    while len(steps) < length:
        if before and random.random() < _RARELY:
            sample = samples[random.choice(before).kind]
            steps.append(step := _step(random, sample, A))
            if step.action == "DELETE":  # Or the rest would only ever see it missing.
                steps.append(_step(random, samples[kind], A))
                steps.append(replace(step, action="CREATE", fields=sample.least()))
        else:
            steps.append(_step(random, samples[kind], random.choice((A, A, B, B, C))))
    return steps[:length]


def _step(random: Random, sample: Sample, role: str) -> Step:
    [action] = random.choices(list(_WEIGHTS), list(_WEIGHTS.values()))
    if action in ("GET", "LIST", "DELETE"):
        return Step(action, sample.address(role))
    fields: Document = {}
    if action != "PATCH":
        fields = {name: v for name, v in sample.least(role).items() if random.random() < _OFTEN}
    for choices, chance in ((sample.values, _SOMETIMES), (UNSEEN_FIELDS, _RARELY)):
        for name, values in choices.items():
            if random.random() < chance:
                fields[name] = random.choice(values)
    if not fields and action == "PATCH":
        name, values = random.choice(list((sample.values or UNSEEN_FIELDS).items()))
        fields[name] = random.choice(values)
    return Step(action, sample.address(role), fields)


def shortest(steps: list[Step], still_shows: Callable[[list[Step]], bool]) -> list[Step]:
    """Return a sequence that ends in the same step, from which no other step can be dropped."""
    *lead, last = steps
    size = len(lead)
    while size and lead:
        length, start = len(lead), 0
        while start < len(lead):
            shorter = lead[:start] + lead[start + size :]
            if still_shows([*shorter, last]):
                lead = shorter
            else:
                start += size
        size = size // 2 or int(len(lead) < length)
    return [*lead, last]
