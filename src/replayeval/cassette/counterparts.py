"""The values that a service generated in one recording, paired with those in another.

Two values pair up only if they stand in the same generated field of the same resource, or in the
same place of the same answer. Anywhere else, a difference passes only if it is such a pair.

Suppose that `id` is generated, and that `configs/billing` got the id `cfg_81f3a9c2` in the old
recording and `cfg_5d07be44` in the new. Then `/configs/cfg_81f3a9c2` and `/configs/cfg_5d07be44`
are alike, whereas a path with any other id in it is a real change.

A short value, such as the id 7, could be there by chance. Its pair counts only where a generated
value is plausible, as in a field named `config_id`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from urllib.parse import quote, unquote

from replayeval.cassette.recording import Cassette, ServiceStep
from replayeval.core.diff import Difference, differences, same
from replayeval.core.generated import is_distinctive_in_pair
from replayeval.core.jsontext import Json, JsonObject
from replayeval.core.pairing import WORD, Pairing, pair_keys
from replayeval.providers.shapes import mapping
from replayeval.service.fields import is_within
from replayeval.service.state import ID_OF, Address, Document, stem_of

_IDENTIFIER = re.compile(r"(?:^|[_-])(?i:ids?|uuid|pk|key|name|parent)$|[a-z]I[dD]s?$")
_REVISION_HEADER = re.compile(r"etag|last-modified|(?:^|-)(?:index|revision)$")
# Stores count their writes, and show that count under other names than a resource's fields have.
_REVISION_NAME = re.compile(r"(?i)(?:revision|(?:create|modify|last)_?index)$")
_TIME_NAME = re.compile(r"(?i)^(?:time(?:stamp)?|date|now|request_?id|trace_?id)$")
_TICKET_NAME = re.compile(
    r"(?i)^(?:(?:next|prev|previous)(?:[-_]?(?:page|link|url|token))*|link|\w*cursor"
    r"|(?:access|refresh|id)_?token)$"
)
_TICKET = re.compile(r"(?:^|(?<==))[\w%.~+/-]{12,}=*(?![^&>])")


class Counterparts:
    """Says whether a value in an old cassette and one in a new cassette mean the same."""

    def __init__(self, old: Cassette, new: Cassette, generated: Mapping[str, frozenset[str]]):
        self.pairing = Pairing()
        self._generated: set[str] = set()  # The last part of each generated field's dotted name.
        for paths in generated.values():
            self._generated.update(path.rpartition(".")[2] for path in paths)
        self._kind_stems = {stem_of(kind) for kind in generated}
        self._declared_references: set[str] = set()
        for run in old.runs:
            for declared in run.given.values():
                self._declared_references.update(_id_fields(declared))
        self._settings: set[str] = set()  # Fields that are not generated in some kind.
        for before, after in zip(_histories(old), _histories(new), strict=True):
            for kind, left, right in _same_resources(before, after):
                self._pair_fields(left, right, generated.get(kind, frozenset()))

    def alike(self, old: Json, new: Json, key: str = "") -> bool:
        """Return whether two values are equal apart from paired values. `key` is their field."""
        if isinstance(old, dict) and isinstance(new, dict):
            return self._alike_mappings(old, new)
        if isinstance(old, list) and isinstance(new, list):
            pairs = zip(old, new, strict=False)
            return len(old) == len(new) and all(self.alike(*pair, key) for pair in pairs)
        if same(old, new):
            # An id that stayed while its resource's id changed now refers to something else.
            partners = self.pairing.to_new.partners(str(old))
            has_moved = bool(partners) and str(old) not in partners
            return not (has_moved and key and self._may_hold_generated(key))
        if type(old) is not type(new) and not (isinstance(old, float) and isinstance(new, float)):
            return False
        if str(new) in self.pairing.to_new.partners(str(old)):
            return is_distinctive_in_pair(str(old)) or self._may_hold_generated(key)
        return isinstance(old, str) and self.pairing.to_new.could_give(old, new)

    def alike_exchanges(self, old: JsonObject, new: JsonObject) -> bool:
        """Compare two steps' data. If alike, the values that only their answers hold pair up."""
        known = len(self.pairing)
        for change in differences(old, new):
            if self._is_made_for_answer(change):
                self.pair(change.old, change.new)
            elif self._is_ticket(change):
                self._pair_tickets(change.old, change.new)
        is_alike = self.alike(old, new)
        if not is_alike:
            self.pairing.roll_back(known)
        return is_alike

    def _is_made_for_answer(self, change: Difference) -> bool:
        """Return whether a changed value is one made afresh for each answer, such as an ETag."""
        section, name = change.path[0], str(change.path[-1])
        if section == "reply_headers":
            return bool(_REVISION_HEADER.search(name))
        if section != "reply" or name in self._settings:
            return False
        if _TIME_NAME.match(name) or _REVISION_NAME.search(name):
            return True
        return name in self._generated and not _IDENTIFIER.search(name)

    def _is_ticket(self, change: Difference) -> bool:
        """Return whether a changed value is a ticket: a cursor, a page link or a token."""
        section, name = change.path[0], str(change.path[-1])
        is_answer = section in ("reply", "reply_headers") and name not in self._settings
        return is_answer and bool(_TICKET_NAME.search(name))

    def _pair_tickets(self, old: Json, new: Json) -> None:
        """Pair cursors and tokens, which stand alone or in a link's query."""
        if isinstance(old, str) and isinstance(new, str):
            for left, right in zip(_TICKET.findall(old), _TICKET.findall(new), strict=False):
                self.pair(unquote(left), unquote(right))

    def _pair_fields(self, old: Document, new: Document, generated: frozenset[str]) -> None:
        """Pair the generated fields of one resource, and note the names of its other fields."""
        others: dict[str, list[Json]] = {}
        for path, value in _leaves(new, ""):
            others.setdefault(path, []).append(value)
        for path, value in _leaves(old, ""):
            if not any(is_within(path, name) for name in generated):
                self._settings.add(path.rpartition(".")[2])
            elif others.get(path):
                self.pair(value, others[path].pop(0))

    def pair(self, old: Json, new: Json) -> None:
        """Note that a new text or number stands where an old one did."""
        for value in (old, new):
            if not isinstance(value, str | int | float) or isinstance(value, bool):
                return
        old, new = str(old), str(new)
        # The value may come back escaped in a URL or, if it is an ETag, without its quotes.
        escaped = (quote(old, safe=""), quote(new, safe=""))
        bare = (old.removeprefix("W/").strip('"'), new.removeprefix("W/").strip('"'))
        for left, right in ((old, new), escaped, bare):
            if WORD.search(left):
                self.pairing.add(left, right)

    def _may_hold_generated(self, key: str) -> bool:
        """Return whether a field of this name could hold a generated value, or refer to one."""
        if not key or key in self._generated or key in self._declared_references:
            return True
        if _REVISION_NAME.search(key) and key not in self._settings:
            return True
        is_named_for_kind = any(stem and stem in key.lower() for stem in self._kind_stems)
        return is_named_for_kind or bool(_IDENTIFIER.search(key) or _REVISION_HEADER.search(key))

    def _alike_mappings(self, old: JsonObject, new: JsonObject) -> bool:
        if len(old) != len(new):
            return False
        # A key can be an id too: in an address, or in a list that is keyed by id.
        keys = pair_keys(old, new, self.alike)
        return len(keys) == len(old) and all(self.alike(old[k], new[keys[k]], k) for k in old)


