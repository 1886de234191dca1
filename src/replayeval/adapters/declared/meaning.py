"""What a request does to the declared kinds, and all that a write may reach on the real service.

The meaning goes by the declarations alone, so it is the same whatever has been learned since. The
reach adds what lenient services do: take a name in a body for a rename, or `Billing EU` in a create
for the `billing-eu` that is there already.
"""

from __future__ import annotations

import contextlib
import itertools
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING
from urllib.parse import unquote

from replayeval.adapters.bodies import is_ambiguous, sent_value, shown_fields
from replayeval.adapters.client import Client
from replayeval.adapters.declared.live_kind import POST_TO_ITEM, LiveKind, collection_of
from replayeval.adapters.declared.names import folded
from replayeval.adapters.declared.reading import Reader
from replayeval.adapters.declared.scopes import refuse_other_scope
from replayeval.adapters.scratch import is_scratch
from replayeval.adapters.values import Group, Meaning
from replayeval.core.http import READ_METHODS, Request
from replayeval.core.jsontext import Json
from replayeval.service.calls import Call
from replayeval.service.description import ServiceDescription
from replayeval.service.fields import with_value
from replayeval.service.route import COLLECTION, ITEM
from replayeval.service.state import Address, Document, as_id

if TYPE_CHECKING:
    from replayeval.adapters.declared.adapter import DeclaredAdapter

_CRUD_METHODS = frozenset({*READ_METHODS, "POST", "PUT", "PATCH", "DELETE"})


def call_of(declared: ServiceDescription, request: Request) -> Call | None:
    """Return the kind and item that a request is about, however its path is spelled."""
    if request.method not in _CRUD_METHODS:
        return None
    method = "GET" if request.method == "HEAD" else request.method
    for url in _spellings(declared, request):
        for call in declared.router.calls(replace(request, url=url)):
            routes = {(key.method, key.target) for key in call.kind.route_keys}
            if call.target in (ITEM, COLLECTION) or (method, call.target) in routes:
                return call
    return None


def _spellings(declared: ServiceDescription, request: Request) -> Iterator[str]:
    """Yield a URL as it is, then as servers that ignore case, escapes or a final slash take it."""
    yield request.url
    templates = [t for k in declared.resources.values() for t in (k.path, k.collection_template)]
    words = {
        unquote(word).casefold(): word
        for template in templates
        for word in template.partition("?")[0].split("/")
    }
    segments = request.path.rstrip("/").split("/")
    plain = "/".join(words.get(unquote(segment).casefold(), segment) for segment in segments)
    query = request.url.partition("?")[2]
    # A collection may be declared with a query, such as a page size, that tools leave out.
    extras = dict.fromkeys(["", *(t.partition("?")[2] for t in templates if "={" not in t)])
    for path in dict.fromkeys((request.path.rstrip("/"), plain)):
        for slash, extra in itertools.product(("", "/"), extras):
            yield f"{path}{slash}?{'&'.join(filter(None, (query, extra)))}".removesuffix("?")


def meaning_of(kind: LiveKind, call: Call) -> Meaning:
    request = call.request
    if call.is_item:
        item = Address(call.name, call.ids)
        if call.is_read:
            return Meaning(reads=[item])
        if request.method == "DELETE":
            return Meaning(deletes=[item])
        return Meaning(writes={item: _documents(kind, request, {})[0]})
    group = Group(call.name, call.ids, call.prefix)
    if call.is_read:
        return Meaning(lists=[group])
    creates = [(Group(call.name, call.ids), fields) for fields in _documents(kind, request, {})]
    if request.method == "POST" or _is_declared_to_create(kind, call):
        return Meaning(creates=creates)
    # Filters are ignored: a service that does not know one applies the write to every item.
    is_delete = request.method == "DELETE"
    return Meaning(deletes=[group], creates=[] if is_delete else creates, action=True)


def _is_declared_to_create(kind: LiveKind, call: Call) -> bool:
    """A PUT to the collection itself may replace all that it holds, so that never counts."""
    route = kind.declared.routes.get(f"PUT {call.target}")
    is_own_path = call.request.method == "PUT" and call.target != COLLECTION
    return is_own_path and route is not None and route.created is not None


