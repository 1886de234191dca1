"""The few requests that `probe` sends first, to find out how to put its questions to a kind.

They are no evidence, and what they make is undone before the questions begin.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from replayeval.adapters.declared.adapter import DeclaredAdapter
from replayeval.adapters.declared.probing.questions import empty_post, small_updates
from replayeval.adapters.declared.probing.samples import Sample
from replayeval.adapters.declared.probing.steps import Actor, Habits, ScratchStep
from replayeval.adapters.declared.probing.tool_updates import for_scratch_items
from replayeval.adapters.scratch import scratch_name
from replayeval.core.http import Request, Response
from replayeval.live.case import LiveCase
from replayeval.runner.audit.scratch import Scratchpad, meet_reference_data
from replayeval.service.state import Answer, Document


def actor_for(case: LiveCase, made: dict[str, Sample], habits: Habits) -> Actor:
    assert isinstance(case.adapter, DeclaredAdapter)
    meet_reference_data(case, made)
    actor = Actor(case.adapter, scratch_name(), habits)
    actor.meet(case.snapshot())
    return actor


def habits_of(pad: Scratchpad, service: str, made: dict[str, Sample], kind: str) -> Habits:
    with pad.case(service) as case:
        assert isinstance(case.adapter, DeclaredAdapter)
        declared = case.adapter.live_kinds[kind].declared
        repeated = _needed_in_updates(pad, case, made, kind) if made[kind].updates else {}
    needed = {*made[kind].needed, declared.key or declared.id_field}
    left_out = {method: needed - made[kind].updates[method].keys() for method in repeated}
    habits = Habits(kind, repeated, left_out)
    if declared.create != "PUT" or declared.collection is not None:
        return habits
    with pad.case(service) as case:
        return replace(habits, may_post=_is_safe_to_post(pad, case, made, kind))


def _needed_in_updates(
    pad: Scratchpad, case: LiveCase, made: dict[str, Sample], kind: str
) -> dict[str, Document]:
    """Try an update of one field. Where that fails, later ones must be like the tools'."""
    assert isinstance(case.adapter, DeclaredAdapter)
    updates, needed = made[kind].updates, {}
    actor, steps = actor_for(case, made, Habits()), small_updates(case.adapter, made, kind)
    for step, request, answer in _answers(pad, case, actor, steps):
        has_failed = isinstance(answer.response, Response) and not answer.response.ok
        held = case.snapshot().get(actor.actual(step.address))
        if has_failed and held is not None and request.method in updates:
            live_kind = case.adapter.live_kinds[kind]
            needed[request.method] = for_scratch_items(live_kind, updates[request.method], held)
    return needed


def _is_safe_to_post(pad: Scratchpad, case: LiveCase, made: dict[str, Sample], kind: str) -> bool:
    """Post no fields at all. A service that takes that and makes nothing may update in bulk."""
    assert isinstance(case.adapter, DeclaredAdapter)
    actor = actor_for(case, made, Habits(kind, may_post=True))
    for step, _, answer in _answers(pad, case, actor, empty_post(case.adapter, made, kind)):
        if step.action == "POST" and isinstance(answer.response, Response):
            return answer.source == "live" and (bool(answer.changes) or not answer.response.ok)
    return False


def _answers(
    pad: Scratchpad, case: LiveCase, actor: Actor, steps: Sequence[ScratchStep]
) -> Iterator[tuple[ScratchStep, Request, Answer]]:
    for step in steps:
        if not pad.project.cancelled.is_set() and (request := actor.request(step)):
            answer = case.answer(request, own=True)
            actor.note(step, answer.response, answer.changes)
            yield step, request, answer
