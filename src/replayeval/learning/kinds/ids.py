"""How a service makes ids, and which ids it takes from clients.

Numbers are the hard case, since an agent may rely on the very next one. Each way of counting is
played through every history, and all that give the numbers seen are kept. After "create gives 1,
create gives 2, delete 2", a create that gives 2 shows `highest` (one more than the highest held),
and one that gives 3 shows `ever`. A history with no delete leaves both open.
"""

from __future__ import annotations

import contextlib
import re
from collections import Counter
from collections.abc import Sequence
from typing import get_args

from replayeval.core.diff import MISSING
from replayeval.core.jsontext import Json, JsonObject
from replayeval.learning.answers.induction import Unexplained, induce
from replayeval.learning.answers.slots import SlotSample
from replayeval.learning.hints import spread, style_of
from replayeval.learning.histories.timeline import Step, Timeline, steps_of
from replayeval.service.fields import text_of, value_at
from replayeval.service.formats import position_of
from replayeval.service.kind import Kind
from replayeval.service.rules import Counting

_ENOUGH_TO_ASCEND = 5
# The rejections that may use up a number, as a database sequence does, likeliest first.
_NUMBER_USING_REJECTIONS: tuple[list[str], ...] = (
    [],
    ["not_unique", "dangling"],
    ["not_unique"],
    ["dangling"],
    ["not_unique", "dangling", "required"],
)


def _sent_id(step: Step) -> Json:
    value = value_at(step.call.sent, step.call.kind.id_field)
    return MISSING if value is None else value


def _is_made_by_server(step: Step) -> bool:
    if step.outcome != "created" or step.call.is_item or not step.ids:
        return False
    return _sent_id(step) is MISSING or text_of(_sent_id(step)) != step.ids[-1]


def id_rule(kind: Kind, steps: Sequence[Step]) -> JsonObject | None:
    """Return the rule for ids that the server makes, or None if it was never seen to."""
    made = [step for step in steps if _is_made_by_server(step)]
    if not made:
        return None
    ids = [step.ids[-1] for step in made if step.ids]
    held = (kind.id_in(step.new) for step in made if step.new)
    like = next((value for value in held if value is not None), ids[0])
    if all(text.isdecimal() for text in ids):
        return {"style": "number", "like": "1"} if isinstance(like, str) else {"style": "number"}
    if template := _made_from_fields(made):
        return {"style": "token", "follows": template}
    if len(ids) >= _ENOUGH_TO_ASCEND and ids == sorted(set(ids)):
        return {"style": "token", "like": like, "ascending": True}
    if all(style_of(text) == "uuid" for text in ids):
        return {"style": "uuid"}
    return {"style": "token", "like": like}


def _made_from_fields(made: Sequence[Step]) -> str | None:
    """Return the template that gives each new id from the fields that were sent, if one does."""
    samples = [SlotSample({"item": step.call.sent}, step.ids[-1]) for step in made if step.ids]
    if len({sample.value for sample in samples}) > 1:
        with contextlib.suppress(Unexplained):
            template = induce(spread(samples))
            return template if isinstance(template, str) else None
    return None


def counter_rule(name: str, rule: JsonObject, timelines: Sequence[Timeline]) -> JsonObject:
    """Return a rule that gives the very numbers that the service gave, or else `rule`."""
    for start in _likely_starts(name, timelines):
        for burnt_by in _NUMBER_USING_REJECTIONS:
            fitting = []
            for scheme in get_args(Counting):
                if all(_gives_the_ids(name, each, scheme, start, burnt_by) for each in timelines):
                    fitting.append(scheme)
            if fitting:
                like = str(start) if "like" in rule else start
                return {"style": "counter", "like": like, "after": fitting, "burnt_by": burnt_by}
    if all(_counts_up_from_1(name, timeline) for timeline in timelines):
        # Requests that the evidence lacks used up some numbers. Counting on is still the closest.
        return {"style": "counter", "like": "1" if "like" in rule else 1, "after": ["ever"]}
    return rule


def _counts_up_from_1(name: str, timeline: Timeline) -> bool:
    made = [step for step in steps_of([timeline], name) if _is_made_by_server(step)]
    numbers = [position_of(step.ids[-1]) or 0 for step in made if step.ids]
    return numbers == sorted(set(numbers)) and all(number <= 2 * len(made) for number in numbers)


