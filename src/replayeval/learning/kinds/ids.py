"""How a service makes ids, and which ids it takes from clients."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import get_args

from replayeval.core.diff import MISSING
from replayeval.core.jsontext import Json, JsonObject
from replayeval.learning.hints import style_of
from replayeval.learning.histories.timeline import Step, Timeline, steps_of
from replayeval.service.fields import text_of, value_at
from replayeval.service.formats import position_of
from replayeval.service.kind import Kind
from replayeval.service.rules import Counting

_ENOUGH_TO_ASCEND = 5
# The rejections that may use up a number, as a database sequence does, likeliest first.
_BURNERS: tuple[list[str], ...] = (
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


def id_rule(kind: Kind, found: Sequence[Step]) -> JsonObject | None:
    """Return the rule for ids that the server makes, or None if it was never seen to."""
    made = [step for step in found if _is_made_by_server(step)]
    if not made:
        return None
    ids = [step.ids[-1] for step in made if step.ids]
    held = (kind.id_in(step.new) for step in made if step.new)
    like = next((value for value in held if value is not None), ids[0])
    if all(text.isdecimal() for text in ids):
        return {"style": "number", **({"like": "1"} if isinstance(like, str) else {})}
    if len(ids) >= _ENOUGH_TO_ASCEND and ids == sorted(set(ids)):
        return {"style": "token", "like": like, "ascending": True}
    if all(style_of(text) == "uuid" for text in ids):
        return {"style": "uuid"}
    return {"style": "token", "like": like}


def counter_rule(name: str, rule: JsonObject, timelines: Sequence[Timeline]) -> JsonObject:
    """Return a rule that gives the very numbers that the service gave, or else `rule`."""
    made = ([s for s in steps_of([each], name) if _is_made_by_server(s)] for each in timelines)
    firsts = [position_of(steps[0].ids[-1]) or 0 for steps in made if steps and steps[0].ids]
    lowest = min(firsts, default=1)
    starts = [1, 0, *[lowest] * (firsts.count(lowest) > 1)]
    for start in starts:
        for burners in _BURNERS:
            fitting = [
                scheme
                for scheme in get_args(Counting)
                if all(_counts_so(name, each, scheme, start, burners) for each in timelines)
            ]
            if fitting:
                like = str(start) if "like" in rule else start
                return {"style": "counter", "like": like, "after": fitting, "burnt_by": burners}
    return rule


def _counts_so(name: str, timeline: Timeline, scheme: str, start: int, burners: list[str]) -> bool:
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
        while scheme == "highest" and held and not store.find(name, (*outer, str(held[-1]))):
            held.pop()
        last = (held[-1] if held else -1) if scheme == "highest" else highest.get(counter, -1)
        expected = max(start, last + 1)
        if step.violation and step.violation.cause in burners and not step.call.is_item:
            highest[counter] = expected
        elif step.outcome == "created" and step.ids and step.ids[-1].isdecimal():
            number = position_of(step.ids[-1]) or 0
            if step.call.name == name and _is_made_by_server(step) and number != expected:
                return False
            highest[counter] = max(number, highest.get(counter, -1))
            held += [number] * (number > last)
    return True


def numbering(name: str, field: str, timelines: Sequence[Timeline]) -> list[str] | None:
    """Return the ways of counting new items that give a field. None if two items shared a value.

    Those cannot have had it from a sequence.
    """
    fitting, is_shared = {"ever", "per_parent"}, False
    for timeline in timelines:
        made = [s for s in steps_of([timeline], name) if s.outcome == "created" and s.ids]
        counts: Counter[object] = Counter()
        values = []
        for step in made:
            counters = {"ever": None, "per_parent": (step.ids or ())[:-1]}
            counts.update(counters.values())
            if step.new:
                values.append(value := text_of(value_at(step.new, field)))
                fitting &= {
                    way for way, counter in counters.items() if str(counts[counter]) == value
                }
        is_shared |= len(set(values)) < len(values)
    return None if is_shared and not fitting else sorted(fitting)


def client_ids(found: Sequence[Step]) -> list[str]:
    """Return what may become of an id in the body of a create."""
    brought = [s for s in found if s.is_write and not s.call.is_item and _sent_id(s) is not MISSING]
    if any(map(_is_made_by_server, brought)):
        return ["ignore"]
    if any(step.outcome in ("created", "duplicate", "ok") for step in brought):
        return ["honour"]
    return ["honour", "ignore"]


def id_pattern(found: Sequence[Step]) -> str | None:
    """Return a pattern for the ids of which it is known how the service takes them."""
    ids = {
        ids[-1]
        for step in found
        for ids in (step.ids, *(row.ids for row in step.rows or ()))
        if ids and step.outcome != "rejected" and step.status not in (400, 422)
    }
    if ids and all(text.isascii() and text.isdecimal() for text in ids):
        return r"\d+"
    others = sorted({character for text in ids for character in re.sub(r"[A-Za-z0-9_-]", "", text)})
    return f"[A-Za-z0-9{re.escape(''.join(others))}][A-Za-z0-9_{re.escape(''.join(others))}-]*"
