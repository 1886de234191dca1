"""The census: what the service holds before a command's first write, and after its undo.

The guard and the journal cover what a request says that it does. The census catches the rest, such
as a draft that every create leaves beside its item, or a `default` that one item takes from
another. It cannot undo such a change, since nothing was saved; it names it.

    before the first write    configs/search {"default": true}
    the agent                 PUT /configs/billing {"default": true}, which undo deletes
    at the end                configs/search {"default": false}
    the census reports        api: configs/search: default changed

A group is counted just before the first write into it, so a service is listed only where the
command works. What another command on this machine is using is left out of the report.
"""

from __future__ import annotations

import contextlib
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from replayeval.adapters.errors import Refused, TooLarge, Unavailable
from replayeval.adapters.scratch import scratch_part
from replayeval.adapters.values import Group
from replayeval.core.diff import MISSING
from replayeval.core.jsontext import scalars
from replayeval.live.claims import Claims
from replayeval.live.listing import whole_documents
from replayeval.live.ownership import field_names
from replayeval.live.tracker import Intent, WriteTracker
from replayeval.service.fields import text_of, value_at
from replayeval.service.state import Address, Document

MOST_REQUESTS = 2000
"""How many requests one count may take. What is left after that is not counted, or only by name."""

_MOST_NAMED = 20
_LAG_SECONDS = 0.5


@dataclass(slots=True)
class Count:
    """The members of some groups at one time."""

    groups: list[Group] = field(default_factory=list)
    documents: dict[Address, Document | None] = field(default_factory=dict)
    """None where only the name is known."""
    unread: dict[Group, str] = field(default_factory=dict)
    """The groups that were not counted in full, each with the reason."""

    def covers(self, group: Group) -> bool:
        """Return whether a group lies within one that has been counted, or tried."""
        return any(
            (counted.kind, counted.keys) == (group.kind, group.keys)
            and group.prefix.startswith(counted.prefix)
            for counted in (*self.groups, *self.unread)
        )


@dataclass(slots=True)
class CensusResult:
    differences: list[str] = field(default_factory=list)
    """Changes that the command must answer for."""
    notes: list[str] = field(default_factory=list)
    """Changes that the suite said to expect, and groups that could not be counted in full."""


