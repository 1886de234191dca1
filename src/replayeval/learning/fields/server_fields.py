"""The fields that a service adds to an item: generated, derived from others, or defaults.

Each field that an item had without being given it is put into the first class that fits:

    sent {"title": "A B"}    sent {"title": "C"}
    "created": 1700000000    "created": 1700000004    generated   it looks like an id or a time
    "slug": "a-b"            "slug": "c"              derived     a template gives it from the rest
    "draft": true            "draft": true            defaults    it is always the same
    "score": 0.31            "score": 0.77            stand_ins   nothing explains it
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from replayeval.core.diff import MISSING, same
from replayeval.core.jsontext import Json, JsonObject, canonical
from replayeval.learning.answers.induction import Unexplained, induce, likeliest
from replayeval.learning.answers.slots import SlotSample
from replayeval.learning.hints import (
    commonest,
    last_name,
    leaf_fields,
    sounds_counted,
    sounds_generated,
    sounds_like_revision,
    sounds_renewed,
    spread,
    style_of,
)
from replayeval.learning.histories.timeline import Step, Timeline, steps_of
from replayeval.service.documents import place_context, sent_fields
from replayeval.service.fields import (
    below,
    differing_fields,
    leaves,
    nodes,
    value_at,
    with_value,
)
from replayeval.service.formats import position_of
from replayeval.service.kind import Kind
from replayeval.service.templates import VARIES, Unfilled, count_stand_ins, literal, slots
from replayeval.service.world import DEFAULT_BASE_URL

_ENOUGH_TO_COUNT = 8
_YEAR_2001 = 1_000_000_000


@dataclass(frozen=True, slots=True)
class _Write:
    """One successful write: what was sent, the item before if it is known, and the item after."""

    step: Step
    sent: JsonObject
    old: JsonObject | None
    new: JsonObject

    def gives(self, field: str) -> bool:
        """Whether the client set a field. To send back what was read is not to set it."""
        value = value_at(self.sent, field)
        return value is not MISSING and same(value, value_at(self.new, field))

    def changes(self, field: str) -> bool:
        return not same(value_at(self.old, field), value_at(self.new, field))


class ServerFields:
    """Sorts the fields of one kind. Call `settings` once."""

    def __init__(self, kind: Kind, steps: Sequence[Step]) -> None:
        self._kind = kind
        wrote = [step for step in steps if step.wrote and step.new]
        self._creates = _writes(kind, [step for step in wrote if step.outcome == "created"])
        self._updates = _writes(kind, [step for step in wrote if step.outcome == "ok"])
        self._generated: JsonObject = {}
        self._derived: JsonObject = {}
        self._defaults: JsonObject = {}
        self._defaults_within: JsonObject = {}
        self._stand_ins: JsonObject = {}

    def settings(self) -> JsonObject:
        fields = leaf_fields(write.new for write in (*self._creates, *self._updates))
        added = [
            field for field in fields if field != self._kind.id_field and self._is_added(field)
        ]
        self._unsorted = set(added)
        # A field may only be derived from those sorted before it, so generated values come first.
        added.sort(key=lambda field: not all(map(style_of, self._values_made(field))))
        for field in added:
            self._classify(field)
            self._unsorted.remove(field)
        return {
            "generated": self._generated,
            "derived": self._derived,
            "defaults": self._defaults,
            "defaults_within": self._defaults_within,
            "stand_ins": self._stand_ins,
        }

    def _is_added(self, field: str) -> bool:
        unasked = (*self._initial_values(field), *self._inherited(field))
        return any(value is not MISSING for value in unasked) or bool(self._renewals(field))

    def _initial_values(self, field: str) -> list[Json]:
        """Return what new items held in a field that they were not given."""
        return [value_at(write.new, field) for write in self._creates_without(field)]

    def _creates_without(self, field: str) -> list[_Write]:
        return [write for write in self._creates if value_at(write.sent, field) is MISSING]

    def _is_settable(self, field: str) -> bool:
        return any(write.gives(field) for write in self._creates)

    def _is_given(self, field: str) -> bool:
        """Whether a client set the field in a create, or changed it in an update."""
        return self._is_settable(field) or any(
            write.old is not None and write.gives(field) and write.changes(field)
            for write in self._updates
        )

    def _inherited(self, field: str) -> list[Json]:
        """Return what items held in a field that nobody had set, where only a patch was read."""
        values = []
        outermost = field.partition(".")[0]
        for write in self._updates:
            step = write.step
            if step.key.method != "PATCH" or write.old:
                continue
            if not (step.before and step.before.guess and step.after):
                continue
            if value_at(step.after.guess, outermost) is MISSING:
                values.append(value_at(write.new, field))
        return values

    def _renewals(self, field: str) -> list[tuple[Json, Json]]:
        """Return the old and new value of each change that nobody asked for."""
        initial = self._initial_values(field)
        is_default = len({canonical(value) for value in initial if value is not MISSING}) == 1
        default = initial[0] if is_default and not style_of(initial[0]) else MISSING
        renewals = []
        for write in self._updates:
            if not write.old or write.gives(field) or isinstance(write.step.call.sent, list):
                continue
            old, new = value_at(write.old, field), value_at(write.new, field)
            # A PUT that leaves a field out may remove it or reset it, and neither is a renewal.
            if not same(old, new) and new is not MISSING and not same(new, default):
                renewals.append((old, new))
        return renewals

    def _values_made(self, field: str) -> list[Json]:
        """Return every value that the service itself gave a field, on a create or an update."""
        values = self._initial_values(field) + [new for _, new in self._renewals(field)]
        for write in self._updates:
            if not write.old and not write.gives(field):
                values.append(value_at(write.new, field))
        return [value for value in values if value not in (MISSING, None)]

    def _classify(self, field: str) -> None:
        made, first = self._values_made(field), self._initial_values(field)
        style = self._style(field, made)
        # Times and counts equal one another on a new item, and yet neither follows from the other.
        if style not in ("time", "sequence", "version") and made and self._derive(field):
            return
        is_id_again = (
            style == "sequence" and not sounds_renewed(field) and self._copies_the_id(field)
        )
        if is_id_again and self._derive(field):
            return
        if style:
            when = self._when(field, style)
            self._generated[field] = {"style": style, "when": when}
            if style != "uuid":
                lowest = min(made, key=lambda value: position_of(value) or 0)
                self._generated[field]["like"] = lowest
            if when != "update":
                return
        # A field that only updates generate, such as `edited_at`, still needs its first value.
        unasked = first or self._inherited(field) or [new for _, new in self._renewals(field)]
        if unasked and all(value is not MISSING and same(value, unasked[0]) for value in unasked):
            self._defaults = with_value(self._defaults, field, literal(unasked[0]))
        elif not style and not self._default_within(field):
            self._stand_in(field, unasked)

    def _default_within(self, field: str) -> bool:
        """Take note of a default that is filled in only where the mapping around it was given."""
        outer, name = field.removesuffix("." + field.rpartition(".")[2]), last_name(field)
        holders = [value_at(write.new, outer) for write in self._creates_without(field)]
        values = [holder.get(name, MISSING) for holder in holders if isinstance(holder, dict)]
        if outer == field or not values or values[0] is MISSING or style_of(values[0]):
            return False
        if not all(same(value, values[0]) for value in values):
            return False
        self._defaults_within.setdefault(outer, {})[name] = literal(values[0])
        return True

    def _stand_in(self, field: str, unasked: list[Json]) -> None:
        shown = [value for value in unasked if value is not MISSING]
        if not shown:
            return
        is_given = self._is_given(field)
        example = {"like": commonest(shown)} if len(shown) * 2 > len(unasked) else {}
        self._stand_ins[field] = {**example, "when": ["absent" if is_given else "write"]}
        if example and not is_given:
            self._stand_ins[field] |= self._like_by_other_field(field)
        creates = self._creates_without(field)
        if template := likeliest(self._samples(field, creates, with_body=True), last_name(field)):
            self._stand_ins[field]["follows"] = template
        values = [value_at(write.new, field) for write in (*self._creates, *self._updates)]
        if not is_given and (parts := _varying_parts(values)):
            self._stand_ins[field] |= {"like": values[0], "parts": parts}

    def _like_by_other_field(self, field: str) -> JsonObject:
        """Return a stand-in's two values, if it has one whenever some optional field is set."""
        writes = (*self._creates, *self._updates)
        for other in leaf_fields(write.sent for write in writes):
            values: dict[bool, list[Json]] = {True: [], False: []}
            for write in writes:
                is_set = value_at(write.new, other) not in (MISSING, None)
                values[is_set].append(value_at(write.new, field))
            if all(len(side) > 1 and MISSING not in side for side in values.values()):
                with_it, without = commonest(values[True]), commonest(values[False])
                is_steady_without = all(same(value, without) for value in values[False])
                if is_steady_without and not same(with_it, without):
                    return {"like": without, "like_with": {other: with_it}}
        return {}

    def _style(self, field: str, made: list[Json]) -> str | None:
        """Return how an id, a time or a revision is generated, or None for any other field."""
        if self._is_settable(field) or not made:
            return None
        styles = {style_of(value) for value in made}
        varies = len({canonical(value) for value in made}) > 1
        if styles == {"time"}:
            return "time" if varies or self._may_be_now(made[0]) else None
        if styles - {None} and (varies or len(self._initial_values(field)) == 1):
            if self._is_shared(field) and not sounds_like_revision(field):
                return None
            if styles == {"uuid"}:
                return "uuid"
            is_text = all(isinstance(value, str) for value in made)
            is_token = is_text and (sounds_generated(field) or self._is_quoted(made))
            return "token" if is_token else None
        are_whole_numbers = all(
            type(value) is not float and position_of(value) is not None for value in made
        )
        return self._counting_style(field, made) if varies and are_whole_numbers else None

    def _is_shared(self, field: str) -> bool:
        """Return whether two items had one value, which then names something else than either."""
        owners: dict[str, set[object]] = {}
        for write in self._creates:
            if (value := value_at(write.new, field)) not in (MISSING, None):
                owners.setdefault(canonical(value), set()).add(write.step.ids)
        return any(len(items) > 1 for items in owners.values())

    def _counting_style(self, field: str, made: list[Json]) -> str | None:
        """Return `version` if each item counts its writes, or `sequence` if a number only rises."""
        rises = set()
        for old, new in self._renewals(field):
            rises.add((position_of(new) or 0) - (position_of(old) or 0))
        initial = self._initial_values(field)
        starts = {canonical(value) for value in initial if value is not MISSING}
        starts_low = (position_of(made[0]) or 0) < 5
        starts_alike = len(starts) <= 1 and (len(initial) > 1 or starts_low)
        if starts_alike and rises <= {1} and (rises or sounds_like_revision(field)):
            return "version"
        # A size or a count may rise by chance, but it does not do so with every write for long.
        is_no_chance = sounds_counted(field) or len(set(made)) == len(made) >= _ENOUGH_TO_COUNT
        return "sequence" if is_no_chance and all(rise > 0 for rise in rises) else None

    def _may_be_now(self, value: Json) -> bool:
        """Return whether a time that never varied may come from a coarse clock."""
        documents = [write.new for write in self._creates]
        for field, held in leaves(documents[0] if documents else {}):
            is_as_coarse = style_of(held) == "time" and len(str(held)) <= len(str(value))
            if is_as_coarse and len({canonical(value_at(each, field)) for each in documents}) > 2:
                return False  # That clock moved, so this one would have too.
        return (position_of(value) or 0) > _YEAR_2001

    def _is_quoted(self, values: list[Json]) -> bool:
        """Whether clients put such values into a query or If-Match, as they do with revisions."""
        for write in self._updates:
            request = write.step.exchange.request
            text = request.url + request.headers.get("if-match", "")
            if any(value.strip('"') in text for value in values):
                return True
        return False

    def _when(self, field: str, style: str) -> str:
        """Return when a generated field gets a new value: `create`, `update` or every `write`."""
        first = self._initial_values(field)
        if first and all(value in (MISSING, None) for value in first):
            return "update"
        if self._renewals(field) or style == "version":
            return "write"
        # A coarse clock may not have moved between two writes.
        is_tested = style != "time" and any(
            write.old and write.old != write.new for write in self._updates
        )
        return "write" if sounds_renewed(field) and not is_tested else "create"

    def _copies_the_id(self, field: str) -> bool:
        for write in self._creates:
            if str(value_at(write.new, field)) != str(self._kind.id_in(write.new)):
                return False
        return True

    def _derive(self, field: str) -> bool:
        """Take note of a template that gives a field from the rest of its item, if there is one.

        If it holds after every write, the field is derived. If only after creates, it is a default.
        """
        creates = self._creates_without(field)
        if not self._is_given(field):
            template = self._template(field, [*creates, *self._updates])
            if template:
                self._derived[field] = template
                return True
        template = self._template(field, creates) if creates else None
        if template:
            self._defaults = with_value(self._defaults, field, template)
        return bool(template)

    def _samples(
        self, field: str, writes: Sequence[_Write], *, with_body: bool = False
    ) -> list[SlotSample]:
        samples = []
        for write in writes:
            item, ids = write.new, write.step.ids or ()
            # The template may use only what the mock will have by the time it fills this field.
            for other in (*self._unsorted, *leaf_fields([self._defaults])):
                if other == field or not write.gives(other):
                    item = with_value(item, other, MISSING)
            place = {**place_context(self._kind, ids), "path": self._kind.item_path(ids)}
            context = {**place, "item": item, "base": DEFAULT_BASE_URL}
            if with_body:
                context["body"] = write.sent
            samples.append(SlotSample(context, value_at(write.new, field)))
        return samples

    def _template(self, field: str, writes: Sequence[_Write]) -> Json:
        with contextlib.suppress(Unexplained):
            template = induce(self._samples(field, writes), last_name(field))
            roots = {root for root, _, _ in slots(template)} - {"braces", "nothing", "omit"}
            varies = VARIES in canonical(template)
            # Only an array needs this: any other value that varies is generated in its own right.
            is_useful = isinstance(template, list) if varies else bool(roots)
            if is_useful and not count_stand_ins(template):
                return template
        return None


