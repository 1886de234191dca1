"""Random operations on the scratch items of one declared kind, for `verify`."""

from __future__ import annotations

from dataclasses import replace
from random import Random
from typing import TYPE_CHECKING, Any

from replayeval.adapters.client import Client
from replayeval.adapters.declared.probing.samples import (
    UNSEEN_FIELDS,
    Sample,
    prerequisites,
    samples,
)
from replayeval.adapters.declared.probing.steps import A, Actor, B, C, ScratchStep
from replayeval.adapters.scratch import Scratch
from replayeval.service.state import Document

if TYPE_CHECKING:
    from replayeval.adapters.declared.adapter import DeclaredAdapter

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


def exercise(adapter: DeclaredAdapter, client: Client, random: Random, scratch: Scratch) -> None:
    """Act on one kind, and now and then on what it is nested under or points to."""
    kind, steps = scratch.group.kind, []
    is_first = not scratch.memory
    if is_first:
        actor = Actor(adapter, scratch.addresses[0].path)
        scratch.memory.update(actor=actor, samples=samples(adapter, scratch.written))
    actor, made = scratch.memory["actor"], scratch.memory["samples"]
    before = prerequisites(adapter, made, kind)
    if is_first:
        actor.meet(scratch.state())
        steps = [ScratchStep("CREATE", address, made[address.kind].least()) for address in before]
    if before and random.random() < _RARELY:
        sample = made[random.choice(before).kind]
        steps.append(step := _step(random, sample, A))
        if step.action == "DELETE":  # Or the rest would only ever see it missing.
            steps.append(_step(random, made[kind], A))
            steps.append(replace(step, action="CREATE", fields=sample.least()))
    else:
        steps.append(_step(random, made[kind], random.choice((A, A, B, B, C))))
    for step in steps:
        if request := actor.request(step):
            held = dict.fromkeys(scratch.state())  # What is gone afterwards then stands as None.
            actor.note(step, client.send(request), {**held, **scratch.state()})


def _step(random: Random, sample: Sample, role: str) -> ScratchStep:
    if sample.routes and random.random() < _SOMETIMES:
        whole = sample.with_first_values(sample.values, role)
        return ScratchStep("ROUTE", sample.address(role), whole, route=random.choice(sample.routes))
    [action] = random.choices(list(_WEIGHTS), list(_WEIGHTS.values()))
    if action in ("GET", "LIST", "DELETE"):
        return ScratchStep(action, sample.address(role))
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
    return ScratchStep(action, sample.address(role), fields)
