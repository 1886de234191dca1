"""Fields that answers show and an item does not hold, because they follow from other items."""

from __future__ import annotations

import contextlib
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from replayeval.core.diff import MISSING, same
from replayeval.core.jsontext import Json, JsonObject, canonical
from replayeval.learning.answers.induction import Unexplained, induce
from replayeval.learning.answers.slots import SlotSample
from replayeval.learning.hints import last_name, spread, style_of
from replayeval.learning.histories.timeline import Step, Version
from replayeval.learning.histories.versions import ShownForm
from replayeval.learning.knowledge import Knowledge
from replayeval.service.description import ServiceDescription
from replayeval.service.documents import computed_fields, place_context
from replayeval.service.fields import below, is_within, nodes, value_at
from replayeval.service.kind import Kind
from replayeval.service.mock import DEFAULT_BASE_URL
from replayeval.service.relatives import Relatives
from replayeval.service.store import Ids, Store
from replayeval.service.templates import count_stand_ins, slot_value, slots

# An id or a link alone follows from the reference, which the item holds.
_POINTER = re.compile(r"\.(?:_?id|href|url|uri|self)$")


def find_computed(knowledge: Knowledge) -> None:
    """Find the fields that follow from other items, and read the histories without them."""
    for name, samples in _samples(knowledge).items():
        kind, given = knowledge.kind(name), given_fields(knowledge.steps(name))
        found: JsonObject = {}
        for field in dict.fromkeys(path for each in samples for path, _ in nodes(each.value)):
            shown = [
                SlotSample(c, v) for c, i in samples if (v := value_at(i, field)) is not MISSING
            ]
            is_expanded = field in kind.references and isinstance(shown[0].value, dict)
            is_open = not any(is_within(field, other) for other in (kind.id_field, *found))
            if is_open and (is_expanded or field not in given):
                found |= (
                    _from_children(field, samples)
                    or _from_relatives(field, shown)
                    or _mixed(field, shown, given)
                )
        knowledge.settle(name, {"computed": found})
        if knowledge.in_suite and dict(_folds(knowledge, knowledge.kind(name))):
            # A recorded item is what a read showed, so it lacks the reference that these need.
            own = {f: rule for f, rule in found.items() if "{{linked" not in canonical(rule)}
            knowledge.settle(name, {"computed": own})
        _hide(knowledge, name)


def given_fields(steps: Sequence[Step]) -> set[str]:
    sent = {path for step in steps if step.is_write for path, _ in nodes(step.call.sent)}
    return sent | {field for step in steps for field in step.call.scope}


def _hide(knowledge: Knowledge, name: str) -> None:
    kind = knowledge.kind(name)
    view = ShownForm(tuple(kind.computed), dict(_folds(knowledge, kind)))
    if view != knowledge.readings[name].view:
        knowledge.readings[name] = replace(knowledge.readings[name], view=view)
        knowledge.track()


def _folds(knowledge: Knowledge, kind: Kind) -> Iterator[tuple[str, str]]:
    """Yield each reference with the place in an embedded item that shows its value."""
    for field, reference in kind.references.items():
        slot = f"linked.{reference.kind}.{reference.by or knowledge.kind(reference.kind).id_field}"
        for place, template in kind.computed.items():
            for path, part in ((place, template), *nodes(template, place)):
                if part == "{{" + slot + "}}":
                    yield field, path
                elif part == "{{linked." + reference.kind + "}}":
                    yield field, below(path, last_name(slot))


def _samples(knowledge: Knowledge) -> dict[str, Sequence[SlotSample]]:
    """Return, by kind, each item that an answer showed, with its relatives at the time."""
    description = knowledge.description()
    related = {*description.parents, *description.parents.values()}
    for name, kind in description.resources.items():
        related |= {each for r in kind.references.values() for each in (name, r.kind)}
    samples: defaultdict[str, list[SlotSample]] = defaultdict(list)
    for timeline in knowledge.timelines:
        written: defaultdict[tuple[str, Ids], JsonObject] = defaultdict(dict)
        for step, store in timeline.replay():
            name, kind = step.call.name, step.call.kind
            if step.wrote and step.ids and isinstance(step.call.sent, dict):
                written[name, step.ids] |= {**step.call.scope, **step.call.sent}
            for ids, shown in _shown(step) if name in related else ():
                relatives = Relatives(description, store, name, ids, written[name, ids])
                # An item that nothing showed cannot confirm a rule, nor rule one out.
                if all(
                    _is_whole(description, item.address.kind, item.document)
                    for item in relatives.linked.values()
                ):
                    context = {**relatives.context(), "base": DEFAULT_BASE_URL}
                    context |= {**place_context(kind, ids), "shown": shown}
                    samples[name].append(SlotSample(context, shown))
    return {name: spread(found, 60) for name, found in samples.items()}