def _varying_parts(values: Sequence[Json]) -> list[str]:
    """Return the fields of rows in which some lists differ, if they are otherwise the same."""
    parts: dict[str, None] = {}
    for rows in values:
        if not isinstance(rows, list) or len(rows) != len(values[0]):
            return []
        for number, (first, row) in enumerate(zip(values[0], rows, strict=True)):
            if not (isinstance(first, dict) and isinstance(row, dict)):
                return []
            for name in {**first, **row}:
                is_generated = style_of(first.get(name)) == "time" == style_of(row.get(name))
                if not is_generated and not same(first.get(name, MISSING), row.get(name, MISSING)):
                    parts[below(str(number), name)] = None
    return list(parts)


def _writes(kind: Kind, steps: Sequence[Step]) -> list[_Write]:
    writes = []
    for step in spread(steps):
        with contextlib.suppress(Unfilled):
            sent = sent_fields(step.call)
            sent = {**step.call.scope, **sent} if isinstance(sent, dict) else step.new
            writes.append(_Write(step, sent or {}, step.old, step.new or {}))
    return writes


def self_changing_fields(name: str, timelines: Sequence[Timeline]) -> Iterator[str]:
    """Yield the fields that changed between two reads of an item, and that no client gives."""
    steps = steps_of(timelines, name)
    given: set[str] = set()
    for step in steps:
        if step.is_write:
            given.update(path for path, _ in nodes(step.call.sent))
    for step in steps:
        if step.call.is_read and step.old is not None and step.new is not None:
            changed = differing_fields(step.old, step.new)
            yield from (field for field in changed if field not in given)
