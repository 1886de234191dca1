"""The fields that a service adds to an item: generated, derived from others, or defaults."""

from __future__ import annotations

import contextlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from replayeval.core.diff import MISSING, same
from replayeval.core.jsontext import Json, JsonObject, canonical
from replayeval.learning.clues import (
    is_measure,
    last_name,
    looks_made_up,
    sounds_like_revision,
    sounds_renewed,
    spread,
    style_of,
)
from replayeval.learning.induction import Unexplained, induce
from replayeval.learning.slots import Sample
from replayeval.learning.timeline import Step
from replayeval.service.documents import place_context, sent_fields
from replayeval.service.fields import is_within, leaves, nodes, value_at, with_value
from replayeval.service.formats import position_of
from replayeval.service.kind import Kind
from replayeval.service.mock import DEFAULT_BASE_URL
from replayeval.service.templates import VARIES, Unfilled, literal, slots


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


class ServerFields:
    def __init__(self, kind: Kind, found: Sequence[Step]) -> None:
        self._kind = kind
        wrote = [step for step in found if step.wrote and step.new]
        self._creates = _writes(kind, [step for step in wrote if step.outcome == "created"])
        self._updates = _writes(kind, [step for step in wrote if step.outcome == "ok"])
        self._generated: JsonObject = {}
        self._derived: JsonObject = {}
        self._defaults: JsonObject = {}
        self._ruleless: list[str] = []

    def settings(self) -> JsonObject:
        writes = (*self._creates, *self._updates)
        fields = dict.fromkeys(path for write in writes for path, _ in leaves(write.new))
        added = [f for f in fields if f != self._kind.id_field and self._is_added(f)]
        self._pending = set(added)
        for field in sorted(added, key=lambda field: not all(map(style_of, self._made(field)))):
            self._classify(field)
            self._pending.remove(field)
        return {"generated": self._generated, "derived": self._derived, "defaults": self._defaults}

    def unexplained(self, declared: Collection[str]) -> list[str]:
        """Return, after `settings`, the fields that no client sets and no rule gives."""
        given = {path for w in (*self._creates, *self._updates) for path, _ in nodes(w.sent)}
        given |= {*self._kind.inputs, *declared}
        return [f for f in self._ruleless if not any(is_within(other, f) for other in given)]

    def _is_added(self, field: str) -> bool:
        unasked = (*self._first(field), *self._inherited(field))
        return any(value is not MISSING for value in unasked) or bool(self._renewals(field))

    def _first(self, field: str) -> list[Json]:
        """Return what new items held in a field that they were not given."""
        return [value_at(write.new, field) for write in self._creates if not write.gives(field)]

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
        style = style or self._made_up(field, made)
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
        elif not style and any(value is not MISSING for value in first):
            self._ruleless.append(field)

    def _made_up(self, field: str, made: list[Json]) -> str | None:
        """Return the style of values that no rule gives, if a client could not foresee them."""
        writes = (*self._creates, *self._updates)
        if len({canonical(value) for value in made}) < 2 or MISSING in self._first(field):
            return None
        if all(isinstance(value, str) for value in made):
            is_settable = any(write.gives(field) for write in self._creates)
            return "token" if looks_made_up(made) and not is_settable else None
        is_number = all(type(value) in (int, float) for value in made)
        is_own = not any(write.gives(field) for write in writes)
        return "number" if is_number and is_own and is_measure(field, made) else None

    def _style(
        self, field: str, made: list[Json], styles: set[str | None], varies: bool
    ) -> str | None:
        if styles == {"time"}:
            return "time"
        if styles - {None} and (varies or len(self._first(field)) == 1):
            tokens = all(isinstance(value, str) for value in made)
            return "uuid" if styles == {"uuid"} else "token" if tokens else None
        is_settable = any(write.gives(field) for write in self._creates)
        if is_settable or not varies or is_measure(field, made):
            return None
        if any(position_of(value) is None for value in made):
            return None
        rises = {(position_of(b) or 0) - (position_of(a) or 0) for a, b in self._renewals(field)}
        starts = {canonical(value) for value in self._first(field) if value is not MISSING}
        starts_alike = len(starts) <= 1 and (
            len(self._first(field)) > 1 or (position_of(made[0]) or 0) < 5
        )
        if starts_alike and rises <= {1} and (rises or sounds_like_revision(field)):
            return "version"
        return "sequence" if all(rise > 0 for rise in rises) else None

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
        is_settable = any(write.gives(field) for write in self._creates)
        creates = [write for write in self._creates if not write.gives(field)]
        if not is_settable and (template := self._template(field, [*creates, *self._updates])):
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
            samples.append(Sample(context, value_at(write.new, field)))
        with contextlib.suppress(Unexplained):
            template = induce(samples, last_name(field))
            roots = {root for root, _, _ in slots(template)} - {"braces", "nothing", "omit"}
            varies = VARIES in canonical(template)
            # Only an array needs this: any other value that varies is generated in its own right.
            if isinstance(template, list) if varies else roots:
                return template
        return None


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
