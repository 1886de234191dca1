"""The fields that a service adds to an item: generated, derived from others, or defaults."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from replayeval.core.diff import MISSING, same
from replayeval.core.jsontext import Json, JsonObject, canonical
from replayeval.learning.answers.induction import Unexplained, induce
from replayeval.learning.answers.slots import SlotSample
from replayeval.learning.hints import (
    commonest,
    last_name,
    sounds_counted,
    sounds_generated,
    sounds_like_revision,
    sounds_renewed,
    spread,
    style_of,
)
from replayeval.learning.histories.timeline import Step, Timeline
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
from replayeval.service.mock import DEFAULT_BASE_URL
from replayeval.service.templates import VARIES, Unfilled, count_stand_ins, literal, slots

_ENOUGH_TO_COUNT = 8
_YEAR_2001 = 1_000_000_000


@dataclass(frozen=True, slots=True)
class _Write:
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
    def __init__(self, kind: Kind, found: Sequence[Step]) -> None:
        self._kind = kind
        wrote = [step for step in found if step.wrote and step.new]
        self._creates = _writes(kind, [step for step in wrote if step.outcome == "created"])
        self._updates = _writes(kind, [step for step in wrote if step.outcome == "ok"])
        self._generated: JsonObject = {}
        self._derived: JsonObject = {}
        self._defaults: JsonObject = {}
        self._defaults_within: JsonObject = {}
        self._stand_ins: JsonObject = {}

    def settings(self) -> JsonObject:
        writes = (*self._creates, *self._updates)
        fields = dict.fromkeys(path for write in writes for path, _ in leaves(write.new))
        added = [f for f in fields if f != self._kind.id_field and self._is_added(f)]
        self._pending = set(added)
        for field in sorted(added, key=lambda field: not all(map(style_of, self._made(field)))):
            self._classify(field)
            self._pending.remove(field)
        return {
            "generated": self._generated,
            "derived": self._derived,
            "defaults": self._defaults,
            "defaults_within": self._defaults_within,
            "stand_ins": self._stand_ins,
        }

    def _is_added(self, field: str) -> bool:
        unasked = (*self._first(field), *self._inherited(field))
        return any(value is not MISSING for value in unasked) or bool(self._renewals(field))

    def _first(self, field: str) -> list[Json]:
        """Return what new items held in a field that they were not given."""
        return [value_at(write.new, field) for write in self._creates_without(field)]

    def _creates_without(self, field: str) -> list[_Write]:
        return [write for write in self._creates if value_at(write.sent, field) is MISSING]

    def _is_settable(self, field: str) -> bool:
        return any(write.gives(field) for write in self._creates)

    def _inherited(self, field: str) -> list[Json]:
        """Return what items held in a field that nobody had set, where only a patch was read."""
        patched = [w for w in self._updates if w.step.key.method == "PATCH" and not w.old]
        return [
            value_at(write.new, field)
            for write in patched
            if write.step.before and write.step.before.guess and write.step.after
            if value_at(write.step.after.guess, field.partition(".")[0]) is MISSING
        ]

    def _renewals(self, field: str) -> list[tuple[Json, Json]]:
        """Return the old and new value of each change that nobody asked for."""
        first = self._first(field)
        pairs = [
            (value_at(write.old, field), value_at(write.new, field))
            for write in self._updates
            if write.old and not write.gives(field) and not isinstance(write.step.call.sent, list)
        ]
        is_default = len({canonical(v) for v in first if v is not MISSING}) == 1
        reset = first[0] if is_default and not style_of(first[0]) else MISSING
        return [p for p in pairs if not same(*p) and p[1] is not MISSING and not same(p[1], reset)]

    def _made(self, field: str) -> list[Json]:
        values = [*self._first(field), *(new for _, new in self._renewals(field))]
        values += [
            value_at(w.new, field) for w in self._updates if not w.old and not w.gives(field)
        ]
        return [value for value in values if value not in (MISSING, None)]

    def _classify(self, field: str) -> None:
        made, first = self._made(field), self._first(field)
        styles = {style_of(value) for value in made}
        varies = len({canonical(value) for value in made}) > 1
        style = self._style(field, made, styles, varies)
        # Times and counts equal one another on a new item, and yet neither follows from the other.
        if style not in ("time", "sequence", "version") and made and self._derive(field):
            return
        if style == "sequence" and not sounds_renewed(field) and self._copies_the_id(field):
            return
        if style:
            when = self._when(field, style)
            self._generated[field] = {"style": style, "when": when}
            if style != "uuid":
                lowest = min(made, key=lambda value: position_of(value) or 0)
                self._generated[field]["like"] = lowest
            if when != "update":
                return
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
        is_given = self._is_settable(field) or any(
            write.old is not None and write.gives(field) and write.changes(field)
            for write in self._updates
        )
        example = {"like": commonest(shown)} if len(shown) * 2 > len(unasked) else {}
        self._stand_ins[field] = {**example, "when": ["absent" if is_given else "write"]}
        if example and not is_given:
            self._stand_ins[field] |= self._like_by_other_field(field)
        values = [value_at(write.new, field) for write in (*self._creates, *self._updates)]
        if not is_given and (parts := _varying_parts(values)):
            self._stand_ins[field] |= {"like": values[0], "parts": parts}

    def _like_by_other_field(self, field: str) -> JsonObject:
        """Return a stand-in's two values, if it has one whenever some optional field is set."""
        writes = (*self._creates, *self._updates)
        for other in dict.fromkeys(name for write in writes for name, _ in leaves(write.sent)):
            values: dict[bool, list[Json]] = {True: [], False: []}
            for write in writes:
                is_set = value_at(write.new, other) not in (MISSING, None)
                values[is_set].append(value_at(write.new, field))
            if all(len(found) > 1 and MISSING not in found for found in values.values()):
                with_it, without = commonest(values[True]), commonest(values[False])
                if not same(with_it, without) and all(same(v, without) for v in values[False]):
                    return {"like": without, "like_with": {other: with_it}}
        return {}

    def _style(
        self, field: str, made: list[Json], styles: set[str | None], varies: bool
    ) -> str | None:
        """Return how an id, a time or a revision is generated, or None for any other field."""
        if self._is_settable(field) or not made:
            return None
        if styles == {"time"}:
            return "time" if varies or self._may_be_now(made[0]) else None
        if styles - {None} and (varies or len(self._first(field)) == 1):
            if styles == {"uuid"}:
                return "uuid"
            is_text = all(isinstance(value, str) for value in made)
            return (
                "token" if is_text and (sounds_generated(field) or self._is_quoted(made)) else None
            )
        if not varies or any(type(v) is float or position_of(v) is None for v in made):
            return None
        rises = {(position_of(b) or 0) - (position_of(a) or 0) for a, b in self._renewals(field)}
        starts = {canonical(value) for value in self._first(field) if value is not MISSING}
        starts_alike = len(starts) <= 1 and (
            len(self._first(field)) > 1 or (position_of(made[0]) or 0) < 5
        )
        if starts_alike and rises <= {1} and (rises or sounds_like_revision(field)):
            return "version"
        # A size or a count may rise by chance, but it does not do so with every write for long.
        is_told = sounds_counted(field) or len(set(made)) == len(made) >= _ENOUGH_TO_COUNT
        return "sequence" if is_told and all(rise > 0 for rise in rises) else None

    def _may_be_now(self, value: Json) -> bool:
        """Whether a time that never varied may come from a coarse clock, and be no constant."""
        documents = [write.new for write in self._creates]
        others = (
            {canonical(value_at(document, field)) for document in documents}
            for field, held in leaves(documents[0] if documents else {})
            if style_of(held) == "time" and len(str(held)) <= len(str(value))
        )
        is_recent = (position_of(value) or 0) > _YEAR_2001
        return is_recent and not any(len(values) > 2 for values in others)

    def _is_quoted(self, values: list[Json]) -> bool:
        """Whether clients put such values into a query or If-Match, as they do with revisions."""
        requests = [write.step.exchange.request for write in self._updates]
        texts = [request.url + request.headers.get("if-match", "") for request in requests]
        return any(value.strip('"') in text for value in values for text in texts)

    def _when(self, field: str, style: str) -> str:
        first = self._first(field)
        if first and all(value in (MISSING, None) for value in first):
            return "update"
        if self._renewals(field) or style == "version":
            return "write"
        # A coarse clock may not have moved between two writes.
        is_tested = style != "time" and any(w.old and w.old != w.new for w in self._updates)
        return "write" if sounds_renewed(field) and not is_tested else "create"

    def _copies_the_id(self, field: str) -> bool:
        ids = [(value_at(w.new, field), self._kind.id_in(w.new)) for w in self._creates]
        return all(str(value) == str(own_id) for value, own_id in ids) and self._derive(field)

    def _derive(self, field: str) -> bool:
        creates = self._creates_without(field)
        if not self._is_settable(field) and (
            template := self._template(field, [*creates, *self._updates])
        ):
            self._derived[field] = template
        elif creates and (template := self._template(field, creates)):
            self._defaults = with_value(self._defaults, field, template)
        else:
            return False
        return True

    def _template(self, field: str, writes: Sequence[_Write]) -> Json:
        samples = []
        for write in writes:
            item, ids = write.new, write.step.ids or ()
            for other in (*self._pending, *_leaf_names(self._defaults)):
                item = (
                    with_value(item, other, MISSING)
                    if not write.gives(other) or other == field
                    else item
                )
            place = {**place_context(self._kind, ids), "path": self._kind.item_path(ids)}
            context = {**place, "item": item, "base": DEFAULT_BASE_URL}
            samples.append(SlotSample(context, value_at(write.new, field)))
        with contextlib.suppress(Unexplained):
            template = induce(samples, last_name(field))
            roots = {root for root, _, _ in slots(template)} - {"braces", "nothing", "omit"}
            varies = VARIES in canonical(template)
            # Only an array needs this: any other value that varies is generated in its own right.
            if (isinstance(template, list) if varies else roots) and not count_stand_ins(template):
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


def _leaf_names(defaults: JsonObject) -> list[str]:
    return [path for path, _ in leaves(defaults)]


def _writes(kind: Kind, found: Sequence[Step]) -> list[_Write]:
    writes = []
    for step in spread(found):
        with contextlib.suppress(Unfilled):
            sent = sent_fields(step.call)
            sent = {**step.call.scope, **sent} if isinstance(sent, dict) else step.new
            writes.append(_Write(step, sent or {}, step.old, step.new or {}))
    return writes


def restless_fields(name: str, timelines: Sequence[Timeline]) -> Iterator[str]:
    """Yield the fields that changed between two reads of an item, and that no client gives."""
    found = [step for timeline in timelines for step in timeline.steps if step.call.name == name]
    given = {path for step in found for path, _ in nodes(step.call.sent) if step.is_write}
    for step in found:
        if step.call.is_read and step.old is not None and step.new is not None:
            yield from (f for f in differing_fields(step.old, step.new) if f not in given)
