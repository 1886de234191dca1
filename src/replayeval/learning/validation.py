"""What a kind's writes were seen to get away with, and why the others were turned down."""

from __future__ import annotations

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from replayeval.core.diff import MISSING, same
from replayeval.core.jsontext import Json, JsonObject
from replayeval.learning.clues import last_name, mentions, sounds_like_name
from replayeval.learning.limits import bounds_from, is_unusual
from replayeval.learning.study import Step, Timeline
from replayeval.service.checks import Violation, pointed_to
from replayeval.service.documents import sent_fields
from replayeval.service.fields import is_within, nodes, type_of, value_at
from replayeval.service.kind import Kind
from replayeval.service.store import Item, Store
from replayeval.service.templates import Unfilled

_CONFLICTS = (409, 412, 428)
_MOST_VALUES = 300


def _sent(step: Step) -> Json:
    with contextlib.suppress(Unfilled):
        fields = sent_fields(step.call)
        return {**step.call.scope, **fields} if isinstance(fields, dict) else fields
    return step.call.sent


class Validation:
    """Gives each rejected write of one kind its cause, as far as that can be told."""

    def __init__(self, name: str, kinds: Mapping[str, Kind], timelines: Sequence[Timeline]) -> None:
        self._name, self._kinds, self._kind = name, kinds, kinds[name]
        steps = [s for timeline in timelines for s in timeline.steps if s.call.name == name]
        self._taken = [(s, sent) for s in steps if s.wrote and isinstance(sent := _sent(s), dict)]
        self._updating = {step.key for step in steps if step.wrote and step.outcome == "ok"}
        self._values = self._values_seen()
        self._always = self._always_sent()
        self._distinct = self._candidates_for_unique()
        self.names = [fields[-1] for fields in self._distinct]
        """The fields that people would call an item by."""
        self._rejected: list[Step] = []
        for step, store in self._replay(timelines):
            if step.wrote and step.after:
                shared = [
                    f for f in self._distinct if self._sharing(step, f, step.after.best, store)
                ]
                self._distinct = [fields for fields in self._distinct if fields not in shared]
        for step, store in self._replay(timelines):
            if step.outcome == "rejected":
                self._explain(step, store)

    def _replay(self, timelines: Sequence[Timeline]) -> Iterator[tuple[Step, Store]]:
        pairs = (pair for timeline in timelines for pair in timeline.replay())
        return (pair for pair in pairs if pair[0].call.name == self._name)

    def _values_seen(self) -> dict[str, list[Json]]:
        values: defaultdict[str, list[Json]] = defaultdict(list)
        for step, sent in self._taken:
            # What the service fills in is valid too, though null need not be.
            filled = [pair for pair in nodes(step.new or {}) if pair[1] is not None]
            for field, value in (*nodes(sent), *filled):
                known = values[field]
                if len(known) < _MOST_VALUES or type(value) is not type(known[0]):
                    known.append(value)
        return values

    def _always_sent(self) -> list[str]:
        creates = [sent for step, sent in self._taken if step.outcome == "created"]
        results = [step.new for step, _ in self._taken if step.new]
        kind = self._kind
        fields = [field for field, _ in nodes(creates[0])] if creates else []
        return [
            field
            for field in fields
            if field != kind.id_field
            and all(value_at(sent, field) is not MISSING for sent in creates)
            and (field in kind.dropped or all(value_at(r, field) is not MISSING for r in results))
        ]

    def _candidates_for_unique(self) -> list[list[str]]:
        kind = self._kind
        names = [f for f in self._always if sounds_like_name(f) or f == kind.key]
        names = [f for f in names if f not in kind.references and type(self._values[f][0]) is str]
        scopes = [field for field in kind.references if field in self._always]
        return [[*scope, name] for name in names for scope in ([], *([s] for s in scopes))]

    def _sharing(self, step: Step, fields: list[str], document: Json, store: Store) -> Item | None:
        values = [value_at(document, field) for field in fields]
        outer = step.call.ids[: len(self._kind.parameters) - 1]
        for item in (
            store.having(self._name, fields[-1], values[-1]) if MISSING not in values else ()
        ):
            is_sibling = item.ids[:-1] == outer and item.ids != step.ids
            if is_sibling and same(values, [value_at(item.document, field) for field in fields]):
                return item
        return None

    def _explain(self, step: Step, store: Store) -> None:
        sent = _sent(step)
        if step.before and (
            not step.call.is_item or step.status in _CONFLICTS or step.status < 400
        ):
            step.outcome = "duplicate"
            return
        if not isinstance(sent, dict):
            causes = [] if isinstance(sent, list) else [Violation("malformed", value=sent)]
        else:
            causes = list(self._causes(step, sent, store))
        text = step.exchange.response.body.decode("utf-8", "replace")
        named = [c for c in causes if c.field and mentions(text, last_name(c.field.split()[-1]))]
        sure = [cause for cause in causes if cause.cause != "invalid" or len(causes) == 1]
        is_about_the_body = step.status in (400, 422) and bool(named)
        if step.call.is_item and not step.before and not is_about_the_body:
            step.outcome = "missing" if not causes or step.key.method != "PUT" else None
        elif named or sure:
            step.outcome, step.violation = "invalid", (named or sure)[0]
            self._rejected.append(step)
        elif step.before and step.key not in self._updating and step.key.method != "PATCH":
            step.outcome = "duplicate"

    def _causes(self, step: Step, sent: JsonObject, store: Store) -> Iterator[Violation]:
        """Yield what sets a rejected write apart from all that were taken, likeliest first."""
        kind = self._kind
        needs_id = not step.call.is_item and kind.id_field not in kind.generated
        for field in (
            [*[kind.id_field] * needs_id, *self._always] if step.key.method != "PATCH" else ()
        ):
            if value_at(sent, field) is MISSING:
                yield Violation("required", field)
        for field, value in nodes(sent):
            known = self._values.get(field)
            if known and type_of(value) not in map(type_of, known) and field not in kind.references:
                yield Violation("invalid", field, value)
        for field, reference in kind.references.items():
            value = value_at(sent, field)
            if "reject" in reference.dangling and value not in (MISSING, None):
                if not pointed_to(reference, value, self._kinds, store):
                    yield Violation("dangling", field, value)
        result = {**(step.before.best if step.before else {}), **sent}
        for fields in reversed(self._distinct):
            if other := self._sharing(step, fields, result, store):
                yield Violation(
                    "not_unique", " ".join(fields), value_at(result, fields[-1]), other.document
                )
        for field, value in sent.items():
            if field not in self._values and field != kind.id_field and self._taken:
                yield Violation("extra_field", field, value)
        text = step.exchange.response.body.decode("utf-8", "replace")
        for field, value in nodes(sent):
            if field in self._values and is_unusual(
                value, self._values[field], mentions(text, last_name(field))
            ):
                yield Violation("invalid", field, value)

    def settings(self, *, is_declared: bool) -> JsonObject:
        """A kind that someone declared is taken to be as free as its evidence allows."""
        causes: defaultdict[str, list[str]] = defaultdict(list)
        for step in self._rejected:
            if (found := step.violation) and found.field not in causes[found.cause]:
                causes[found.cause].append(found.field)
        required, unique = causes["required"], [field.split() for field in causes["not_unique"]]
        settings = {
            "required": required,
            "maybe_required": [f for f in self._always if f not in required],
            **self._uniqueness(unique),
            **self._limits(is_declared),
        }
        if causes["extra_field"]:
            settings["extra_fields"] = ["reject"]
        return {**settings, "dangling": causes["dangling"]}

    def _uniqueness(self, unique: list[list[str]]) -> JsonObject:
        texts = " ".join(
            s.exchange.response.body.decode("utf-8", "replace")
            for s in self._rejected
            if s.violation and s.violation.cause == "not_unique"
        )
        doubts = []
        for fields in self._distinct:
            narrower = [
                other
                for other in self._distinct
                if other != fields and other[-1] == fields[-1] and len(other) > 1
            ]
            if fields in unique or (len(fields) > 1 and [fields[-1]] in unique):
                continue
            if len(fields) == 1 and narrower:
                # Names are taken to be scoped, unless a clash was reported without its scope.
                scoped = [other for other in narrower if other in unique]
                if not scoped or any(mentions(texts, last_name(other[0])) for other in scoped):
                    continue
            doubts.append(fields)
        return {"unique": unique, "maybe_unique": doubts}

    def _limits(self, is_declared: bool) -> JsonObject:
        invalid = [
            s
            for s in self._rejected
            if s.violation and s.violation.cause in ("invalid", "malformed")
        ]
        checks_types = not is_declared or any(s.violation and s.violation.field for s in invalid)
        own = (*self._kind.generated, *self._kind.derived)
        sent = {field for _, fields in self._taken for field, _ in nodes(fields)}
        accepts: JsonObject = {}
        for field, values in self._values.items():
            is_central = "." not in field or (
                field in sent and field.rpartition(".")[0] in self._always
            )
            if is_central and not any(is_within(field, other) for other in own):
                types = sorted({type_of(value) for value in values})
                accepts[field] = {"type": types} if checks_types else {}
        rejects = []
        for step in invalid:
            assert step.violation
            field, value = step.violation.field, step.violation.value
            message = step.exchange.response.body.decode("utf-8", "replace")
            accepted, rejection = bounds_from(value, self._values.get(field, []), message)
            if field:
                accepts[field] = {**accepts.get(field, {}), **accepted}
            reply = " ".join(filter(None, [step.violation.cause, field, rejection.pop("label")]))
            step.violation = Violation(step.violation.cause, field, value, reply=reply)
            rule = {**({"field": field} if field else {}), **rejection, "reply": reply}
            rejects += [rule] * (rule not in rejects)
        return {"accepts": accepts, "rejects": rejects}

    def is_partial(self, method: str) -> bool:
        """Whether an update by this method was taken without a field that every create had."""
        updates = [sent for s, sent in self._taken if s.outcome == "ok" and s.key.method == method]
        return any(value_at(sent, field) is MISSING for sent in updates for field in self._always)
