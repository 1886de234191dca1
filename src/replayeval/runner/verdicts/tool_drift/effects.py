"""The net effect of a run's writes: which resources came, went or changed, and to what.

The two runs may start from different states, because a fixture may have been edited. So a field is
compared only if one of the runs changed it, and then by the value that it ends with:

    recorded   timeout: 30 -> 60   owner: ops
    replayed   timeout: 45 -> 60   owner: finance      no difference

Whatever the case lists under `state` or `may_change` is left to those checks. Throughout, `old` is
the recording's and `new` the replay's.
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
        counterparts = pair_keys(
            then, now, lambda old, new: self._likeness.alike(str(old), str(new))
        )
        for old in then:
            yield old, counterparts.get(old, old)
        paired = set(counterparts.values())
        for new in now:
            if new not in paired:
                yield new, new

    def _drift_at(self, old: Address, new: Address) -> Iterator[ToolDrift]:
        """Yield the difference, if there is one, in what the two runs did to one resource."""
        old_start, old_end = self._recorded.before.get(old), self._recorded.after.get(old)
        new_start, new_end = self._replayed.before.get(new), self._replayed.after.get(new)
        step = _last_change(self._recorded, old)
        was_missing = old_start is None and new_start is None
        is_created_in_both = was_missing and old_end is not None and new_end is not None
        # A check on state fails any change that it does not list, except inside a new resource.
        if self._expects[-1].checks_state and not is_created_in_both:
            return
        if (old_start is None) != (new_start is None) and self._was_kind_listed(new):
            return  # The fixture has gained or lost an item, and the tool goes through them all.

        if old_end is None or new_end is None:
            is_gone_in_both = old_end is None and new_end is None
            if not is_gone_in_both and not self._is_checked(new, ()):
                now, then = _fate(new_start, new_end), _fate(old_start, old_end)
                message = f"{new} was {now}; in the recording it was {then}"
                yield ToolDrift(message, [show(new_end or old_end, 200)], step)
            return

        differing = self._field_differences(new, (old_start, new_start), (old_end, new_end))
        lines = [difference.describe("recorded", "now") for difference in differing]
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
        """Yield the fields that the tools left differently. Each pair has the recording's first."""
        old_start, new_start = (self._own_fields(address, each or {}) for each in start)
        old_end, new_end = (self._own_fields(address, each) for each in end)
        for path in _differing_paths(old_end, new_end):
            old_before, old = _value_at(old_start, path), _value_at(old_end, path)
            new_before, new = _value_at(new_start, path), _value_at(new_end, path)
            changed_then, changed_now = not same(old_before, old), not same(new_before, new)
            if not (changed_then or changed_now) or self._is_checked(address, path):
                continue
            names = [f"{address}.{format_path(prefix)}" for prefix in _prefixes(path)]
            if self._may_change(*names):
                continue
            # A tool that doubles a timeout follows an edit of the fixture, and that is no drift.
            # One that was told "60" by the model must write 60 whatever was there.
            is_fixture_edited = not same(old_before, new_before)
            if changed_then and changed_now and is_fixture_edited and not self._is_argument(old):
                continue
            if not self._corresponds(old, new, path):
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
        for source in self._differences_in_sources:
            is_copy = same(old, source.old) and same(new, source.new)
            # Any field can be absent by chance, so an absence is copied only from the same field.
            if is_copy and (source.path == path or not is_absent):
                return True
        return False

    @cached_property
    def _differences_in_sources(self) -> list[Difference]:
        """How the values that a tool may copy differ: the start states, and resources' ids."""
        recorded, replayed = self._recorded, self._replayed
        found = []
        for address in filter(self._catalog.knows, recorded.before.keys() & replayed.before.keys()):
            old = self._own_fields(address, recorded.before[address])
            new = self._own_fields(address, replayed.before[address])
            for path in _differing_paths(old, new):
                found.append(Difference(path, _value_at(old, path), _value_at(new, path)))
        for address in recorded.after.keys() & replayed.after.keys():
            old_id = self._catalog.id_in(address, recorded.after[address])
            new_id = self._catalog.id_in(address, replayed.after[address])
            found.append(Difference((), old_id, new_id))
        return found

    def _is_argument(self, value: Json) -> bool:
        """Return whether the model gave a tool this value."""
        for step in self._recorded.steps:
            if isinstance(step, ModelStep):
                for call in read_reply(step.call).tool_calls:
                    if any(same(value, argument) for argument in scalars(call.args)):
                        return True
        return False

    def _was_kind_listed(self, address: Address) -> bool:
        """Return whether the replay asked for a list of this resource's kind."""
        service, local = self._catalog.locate(address)
        for step, meaning in self._replayed.understood():
            if step.service == service and any(group.kind == local.kind for group in meaning.lists):
                return True
        return False

    def _is_newly_replaced(self, old: Address, new: Address) -> bool:
        """Return whether only the replay deleted a resource and made it again, and that matters.

        It is a fair way to change a resource, unless it gives the resource a new id, or the
        recording did not touch the resource at all.
        """
        if not _was_deleted(self._replayed, new) or _was_deleted(self._recorded, old):
            return False
        if new not in self._replayed.before or self._is_checked(new, ()):
            return False
        is_renumbered = self._catalog.kind(new).named_by is not None
        return is_renumbered or _last_change(self._recorded, old) is None

    def _may_change(self, *names: str) -> bool:
        """Return whether the case lists any of these resources or fields under `may_change`."""
        return any(
            matches_any(name, expect.may_change) for expect in self._expects for name in names
        )

    def _is_checked(self, address: Address, path: FieldPath) -> bool:
        """Return whether the case's `state` covers a field, or with no path, the resource."""
        return any(
            address in expect.resources and _covers(expect.resources[address], path)
            for expect in self._expects
        )


def _touched(activity: Activity) -> dict[Address, None]:
    """Return the addresses that a run changed, as a set that keeps their order."""
    return {address: None for step in activity.service_steps for address in step.changes}


def _last_change(activity: Activity, address: Address) -> ServiceStep | None:
    for step in reversed(activity.service_steps):
        if address in step.changes:
            return step
    return None


def _was_deleted(activity: Activity, address: Address) -> bool:
    return any(step.changes.get(address, MISSING) is None for step in activity.service_steps)


def _fate(start: Document | None, end: Document | None) -> str:
    if start is None:
        return "not there" if end is None else "created"
    if end is None:
        return "deleted"
    return "left alone" if same(start, end) else "changed"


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
    """Return a value without the fields at some dotted paths. `at` is the path so far."""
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
    if isinstance(inner, dict) and inner:
        return _covers(inner, path[1:])
    return True  # Any other pattern is about the whole of the field.