def _is_whole(description: ServiceDescription, name: str, document: JsonObject) -> bool:
    kind = description.resources[name]
    return not kind.holds_id or kind.id_in(document) is not None


def _shown(step: Step) -> Iterator[tuple[Ids, JsonObject]]:
    if step.ids and step.after and (item := step.call.kind.unwrap(step.reply)):
        yield step.ids, item
    yield from ((r.ids, r.value) for r in (step.rows or ())[:6] if isinstance(r.value, dict))


def _from_relatives(field: str, shown: Sequence[SlotSample]) -> JsonObject:
    if len({canonical(value) for _, value in shown}) < 2 or style_of(shown[0].value) == "time":
        return {}  # One clock gives many items the same time.
    with contextlib.suppress(Unexplained):
        template = induce(shown, last_name(field))
        used = [(root, path) for root, path, _ in slots(template)]
        telling = (r == "children" or (r == "linked" and not _POINTER.search(p)) for r, p in used)
        if any(telling) and not count_stand_ins(template):
            return {field: template}
    return {}


def _mixed(field: str, shown: Sequence[SlotSample], given: set[str]) -> JsonObject:
    """Return the rule for a text that joins a field of the item to one of another."""
    if not all(isinstance(value, str) for _, value in shown):
        return {}
    items = ({n: v for n, v in context["shown"].items() if n in given} for context, _ in shown)
    samples = [
        SlotSample({**c, "item": item}, v) for (c, v), item in zip(shown, items, strict=True)
    ]
    return _from_relatives(field, samples)


def _from_children(field: str, samples: Sequence[SlotSample]) -> JsonObject:
    """Return the rule for a list of an item's children: whole, a few fields of each, or ids."""
    lists = [SlotSample(context, value_at(item, field)) for context, item in samples]
    lists = [sample for sample in lists if isinstance(sample.value, list)]
    context, rows = next((sample for sample in lists if sample.value), SlotSample({}, []))
    for name in context["children"] if rows else ():
        views = ["items", "ids"]
        if isinstance(rows[0], dict) and all(map(str.isidentifier, rows[0])):
            views.append(f"items|pick {' '.join(rows[0])}")
        for view in views:
            choices = [f"children.{name}.{order}{view}" for order in ("", "sorted_")]
            if all(_same_rows(slot_value(choices[0], c), shown) for c, shown in lists):
                slot = max(choices, key=lambda s: sum(same(slot_value(s, c), v) for c, v in lists))
                is_omitted = all(shown for _, shown in lists) and len(lists) < len(samples)
                return {field: "{{" + slot + "|or_omit" * is_omitted + "}}"}
    return {}


def _same_rows(ours: Json, shown: Json) -> bool:
    return sorted(map(canonical, ours)) == sorted(map(canonical, shown))


def fill_slots(knowledge: Knowledge) -> None:
    """Give each answer that may show an item the `computed` slot that the mock would fill."""
    description = knowledge.description()
    pairs = (pair for timeline in knowledge.timelines for pair in timeline.replay())
    for step, store in pairs if any(r.view.hidden for r in knowledge.readings.values()) else ():
        name, version = step.call.name, step.after or step.before
        if not knowledge.readings[name].view.hidden:
            continue
        if step.ids and version and step.outcome in ("ok", "created"):
            step.slots |= _slots(description, store, name, step.ids, version)
        for row in step.rows or ():
            row.slots.update(_slots(description, store, name, row.ids, row.version))


def _slots(
    description: ServiceDescription, store: Store, name: str, ids: Ids, version: Version
) -> dict[str, Json]:
    kind = description.resources[name]
    context = Relatives(description, store, name, ids, version.best).context()
    context |= {**place_context(kind, ids), "item": version.best, "base": DEFAULT_BASE_URL}
    apart = {last_name(field): field for field in kind.computed}
    return {"computed": computed_fields(kind, context), "apart": apart}
