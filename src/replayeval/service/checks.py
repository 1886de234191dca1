"""Deciding whether the service would reject a write, would take it, or might do either.

Each check yields a `Violation` for what is known to be rejected, or a `Refusal` for what was never
seen. With learned rules, the mock answers only if there is no refusal and at most one violation,
because it cannot know which of several faults the service would report.

Say that `name` is required, and `owner` was in every write seen, so it may be required too. A write
that lacks only `name` is rejected, and one that lacks `owner` is refused. A kind that assumes
conventions is less careful: its first violation is the answer.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from replayeval.core.diff import MISSING, same, show
from replayeval.core.jsontext import Json
from replayeval.service.calls import Call
from replayeval.service.fields import nodes, steps, type_of, value_at, values_at
from replayeval.service.kind import Kind
from replayeval.service.refusal import Refusal
from replayeval.service.rules import Reference
from replayeval.service.schemas import SchemaFault
from replayeval.service.state import Document
from replayeval.service.store import Ids, Item, Store, pointed_id

_CAUSES = {"required": "required", "additionalProperties": "extra_field"}
# For each keyword of a schema, the word that a learned rejection has in the name of its reply.
_SORTS = {
    **dict.fromkeys(("maximum", "exclusiveMaximum", "maxLength", "maxItems"), "high"),
    **dict.fromkeys(("minimum", "exclusiveMinimum", "minLength", "minItems"), "low"),
    "pattern": "characters",
    "enum": "value",
}


@dataclass(frozen=True, slots=True)
class Violation:
    cause: str
    """required, invalid, malformed, extra_field, dangling or not_unique."""
    field: str = ""
    value: Json = MISSING
    other: Json = MISSING
    """For not_unique: the item that has the value already."""
    reply: str = ""

    @property
    def reply_names(self) -> list[str]:
        """The replies that would answer it, best first."""
        return [self.reply] if self.reply else [f"{self.cause} {self.field}", self.cause]

    def context(self) -> dict[str, Json]:
        path = self.field.split()[-1].removesuffix(".*") if self.field else ""
        name = (steps(path) or ("",))[-1]
        return {"field": name, "value": self.value, "other": self.other}


@dataclass(frozen=True, slots=True)
class Write:
    name: str
    kind: Kind
    outer: Ids
    """The ids of the item's parents."""
    old: Item | None
    sent: Document
    """The fields that the write gives."""
    result: Document
    partial: bool
    method: str = ""
    faults: Sequence[SchemaFault] = ()
    """What the request's body breaks in the kind's `schemas`."""


def malformed(kind: Kind, body: Json) -> Violation:
    """Return the violation of a body that is not an object."""
    for rejection in kind.rejects:
        if not rejection.field and rejection.holds(body):
            return Violation("malformed", value=body, reply=rejection.reply)
    if kind.assume == "conventions":
        return Violation("malformed", value=body)
    raise Refusal(f"a body such as {show(body, 40)} was never seen")


def is_known_to_be_faulty(call: Call, sent: Document) -> bool:
    """Return whether a service was seen to turn down fields like these, whatever the item."""
    kind = call.kind
    has_extras = kind.extra_fields == ["reject"] and bool(extra_fields(kind, sent, None))
    is_unpatchable = call.request.method == "PATCH" and not sent.keys().isdisjoint(
        kind.maybe_unpatchable
    )
    values = ((rule, value_at(sent, rule.field)) for rule in kind.rejects if rule.field)
    is_rejected = any(
        value is not MISSING and rule.applies(call.request.method, value) for rule, value in values
    )
    return kind.assume == "nothing" and (has_extras or is_unpatchable or is_rejected)


