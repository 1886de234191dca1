"""How a live answer or document differs from the expected one, generated values aside.

The two are diffed as plain JSON, and `_is_generated` then excuses each difference that only comes
from being another run. If the id 17 is known to be 52 on the live service:

    expected                   live
    "id": 17                   "id": 52                   excused
    "id": 17                   "id": 53                   a difference: it is another item
    "updated": 1700000000      "updated": 1700000950      excused, by its name and its look
    "error": "17 is locked"    "error": "52 is locked"    excused
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

from replayeval.core.diff import MISSING, Difference, differences
from replayeval.core.generated import looks_generated
from replayeval.core.http import NoResponse, Request, Response, status_of
from replayeval.core.jsontext import Json, canonical
from replayeval.core.secrets.replacing import PLACEHOLDER
from replayeval.live.audit.translation import Translation
from replayeval.service.fields import steps, type_of
from replayeval.service.state import Address, Document, as_id

_VOLATILE_NAME = re.compile(r"(?i)modified|updated|created|time|date|(?:request|trace).?id")
_WORD = re.compile(r"(\w+)")


@dataclass(slots=True)
class Compared:
    differences: list[Difference] = field(default_factory=list)
    generated: list[Difference] = field(default_factory=list)
    """Places in the body where the two differ only as generated values do."""


class Comparison:
    def __init__(self, translation: Translation) -> None:
        self._translation, self._adapter = translation, translation.adapter

    @property
    def _generated(self) -> set[tuple[str, ...]]:
        """The paths of the fields that the adapter says are generated, in any kind."""
        paths: set[tuple[str, ...]] = {(name,) for name in self._adapter.volatile}
        for kind in self._translation.kinds.values():
            paths.update(map(steps, kind.generated))
        return paths

    @property
    def _id_names(self) -> set[str]:
        """The names of the fields that hold a resource's own id, in any kind."""
        names: set[str] = set()
        for kind in self._translation.kinds.values():
            names.update(steps(path)[-1] for path in kind.naming_fields if path != kind.named_by)
        return names

    def responses(
        self,
        request: Request,
        expected: Response | NoResponse,
        live: Response | NoResponse,
        others: Collection[Address] = (),
    ) -> Compared:
        """Compare two answers. The live one may show `others`, other people's resources."""
        old, new = status_of(expected), status_of(live)
        if old != new:
            return Compared([Difference(("status",), old, new)])
        if isinstance(expected, NoResponse) or isinstance(live, NoResponse):
            return Compared()
        self._translation.pair_values(expected.headers.get("etag"), live.headers.get("etag"))
        bodies = [self._adapter.comparable(request, each, others) for each in (expected, live)]
        if others and None in bodies:
            return Compared()
        compared = self.values(*bodies)
        invented = expected.headers.get("replayeval-invented", "")
        compared.differences = _outside_stand_ins(compared.differences, invented)
        return compared

    def values(self, expected: Json, live: Json) -> Compared:
        compared = Compared()
        for difference in differences(self._in_live_order(expected, live), live):
            if self._is_generated(difference):
                self._translation.pair_values(difference.old, difference.new)
                compared.generated.append(difference)
            else:
                compared.differences.append(replace(difference, path=difference.path or ("body",)))
        return compared

    def states(
        self,
        expected: Mapping[Address, Document | None],
        live: Mapping[Address, Document | None],
        addresses: Iterable[Address],
    ) -> list[Difference]:
        """Compare what some addresses hold. Each path starts with the address."""
        found = []
        for address in addresses:
            old, new = expected.get(address), live.get(self._translation.counterpart(address))
            if old is not None and new is not None:
                invented = ",".join(self._adapter.stand_ins(address, old))
                inside = _outside_stand_ins(self.values(old, new).differences, invented)
                found += [replace(each, path=(str(address), *each.path)) for each in inside]
            elif old is not new:
                sides = ("absent" if side is None else "exists" for side in (old, new))
                found.append(Difference((str(address),), *sides))
        return found

    def _is_generated(self, difference: Difference) -> bool:
        old, new = difference.old, difference.new
        if MISSING in (old, new) or type_of(old) != type_of(new):
            return False
        names = tuple(step for step in difference.path if isinstance(step, str))
        id = as_id(old)
        if id and (live_ids := self._translation.live_ids(id)):
            if as_id(new) in live_ids and (not names or self._translation.may_hold(names[-1], id)):
                return True
            if names and names[-1] in self._id_names:
                return False  # Another item than the expected one.
        # An answer may wrap a resource in an envelope, so a generated path counts at any depth.
        if any(_has_run(names, path) for path in self._generated):
            return True
        if self._translation.is_like_a_generated_value(old, new):
            return True
        looks_volatile = all(looks_generated(str(value)) for value in (old, new))
        if names and looks_volatile and _VOLATILE_NAME.search(names[-1]):
            return True
        if isinstance(old, int):
            return self._translation.text(str(old)) == str(new)
        return isinstance(old, str) and self._reads_the_same(old, new)

    def _reads_the_same(self, old: str, new: str) -> bool:
        """Return whether two texts differ only in ids, as messages and links may.

        A generated secret has another placeholder each time, so any two of those are the same too.
        """
        if PLACEHOLDER.fullmatch(old) and PLACEHOLDER.fullmatch(new):
            return True
        ours, theirs = _WORD.split(self._translation.text(old)), _WORD.split(new)
        return len(ours) == len(theirs) and all(
            word == other or other in self._translation.live_ids(word)
            for word, other in zip(ours, theirs, strict=True)
        )

    def _in_live_order(self, expected: Json, live: Json) -> Json:
        """Return the expected value with its rows in the live order, where both go by their ids.

        Rows that are sorted by a random id come in another order on every run.
        """
        if isinstance(expected, dict) and isinstance(live, dict):
            return {
                name: self._in_live_order(value, live.get(name)) for name, value in expected.items()
            }
        if not (isinstance(expected, list) and isinstance(live, list)):
            return expected
        old_ids = [self._row_id(row) for row in expected]
        new_ids = [self._row_id(row) for row in live]
        translated = list(map(self._translation.text, old_ids))
        both_ascend = old_ids == sorted(old_ids) and new_ids == sorted(new_ids)
        both_descend = old_ids == sorted(old_ids, reverse=True) and new_ids == sorted(
            new_ids, reverse=True
        )
        are_same_rows = translated != old_ids and sorted(translated) == sorted(new_ids)
        if (both_ascend or both_descend) and are_same_rows:
            return [expected[translated.index(id)] for id in new_ids]
        return expected

    def _row_id(self, row: Json) -> str:
        """Return a row's id, preferably from a field called `id`, or else the whole row as text."""
        fields = row if isinstance(row, dict) else {}
        for name in sorted(self._id_names, key=lambda name: name != "id"):
            if id := as_id(fields.get(name)):
                return id
        return canonical(row)


def _has_run(names: tuple[str, ...], run: tuple[str, ...]) -> bool:
    return any(names[start : start + len(run)] == run for start in range(len(names)))


def _outside_stand_ins(found: list[Difference], pointers: str) -> list[Difference]:
    """Return the differences that lie under none of some JSON Pointers, separated by commas."""
    for pointer in filter(None, map(str.strip, pointers.split(","))):
        found = [difference for difference in found if not _lies_under(difference, pointer)]
    return found


def _lies_under(difference: Difference, pointer: str) -> bool:
    wanted = [step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:]]
    if len(difference.path) < len(wanted):
        return False
    both = zip(wanted, difference.path, strict=False)
    return all(wanted_step in ("*", str(step)) for wanted_step, step in both)
