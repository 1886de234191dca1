"""Playing the evidence back to the rules learned from it, to find the rules that get it wrong."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from replayeval.core.diff import MISSING, same
from replayeval.core.jsontext import Json, JsonObject
from replayeval.learning.outcomes import context_of
from replayeval.learning.policies import without
from replayeval.learning.timeline import Effect, Step, Timeline
from replayeval.service.description import ServiceDescription
from replayeval.service.fields import with_value
from replayeval.service.listing import ANY_ORDER
from replayeval.service.mock import Mock, Plan
from replayeval.service.refusal import Refusal
from replayeval.service.route import REVISION, Reply, RouteKey
from replayeval.service.state import Address
from replayeval.service.store import Item
from replayeval.service.templates import fits

Rule = tuple[str, RouteKey, str]
"""A kind, one of its routes, and an outcome."""

_SUCCESSES = ("ok", "created")
_TOLERATED = 0.2
"""The share of a rule's uses that may fail, since real traffic has its accidents."""
_LONGEST_LIST = 300


@dataclass(slots=True)
class Audit:
    right: Counter[Rule] = field(default_factory=Counter)
    wrong: Counter[Rule] = field(default_factory=Counter)
    seen: Counter[str] = field(default_factory=Counter)
    """Exchanges by kind, those that were refused or could not be judged included."""

    def unsound(self) -> list[Rule]:
        return [
            rule
            for rule, count in self.wrong.items()
            if count > _TOLERATED * (count + self.right[rule])
        ]

    def reproduced(self, name: str) -> int:
        return sum(count for rule, count in self.right.items() if rule[0] == name)


def audit(description: ServiceDescription, timelines: Sequence[Timeline]) -> Audit:
    """The description's kinds must have no `key`, so that addresses hold ids."""
    result = Audit()
    for timeline in timelines:
        mock = Mock(description)
        _follow(mock, timeline.start, None)
        for step in timeline.steps:
            result.seen[step.call.name] += 1
            plan = _plan(mock, step)
            if plan and step.outcome is not None:
                tally = result.right if _agrees(plan, step) else result.wrong
                tally[plan.call.name, plan.key, plan.decision.outcome] += 1
            if plan and plan.decision.violation and step.violation:
                mock.carry_out(plan)
            _follow(mock, step.effects, plan)
    return result


def _plan(mock: Mock, step: Step) -> Plan | None:
    if (
        step.rows is not None
        and len(mock.world.store.under(step.call.name, step.call.ids)) > _LONGEST_LIST
    ):
        return None
    _lend_revision(mock, step)
    try:
        return mock.plan(step.exchange.request)
    except Refusal:
        return None


def _lend_revision(mock: Mock, step: Step) -> None:
    """Make the real service's revision stand for the mock's own."""
    place = next((name for name, value in step.key.conditions if value == REVISION), None)
    world, name = mock.world, step.call.name
    if place is None or not step.ids or not (item := world.store.find(name, step.ids)):
        return
    token, field = step.call.carried(place) or "", world.kinds[name].revision
    if not field:
        world.etags[token] = "stale" if step.outcome == "stale" else world.etag(item.document)
    elif step.old is None and step.outcome != "stale":
        world.store.put(item.address, item.ids, with_value(item.document, field, token))


def _follow(mock: Mock, effects: Sequence[Effect], plan: Plan | None) -> None:
    """Bring the mock to the real state. Where that was never shown, its own guess stands."""
    world = mock.world
    for name, ids, version in effects:
        if version is None:
            world.commit([], [item] if (item := world.store.find(name, ids)) else [])
            continue
        document, kind = version.best, world.kinds[name]
        if version.document is None and plan and "item" in plan.context:
            document = plan.context["item"]
            if kind.holds_id:
                document = with_value(document, kind.id_field, kind.typed_id(ids[-1]))
        if not same(document, mock.document(Address(name, ids))):
            world.commit([Item(Address(name, ids), ids, document)], [])


def _agrees(plan: Plan, step: Step) -> bool:
    kind, decision = plan.call.kind, plan.decision
    context = {**plan.context, **context_of(kind, step)}
    if plan.reply.status != step.status:
        return False
    if step.rows is not None:
        rows = decision.context.get("items", [])
        return _same_rows(plan, rows, context["items"]) and _fits(plan.reply, context, step)
    if (decision.outcome in _SUCCESSES) != (step.outcome in _SUCCESSES):
        return False
    if step.new is not None and "item" in decision.context:
        ours, real = (without(d, kind.server_fields) for d in (decision.context["item"], step.new))
        if not same(ours, real):
            return False
    # Of an item that was never shown, only the outcome can be judged.
    is_unseen = (step.after and step.new is None) or (step.before and step.old is None)
    return bool(is_unseen) or _fits(plan.reply, context, step)


def _fits(reply: Reply, context: JsonObject, step: Step) -> bool:
    if reply.text is not None:
        return fits(reply.text, context, step.exchange.response.body.decode("utf-8", "replace"))
    if "body" in reply.model_fields_set:
        return fits(reply.body, context, step.reply)
    return step.reply is MISSING


def _same_rows(plan: Plan, ours: Json, real: Json) -> bool:
    kind = plan.call.kind
    if len(ours) != len(real):
        return False
    if kind.listing.order == [ANY_ORDER] or isinstance(ours, dict):
        return True
    if kind.routes[str(plan.key)].each != "{{item}}":  # Learning checked each row's template.
        return all(isinstance(a, dict) or same(a, b) for a, b in zip(ours, real, strict=True))
    fields = kind.server_fields
    return all(
        isinstance(b, dict) and same(without(a, fields), without(b, fields))
        for a, b in zip(ours, real, strict=True)
    )