def _histories(cassette: Cassette) -> Iterator[dict[Address, list[Document]]]:
    """Yield what each address held, in order: first for `found`, then for each run."""
    yield {address: [held] for address, held in cassette.found.items() if isinstance(held, dict)}
    for run in cassette.runs:
        history = {address: [document] for address, document in run.seeded.items()}
        for step in run.steps:
            if not isinstance(step, ServiceStep):
                continue
            for address, document in step.changes.items():
                if document is not None:
                    history.setdefault(address, []).append(document)
        yield history


def _same_resources(
    old: dict[Address, list[Document]], new: dict[Address, list[Document]]
) -> Iterator[tuple[str, Document, Document]]:
    """Yield each old version of a resource with its new counterpart, after their kind."""
    # A resource whose address is its generated id is known by its place among its kind.
    for address, twin in pair_keys(old, new, lambda a, b: a.kind == b.kind).items():
        for left, right in zip(old[address], new[twin], strict=False):
            yield address.kind, left, right


def _leaves(value: Json, path: str) -> Iterator[tuple[str, Json]]:
    """Yield each scalar or `$id_of` with its dotted path. A list's items share one path."""
    if isinstance(value, dict) and ID_OF not in value:
        for name, item in value.items():
            yield from _leaves(item, f"{path}.{name}" if path else name)
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(item, path)
    else:
        yield path, value


def _id_fields(declared: Json) -> Iterator[str]:
    """Yield the name of each field that a `given` fills with an `$id_of`."""
    leaves = _leaves(declared, "")
    return (path.rpartition(".")[2] for path, value in leaves if ID_OF in mapping(value))
