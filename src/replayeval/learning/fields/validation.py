"""What a kind's writes were seen to get away with, and why the others were turned down.

The successful writes come first. They show the values that each field takes, the fields that every
create had, and the names that no two items shared. Each rejected write is then searched for the
ways in which it departs from all that:

    POST {"name": "a", "size": 3}    201
    POST {"name": "a", "size": 5}    409                     `name` is unique
    POST {"name": "b"}               400 "size is missing"   `size` is required

Among several faults, one whose field the answer names wins. What no rejection has confirmed goes
into `maybe_required` and `maybe_unique`, where the mock refuses to answer.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from replayeval.core.diff import MISSING, same
from replayeval.core.jsontext import Json, JsonObject
from replayeval.learning.fields.accepted import (
    Accepted,
    accepted_values,
    familiar,
    sent_in,
    taken_writes,
)
from replayeval.learning.fields.bounds import bounds_from, is_unusual, narrowed_range
from replayeval.learning.fields.combinations import Combinations
from replayeval.learning.fields.update_fields import find_update_fields
from replayeval.learning.hints import last_name, mentions, sounds_like_name
from replayeval.learning.histories.timeline import Step, Timeline, replay_all, steps_of
from replayeval.service.checks import Violation, first_dangling
from replayeval.service.fields import is_within, nodes, type_of, value_at
from replayeval.service.kind import Kind
from replayeval.service.store import Item, Store

_CONFLICTS = (409, 412, 428)
_MOST_REJECTS = 40
_ENOUGH_FAILED_PATCHES = 4


class Validation:
    """Gives each rejected write of one kind its cause, as far as that can be told."""

    def __init__(self, name: str, kinds: Mapping[str, Kind], timelines: Sequence[Timeline]) -> None:
        self._name, self._kinds, self._kind = name, kinds, kinds[name]
        steps = steps_of(timelines, name)
        self._taken = taken_writes(steps)
        self._updating = {step.key for step in steps if step.wrote and step.outcome == "ok"}
        """The routes that were seen to update an item."""
        self._creating = {step.key for step in steps if step.outcome == "created"}
        _set_aside_misspelt_patches(steps)
        self._values = accepted_values(self._kind, steps)
        if ids := _chosen_ids(self._kind, steps):
            self._values.setdefault(self._kind.id_field, ids)
        self._values_by_method = {
            method: accepted_values(self._kind, [s for s in steps if s.key.method == method])
            for method in {step.key.method for step, _ in self._taken}
        }
        self._by_one_method: set[Step] = set()
        """The writes that were turned down for a value which another method takes."""
        self._always = self._always_sent()
        self.update_fields = find_update_fields(steps, self._values, self._always)
        self._distinct = self._candidates_for_unique()
        """The sets of fields that no two items were seen to share, each ending in a name."""
        self.names = [fields[-1] for fields in self._distinct]
        """The fields that people would call an item by."""
        self._combinations = Combinations(self._kind, self._always)
        self._unpatchable: set[str] = set()
        self._rejected: list[tuple[Step, Violation]] = []
        # Two passes, since a success late in one history can rule out a cause early in another.
        for step, store in self._replay(timelines):
            if step.wrote and step.after:
                self._note_taken(step, step.after.best, store)
        for step, store in self._replay(timelines):
            if step.outcome == "rejected":
                self._explain(step, store)
        self._acquit([step for step in steps if step.outcome == "rejected"])

    def _acquit(self, unexplained: Sequence[Step]) -> None:
        """Blame no value for an answer that the same route also gave to a faultless write."""
        answers = {(step.key, step.status, _message(step)) for step in unexplained}
        blamed, self._rejected = self._rejected, []
        for step, fault in blamed:
            if fault.cause == "invalid" and (step.key, step.status, _message(step)) in answers:
                step.outcome, step.violation = "rejected", None
            else:
                self._rejected.append((step, fault))

    def _note_taken(self, step: Step, document: JsonObject, store: Store) -> None:
        self._combinations.note_taken(step, document, store)
        self._distinct = [
            fields for fields in self._distinct if not self._sharing(step, fields, document, store)
        ]

    def _replay(self, timelines: Sequence[Timeline]) -> Iterator[tuple[Step, Store]]:
        for step, store in replay_all(timelines):
            if step.call.name == self._name:
                yield step, store

    def _always_sent(self) -> list[str]:
        """Return the fields that every create gave and that every item then had."""
        creates = [sent for step, sent in self._taken if step.outcome == "created"]
        results = [step.new for step, _ in self._taken if step.new]
        if not creates:
            return []
        fields = []
        for field, _ in nodes(creates[0]):
            is_sent = all(value_at(sent, field) is not MISSING for sent in creates)
            is_held = all(value_at(result, field) is not MISSING for result in results)
            # An embedded item shows as null once it is gone, though every create named one.
            may_be_unseen = field in self._kind.dropped or any(
                reference.given_as and is_within(place, field)
                for place, reference in self._kind.references.items()
            )
            if field != self._kind.id_field and is_sent and (is_held or may_be_unseen):
                fields.append(field)
        return fields

    def _candidates_for_unique(self) -> list[list[str]]:
        """Return each name alone and within each reference: `[name]`, `[team, name]`."""
        kind = self._kind
        scopes = [field for field in kind.references if field in self._always]
        names = [field for field in self._always if sounds_like_name(field) or field == kind.key]
        if kind.key and kind.key not in (*names, kind.id_field):
            names.append(kind.key)  # A create may leave it out, and it may be unique all the same.
        # With no plain name, one such as `database_name` is what the item goes by.
        names = names or [field for field in self._always if field.lower().endswith("name")][:1]
        candidates = []
        for field in names:
            is_text = type(self._values.get(field, [None])[0]) is str
            if is_text and field not in kind.references:
                candidates.append([field])
                candidates += [[scope, field] for scope in scopes]
        return candidates

    def _sharing(self, step: Step, fields: list[str], document: Json, store: Store) -> Item | None:
        """Return another item under the same parent that has the same values in some fields."""
        values = [value_at(document, field) for field in fields]
        if MISSING in values or None in values:
            return None
        outer = step.call.ids[: len(self._kind.parameters) - 1]
        for item in store.having(self._name, fields[-1], values[-1]):
            is_sibling = item.ids[:-1] == outer and item.ids != step.ids
            if is_sibling and same(values, [value_at(item.document, field) for field in fields]):
                return item
        return None

    def _explain(self, step: Step, store: Store) -> None:
        """Replace a step's outcome `rejected` by a more exact one, or by None if it is open."""
        call, sent = step.call, sent_in(step)
        # Some frameworks answer 404 to a method that they do not offer.
        lacks_route = step.status == 404 and call.is_item and step.key not in self._updating
        if lacks_route or step.status in (405, 415, 501):  # It is so whatever the fields are.
            if step.before:
                step.outcome = "duplicate"
            else:
                step.outcome = "missing" if call.is_item else None
            return
        blames_revision = any(_blames(step, place.lstrip("?")) for place in step.revision_places)
        if step.status == 400 and blames_revision:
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
            causes += [*extras, *self._odd_values(step, sent, self._values)]
            causes = causes or self._faults_for_its_method(step, sent)
        else:
            causes = [] if isinstance(sent, list) else [Violation("malformed", value=sent)]
        named = [
            fault for fault in causes if fault.field and _blames(step, fault.field.split()[-1])
        ]
        # An odd value is weak evidence. It counts if the answer names it, or it is the only fault.
        likely = named or [
            fault for fault in causes if fault.cause != "invalid" or len(causes) == 1
        ]
        if not likely and isinstance(sent, dict) and not call.is_item:
            likely = list(self._combinations.clashes(step, sent, store))
        # A write to an item that is not there fails for that reason, unless its route creates.
        is_at_fault = named and step.status in (400, 409, 422)
        is_at_fault = is_at_fault or (likely and step.key in self._creating)
        if call.is_item and not step.before and not is_at_fault:
            step.outcome = None if causes and step.key.method == "PUT" else "missing"
        elif likely:
            step.outcome, step.violation = "invalid", likely[0]
            self._rejected.append((step, likely[0]))
            if likely[0] in extras and len(extras) > 1 and _blames(step, extras[1].field):
                step.outcome = step.violation = None  # Its words are not those for one field.
        elif step.before and step.key.method == "PATCH" and isinstance(sent, dict):
            patches = [fields for each, fields in self._taken if each.key.method == "PATCH"]
            self._unpatchable |= set(sent).difference(*patches)
        elif step.before and step.key not in self._updating and step.key.method != "PATCH":
            step.outcome = "duplicate"

    def _faults_of_shape(self, step: Step, sent: JsonObject) -> Iterator[Violation]:
        kind = self._kind
        needs_id = not step.call.is_item and kind.id_field not in kind.generated
        needs_id &= kind.id_field in self._values or _blames(step, kind.id_field)
        expected = [kind.id_field, *self._always] if needs_id else self._always
        for field in expected:
            if step.key.method != "PATCH" and value_at(sent, field) is MISSING:
                yield Violation("required", field)
        yield from self._mistyped_values(sent, self._values)

    def _mistyped_values(self, sent: JsonObject, accepted: Accepted) -> Iterator[Violation]:
        for field, value in nodes(sent):
            types = set(map(type_of, accepted.get(field, ())))
            if types and type_of(value) not in types and field not in self._kind.references:
                yield Violation("invalid", field, value)

    def _faults_for_its_method(self, step: Step, sent: JsonObject) -> list[Violation]:
        """Many services check a create more strictly than an update, and some the other way."""
        accepted = self._values_by_method.get(step.key.method, {})
        faults = [*self._mistyped_values(sent, accepted), *self._odd_values(step, sent, accepted)]
        if faults:
            self._by_one_method.add(step)
        return faults

    def _faults_of_state(self, step: Step, sent: JsonObject, store: Store) -> Iterator[Violation]:
        for field, reference in self._kind.references.items():
            value = first_dangling(sent, field, reference, self._kinds, store)
            if "reject" in reference.dangling and value is not MISSING:
                yield Violation("dangling", field, value)
        result = {**(step.before.best if step.before else {}), **sent}
        for fields in reversed(self._distinct):
            other = self._sharing(step, fields, result, store)
            if other:
                value = value_at(result, fields[-1])
                yield Violation("not_unique", " ".join(fields), value, other.document)

    def _extra_fields(self, sent: JsonObject) -> list[Violation]:
        return [
            Violation("extra_field", field, value)
            for field, value in sent.items()
            if field not in self._values and field != self._kind.id_field and self._taken
        ]

    def _odd_values(self, step: Step, sent: JsonObject, accepted: Accepted) -> Iterator[Violation]:
        for field, value in nodes(sent):
            if any(is_within(place, field) for place in self._kind.references) and value:
                continue  # An odd id points to nothing, which is a fault of another sort.
            if is_unusual(value, accepted.get(field, ()), _blames(step, field)):
                yield Violation("invalid", field, value)
        # The id of a new item may stand in the path alone.
        field = self._kind.id_field
        if step.call.is_item and not step.before and value_at(sent, field) is MISSING:
            own_id = step.call.ids[-1]
            if is_unusual(own_id, accepted.get(field, ()), is_blamed=False):
                yield Violation("invalid", field, own_id)

    def fields_rejected_for(self, cause: str) -> list[str]:
        fields = [fault.field for _, fault in self._rejected if fault.cause == cause]
        return list(dict.fromkeys(fields))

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
        scopes = [scope for scope, *_ in scoped]
        return not all(any(_blames(step, scope) for scope in scopes) for step in clashes)

    def _client_fields(self) -> list[str]:
        """Return the fields that a client may set: the outermost, and those of a usual group."""
        services_own = (*self._kind.generated, *self._kind.derived)
        sent: set[str] = set()
        for _, body in self._taken:
            sent.update(field for field, _ in nodes(body))
        fields = []
        for field in self._values:
            is_in_usual_group = field in sent and field.rpartition(".")[0] in self._always
            is_services_own = any(is_within(field, other) for other in services_own)
            if ("." not in field or is_in_usual_group) and not is_services_own:
                fields.append(field)
        return fields

    def _familiar(self, accepts: JsonObject) -> JsonObject:
        kind, found = self._kind, {}
        for field, accepted in accepts.items():
            is_name = sounds_like_name(field) or field == kind.key
            sorts = familiar(self._values.get(field, []), is_name=is_name)
            if field in kind.references or field == kind.id_field or field in kind.stand_ins:
                sorts = {name: sorts[name] for name in sorts.keys() & {"type"}}
            # Where a rejection gave a bound, that bound says more.
            sorts = {name: bound for name, bound in sorts.items() if name not in accepted}
            if sorts:
                found[field] = sorts
        return found

    def _rejects(self, accepts: JsonObject) -> list[JsonObject]:
        """Return the values known to be rejected, and narrow `accepts` to those known not to be."""
        rejects: list[JsonObject] = []
        for step, found in self._rejected:
            if found.cause not in ("invalid", "malformed"):
                continue
            method = step.key.method if step in self._by_one_method else None
            values = self._values_by_method[method] if method else self._values
            field, known = found.field, values.get(found.field, [])
            accepted, rejected = bounds_from(found.value, known, _message(step))
            if field in self.names:
                accepted.pop("values", None)  # Names are free, whatever was wrong with this one.
            if method:
                rejected["method"] = method
            elif field:
                accepts[field] = narrowed_range(accepts.get(field, {}), accepted)
            reply = " ".join(filter(None, [found.cause, field, rejected.pop("label")]))
            step.violation = replace(found, reply=reply)
            rule = {**({"field": field} if field else {}), **rejected, "reply": reply}
            if rule not in rejects and len(rejects) < _MOST_REJECTS:
                rejects.append(rule)
        return rejects

    def is_partial(self, method: str) -> bool:
        """Whether an update by this method was taken without a field that every create had."""
        for step, sent in self._taken:
            is_update = step.outcome == "ok" and step.key.method == method
            if is_update and any(value_at(sent, field) is MISSING for field in self._always):
                return True
        return False


