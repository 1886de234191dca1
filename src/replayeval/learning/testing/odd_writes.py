"""Keeping `probe`'s odd values from spoiling the rules for ordinary ones.

`probe` sends names and numbers that no tool has sent, and a service may take one and treat it in
its own way. Say that `open_slots` repeats `slots`, except that -1 gives `"inf"`. No rule gives all
of that, so `open_slots` would become a stand-in in every answer. It is better to set that one write
aside, keep the rule, and refuse -1.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from replayeval.core.diff import MISSING
from replayeval.core.jsontext import Json, JsonObject
from replayeval.learning.fields.accepted import accepted_values, sent_in
from replayeval.learning.fields.bounds import bounds_from, is_unusual, narrowed_range
from replayeval.learning.files.evidence import PROBE
from replayeval.learning.histories.timeline import Step, Timeline, steps_of
from replayeval.learning.knowledge import Knowledge
from replayeval.learning.lesson import Lesson
from replayeval.learning.testing.playback import play_back
from replayeval.service.description import ServiceDescription
from replayeval.service.fields import leaves, type_of, value_at, with_value
from replayeval.service.kind import Kind
from replayeval.service.rules import Range

_HUGE = 1_000_000


class OddWrite(NamedTuple):
    """A write of `probe`'s that was taken, though a value in it is unlike those of the cases."""

    step: Step
    field: str
    value: Json

    @property
    def kind(self) -> str:
        return self.step.call.name


class _Flaws(NamedTuple):
    """What rules lack, the graver first, so that the lesser of two is the better."""

    unanswered: int
    made_up: int


def least_spoilt(
    whole: Lesson, leaving_out: Callable[[Sequence[OddWrite], Collection[int]], Lesson]
) -> Lesson:
    """Return the lesson from all evidence, unless odd writes make it worse for ordinary ones.

    `leaving_out` learns again without some writes, given the `id` of each exchange to drop.
    """
    odd = _odd_writes(whole.timelines)
    flaws = partial(_flaws, left_out=_exchanges_after(whole.timelines, odd))

    def without(writes: Sequence[OddWrite]) -> Lesson:
        return leaving_out(writes, _exchanges_after(whole.timelines, writes))

    flawed = {kind for kind in {write.kind for write in odd} if any(flaws(whole, kind))}
    if not flawed:
        return whole
    plain = without([write for write in odd if write.kind in flawed])
    spoilt = {kind for kind in flawed if flaws(plain, kind) < flaws(whole, kind)}
    if not spoilt:
        return whole
    # Most odd values are harmless, and show the mock that it may take them.
    suspects = [write for write in odd if write.kind in spoilt]
    lesson = without(_answered_wrongly(suspects, plain.by_ids, whole.timelines))
    if all(flaws(lesson, kind) < flaws(whole, kind) for kind in spoilt):
        return lesson
    # To refuse every odd value is better than to lose a route, and worse than one more stand-in.
    is_route_lost = any(flaws(plain, k).unanswered < flaws(whole, k).unanswered for k in spoilt)
    return plain if is_route_lost else whole


def _odd_writes(timelines: Sequence[Timeline]) -> list[OddWrite]:
    probed = [each for each in timelines if each.label.startswith(PROBE)]
    recorded = [each for each in timelines if not each.label.startswith(PROBE)]
    usual: dict[str, dict[str, list[Json]]] = {}
    found = []
    for step in (step for timeline in probed for step in timeline.steps if step.wrote):
        name = step.call.name
        if name not in usual:
            usual[name] = _values_taken(step.call.kind, steps_of(recorded, name))
        for field, value in _given(step):
            if _is_odd(value, usual[name].get(field, [])):
                found.append(OddWrite(step, field, value))
    return found


