"""Working out everything that an agent's request could write, before it is sent."""

from __future__ import annotations

import base64
import contextlib
import itertools
import re
import unicodedata
from collections.abc import Iterator
from urllib.parse import unquote

from replayeval.core.http import READ_METHODS, Request
from replayeval.core.jsontext import Json, dumps
from replayeval.core.secret_replacing import PLACEHOLDER
from replayeval.live.access import Access
from replayeval.live.bodies import sent_value
from replayeval.live.errors import Refusal
from replayeval.live.journal import Entry
from replayeval.live.layout import Layout, Ref, as_id
from replayeval.live.ledger import Intents, Ledger
from replayeval.live.routes import is_ambiguous
from replayeval.live.view import View
from replayeval.service.fields import with_value
from replayeval.service.state import Document

_CRUD_WRITES = ("POST", "PUT", "PATCH", "DELETE")
_METHOD_OVERRIDE = re.compile(r"(?i)(?:x-)?(?:http-)?method(?:-override)?")
_METHOD_FIELD = re.compile(r"(?i)[_$]+(?:http_?)?method|x-http-method(?:-override)?")
_TARGET_OVERRIDES = ("x-original-url", "x-rewrite-url", "destination")


def refuse_placeholders(text: str) -> None:
    if found := PLACEHOLDER.search(unquote(text)):
        raise Refusal(
            f"{found[0]} stands in for a secret, and is never sent live; supply the real value"
        )


def refuse_disguises(request: Request) -> None:
    """Refuse a request, even a read, that is not what it seems to be."""
    texts = [request.url, request.body.decode("utf-8", "replace"), *request.headers.values()]
    with contextlib.suppress(ValueError):
        basic = request.headers.get("authorization", "").partition(" ")[2]
        texts.append(base64.b64decode(basic, validate=True).decode())
    refuse_placeholders("\n".join(texts))
    body = sent_value(request)
    fields = [*request.query, *(body.items() if isinstance(body, dict) else ())]
    overrides = [
        *(pair for pair in request.headers.items() if _METHOD_OVERRIDE.fullmatch(pair[0])),
        *(pair for pair in fields if _METHOD_FIELD.fullmatch(pair[0])),
    ]
    for name, method in overrides:
        if str(method).upper() != request.method:
            raise Refusal(f"{name} overrides its method; send it as a plain {method}")
    if request.method in READ_METHODS:
        return
    if is_ambiguous(request.path):
        raise Refusal("servers differ on where its path leads; send it with a plain path")
    if name := next((name for name in _TARGET_OVERRIDES if name in request.headers), None):
        raise Refusal(f"the {name} header could send it elsewhere")