def _chosen_ids(kind: Kind, steps: Sequence[Step]) -> list[Json]:
    """Return the ids that clients have given to new items in their paths."""
    made = [step for step in steps if step.outcome == "created" and step.call.is_item]
    return list(dict.fromkeys(kind.typed_id(step.call.ids[-1]) for step in made))


def _set_aside_misspelt_patches(steps: Sequence[Step]) -> None:
    """Learn nothing from the 400s of a PATCH that never worked with fields, whichever they were.

    The service wants another notation, such as a list of operations, so no field was at fault.
    """
    patches = [step for step in steps if step.key.method == "PATCH"]
    failed = [step for step in patches if step.outcome == "rejected" and step.status in (400, 422)]
    bodies = {step.exchange.request.body for step in failed if step.before}
    takes_fields = any(step.wrote and isinstance(step.call.sent, dict) for step in patches)
    if len(bodies) >= _ENOUGH_FAILED_PATCHES and not takes_fields:
        for step in failed:
            if isinstance(step.call.sent, dict):
                step.outcome = None


def _message(step: Step) -> str:
    return step.exchange.response.body.decode("utf-8", "replace")


def _blames(step: Step, field: str) -> bool:
    """Return whether the answer to a write mentions a field."""
    return mentions(_message(step), last_name(field.removesuffix(".*")))
