"""How a live answer or document differs from the expected one, generated values aside."""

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
        paths = {
            steps(name) for kind in self._translation.kinds.values() for name in kind.generated
        }
        return paths | {(name,) for name in self._adapter.volatile}

    @property
    def _id_names(self) -> set[str]:
        kinds = self._translation.kinds.values()
        return {steps(n)[-1] for kind in kinds for n in kind.naming_fields if n != kind.named_by}

    def responses(
        self,
        request: Request,
        expected: Response | NoResponse,
        live: Response | NoResponse,
        others: Collection[Address] = (),
    ) -> Compared:
        """`others` are the resources of other people that the live answer may show."""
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
        compared.differences = [d for d in compared.differences if not _is_named(d, invented)]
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
                inside = [
                    d for d in self.values(old, new).differences if not _is_named(d, invented)
                ]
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
        if (id := as_id(old)) and (live_ids := self._translation.live_ids(id)):
            if as_id(new) in live_ids and (not names or self._translation.may_hold(names[-1], id)):
                return True
            if names and names[-1] in self._id_names:
                return False  # Another item than the expected one.
        if any(
            names[n : n + len(path)] == path for path in self._generated for n in range(len(names))
        ):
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
        """Messages and links may hold ids, and a generated secret has another placeholder."""
        if PLACEHOLDER.fullmatch(old) and PLACEHOLDER.fullmatch(new):
            return True
        ours, theirs = _WORD.split(self._translation.text(old)), _WORD.split(new)
        return len(ours) == len(theirs) and all(
            word == other or other in self._translation.live_ids(word)
            for word, other in zip(ours, theirs, strict=True)
        )

    def _in_live_order(self, expected: Json, live: Json) -> Json:
        """Rows that are sorted by a random id come in another order on every run."""
        if isinstance(expected, dict) and isinstance(live, dict):
            return {name: self._in_live_order(v, live.get(name)) for name, v in expected.items()}
        if not (isinstance(expected, list) and isinstance(live, list)):
            return expected
        old, new = ([self._row_id(row) for row in rows] for rows in (expected, live))
        translated = list(map(self._translation.text, old))
        by_id = any(
            old == sorted(old, reverse=r) and new == sorted(new, reverse=r) for r in (False, True)
        )
        if by_id and translated != old and sorted(translated) == sorted(new):
            return [expected[translated.index(id)] for id in new]
        return expected

    def _row_id(self, row: Json) -> str:
        fields = row if isinstance(row, dict) else {}
        ids = (as_id(fields.get(name)) for name in sorted(self._id_names, key=lambda n: n != "id"))
        return next(filter(None, ids), None) or canonical(row)


def _is_named(difference: Difference, pointers: str) -> bool:
    """Return whether a difference lies in a field that the mock has labelled as a stand-in."""
    for pointer in filter(None, map(str.strip, pointers.split(","))):
        wanted = [step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:]]
        path = difference.path[: len(wanted)]
        if len(path) == len(wanted) and all(
            w in ("*", str(s)) for w, s in zip(wanted, path, strict=True)
        ):
            return True
    return False
