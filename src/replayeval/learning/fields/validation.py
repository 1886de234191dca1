"""What a kind's writes were seen to get away with, and why the others were turned down."""

from __future__ import annotations

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from replayeval.core.diff import MISSING, same
from replayeval.core.jsontext import Json, JsonObject, canonical
from replayeval.learning.fields.bounds import bounds_from, is_unusual
from replayeval.learning.fields.combinations import Combinations
from replayeval.learning.fields.sorts import familiar
from replayeval.learning.hints import last_name, mentions, sounds_like_name
from replayeval.learning.histories.timeline import Step, Timeline
from replayeval.service.checks import Violation, pointed_to
from replayeval.service.documents import sent_fields
from replayeval.service.fields import is_within, nodes, type_of, value_at
from replayeval.service.kind import Kind
from replayeval.service.route import REVISION
from replayeval.service.rules import Range
from replayeval.service.store import Item, Store
from replayeval.service.templates import Unfilled

_CONFLICTS = (409, 412, 428)
_MOST_REJECTS = 40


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
        self._values = self._values_seen([step for step in steps if step.outcome == "rejected"])
        self._always = self._always_sent()
        self._distinct = self._candidates_for_unique()
        self.names = [fields[-1] for fields in self._distinct]
        """The fields that people would call an item by."""
        self._combinations = Combinations(self._kind, self._always)
        self._unpatchable: set[str] = set()
        self._rejected: list[tuple[Step, Violation]] = []
        for step, store in self._replay(timelines):
            if step.wrote and step.after:
                self._combinations.note_taken(step, step.after.best, store)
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

    def _values_seen(self, rejected: Sequence[Step]) -> dict[str, list[Json]]:
        """Return, by field, the values that the service is known to take."""
        values: defaultdict[str, list[Json]] = defaultdict(list)
        altered: list[tuple[str, Json]] = []
        for step, sent in self._taken:
            for field, value in nodes(sent):
                if field in self._kind.dropped or _was_kept(step, field, value):
                    values[field].append(value)
                else:
                    altered.append((field, value))
            # What the service fills in is valid too, though null need not be.
            for field, value in nodes(step.new or {}):
                values[field] += [value] * (value is not None)
        # To convert or cut an odd value is no way of taking it, so its sort stays unknown.
        sorts = {
            field: Range.model_validate(familiar(values[field], is_name=sounds_like_name(field)))
            for field, _ in altered
        }
        # An update may take a null that a create does not.
        nulls = [pair for step in rejected for pair in nodes(_sent(step)) if pair[1] is None]
        kept = {
            f for step, sent in self._taken if not step.before for f, v in nodes(sent) if v is None
        }
        altered += [(field, None) for field, _ in nulls if field not in kept]
        for field, value in altered:
            if value is None:
                values[field] = [known for known in values[field] if known is not None]
            elif sorts[field].holds(value) or not _is_ever_kept(self._taken, field):
                values[field].append(value)
        return {field: _distinct(found) for field, found in values.items() if found}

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
        names = [
            f
            for f in names
            if f not in kind.references and type(self._values.get(f, [None])[0]) is str
        ]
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
        call, sent = step.call, _sent(step)
        if step.status in (405, 501):  # The method is at fault, whatever the fields are.
            step.outcome = "duplicate" if step.before else "missing" if call.is_item else None
            return
        places = [place for place, value in step.key.conditions if value == REVISION]
        if step.status == 400 and any(_blames(step, place.lstrip("?")) for place in places):
            step.outcome = None  # The revision itself was malformed, which says nothing of fields.
            return
        clashes = isinstance(sent, dict) and any(self._faults_of_state(step, sent, store))
        is_conflict = step.status < 400 or (step.status in _CONFLICTS and not clashes)
        extras = self._extra_fields(sent) if isinstance(sent, dict) and not is_conflict else []
        if extras and (clashes or (step.before and not call.is_item)):
            if step.status not in _CONFLICTS:
                step.outcome = None  # It is open which of two faults this answers.
                return
            extras = []
        if step.before and (is_conflict or not call.is_item):
            step.outcome = "duplicate"
            return
        self._find_cause(step, sent, extras, store)

    def _find_cause(self, step: Step, sent: Json, extras: list[Violation], store: Store) -> None:
        call = step.call
        if isinstance(sent, dict):
            causes = [*self._faults_of_shape(step, sent), *self._faults_of_state(step, sent, store)]
            causes += [*extras, *self._odd_values(step, sent)]
        else:
            causes = [] if isinstance(sent, list) else [Violation("malformed", value=sent)]
        named = [c for c in causes if c.field and _blames(step, c.field.split()[-1])]
        likely = named or [c for c in causes if c.cause != "invalid" or len(causes) == 1]
        if not likely and isinstance(sent, dict) and not call.is_item:
            likely = list(self._combinations.clashes(step, sent, store))
        if call.is_item and not step.before and not (named and step.status in (400, 409, 422)):
            step.outcome = None if causes and step.key.method == "PUT" else "missing"
        elif likely:
            step.outcome, step.violation = "invalid", likely[0]
            self._rejected.append((step, likely[0]))
            if likely[0] in extras and len(extras) > 1 and _blames(step, extras[1].field):
                step.outcome = step.violation = None  # Its words are not those for one field.
        elif step.before and step.key.method == "PATCH" and isinstance(sent, dict):
            patched = [fields for each, fields in self._taken if each.key.method == "PATCH"]
            self._unpatchable |= {field for field in sent if not any(field in p for p in patched)}
        elif step.before and step.key not in self._updating and step.key.method != "PATCH":
            step.outcome = "duplicate"

    def _faults_of_shape(self, step: Step, sent: JsonObject) -> Iterator[Violation]:
        kind = self._kind
        needs_id = not step.call.is_item and kind.id_field not in kind.generated
        needs_id &= kind.id_field in self._values or _blames(step, kind.id_field)
        for field in [*[kind.id_field] * needs_id, *self._always]:
            if step.key.method != "PATCH" and value_at(sent, field) is MISSING:
                yield Violation("required", field)
        for field, value in nodes(sent):
            known = self._values.get(field)
            if known and type_of(value) not in map(type_of, known) and field not in kind.references:
                yield Violation("invalid", field, value)

    def _faults_of_state(self, step: Step, sent: JsonObject, store: Store) -> Iterator[Violation]:
        for field, reference in self._kind.references.items():
            value = value_at(sent, field)
            is_checked = "reject" in reference.dangling and value not in (MISSING, None)
            if is_checked and not pointed_to(reference, value, self._kinds, store):
                yield Violation("dangling", field, value)
        result = {**(step.before.best if step.before else {}), **sent}
        for fields in reversed(self._distinct):
            if other := self._sharing(step, fields, result, store):
                value = value_at(result, fields[-1])
                yield Violation("not_unique", " ".join(fields), value, other.document)

    def _extra_fields(self, sent: JsonObject) -> list[Violation]:
        return [
            Violation("extra_field", field, value)
            for field, value in sent.items()
            if field not in self._values and field != self._kind.id_field and self._taken
        ]

    def _odd_values(self, step: Step, sent: JsonObject) -> Iterator[Violation]:
        for field, value in nodes(sent):
            if field in self._kind.references:
                continue  # An odd id points to nothing, which is a fault of another sort.
            if is_unusual(value, self._values.get(field, ()), _blames(step, field)):
                yield Violation("invalid", field, value)

    def fields_rejected_for(self, cause: str) -> list[str]:
        return list(dict.fromkeys(v.field for _, v in self._rejected if v.cause == cause))

    def settings(self) -> JsonObject:
        required = self.fields_rejected_for("required")
        unique = [fields.split() for fields in self.fields_rejected_for("not_unique")]
        accepts: JsonObject = {field: {} for field in self._client_fields()}
        rejects = self._rejects(accepts)
        return {
            "required": required,
            "maybe_required": [field for field in self._always if field not in required],
            "maybe_unpatchable": sorted(self._unpatchable),
            "unique": unique,
            "maybe_unique": [
                *(fields for fields in self._distinct if self._may_be_unique(fields, unique)),
                *self._combinations.doubts(unique, has_names=bool(self.names)),
            ],
            "accepts": accepts,
            "rejects": rejects,
            "familiar": self._familiar(accepts),
            **({"extra_fields": ["reject"]} if self.fields_rejected_for("extra_field") else {}),
        }

    def _may_be_unique(self, fields: list[str], unique: list[list[str]]) -> bool:
        if fields in unique or fields[-1:] in unique:
            return False
        scoped = [other for other in self._distinct if other[1:] == fields]
        if not scoped:
            return True
        # A name is taken to be unique only in its scope, unless a clash left the scope unsaid.
        clashes = [step for step, found in self._rejected if found.field.split() in scoped]
        return any(not any(_blames(step, other[0]) for other in scoped) for step in clashes)

    def _client_fields(self) -> list[str]:
        kind = self._kind
        own = (*kind.generated, *kind.derived)
        sent = {field for _, fields in self._taken for field, _ in nodes(fields)}
        return [
            field
            for field in self._values
            if "." not in field or (field in sent and field.rpartition(".")[0] in self._always)
            if not any(is_within(field, other) for other in own)
        ]

    def _familiar(self, accepts: JsonObject) -> JsonObject:
        kind, found = self._kind, {}
        for field, accepted in accepts.items():
            is_name = sounds_like_name(field) or field == kind.key
            sorts = familiar(self._values.get(field, []), is_name=is_name)
            if field in kind.references or field == kind.id_field or field in kind.stand_ins:
                sorts = {name: sorts[name] for name in sorts.keys() & {"type"}}
            # Where a rejection gave a bound, that bound says more.
            if sorts := {name: bound for name, bound in sorts.items() if name not in accepted}:
                found[field] = sorts
        return found

    def _rejects(self, accepts: JsonObject) -> list[JsonObject]:
        """Return the values known to be rejected, and narrow `accepts` to those known not to be."""
        rejects: list[JsonObject] = []
        for step, found in self._rejected:
            if found.cause not in ("invalid", "malformed"):
                continue
            field, known = found.field, self._values.get(found.field, [])
            accepted, rejected = bounds_from(found.value, known, _message(step))
            if field in self.names:
                accepted.pop("values", None)  # Names are free, whatever was wrong with this one.
            if field:
                accepts[field] = {**accepts.get(field, {}), **accepted}
            reply = " ".join(filter(None, [found.cause, field, rejected.pop("label")]))
            step.violation = replace(found, reply=reply)
            rule = {**({"field": field} if field else {}), **rejected, "reply": reply}
            if rule not in rejects and len(rejects) < _MOST_REJECTS:
                rejects.append(rule)
        return rejects

    def is_partial(self, method: str) -> bool:
        """Whether an update by this method was taken without a field that every create had."""
        updates = [sent for s, sent in self._taken if s.outcome == "ok" and s.key.method == method]
        return any(value_at(sent, field) is MISSING for sent in updates for field in self._always)


def _message(step: Step) -> str:
    return step.exchange.response.body.decode("utf-8", "replace")


def _blames(step: Step, field: str) -> bool:
    return mentions(_message(step), last_name(field))


def _was_kept(step: Step, field: str, value: Json) -> bool:
    """Whether a value came back as it was sent."""
    if step.new is None or isinstance(value, dict | list):
        return True
    shown = value_at(step.new, field)
    return same(shown, value) or (value is None and step.outcome == "ok")


def _is_ever_kept(taken: Sequence[tuple[Step, JsonObject]], field: str) -> bool:
    sent = ((step, value_at(fields, field)) for step, fields in taken)
    return any(v not in (MISSING, None) and _was_kept(step, field, v) for step, v in sent)


def _distinct(values: Sequence[Json]) -> list[Json]:
    return list({canonical(value): value for value in values}.values())
