"""Fields that answers show and an item does not hold, because they follow from other items.

A post that was written as `{"author": 7}` may be shown with `"author_name": "Ada"` and
`"comment_count": 2`. Held as they are, those would be wrong after the next comment. So for each
field that no client gave, a template is sought over the item's relatives: the items that it points
to (`linked`) and those that point to it (`children`). The histories are then read without the
fields found, and the mock fills them in for each answer.
"""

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
from replayeval.learning.histories.timeline import Step, Version, replay_all
from replayeval.learning.histories.versions import ShownForm
from replayeval.learning.knowledge import Knowledge
from replayeval.service.description import ServiceDescription
from replayeval.service.documents import computed_fields, place_context
from replayeval.service.fields import below, is_within, nodes, value_at
from replayeval.service.kind import Kind
from replayeval.service.relatives import Relatives
from replayeval.service.store import Ids, Item, Store
from replayeval.service.templates import count_stand_ins, slot_value, slots
from replayeval.service.world import DEFAULT_BASE_URL

# An id or a link alone follows from the reference, which the item holds.
_POINTER = re.compile(r"\.(?:_?id|href|url|uri|self)$")


def find_computed(knowledge: Knowledge) -> None:
    """Find the fields that follow from other items, and read the histories without them."""
    for name, samples in _samples(knowledge).items():
        found = _computed_fields(knowledge.kind(name), samples, given_fields(knowledge.steps(name)))
        knowledge.settle(name, {"computed": found})
        folds = _embedded_references(knowledge, knowledge.kind(name))
        if knowledge.in_suite and any(field != place for field, place in folds):
            # A recorded item is what a read showed, so it lacks the reference that these need.
            own = {
                field: rule for field, rule in found.items() if "{{linked" not in canonical(rule)
            }
            knowledge.settle(name, {"computed": own})
        _track_without_computed(knowledge, name)


def _computed_fields(kind: Kind, samples: Sequence[SlotSample], given: set[str]) -> JsonObject:
    fields: dict[str, Json] = {}
    for sample in samples:
        fields.update(nodes(sample.value))
    found: JsonObject = {}
    for field in fields:
        shown = []
        for context, item in samples:
            value = value_at(item, field)
            if value is not MISSING:
                shown.append(SlotSample(context, value))
        is_embedded = any(
            reference.given_as and place.rpartition(".")[0] == field
            for place, reference in kind.references.items()
        )
        is_expanded = is_embedded or (field in kind.references and isinstance(shown[0].value, dict))
        is_explained = any(is_within(field, other) for other in (kind.id_field, *found))
        if not is_explained and (is_expanded or field not in given):
            found |= (
                _from_children(field, samples)
                or _from_relatives(field, shown, is_embedded=is_embedded)
                or _mixed(field, shown, given)
            )
    return found


def given_fields(steps: Sequence[Step]) -> set[str]:
    """Return the fields that clients gave, in the body of a write or in a path."""
    given: set[str] = set()
    for step in steps:
        given.update(step.call.scope)
        if step.is_write:
            given.update(path for path, _ in nodes(step.call.sent))
    return given


def _track_without_computed(knowledge: Knowledge, name: str) -> None:
    kind = knowledge.kind(name)
    view = ShownForm(tuple(kind.computed), dict(_embedded_references(knowledge, kind)))
    if view != knowledge.readings[name].view:
        knowledge.readings[name] = replace(knowledge.readings[name], view=view)
        knowledge.track()


def _embedded_references(knowledge: Knowledge, kind: Kind) -> Iterator[tuple[str, str]]:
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
    related = _kinds_with_relatives(description)
    samples: defaultdict[str, list[SlotSample]] = defaultdict(list)
    for timeline in knowledge.timelines:
        written: defaultdict[tuple[str, Ids], JsonObject] = defaultdict(dict)
        for step, store in timeline.replay():
            name, kind = step.call.name, step.call.kind
            if name not in related:
                continue
            if step.wrote and step.ids and isinstance(step.call.sent, dict):
                written[name, step.ids] |= {**step.call.scope, **step.call.sent}
            for ids, shown in _shown(step):
                relatives = Relatives(description, store, name, ids, written[name, ids])
                # An item that nothing showed cannot confirm a rule, nor rule one out.
                embeds = {each.kind for each in kind.references.values() if each.given_as}
                are_whole = all(_is_whole(description, item) for item in relatives.linked.values())
                if are_whole and embeds <= relatives.linked.keys():
                    context = {**relatives.context(), "base": DEFAULT_BASE_URL}
                    context |= {**place_context(kind, ids), "shown": shown}
                    samples[name].append(SlotSample(context, shown))
    return {name: spread(found, 60) for name, found in samples.items()}


