"""Playing histories back to the rules, to see what they get right and which field they get wrong.

Before each exchange the mock is brought to the state that the real service was in, so one mistake
is counted once. An answer is judged in two parts: the item that a write leaves, against the item
that the service showed, and the reply's template, filled with that real item, against the reply.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, TypeAlias

from replayeval.core.diff import MISSING, FieldPath, differences, same
from replayeval.core.jsontext import JsonObject
from replayeval.learning.answers.outcomes import context_of
from replayeval.learning.histories.timeline import Effect, Step, Timeline
from replayeval.service.description import ServiceDescription
from replayeval.service.fields import differing_fields, is_within, type_of, value_at, with_value
from replayeval.service.invented import unmarked
from replayeval.service.listing import ANY_ORDER
from replayeval.service.mock import Mock, Plan
from replayeval.service.refusal import Refusal
from replayeval.service.route import RouteKey
from replayeval.service.state import Address
from replayeval.service.store import Item
from replayeval.service.templates import Unfilled, misfits, render, varying_places

Verdict: TypeAlias = Literal["right", "labelled", "refused", "wrong"]
"""`labelled` is right but for stand-ins."""
_SUCCESSES = ("ok", "created")
_LONGEST_LIST = 300


class Rule(NamedTuple):
    """One outcome of a route or, with no route, the reply to one sort of invalid write."""

    kind: str
    key: RouteKey | None
    outcome: str


@dataclass(frozen=True, slots=True)
class PlaybackResult:
    """How the rules did on one exchange. A wrong answer with no place is wrong as a whole."""

    step: Step
    verdict: Verdict
    rule: Rule | None = None
    item_fields: Sequence[str] = ()
    """The fields that the written item had wrong."""
    reply_places: Sequence[FieldPath] = ()
    row_places: Sequence[FieldPath] = ()
    stand_ins: int = 0
    """How many places of a `labelled` answer were made up."""


@dataclass(slots=True)
class Playback:
    """How the rules did on each exchange of some histories."""

    results: list[PlaybackResult] = field(default_factory=list)

    def of_kind(self, name: str) -> list[PlaybackResult]:
        return [result for result in self.results if result.step.call.name == name]

    def count(self, kind: str | None = None) -> Counter[Verdict]:
        """Return how many exchanges, of one kind or of all, had each verdict."""
        results = self.results if kind is None else self.of_kind(kind)
        return Counter(result.verdict for result in results)


def play_back(description: ServiceDescription, timelines: Sequence[Timeline]) -> Playback:
    """Put each exchange to a mock with these rules, and judge its answer.

    The description's kinds must have no `key`, so that addresses hold ids.
    """
    results = []
    for timeline in timelines:
        mock = Mock(description, defer_doubts=True)
        _follow(mock, timeline.start, None)
        for step in timeline.steps:
            plan = _plan(mock, step)
            results.append(_judge(plan, step) if plan else PlaybackResult(step, "refused"))
            if plan and plan.decision.violation and step.violation:
                mock.carry_out(plan)  # A rejected create may use up an id.
            _follow(mock, step.effects, plan)
    return Playback(results)


def _plan(mock: Mock, step: Step) -> Plan | None:
    if step.call.name not in mock.world.kinds:
        return None
    items = mock.world.store.under(step.call.name, step.call.ids)
    if step.rows is not None and len(items) > _LONGEST_LIST:
        return None
    _lend_revision(mock, step)
    try:
        return mock.plan(step.exchange.request)
    except Refusal:
        return None


def _lend_revision(mock: Mock, step: Step) -> None:
    """Let the mock take the revision in a request, which only the real service gave out."""
    world, name = mock.world, step.call.name
    item = world.store.find(name, step.ids) if step.revision_places and step.ids else None
    if not item:
        return
    token = step.call.carried(step.revision_places[0]) or ""
    field = world.kinds[name].revision
    if not field:
        world.etags[token] = "stale" if step.outcome == "stale" else world.etag(item.document)
    elif step.old is None and step.outcome != "stale":
        world.store.put(replace(item, document=with_value(item.document, field, token)))


def _follow(mock: Mock, effects: Sequence[Effect], plan: Plan | None) -> None:
    """Bring the mock to the real state. Where that was never shown, its own guess stands."""
    world = mock.world
    for name, ids, version in effects:
        if name not in world.kinds:
            continue
        if version is None:
            item = world.store.find(name, ids)
            world.commit([], [item] if item else [])
            continue
        document, kind = version.best, world.kinds[name]
        if version.document is None and plan and "item" in plan.context:
            document = unmarked(plan.context["item"])[0]
            if kind.holds_id:
                document = with_value(document, kind.id_field, kind.typed_id(ids[-1]))
        if not same(document, mock.document(Address(name, ids))):
            # The real values are known here, but a mock that made the item would not know them.
            own: set[str] = set()
            for path, rule in kind.stand_ins.items():
                if rule.is_the_services_own:
                    own.update(rule.places(path))
            world.commit([Item(Address(name, ids), ids, document, stand_ins=frozenset(own))], [])


def _judge(plan: Plan, step: Step) -> PlaybackResult:
    decision = plan.decision
    rule = Rule(plan.call.name, plan.key, decision.outcome)
    if decision.violation:
        names = [name for name, reply in plan.call.kind.replies.items() if reply is plan.reply]
        rule = Rule(plan.call.name, None, names[0])
    if step.outcome is None and not (decision.violation and step.exchange.response.ok):
        # The state that this request met is not known, so neither is what the mock should say.
        return PlaybackResult(step, "refused")
    if decision.violation and decision.violation.cause == "dangling" and step.wrote:
        # It pointed to an item that was there, though this history never showed it.
        return PlaybackResult(step, "refused")
    if plan.reply.status != step.status:
        return PlaybackResult(step, "wrong", rule)
    if step.rows is None and (decision.outcome in _SUCCESSES) != (step.outcome in _SUCCESSES):
        return PlaybackResult(step, "wrong", rule)
    if step.rows is not None and not _has_the_same_rows(plan, step):
        return PlaybackResult(step, "wrong", rule)
    item_fields = list(_wrong_fields(plan, step))
    reply_places, row_places = _wrong_in_reply(plan, step), list(_wrong_in_rows(plan, step))
    if item_fields or reply_places or row_places:
        return PlaybackResult(step, "wrong", rule, item_fields, reply_places, row_places)
    try:
        stand_ins = len(unmarked(render(plan.reply.body, plan.context))[1])
    except Unfilled:
        return PlaybackResult(step, "refused")
    return PlaybackResult(step, "labelled" if stand_ins else "right", rule, stand_ins=stand_ins)


def _wrong_fields(plan: Plan, step: Step) -> Iterator[str]:
    """Yield the fields in which a write's result is not what the service then showed."""
    kind, written = plan.call.kind, plan.decision.written
    if not step.wrote or step.new is None or "item" not in plan.context:
        return
    ours = unmarked(plan.context["item"])[0]
    stand_ins = written[0].stand_ins if written else frozenset()
    for name in differing_fields(ours, step.new):
        mine, real = value_at(ours, name), value_at(step.new, name)
        is_old_known = step.before is None or step.old is not None
        if any(is_within(name, place) or is_within(place, name) for place in stand_ins):
            continue
        if rule := kind.generated.get(name):
            # A value that cannot be foreseen must be there, and of the right type.
            can_be_foreseen = rule.style == "version" or rule.follows is not None
            is_miscounted = can_be_foreseen and MISSING not in (mine, real)
            if is_old_known and (is_miscounted or type_of(mine) != type_of(real)):
                yield name
        elif not any(is_within(name, place) for place in kind.server_fields):
            # If the old item was never shown, only the fields that were sent can be judged.
            was_sent = value_at(step.call.sent, name) is not MISSING
            if is_old_known or was_sent:
                yield name