class Census:
    def __init__(self, tracker: WriteTracker, claims: Claims) -> None:
        self._tracker, self._claims = tracker, claims
        self._adapter, self._wire = tracker.adapter, tracker.wire
        self._start = Count()
        self._requests_left: float = MOST_REQUESTS
        self._waiting: list[Group] = list(tracker.adapter.census_groups())
        """The groups to count before the next write."""
        self._in_use_by_others: set[Address] = set()
        self._our_names: set[str] = set()
        self._our_values: set[str] = set()
        """With `_our_names`, all that our writes mentioned, by which a side effect is traced."""
        self._has_written = False
        self.allowed_write = ""
        """A write under `allow_live` that the service took, after which anything may differ."""

    def include(self, groups: Iterable[Group]) -> None:
        """Have groups that the suite names counted before the next write."""
        self._waiting += groups

    def before_write(self, intents: Sequence[Intent]) -> None:
        """Count the groups that a write goes into, unless they have been counted."""
        self._has_written = True
        for entry, fields in intents:
            place = entry.place
            self._waiting.append(
                self._adapter.group_of(place) if isinstance(place, Address) else place
            )
            self._our_names.add(scratch_part(entry.label) or entry.label.rpartition("/")[2])
            self._our_values.update(map(text_of, scalars(fields or {})))
        self._count_waiting()

    def others(self) -> dict[str, int]:
        """Return how many items of each kind were there before this command wrote anything."""
        self._count_waiting()
        return dict(Counter(item.kind for item in self._start.documents))

    def witness(self, kind: str) -> Address | None:
        """Return a resource of a kind that was there at the start, and that we have not written."""
        for item in self._start.documents:
            if item.kind == kind and not self._tracker.entry_for(item):
                return item
        return None

    def recount(self) -> Count:
        """Count again whatever was counted at the start."""
        count = Count()
        with self._at_most(2 * MOST_REQUESTS):
            for group in self._start.groups:
                self._count(group, count)
        return count

    def close(self) -> CensusResult:
        """Count again, and return what differs from the start. Call it after undo."""
        result, service = CensusResult(), self._tracker.service
        if not self._has_written:
            return result
        start = self._start
        for seconds in (0, _LAG_SECONDS):  # A list may still show what undo has just changed.
            self._wire.pause(seconds)
            end = self.recount()
            lost = [group for group in start.groups if group not in end.groups]
            if not any(self._changes(end, lost)):
                break
        for group in lost:
            why = end.unread[group]
            result.differences.append(f"{service}: {group} can no longer be listed: {why}")
        for item, change in self._changes(end, lost):
            line = f"{service}: {self._label(item, end)}: {change}"
            if self.allowed_write:
                result.notes.append(f"{line}, perhaps by {self.allowed_write} (`allow_live`)")
            elif self._wire.connection.others_write and not self._is_explained(item, end):
                result.notes.append(f"{line}, perhaps by someone else (`others_write`)")
            else:
                result.differences.append(line)
        result.differences = _shortened(result.differences)
        result.notes = _shortened(result.notes)
        for group, why in list(start.unread.items())[:3]:
            result.notes.append(f"{service}: the census of {group} was partial: {why}")
        return result

    def _count_waiting(self) -> None:
        """Add the waiting groups, and all that is nested in them, to the count at the start."""
        with self._at_most(self._requests_left):
            while self._waiting:
                group = self._waiting.pop(0)
                parents = self._adapter.ancestors(group)
                # What is under a parent that we created was not there at the start.
                if self._start.covers(group) or any(map(self._tracker.is_created, parents)):
                    continue
                for item in self._count(group, self._start):
                    self._waiting += self._adapter.groups_under(item)
                    if self._claims.is_held_by_another(self._address(item, self._start)):
                        self._in_use_by_others.add(item)
            self._requests_left = self._wire.requests_left

    def _count(self, group: Group, count: Count) -> list[Address]:
        """Add a group's members, and return them. Those of earlier groups stay as they were."""
        new: dict[Address, Document] = {}
        try:
            rows = self._adapter.list(self._wire, group)
            if rows is None:
                raise Unavailable("the service has no list of them")
            overlapping = [
                other
                for other in count.groups
                if other.kind == group.kind and other.keys == group.keys
            ]
            new = {item: row for item, row in rows.items() if not _is_in_any(item, overlapping)}
            count.groups.append(group)
            # The names go in first, so that they stay if the limit is reached while reading.
            count.documents.update(dict.fromkeys(new))
            count.documents.update(whole_documents(self._tracker, new))
        except TooLarge as error:
            count.unread[group] = f"{error} (the limit is {MOST_REQUESTS:,})"
        except (Refused, Unavailable) as error:
            count.unread[group] = str(error)
        return list(new)

    def _changes(self, end: Count, lost: list[Group]) -> Iterator[tuple[Address, str]]:
        """Yield each resource that differs at the end, with how it does in words."""
        for item in {**self._start.documents, **end.documents}:
            change = self._change_in(item, end)
            if not change:
                continue
            # Undo reports what is in the journal, and a lost group is reported as a whole.
            is_reported = self._tracker.entry_for(item) or _is_in_any(item, lost)
            if not is_reported and not self._belongs_to_another_command(item, end):
                yield item, change

    def _change_in(self, item: Address, end: Count) -> str | None:
        if item not in self._start.documents:
            return "it is new"
        if item not in end.documents:
            return "it is gone"
        old, new = self._start.documents[item], end.documents[item]
        if old is None or new is None or old == new:
            return None
        names = field_names(list(self._adapter.differences(item, old, new)))
        return f"{names} changed" if names else None

    def _belongs_to_another_command(self, item: Address, end: Count) -> bool:
        address = self._address(item, end)
        scratch = scratch_part(address.path)
        if scratch:
            return scratch not in self._our_names
        return item in self._in_use_by_others or self._claims.is_held_by_another(address)

    def _is_explained(self, item: Address, end: Count) -> bool:
        """Return whether a request of ours named a resource, or what its name is made from."""
        name = self._address(item, end).keys[-1]
        return name in self._our_values or any(ours in name for ours in self._our_names)

    def _address(self, item: Address, count: Count) -> Address:
        """Return an item with its name in place of its id, where the service chooses ids."""
        name_field = self._adapter.kind_of(item).named_by
        document = count.documents.get(item) or self._start.documents.get(item)
        name = value_at(document, name_field) if name_field else None
        return Address(item.kind, (*item.keys[:-1], name)) if isinstance(name, str) else item

    def _label(self, item: Address, count: Count) -> str:
        address = self._address(item, count)
        return str(item) if address == item else f"{address} ({item})"

    @contextlib.contextmanager
    def _at_most(self, requests: float) -> Iterator[None]:
        """Have reads in the block raise `TooLarge` once there have been this many."""
        self._wire.requests_left = requests
        try:
            with self._wire.off_the_record():
                yield
        finally:
            self._wire.requests_left = math.inf


def changed_between(before: Count, after: Count) -> Mapping[Address, Document | None]:
    """Return what each resource that differs held before; None for one that is new."""
    counted_both_times = [group for group in before.groups if group in after.groups]
    changed = {}
    for item in {**before.documents, **after.documents}:
        # None is a resource that is known only by name, so a missing one needs another value.
        differs = before.documents.get(item, MISSING) != after.documents.get(item, MISSING)
        if differs and _is_in_any(item, counted_both_times):
            changed[item] = before.documents.get(item)
    return changed


def _is_in_any(item: Address, groups: list[Group]) -> bool:
    return any(group.holds(item) for group in groups)


def _shortened(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_NAMED
    return lines if more <= 0 else [*lines[:_MOST_NAMED], f"and {more:,} more"]