def _likely_starts(name: str, timelines: Sequence[Timeline]) -> list[int]:
    """Return where a counter may start: at 1, at 0, or where several histories began."""
    firsts = []
    for timeline in timelines:
        first = next(filter(_is_made_by_server, steps_of([timeline], name)), None)
        if first and first.ids:
            firsts.append(position_of(first.ids[-1]) or 0)
    lowest = min(firsts, default=1)
    return [1, 0, lowest] if firsts.count(lowest) > 1 else [1, 0]


def _gives_the_ids(
    name: str, timeline: Timeline, scheme: str, start: int, burnt_by: list[str]
) -> bool:
    """Return whether one way of counting gives every id that the service made in a history."""
    # The highest number given out so far, by parent, or under None if there is one counter.
    highest: dict[object, int] = {}
    held = sorted(
        int(ids[-1]) for kind, ids, _ in timeline.start if kind == name and ids[-1].isdecimal()
    )
    highest[None] = max(held, default=-1)
    for step, store in timeline.replay():
        if step.call.name != name and scheme != "shared":
            continue
        outer = step.call.ids[: len(step.call.kind.parameters) - 1]
        counter = outer if scheme == "per_parent" else None
        if scheme == "highest":
            while held and not store.find(name, (*outer, str(held[-1]))):
                held.pop()
            last = held[-1] if held else -1
        else:
            last = highest.get(counter, -1)
        expected = max(start, last + 1)
        if step.violation and step.violation.cause in burnt_by and not step.call.is_item:
            highest[counter] = expected
        elif step.outcome == "created" and step.ids and step.ids[-1].isdecimal():
            number = position_of(step.ids[-1]) or 0
            if step.call.name == name and _is_made_by_server(step) and number != expected:
                return False
            highest[counter] = max(number, highest.get(counter, -1))
            if number > last:
                held.append(number)
    return True


def numbering(name: str, field: str, timelines: Sequence[Timeline]) -> list[str] | None:
    """Return the ways of counting new items that give a field, such as an issue's `number`.

    Return None if no way fits and two items shared a value, which rules out a sequence too.
    """
    fitting = {"ever", "per_parent"}
    is_shared = False
    for timeline in timelines:
        made = 0
        made_by_parent: Counter[tuple[str, ...]] = Counter()
        values = []
        for step in steps_of([timeline], name):
            if step.outcome != "created" or not step.ids:
                continue
            made += 1
            made_by_parent[step.ids[:-1]] += 1
            if not step.new:
                continue
            value = text_of(value_at(step.new, field))
            values.append(value)
            if value != str(made):
                fitting.discard("ever")
            if value != str(made_by_parent[step.ids[:-1]]):
                fitting.discard("per_parent")
        is_shared |= len(set(values)) < len(values)
    return None if is_shared and not fitting else sorted(fitting)


def client_ids(steps: Sequence[Step]) -> list[str]:
    """Return what may become of an id in the body of a create."""
    brought = [
        step
        for step in steps
        if step.is_write and not step.call.is_item and _sent_id(step) is not MISSING
    ]
    if any(map(_is_made_by_server, brought)):
        return ["ignore"]
    if any(step.outcome in ("created", "duplicate", "ok") for step in brought):
        return ["honour"]
    return ["honour", "ignore"]


def id_pattern(steps: Sequence[Step]) -> str | None:
    """Return a pattern for ids like those that the service took. The mock refuses any other."""
    taken, respelled = set(), set()
    for step in steps:
        if step.outcome == "rejected" or step.status in (400, 422):
            continue
        if (actual := step.other_spelling_of) is not None:
            respelled |= set(step.call.ids[-1]) - set(actual)
            continue
        if step.ids:
            taken.add(step.ids[-1])
        taken.update(row.ids[-1] for row in step.rows or () if row.ids)
    if taken and all(text.isascii() and text.isdecimal() for text in taken):
        return r"\d+"
    unusual = set(re.sub(r"[A-Za-z0-9_-]", "", "".join(taken)))
    marks = re.escape("".join(sorted(unusual)))
    return _without(respelled) + f"[A-Za-z0-9{marks}][A-Za-z0-9_{marks}-]*"


def _without(characters: set[str]) -> str:
    """Return the start of a pattern that rules out the marks and capitals among some characters."""
    parts = {"A-Z" if each.isupper() else re.escape(each) for each in characters}
    parts = {part for part in parts if not part.isalnum()}
    return f"(?!.*[{''.join(sorted(parts))}])" if parts else ""