def _wrong_in_reply(plan: Plan, step: Step) -> list[FieldPath]:
    """Return where the reply's template, filled with the real item, is not the real answer."""
    if (step.after and step.new is None) or (step.before and step.old is None):
        return []  # Of an item that was never shown, only the outcome can be judged.
    real = context_of(plan.call.kind, step)
    context: JsonObject = {**plan.context, **real}
    if step.rows is not None:  # The counts and links are the mock's own.
        context = {**real, **plan.context, "items": real["items"], "base": real["base"]}
    reply = plan.reply
    if reply.text is not None:
        return misfits(reply.text, context, step.exchange.response.body.decode("utf-8", "replace"))
    if "body" in reply.model_fields_set:
        return misfits(reply.body, context, step.reply)
    return [] if step.reply is MISSING else [()]


def _has_the_same_rows(plan: Plan, step: Step) -> bool:
    ours, real = [item.ids for item in plan.decision.listed], [row.ids for row in step.rows or ()]
    is_keyed = plan.call.kind.routes[str(plan.key)].keyed
    if is_keyed or plan.call.kind.listing.order == [ANY_ORDER]:
        return len(ours) == len(real)
    return ours == real


def _wrong_in_rows(plan: Plan, step: Step) -> Iterator[FieldPath]:
    """Yield where a row differs from the real one, apart from stand-ins and varying values."""
    rendered = plan.context.get("items") or []
    rows = rendered.values() if isinstance(rendered, dict) else rendered
    ours = dict(zip((item.ids for item in plan.decision.listed), rows, strict=False))
    each = plan.call.kind.routes[str(plan.key)].each
    for row in step.rows or ():
        if row.version.document is not None and row.ids in ours:
            mine, excused = unmarked(ours[row.ids])
            excused += varying_places(each)
            for difference in differences(mine, row.value):
                if not any(difference.path[: len(place)] == place for place in excused):
                    yield difference.path