def violation(write: Write, kinds: Mapping[str, Kind], store: Store) -> Violation | None:
    """Return why a write is turned down, or None if it is taken. Refuses if that is open."""
    documented = {fault.field for fault in write.faults}
    findings = [
        *(_documented(write.kind, fault) for fault in write.faults),
        *_missing_fields(write, documented),
        *_bad_values(write, documented),
        *_extra_fields(write, documented),
        *_unpatchable(write),
        *_dangling(write, kinds, store),
        *_clashes(write, store),
    ]
    certain = [finding for finding in findings if isinstance(finding, Violation)]
    if certain and write.kind.assume == "conventions":
        return certain[0]
    if doubt := next((finding for finding in findings if isinstance(finding, Refusal)), None):
        raise doubt
    if len(certain) > 1:
        faults = " and ".join(f"{found.cause} {found.field}" for found in certain)
        raise Refusal(f"the answer to several faults at once is not known ({faults})")
    return certain[0] if certain else None


def _documented(kind: Kind, fault: SchemaFault) -> Violation | Refusal:
    """Return the rejection of what a schema rules out, if it is known how the service words it."""
    field, value = fault.field, fault.value
    found = Violation(_CAUSES.get(fault.keyword, "invalid"), field, value)
    if found.cause == "invalid":
        seen = [each.reply for each in kind.rejects if each.field == field and each.holds(value)]
        # The answer to one value beyond a limit is the answer to all that are beyond it.
        alike = f"invalid {field} {_SORTS.get(fault.keyword, type_of(value))}"
        is_known = alike in kind.replies and (fault.keyword in _SORTS or fault.keyword == "type")
        found = replace(found, reply=next(iter(seen), alike if is_known else ""))
    if kind.replies.keys() & set(found.reply_names):
        return found
    what = f"a write without {field}" if value is MISSING else f"{show(value, 40)} in {field}"
    gap = f"the OpenAPI document rules out {what} ({fault.keyword}), and the answer was never seen"
    return Refusal(gap, f"replies: {{{found.cause}: {{status: 400, body: ...}}}}")


def _missing_fields(write: Write, documented: Collection[str]) -> Iterator[Violation | Refusal]:
    kind = write.kind
    for field in (*kind.required, *kind.maybe_required):
        if field in documented:
            continue
        holder = write.result if write.partial else write.sent
        outer = field.rpartition(".")[0]
        if value_at(holder, field) is not MISSING or (write.old and field == kind.id_field):
            continue
        if outer in (*kind.required, *kind.maybe_required) and value_at(holder, outer) is MISSING:
            continue  # The outer field's absence is the fault.
        if write.partial and write.old and value_at(write.old.document, field) is MISSING:
            continue
        if field in kind.required:
            yield Violation("required", field)
        else:
            others = ", ".join(kind.required)
            yield Refusal(f"a write without {field} was never seen", f"required: [{others}]")


def _changed(write: Write) -> Iterator[tuple[str, Json]]:
    """Yield the fields that a write sends with another value than the item holds."""
    old = write.old.document if write.old else {}
    return ((f, value) for f, value in nodes(write.sent) if not same(value_at(old, f), value))


def _bad_values(write: Write, documented: Collection[str]) -> Iterator[Violation | Refusal]:
    kind = write.kind
    if not (kind.rejects or kind.accepts):
        return
    for field, value in _changed(write):
        if field in documented:
            continue
        rules = (rule for rule in kind.rejects if rule.field == field)
        rejection = next((rule for rule in rules if rule.applies(write.method, value)), None)
        is_accepted = field not in kind.accepts or kind.accepts[field].holds(value)
        is_familiar = field not in kind.familiar or kind.familiar[field].holds(value)
        if rejection:
            yield Violation("invalid", field, value, reply=rejection.reply)
        elif kind.assume == "conventions":
            if not is_accepted:
                yield Violation("invalid", field, value)
        elif not (is_accepted and is_familiar):
            gap = f"a value such as {show(value, 40)} was never seen in {field}"
            yield Refusal(gap, f"accepts: {{{field}: {{}}}}")


def extra_fields(kind: Kind, sent: Document, old: Item | None) -> list[str]:
    held = old.document if old else {}
    return [name for name in sent if name not in kind.known_fields and name not in held]


