"""The net effect of a run's writes: which resources came, went or changed, and to what.

The two runs may start from different states, because a fixture may have been edited. So a field is
compared only if one of the runs changed it, and then by the value that it ends with:

    recorded   timeout: 30 -> 60   owner: ops
    replayed   timeout: 45 -> 60   owner: finance      no difference
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from replayeval.cassette.recording import ModelStep, ServiceStep
from replayeval.core.diff import MISSING, Difference, FieldPath, format_path, same, show
from replayeval.core.jsontext import Json, scalars
from replayeval.core.pairing import pair_keys
from replayeval.providers.replies import read_reply
from replayeval.runner.verdicts.tool_drift.activity import Activity, ToolDrift
from replayeval.runner.verdicts.tool_drift.likeness import Likeness
from replayeval.scoring.expect import Expect
from replayeval.scoring.globs import matches_any
from replayeval.scoring.matchers import is_matcher
from replayeval.service.state import ABSENT, Address, Document

_FATES = {
    (False, False): "not there",
    (False, True): "created",
    (True, False): "deleted",
}


class Effects:
    def __init__(
        self,
        recorded: Activity,
        replayed: Activity,
        likeness: Likeness,
        expects: Sequence[Expect],
        stand_ins: Mapping[Address, frozenset[str]],
    ) -> None:
        """`expects` are those of the case's turns, and last the case's own."""
        self._recorded, self._replayed, self._likeness = recorded, replayed, likeness
        self._expects, self._catalog = expects, replayed.catalog
        self._stand_ins = stand_ins

    def drift(self) -> Iterator[ToolDrift]:
        for old, new in self._touched_addresses():
            if self._catalog.knows(new) and not self._may_change(str(new)):
                yield from self._drift_at(old, new)

    def _touched_addresses(self) -> Iterator[tuple[Address, Address]]:
        """Pair each address in the recording with its counterpart, whose name may be fresh."""
        then, now = _touched(self._recorded), _touched(self._replayed)
        twins = pair_keys(then, now, lambda old, new: self._likeness.alike(str(old), str(new)))
        paired = set(twins.values())
        yield from ((old, twins.get(old, old)) for old in then)
        yield from ((new, new) for new in now if new not in paired)

    def _drift_at(self, old: Address, new: Address) -> Iterator[ToolDrift]:
        recorded, replayed = self._recorded, self._replayed
        start = recorded.before.get(old), replayed.before.get(new)
        end = recorded.after.get(old), replayed.after.get(new)
        step = _last_change(recorded, old)
        is_created_twice = start == (None, None) and None not in end
        # A check on state fails any change that it does not list, except inside a new resource.
        if self._expects[-1].checks_state and not is_created_twice:
            return
        if (start[0] is None) != (start[1] is None) and self._was_listed(new):
            return  # The fixture has gained or lost an item, and the tool goes through them all.
        if end[0] is None or end[1] is None:
            if end[0] is not end[1] and not self._is_listed(new, ()):
                fates = (
                    f"{_fate(start[1], end[1])}; in the recording it was {_fate(start[0], end[0])}"
                )
                yield ToolDrift(f"{new} was {fates}", [show(end[1] or end[0], 200)], step)
            return
        lines = [
            change.describe("recorded", "now")
            for change in self._field_differences(new, start, (end[0], end[1]))
        ]
        if lines:
            yield ToolDrift(f"{new} was left with other values than in the recording", lines, step)
        elif self._is_newly_replaced(old, new):
            yield ToolDrift(f"{new} was deleted and created again, unlike in the recording")

    def _field_differences(
        self,
        address: Address,
        start: tuple[Document | None, Document | None],
        end: tuple[Document, Document],
    ) -> Iterator[Difference]:
        old_start, new_start = (self._own_fields(address, each or {}) for each in start)
        old_end, new_end = (self._own_fields(address, each) for each in end)
        for path in _differing_paths(old_end, new_end):
            old, new = _value_at(old_end, path), _value_at(new_end, path)
            was_old, was_new = _value_at(old_start, path), _value_at(new_start, path)
            changed = not same(was_old, old), not same(was_new, new)
            if not any(changed) or self._is_listed(address, path):
                continue
            if self._may_change(*(f"{address}.{format_path(p)}" for p in _prefixes(path))):
                continue
            # A value that a tool computes from the old one follows an edit of the fixture.
            follows_fixture = (
                all(changed) and not same(was_old, was_new) and not self._is_asked(old)
            )
            if not follows_fixture and not self._corresponds(old, new, path):
                yield Difference(path, old, new)

    def _own_fields(self, address: Address, document: Document) -> Json:
        """Return a document without the fields that the service, or the mock, makes up."""
        generated = self._catalog.generated_fields.get(address.kind, frozenset())
        return _without(document, generated | self._stand_ins.get(address, frozenset()))

    def _corresponds(self, old: Json, new: Json, path: FieldPath) -> bool:
        """Return whether a value is fresh, or was copied from something that now differs too."""
        if self._likeness.alike(old, new, str(path[-1])):
            return True
        is_absent = MISSING in (old, new)
        return any(
            same(old, edit.old) and same(new, edit.new) and (edit.path == path or not is_absent)
            for edit in self._edits
        )

    @cached_property
    def _edits(self) -> list[Difference]:
        """The differences between the two start states, and between the ids of resources."""
        recorded, replayed, edits = self._recorded, self._replayed, []
        for address in filter(self._catalog.knows, recorded.before.keys() & replayed.before.keys()):
            old, new = (self._own_fields(address, a.before[address]) for a in (recorded, replayed))
            for path in _differing_paths(old, new):
                edits.append(Difference(path, _value_at(old, path), _value_at(new, path)))
        for address in recorded.after.keys() & replayed.after.keys():
            old, new = (
                self._catalog.id_in(address, a.after[address]) for a in (recorded, replayed)
            )
            edits.append(Difference((), old, new))
        return edits

    def _is_asked(self, value: Json) -> bool:
        """Return whether the model gave a tool this value."""
        steps = (step for step in self._recorded.steps if isinstance(step, ModelStep))
        calls = (call for step in steps for call in read_reply(step.call).tool_calls)
        return any(same(value, given) for call in calls for given in scalars(call.args))

    def _was_listed(self, address: Address) -> bool:
        service, local = self._catalog.locate(address)
        return any(
            step.service == service and group.kind == local.kind
            for step, meaning in self._replayed.understood()
            for group in meaning.lists
        )

    def _is_newly_replaced(self, old: Address, new: Address) -> bool:
        """Deleting and creating is one way to change a resource, unless that gives it a new id."""
        if not _was_deleted(self._replayed, new) or _was_deleted(self._recorded, old):
            return False
        if new not in self._replayed.before or self._is_listed(new, ()):
            return False
        is_renumbered = self._catalog.kind(new).named_by is not None
        return is_renumbered or _last_change(self._recorded, old) is None

    def _may_change(self, *names: str) -> bool:
        return any(matches_any(name, e.may_change) for e in self._expects for name in names)

    def _is_listed(self, address: Address, path: FieldPath) -> bool:
        patterns = (e.resources[address] for e in self._expects if address in e.resources)
        return any(_covers(pattern, path) for pattern in patterns)


def _touched(activity: Activity) -> dict[Address, None]:
    return {address: None for step in activity.service_steps for address in step.changes}


def _last_change(activity: Activity, address: Address) -> ServiceStep | None:
    return next((s for s in reversed(activity.service_steps) if address in s.changes), None)


def _was_deleted(activity: Activity, address: Address) -> bool:
    return any(step.changes.get(address, MISSING) is None for step in activity.service_steps)


def _fate(start: Document | None, end: Document | None) -> str:
    kept = "left alone" if same(start, end) else "changed"
    return _FATES.get((start is not None, end is not None), kept)


def _differing_paths(old: Json, new: Json, path: FieldPath = ()) -> Iterator[FieldPath]:
    """Yield where two documents differ. A list is one value, since its positions may shift."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _differing_paths(old.get(key, MISSING), new.get(key, MISSING), (*path, key))
    elif not same(old, new):
        yield path


def _value_at(value: Json, path: FieldPath) -> Json:
    for key in path:
        value = value.get(key, MISSING) if isinstance(value, dict) else MISSING
    return value


def _prefixes(path: FieldPath) -> list[FieldPath]:
    return [path[: end + 1] for end in range(len(path))]


def _without(value: Json, generated: frozenset[str], at: str = "") -> Json:
    if isinstance(value, list):
        return [_without(item, generated, at) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        name: _without(item, generated, f"{at}{name}.")
        for name, item in value.items()
        if at + name not in generated
    }


def _covers(pattern: Json, path: FieldPath) -> bool:
    """Return whether what `state` lists for a resource says anything about a field of it."""
    if not path or pattern == ABSENT or is_matcher(pattern):
        return True
    if not isinstance(pattern, dict) or path[0] not in pattern:
        return False
    inner = pattern[path[0]]
    return not (isinstance(inner, dict) and inner) or _covers(inner, path[1:])