def _kinds_with_relatives(description: ServiceDescription) -> set[str]:
    related = {*description.parents, *description.parents.values()}
    for name, kind in description.resources.items():
        for reference in kind.references.values():
            related |= {name, reference.kind}
    return related


def _is_whole(description: ServiceDescription, item: Item) -> bool:
    kind = description.resources[item.address.kind]
    return not kind.holds_id or kind.id_in(item.document) is not None


def _shown(step: Step) -> Iterator[tuple[Ids, JsonObject]]:
    """Yield the item that an answer shows, or the first few of a list."""
    if step.ids and step.after:
        item = step.call.kind.unwrap(step.reply)
        if item:
            yield step.ids, item
    for row in (step.rows or ())[:6]:
        if isinstance(row.value, dict):
            yield row.ids, row.value


def _from_relatives(
    field: str, shown: Sequence[SlotSample], *, is_embedded: bool = False
) -> JsonObject:
    is_constant = len({canonical(value) for _, value in shown}) < 2
    if (is_constant and not is_embedded) or style_of(shown[0].value) == "time":
        return {}  # One clock gives many items the same time.
    with contextlib.suppress(Unexplained):
        template = induce(shown, last_name(field))
        if _needs_relatives(template) and not count_stand_ins(template):
            return {field: template}
    return {}


def _needs_relatives(template: Json) -> bool:
    for root, path, _ in slots(template):
        if root == "children" or (root == "linked" and not _POINTER.search(path)):
            return True
    return False


def _mixed(field: str, shown: Sequence[SlotSample], given: set[str]) -> JsonObject:
    """Return the rule for a text that joins a field of the item to one of another."""
    if not all(isinstance(value, str) for _, value in shown):
        return {}
    samples = []
    for context, text in shown:
        item = {name: value for name, value in context["shown"].items() if name in given}
        samples.append(SlotSample({**context, "item": item}, text))
    return _from_relatives(field, samples)


def _from_children(field: str, samples: Sequence[SlotSample]) -> JsonObject:
    """Return the rule for a list of an item's children: whole, a few fields of each, or ids."""
    lists = [SlotSample(context, value_at(item, field)) for context, item in samples]
    lists = [sample for sample in lists if isinstance(sample.value, list)]
    context, rows = next((sample for sample in lists if sample.value), SlotSample({}, []))
    if not rows:
        return {}
    views = ["items", "ids"]
    if isinstance(rows[0], dict) and all(map(str.isidentifier, rows[0])):
        views.append(f"items|pick {' '.join(rows[0])}")

    def exact_matches(slot: str) -> int:
        return sum(same(slot_value(slot, each.context), each.value) for each in lists)

    for name in context["children"]:
        for view in views:
            unsorted = f"children.{name}.{view}"
            if all(_same_rows(slot_value(unsorted, each.context), each.value) for each in lists):
                slot = max(unsorted, f"children.{name}.sorted_{view}", key=exact_matches)
                if all(each.value for each in lists) and len(lists) < len(samples):
                    slot += "|or_omit"  # The service leaves the field out where it would be empty.
                return {field: "{{" + slot + "}}"}
    return {}


def _same_rows(ours: Json, shown: Json) -> bool:
    return sorted(map(canonical, ours)) == sorted(map(canonical, shown))


def fill_slots(knowledge: Knowledge) -> None:
    """Give each answer that may show an item the `computed` slot that the mock would fill."""
    if not any(reading.view.hidden for reading in knowledge.readings.values()):
        return
    description = knowledge.description()
    for step, store in replay_all(knowledge.timelines):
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