def _extra_fields(write: Write, documented: Collection[str]) -> Iterator[Violation | Refusal]:
    kind = write.kind
    for name in extra_fields(kind, write.sent, write.old):
        if name in documented:
            continue
        # Services that take any field still keep names such as `_meta` and `$set` for themselves.
        may_be_reserved = kind.assume == "nothing" and name.startswith(("_", "$"))
        if kind.extra_fields == ["reject"]:
            yield Violation("extra_field", name, write.sent[name])
        elif len(kind.extra_fields) != 1 or may_be_reserved:
            gap = f"the field {name} was never seen, and may be kept, dropped or rejected"
            setting = f"accepts: {{{name}: {{}}}}" if may_be_reserved else "extra_fields: keep"
            yield Refusal(gap, setting)


def _unpatchable(write: Write) -> Iterator[Refusal]:
    if not (write.partial and write.old):
        return
    for field in write.kind.maybe_unpatchable:
        if field in write.sent:
            yield Refusal(f"a patch of {field} was never seen to succeed", "maybe_unpatchable: []")


def pointed_to(
    reference: Reference, value: Json, kinds: Mapping[str, Kind], store: Store
) -> Item | None:
    """Return the item that a reference's value names, or None if there is none."""
    if reference.kind not in kinds:
        raise Refusal(f'a reference names the kind "{reference.kind}", which is not described')
    kind = kinds[reference.kind]
    if not reference.by and len(kind.parameters) == 1:
        return store.find(reference.kind, (pointed_id(value),))
    return next(iter(store.having(reference.kind, reference.by or kind.id_field, value)), None)


def first_dangling(
    fields: Json, field: str, reference: Reference, kinds: Mapping[str, Kind], store: Store
) -> Json:
    """Return the first value of a reference that names no item, or MISSING."""
    given = (value for value in values_at(fields, field) if value not in (None, ""))
    return next((v for v in given if not pointed_to(reference, v, kinds, store)), MISSING)


def _dangling(
    write: Write, kinds: Mapping[str, Kind], store: Store
) -> Iterator[Violation | Refusal]:
    """Yield a finding for each reference that names no item, unless that is allowed."""
    for field, reference in write.kind.references.items():
        value = first_dangling(write.sent, field, reference, kinds, store)
        if value is MISSING:
            continue
        if reference.dangling == ["reject"]:
            yield Violation("dangling", field, value)
        elif "reject" in reference.dangling:
            setting = f"references: {{{field}: {{kind: {reference.kind}, dangling: reject}}}}"
            yield Refusal(f"a write whose {field} points to nothing was never seen", setting)


def _clashes(write: Write, store: Store) -> Iterator[Violation | Refusal]:
    """Yield findings for values that another item has and that must, or may, be unique."""
    kind = write.kind
    for fields in kind.unique:
        if other := _sharing(write, fields, store):
            value = value_at(write.result, fields[-1])
            yield Violation("not_unique", " ".join(fields), value, other.shown)
            return
    for fields in kind.maybe_unique:
        if _sharing(write, fields, store):
            known = ", ".join(f"[{', '.join(names)}]" for names in kind.unique)
            gap = f"two items with the same {' and '.join(fields)} were never seen"
            yield Refusal(gap, f"unique: [{known}]")


def _sharing(write: Write, fields: list[str], store: Store) -> Item | None:
    """Return another item of the same collection with the write's values in these fields."""
    values = [value_at(write.result, field) for field in fields]
    if not values or any(value in (MISSING, None) for value in values):
        return None
    if write.old and same(values, [value_at(write.old.document, field) for field in fields]):
        return None
    pairs = zip(fields, values, strict=True)
    groups = [store.under(write.name, write.outer), *(store.having(write.name, *p) for p in pairs)]
    # A match is in every group, so it is enough to search the smallest.
    for item in min(groups, key=len):
        is_sibling = item.ids[:-1] == write.outer and item is not write.old
        if is_sibling and same(values, [value_at(item.document, field) for field in fields]):
            return item
    return None