def _given(step: Step) -> Iterator[tuple[str, Json]]:
    """Yield what a write chose, which includes the id in the path of a new item."""
    sent, id_field = sent_in(step), step.call.kind.id_field
    if isinstance(sent, dict):
        if step.call.is_item and step.outcome == "created" and value_at(sent, id_field) is MISSING:
            sent = with_value(sent, id_field, step.call.ids[-1])
        # References, and what an update sends back, differ from one item to the next anyway.
        kind = step.call.kind
        not_chosen = {field.partition(".*")[0] for field in kind.references}
        not_chosen.update(kind.generated if step.before else ())
        yield from (leaf for leaf in leaves(sent) if leaf[0] not in not_chosen)


def _values_taken(kind: Kind, steps: Sequence[Step]) -> dict[str, list[Json]]:
    values: defaultdict[str, list[Json]] = defaultdict(list, accepted_values(kind, steps))
    for step in steps:
        if step.outcome == "created" and step.call.is_item:
            values[kind.id_field].append(step.call.ids[-1])
    return values


def _is_odd(value: Json, usual: Sequence[Json]) -> bool:
    if usual and type_of(value) not in map(type_of, usual):
        return True
    # Other middling numbers are needed to tell a field that follows them from a constant.
    is_middling = type(value) in (int, float) and 0 < value < _HUGE
    return not is_middling and is_unusual(value, usual, is_blamed=False)


def _exchanges_after(timelines: Sequence[Timeline], odd: Collection[OddWrite]) -> set[int]:
    """Return the `id` of each exchange that shows an item from an odd write until its end."""
    starts, left_out = {write.step for write in odd}, set()
    for timeline in timelines:
        spoilt: set[object] = set()
        for step in timeline.steps:
            place = (step.call.name, step.ids)
            if step in starts:
                spoilt.add(place)
            elif step.outcome == "created":
                spoilt.discard(place)
            shown = [place, *((step.call.name, row.ids) for row in step.rows or ())]
            # A rejection does not depend on what the item holds, so it still counts.
            if not spoilt.isdisjoint(shown) and not step.violation:
                left_out.add(id(step.exchange))
    return left_out


def _flaws(lesson: Lesson, name: str, left_out: Collection[int]) -> _Flaws:
    """Count what is amiss in the answers to a kind's ordinary exchanges."""
    results = lesson.playback.of_kind(name)
    ordinary = [result for result in results if id(result.step.exchange) not in left_out]
    verdicts = [result.verdict for result in ordinary if result.step.outcome]
    made_up = sum(result.stand_ins for result in ordinary)
    kind = lesson.by_ids.resources[name]
    if (rule := kind.generated.get(kind.id_field)) and rule.style == "token" and not rule.follows:
        made_up += 1  # It may follow from the name, as far as that is an ordinary one.
    return _Flaws(verdicts.count("wrong") + verdicts.count("refused"), made_up)


def _answered_wrongly(
    odd: Sequence[OddWrite], rules: ServiceDescription, timelines: Sequence[Timeline]
) -> list[OddWrite]:
    """Return the odd writes that some rules would get wrong, if they took any value at all."""
    open_kinds = {
        name: kind.model_copy(
            update={"accepts": {field: Range() for field in kind.accepts}}
            | {"familiar": {}, "id_pattern": None, "rejects": []}
        )
        for name, kind in rules.resources.items()
    }
    open_rules = ServiceDescription(assume="nothing", resources=open_kinds)
    results = play_back(open_rules, timelines).results
    wrong = {result.step for result in results if result.verdict == "wrong"}
    return [write for write in odd if write.step in wrong]


def refuse_the_like(knowledge: Knowledge, set_aside: Collection[OddWrite]) -> None:
    """Narrow `accepts`, where a value that was set aside would pass for an ordinary one."""
    for write in set_aside:
        kind, field = knowledge.kind(write.kind), write.field
        known = _values_taken(kind, knowledge.steps(write.kind)).get(field)
        ranges = [each[field] for each in (kind.accepts, kind.familiar) if field in each]
        if known and all(each.holds(write.value) for each in ranges):
            accepts: JsonObject = knowledge.settings[write.kind]["accepts"]
            accepted, _ = bounds_from(write.value, known, "")
            accepted.pop("values", None)  # That would refuse every new value, however plain.
            accepts[field] = narrowed_range(accepts.get(field, {}), accepted)
