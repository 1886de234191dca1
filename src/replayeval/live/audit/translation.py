"""From the ids and revisions of a recording, or of the mock, to those of the live service.

Whenever the same write has been answered on both sides, the documents that it left are paired, and
so are their generated values. Later requests are then put into the live service's terms:

    expected    POST /configs  ->  {"id": 17}       DELETE /configs/17
    live        POST /configs  ->  {"id": 52}       DELETE /configs/52

An expected id with no partner is never sent, since on the live service 17 may be someone else's.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import parse_qsl, quote, unquote, urlencode

from replayeval.adapters.adapter import Adapter
from replayeval.adapters.bodies import json_in
from replayeval.adapters.errors import Refused
from replayeval.adapters.values import Meaning, ResourceKind
from replayeval.core.generated import is_distinctive
from replayeval.core.http import Request
from replayeval.core.jsontext import Json, dump_bytes
from replayeval.core.pairing import Pairing
from replayeval.core.secrets.replacing import PLACEHOLDER
from replayeval.service.fields import value_at
from replayeval.service.state import Address, Document, as_id, stem_of


class Translation:
    """Pairs up what was expected with what is live, address by address."""

    def __init__(self, adapter: Adapter, shared: Pairing | None = None):
        """`shared` lets the services of one run recognise each other's distinctive values."""
        self.adapter = adapter
        self.kinds: dict[str, ResourceKind] = dict(adapter.kinds)
        self._revisions = Pairing()
        """Generated values of any length, recognised only in the adapter's `volatile` fields."""
        self._anywhere = Pairing() if shared is None else shared
        """Generated values that are distinctive enough to be replaced in any text."""
        self._ids: dict[str, dict[str, str | None]] = defaultdict(dict)
        """By kind, the live id for each expected one. None where nothing live stands for it."""
        self._shapes: set[str] = set()
        """The `_shape` of each distinctive value that has been paired."""
        self._fresh = Pairing()
        self._addresses: dict[Address, Address] = {}
        """The live address for each expected one that holds an id of the service's choosing."""

    def expect(self, documents: Mapping[Address, Document | None]) -> None:
        """Note ids that mean nothing on the live service until they are paired."""
        for address, document in documents.items():
            id = self._id_in(address, document)
            if id and self.kinds[address.kind].named_by:
                self._ids[address.kind].setdefault(id, None)

    def pair(
        self, expected: Mapping[Address, Document | None], live: Mapping[Address, Document | None]
    ) -> None:
        """Pair documents by address, or else, where an address holds a new id, by order."""
        taken = {self.counterpart(address) for address in expected}
        spare = [address for address in live if live[address] is not None and address not in taken]
        for address, document in expected.items():
            if document is None or not self._knows(address):
                continue
            if self.counterpart(address) not in live and self._is_new_id(address, document):
                other = next((other for other in spare if other.kind == address.kind), None)
                if other and other not in self._addresses.values():
                    self._addresses[address] = other
                    spare.remove(other)
            actual = live.get(self.counterpart(address))
            if actual is not None:
                self._pair_fields(address, document, actual)

    def pair_values(self, expected: Json, live: Json) -> None:
        """Note that two generated values stand for each other."""
        old, new = as_id(expected), as_id(live)
        if not old or not new:
            return
        self._revisions.add(old, new)
        if is_distinctive(old) and not PLACEHOLDER.search(old + new):
            self._anywhere.add(old, new)
            self._shapes.add(_shape(old))

    def pair_fresh(self, fresh: Pairing) -> None:
        """Take the values that the client has made afresh so far. They may be part of a name."""
        self._fresh = fresh
        for recorded, made in fresh:
            self._anywhere.add(recorded, made)

    def is_like_a_generated_value(self, expected: Json, live: Json) -> bool:
        """Return whether both values hold long hex, in the shape of a pair that is known.

        A revision may stand in no resource, as that of a tombstone does, and so is never paired.
        """
        shape = _shape(str(expected))
        return shape == _shape(str(live)) and shape in self._shapes and "H" in shape

    def counterpart(self, address: Address) -> Address:
        """Return the live address that stands for an expected one."""
        if address in self._addresses or not self._knows(address):
            return self._addresses.get(address, address)
        parents = self.adapter.ancestors(address)
        outer_keys = self.counterpart(parents[-1]).keys if parents else ()
        own_keys = map(self._fresh.to_new.text, address.keys[len(outer_keys) :])
        return Address(address.kind, (*outer_keys, *own_keys))

    def live_ids(self, expected: str) -> set[str | None]:
        """Return what an id stands for live, in any kind; None where nothing does."""
        return {ids[expected] for ids in self._ids.values() if expected in ids}

    def may_hold(self, field: str, id: str) -> bool:
        """Whether a field, of whichever kind, could hold an expected value as an id."""
        owners = self._kinds_with(id)
        return any(self._holds(kind, field, owner, id) for kind in self.kinds for owner in owners)

    def text(self, text: str) -> str:
        """Return text with live values in place of the distinctive ones."""
        return self._anywhere.to_new.text(text)

    def request(self, request: Request, *, expects_missing: bool = False) -> Request:
        """Return a request for the live service, or raise `Refused` for an id that has no match.

        An id that was never anything's goes as it is, if it is expected to be missing.
        """
        path, _, query = request.url.partition("?")
        segments = path.split("/")
        passed = self._items_in(segments)
        places = (self.adapter.meaning(request) or Meaning()).places
        if not places and passed:
            places = [passed[-1][1]]  # It is not understood, but its path leads through this item.
        kind = places[0].kind if places else ""
        for position, item in passed:
            id = self._path_id(item, expects_missing)
            segments[position] = segments[position].replace(quote(item.keys[-1]), quote(id))
        pairs = parse_qsl(query, keep_blank_values=True)
        translated = [(name, self._value(kind, name, value)) for name, value in pairs]
        query = query if translated == pairs else urlencode(translated)
        headers = {name: self.text(value) for name, value in request.headers.items()}
        url = "/".join(segments) + (f"?{query}" if query else "")
        return replace(request, url=url, headers=headers, body=self._body(kind, request))

    def _knows(self, address: Address) -> bool:
        if address.kind not in self.kinds and (kind := self.adapter.kind(address.kind)):
            self.kinds[address.kind] = kind
        return address.kind in self.kinds

    def _items_in(self, segments: list[str]) -> list[tuple[int, Address]]:
        """Return the items that a path passes through, so that actions on them are covered."""
        found = []
        for position, segment in enumerate(segments):
            meaning = self.adapter.meaning(
                Request("GET", "/".join(segments[: position + 1]) or "/")
            )
            for item in meaning.reads if meaning else ():
                if self._knows(item) and item.keys[-1] in unquote(segment):
                    found.append((position, item))
        return found

    def _path_id(self, item: Address, expects_missing: bool) -> str:
        """Return the live id for an item in a request's path, or raise `Refused`."""
        id, ids = item.keys[-1], self._ids[item.kind]
        if id in ids:
            return self._live_id(item.kind, id)
        is_live = id in ids.values()
        looks_made = self.kinds[item.kind].named_by and not id.isalpha()  # Not /routes/search.
        # An unpaired id may go if it is a live one of ours, or if it is expected to be missing. It
        # must not be both, or the request would hit an item that it is meant to miss.
        if looks_made and is_live == expects_missing:
            raise _untranslatable(item.kind, id)
        return self._fresh.to_new.text(id)

    def _live_id(self, kind: str, id: str) -> str:
        live = self._ids[kind].get(id, id)
        if live is None:
            raise _untranslatable(kind, id)
        return live

    def _kinds_with(self, id: str) -> list[str]:
        return [kind for kind, ids in self._ids.items() if id in ids]

    def _body(self, kind: str, request: Request) -> bytes:
        value = json_in(request)
        translated = self._value(kind, "", value)
        if translated == value:
            return request.body
        return translated.encode() if isinstance(value, str) else dump_bytes(translated)

    def _value(self, kind: str, name: str, value: Json, around: str = "") -> Json:
        """Return the value of a field in a request about a kind, with live ids and revisions.

        `around` has the names of the fields that it lies in, which say whose id `config.id` is.
        """
        if isinstance(value, dict):
            outer = f"{around} {name}".lower()
            return {field: self._value(kind, field, item, outer) for field, item in value.items()}
        if isinstance(value, list):
            return [self._value(kind, name, item, around) for item in value]
        text = as_id(value)
        if text is None:
            return value
        candidates = self._kinds_with(text)
        owners = [
            owner for owner in candidates if name.lower() == "id" and stem_of(owner) in around
        ]
        # The innermost name counts, since an envelope may be named after the request's own kind.
        owners.sort(key=lambda owner: -around.rindex(stem_of(owner)))
        owners += [owner for owner in candidates if self._holds(kind, name, owner, text)]
        live = self._live_id(owners[0], text) if owners else self.text(text)
        if name in self.adapter.volatile and text != "0":  # Zero asks for a missing resource.
            live = self._revisions.to_new.partner(text) or live
        return int(live) if isinstance(value, int) and live.lstrip("-").isdecimal() else live

    def _holds(self, kind: str, field: str, target: str, id: str) -> bool:
        """Whether a field of one kind holds this id of another. A short id needs a telling name."""
        if is_distinctive(id) or stem_of(target) in field.lower():
            return True
        if kind not in self.kinds:
            return False
        own = self.kinds[kind]
        is_id = kind == target and field in own.naming_fields and field != own.named_by
        return is_id or own.references.get(field) == target

    def _id_in(self, address: Address, document: Document | None) -> str | None:
        if document is None or not self._knows(address):
            return None
        return as_id(self.adapter.id_of(address, document))

    def _is_new_id(self, address: Address, document: Document) -> bool:
        """Return whether an address may be another one live, as it holds an id or a `#2`."""
        is_by_id = address.keys[-1] == self._id_in(address, document)
        return is_by_id or "#" in address.keys[-1]

    def _pair_fields(self, address: Address, expected: Document, live: Document) -> None:
        old, new = self._id_in(address, expected), self._id_in(address, live)
        if old and new and (old != new or self.kinds[address.kind].named_by):
            ids = self._ids[address.kind]
            # A service that uses an id again has ended what the id stood for before.
            for earlier in ids:
                if ids[earlier] == new:
                    ids[earlier] = None
            ids[old] = new
            self.pair_values(old, new)
        for name in self.kinds[address.kind].generated:
            self.pair_values(value_at(expected, name), value_at(live, name))


def _shape(text: str) -> str:
    """Return `9-H` for `12-8f3c9c24280df35c`."""
    return re.sub(r"\d+", "9", re.sub(r"[0-9a-f]{16,}", "H", text))


def _untranslatable(kind: str, id: str) -> Refused:
    return Refused(f"the recorded id {id} of {kind} stands for nothing on the live service")