class Guard:
    def __init__(self, ledger: Ledger, view: View, access: Access) -> None:
        self._ledger, self._view, self._access = ledger, view, access
        self._remote, self._routes = ledger.remote, ledger.routes

    def intents(self, request: Request) -> Intents:
        """Return what a write may change, or raise `Refusal`. Only reads are sent."""
        target = self._routes.match(request.url)
        if target is None or request.method not in _CRUD_WRITES:
            self._require_allowed(request)
            return {}
        missing = self._view.meet_ancestors(target)
        if self._routes.is_item(target):
            parts = self._on_item(request, target)
        elif request.method == "POST":
            parts = self._creating(request, target)
        else:
            parts = self._on_collection(request, target)
        # Some services make a missing parent on the way.
        merged: dict[Entry, Document | None] = {self._access.to_write(p, {}): {} for p in missing}
        refs = set()
        for entry, sent in (pair for part in parts for pair in part.items()):
            if entry.ref not in refs or not self._routes.is_item(entry.ref):
                refs.add(entry.ref)
                merged[entry] = sent
        return merged

    def _require_allowed(self, request: Request) -> None:
        connection = self._remote.wire.connection
        if not connection.allows(request):
            raise Refusal(
                "no kind under `resources` covers it, so it could not be undone.\n"
                "  If it writes a resource, declare its kind there, or correct the `path`.\n"
                f"  To send it anyway, add under services.{connection.name}:\n"
                f"    allow_live: [{dumps(f'{request.method} {request.path}')}]"
            )

    def _on_item(self, request: Request, item: Ref) -> Iterator[Intents]:
        layout = self._routes[item.kind]
        if request.method == "POST" and not self._remote.wire.get(layout.url(item)).ok:
            self._require_allowed(request)  # An action, such as /configs/search.
            return
        if request.method == "DELETE":
            yield self._access.to_delete(item)
            for other in self._named_items(item, dict(request.query)):
                yield self._access.to_delete(other)
            return
        entry = self._access.to_write(item, {})
        for fields in _documents(layout, request, layout.document(entry.holds or {})):
            self._access.require_readable(entry, fields)
            naming = {**dict(request.query), **fields}
            others = list(self._named_items(entry.ref, naming))
            yield self._access.to_delete(item) if others else {entry: fields}
            moved = {**layout.document(entry.holds or {}), **fields}
            yield {self._access.to_write(other, fields): moved for other in others}
            key = layout.key_in(naming)
            if key and key != layout.key_in(layout.document(entry.holds)):
                yield from self._namesakes(item.collection, [key], fields)

    def _named_items(self, item: Ref, fields: Document) -> Iterator[Ref]:
        """Yield the other items that a body or a query names, as a rename or a move does."""
        layout = self._routes[item.kind]
        outer = [as_id(fields.get(name)) for name in layout.parameters[:-1]]
        named = [*([id] if id else [] for id in outer), layout.ids_in(fields)]
        choices = (dict.fromkeys([own, *ids]) for own, ids in zip(item.ids, named, strict=True))
        for ids in itertools.product(*choices):
            if ids != item.ids and not is_ambiguous(layout.url(Ref(item.kind, ids))):
                yield Ref(item.kind, ids)

    def _creating(self, request: Request, collection: Ref) -> Iterator[Intents]:
        layout = self._routes[collection.kind]
        listed = self._remote.documents(collection)
        if opaque := _opaque_text(request):
            yield from self._namesakes(collection, re.findall(r"[\w.@-]+", opaque), {})
        for fields in _documents(layout, request, {}):
            naming = {**dict(request.query), **fields}
            ids = layout.ids_in(naming)
            names = [*filter(None, [layout.key_in(naming)]), *ids]
            yield from self._namesakes(collection, names, fields, listed)
            for item in map(collection.item, ids):
                if not is_ambiguous(layout.url(item)):
                    yield {self._access.to_write(item, fields): fields}
            address = self._view.address(collection.item(names[0] if names else "?"))
            if names:
                self._access.claim(address)
            yield {self._ledger.new_creation(collection, str(address), listed): fields}

    def _namesakes(
        self,
        collection: Ref,
        names: list[str],
        fields: Document,
        listed: list[Document] | None = None,
    ) -> Iterator[Intents]:
        """Cover the items that a service might take a name to mean, and overwrite."""
        if listed is None:
            listed = self._remote.documents(collection) or []
        members = self._remote.by_id(collection, listed) if names else None
        wanted = set(map(_folded, names))
        for item, name in self._remote.keyed(collection, members or {}).items():
            if _folded(name) in wanted:
                yield {self._access.to_write(item, fields): fields}

    def _on_collection(self, request: Request, collection: Ref) -> Iterator[Intents]:
        """Filters are ignored: a service that does not know one applies the write to all."""
        for item in self._remote.required_members(collection):
            yield self._access.to_delete(item)
        parent = self._routes.parent(collection)
        owner = self._ledger.entry_for(parent) if parent else None
        if owner is None or owner.before is not None:
            self._require_allowed(request)
        if request.method != "DELETE":
            yield from self._creating(request, collection)


def _documents(layout: Layout, request: Request, current: Document) -> list[Document]:
    """Return the fields that a body gives to each item that it is for."""
    value = sent_value(request)
    if request.method == "PATCH" and isinstance(value, list):
        return [_patched(layout, value, current)]
    if isinstance(value, dict) and len(value) == 1:
        name, inner = next(iter(value.items()))
        wrappers = (layout.request_envelope, layout.name, "items", "data")
        if name in wrappers and isinstance(inner, list) and all(isinstance(i, dict) for i in inner):
            value = inner
    items = value if isinstance(value, list) and request.method != "PATCH" else [value]
    return [layout.sent_document(item) for item in items if isinstance(item, dict)] or [{}]


def _patched(layout: Layout, operations: list[Json], current: Document) -> Document:
    """Return the fields that a JSON Patch changes."""
    import jsonpatch

    for body in (
        (with_value({}, layout.envelope, current), current) if layout.envelope else [current]
    ):
        with contextlib.suppress(Exception):  # What it raises for a malformed patch is not fixed.
            patched = layout.document(jsonpatch.apply_patch(body, operations))
            if patched != current:
                names = {**current, **patched}
                return {n: patched.get(n) for n in names if patched.get(n) != current.get(n)}
    return {}


def _opaque_text(request: Request) -> str:
    value = sent_value(request)
    return value if isinstance(value, str) else ""


def _folded(name: str) -> str:
    """Services that make slugs take `Billing EU` and `billing-eu` for the same name."""
    return re.sub(r"[\W_]+", "-", unicodedata.normalize("NFKC", name).casefold().strip())