class Reach:
    """Collects everything that one write may change. Only reads are sent."""

    def __init__(self, adapter: DeclaredAdapter, client: Client, call: Call) -> None:
        self._adapter, self._client, self._call = adapter, client, call
        self._reader, self._request = Reader(adapter, client), call.request
        self._writes: dict[Address, Document] = {}
        self._deletes: list[Address | Group] = []

    @property
    def _kind(self) -> LiveKind:
        return self._adapter.live_kinds[self._call.name]

    def meaning(self) -> Meaning | None:
        plain = meaning_of(self._kind, self._call)
        if plain.is_read:
            return plain
        if self._call.is_item:
            item = Address(self._call.name, self._call.ids)
            if self._is_action(item):
                return None
            self._on_item(item)
        else:
            self._deletes += plain.deletes
            for group, fields in plain.creates:
                self._creating(group, fields)
        refuse_other_scope(self._adapter, self._client, self._call)
        owners = self._reader.owners(self._call)
        return replace(plain, reads=owners, writes=self._writes, deletes=self._deletes)

    def _is_action(self, item: Address) -> bool:
        """A POST to something that is no item, such as /configs/search, writes nothing known."""
        declared = {(key.method, key.target) for key in self._kind.declared.route_keys}
        if self._request.method != "POST" or ("POST", self._call.target) in declared:
            return False
        if is_scratch(item.keys[-1]):
            return False  # No service has an action of such a name.
        return self._kind.create != POST_TO_ITEM and self._reader.try_to_read(item) is None

    def _on_item(self, item: Address) -> None:
        query = dict(self._request.query)
        if self._request.method == "DELETE":
            self._deletes += [item, *self._named_items(item, query)]
            return
        with self._client.off_the_record():
            found = self._adapter.read(self._client, item)
        if found is not None:
            item = self._adapter.own_address(self._client, item, found)
        current = shown_fields(found or {})
        for fields in _documents(self._kind, self._request, current):
            naming = {**query, **fields}
            self._writes.setdefault(item, fields)
            for other in self._named_items(item, naming):
                self._deletes.append(item)
                self._writes[other] = {**current, **fields}
            key = self._kind.key_in(naming)
            if key and key != self._kind.key_in(current):
                self._namesakes(collection_of(item), [key], fields)

    def _named_items(self, item: Address, fields: Document) -> Iterator[Address]:
        """Yield the other items that a body or a query names, as a rename or a move does."""
        kind = self._kind
        outer = [as_id(fields.get(name)) for name in kind.kind.parameters[:-1]]
        named = [*([id] if id else [] for id in outer), kind.ids_in(fields)]
        choices = (dict.fromkeys([own, *ids]) for own, ids in zip(item.keys, named, strict=True))
        for ids in itertools.product(*choices):
            other = Address(item.kind, ids)
            if other != item and not is_ambiguous(kind.url(other)):
                yield other

    def _creating(self, collection: Group, fields: Document) -> None:
        naming = {**dict(self._request.query), **fields}
        ids = self._kind.ids_in(naming)
        names = [*filter(None, [self._kind.key_in(naming)]), *ids]
        if isinstance(text := sent_value(self._request), str):
            names += re.findall(r"[\w.@-]+", text)  # Any word of a body that is not understood.
        for item in map(collection.item, ids):
            if not is_ambiguous(self._kind.url(item)):
                self._writes.setdefault(item, fields)
        if names:
            self._namesakes(collection, names, fields)

    def _namesakes(self, collection: Group, names: list[str], fields: Document) -> None:
        """Cover the items that a service might take a name to mean, and overwrite."""
        wanted = set(map(folded, names))
        with self._client.off_the_record():
            members = self._adapter.list(self._client, collection) or {}
            for item, row in members.items():
                name: str | None = item.keys[-1]
                if self._kind.key and (name := self._kind.key_in(row)) is None:
                    name = self._kind.key_in(self._adapter.read(self._client, item) or {})
                if folded(name or "") in wanted:
                    self._writes.setdefault(item, fields)


def _documents(kind: LiveKind, request: Request, current: Document) -> list[Document]:
    """Return the fields that a body gives to each item that it is for."""
    value = sent_value(request)
    if request.method == "PATCH" and isinstance(value, list) and kind.request_envelope != "0":
        return [_patched(kind, value, current)]
    if isinstance(value, dict) and len(value) == 1:
        name, inner = next(iter(value.items()))
        wrappers = (kind.request_envelope, kind.name, "items", "data")
        is_batch = isinstance(inner, list) and all(isinstance(each, dict) for each in inner)
        if name in wrappers and is_batch and request.method != "PATCH":
            value = inner
    items = value if isinstance(value, list) else [value]
    return [kind.sent_document(item) for item in items if isinstance(item, dict)] or [{}]


def _patched(kind: LiveKind, operations: list[Json], current: Document) -> Document:
    """Return the fields that a JSON Patch changes."""
    import jsonpatch

    bodies = [with_value({}, kind.envelope, current), current] if kind.envelope else [current]
    for body in bodies:
        with contextlib.suppress(Exception):  # What it raises for a malformed patch is not fixed.
            patched = kind.document(jsonpatch.apply_patch(body, operations))
            if patched != current:
                names = {**current, **patched}
                return {n: patched.get(n) for n in names if patched.get(n) != current.get(n)}
    return {}
