"""Creating, overwriting and deleting an item, on a service whose habits are not all known.

Each operation tries the routes that the suite declares, then the conventional ones, and then the
learned ones that carry a revision, until the item holds what it should.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from replayeval.adapters.bodies import shown_fields
from replayeval.adapters.client import LAG_PAUSES, Client
from replayeval.adapters.declared.live_kind import (
    NO_SUCH_ROUTE,
    POST_TO_ITEM,
    LiveKind,
    collection_of,
)
from replayeval.adapters.declared.loans import Loans
from replayeval.adapters.declared.pages import with_query
from replayeval.adapters.declared.stamps import changed_settings, is_services_own, is_stamp
from replayeval.adapters.errors import IF_DELETING_TAKES_MORE, Refused
from replayeval.adapters.values import RESTORE_ONLY
from replayeval.core.diff import MISSING, same
from replayeval.core.http import FORM_TYPE, Request, Response
from replayeval.core.jsontext import Json, JsonObject, dump_bytes, dumps
from replayeval.service.description import written
from replayeval.service.fields import text_of, value_at, with_value
from replayeval.service.route import ANY_VALUE, COLLECTION, ITEM, REVISION, RouteKey
from replayeval.service.state import Address, Document, merged_fields

if TYPE_CHECKING:
    from replayeval.adapters.declared.adapter import DeclaredAdapter

_MERGE_PATCH = (("content-type", "application/merge-patch+json"),)
_USUAL_UPDATES = (
    RouteKey("PUT", ITEM),
    RouteKey("PATCH", ITEM),
    RouteKey("PATCH", ITEM, _MERGE_PATCH),
)
_ANOTHER_WAY_TO_DELETE = (400, 405, 409, 422)
_BODY_REJECTED = (400, 409, 412, 422)


def creation(
    kind: LiveKind, item: Address, fields: Document, outside: JsonObject | None = None
) -> Request:
    """Return the request that makes an item with this id, or this key."""
    name = item.keys[-1]
    for key in _declared_routes(kind, "created"):
        if key.target != ITEM or not kind.key:
            sent = fields if key.target == ITEM else kind.named(name, fields)
            return routed(kind, key, item, kind.body(sent, outside), fields)
    if kind.create == POST_TO_ITEM:
        return routed(kind, RouteKey("POST", ITEM), item, kind.body(fields, outside))
    if kind.create == "PUT" and not kind.key:
        sent = kind.named(name, fields) if kind.found.puts_id else fields
        return routed(kind, RouteKey("PUT", ITEM), item, kind.body(sent, outside))
    body = kind.body(kind.named(name, fields), outside)
    return routed(kind, RouteKey("POST", COLLECTION), item, body, fields)


def routed(
    kind: LiveKind,
    key: RouteKey,
    item: Address,
    body: Json = MISSING,
    scope: Document | None = None,
    revision: str = "",
) -> Request:
    """Return a request on a route, with the conditions that its key spells out."""
    if key.target == COLLECTION:
        url = kind.url(collection_of(item), scope=scope)
    else:
        url = kind.url(item, "" if key.target == ITEM else key.target, scope)
    headers = {} if body is MISSING else {"content-type": kind.found.content_type}
    for place, wanted in key.conditions:
        value = revision if wanted == REVISION else wanted
        if place.startswith("?"):
            url = with_query(url, place[1:], value)
        elif place.startswith("body."):
            body = with_value(body if isinstance(body, dict) else {}, place[5:], value)
            headers.setdefault("content-type", kind.found.content_type)
        else:
            headers[place] = value
    if body is MISSING:
        return Request(key.method, url, headers)
    if headers["content-type"] == FORM_TYPE and isinstance(body, dict):
        form = urlencode({name: text_of(value) for name, value in body.items()})
        return Request(key.method, url, headers, form.encode())
    return Request(key.method, url, headers, dump_bytes(body))


class Writer:
    """Works on one item. Each public method raises `Refused` with the service's first objection."""

    def __init__(
        self, adapter: DeclaredAdapter, client: Client, item: Address, current: Document | None
    ) -> None:
        self._adapter, self._client, self._item = adapter, client, item
        self._kind, self._current = adapter.live_kinds[item.kind], current
        self._objection = ""
        self._lacked_route = False
        """The objection says only that there is no such route, so a later one may say more."""
        self._accepted = False

    def put(self, fields: Document) -> None:
        """Overwrite in place if possible, which keeps the item's children, id and age."""
        if self._current is None:
            self._client.require_ok(self._client.send(creation(self._kind, self._item, fields)))
            return
        kind, old = self._kind, shown_fields(self._current)
        supplied, unnamed = kind.found.supplied, kind.unnamed(old)
        stamps = {name for name in (*old, *supplied) if is_stamp(kind, (name,))}
        defaults = {n: v for n, v in supplied.items() if n not in stamps and _is_constant(v)}
        kept = {n: v for n, v in old.items() if n in stamps or not same(v, unnamed.get(n, MISSING))}
        wanted = merged_fields({**defaults, **kept}, fields)

        def left_over() -> Document:
            return {
                name: value
                for name, value in shown_fields(self._current or {}).items()
                if name in old.keys() - stamps - kind.declared.derived.keys()
                and (value is None or same(value, old[name]))
                and not same(value, wanted.get(name, value if name in supplied else MISSING))
            }

        self._update(wanted, {}, lambda: not left_over())
        if not self._accepted:
            raise Refused(self._objection)
        if left_over() and self._can_be_remade(old):
            self.remove()
            self._current = None
            self.put(fields)
        elif stuck := [name for name, value in left_over().items() if value is not None]:
            raise Refused(f"the service kept the old {', '.join(stuck)}")

    def put_back(self, saved: Document) -> None:
        fields, outside = shown_fields(saved), saved.get(RESTORE_ONLY, {})

        def is_back() -> bool:
            current = self._current
            return current is not None and not changed_settings(self._kind, saved, current)

        if self._current is not None:
            if self._update(fields, outside, is_back):
                return
            # A field that neither PUT nor PATCH removes goes only with the item itself.
            if not (self._accepted and self._can_be_remade(saved)):
                raise Refused(self._objection)
            self.remove()
        if self._kind.key:
            raise Refused("it was deleted, and the server would give a copy another id")
        self._current = None
        for sent, beside in _variants(self._kind, fields, {}, outside):
            if self._send(creation(self._kind, self._item, sent, beside)).ok:
                self._catch_up(is_back)
                break
        if self._current is None:
            raise Refused(self._objection or "it could not be created again")
        if not is_back():
            self._update(fields, outside, is_back)

    def remove(self) -> None:
        self._objection = ""
        for key in self._routes(deleting=True):
            response = self._send(self._request(key))
            if response.ok:
                return
        if response.status in _ANOTHER_WAY_TO_DELETE:
            raise Refused(f"{self._objection}. {IF_DELETING_TAKES_MORE}")
        raise Refused(self._objection)

    def _update(self, fields: Document, outside: JsonObject, done: Callable[[], bool]) -> bool:
        kind = self._kind
        statuses: set[int] = set()
        for key in (*self._routes(deleting=False), RouteKey("POST", ITEM)):
            # Elsewhere a POST to an item may be an action, so it is only ever the last resort.
            is_last_resort = key.method == "POST" and str(key) not in kind.declared.routes
            if is_last_resort and not statuses <= set(NO_SUCH_ROUTE):
                break
            current = shown_fields(self._current or {})
            route = kind.declared.routes.get(str(key))
            merges = key.method == "PATCH" or (route is not None and "merge" in str(route.write))
            extra = [name for name in current if name not in fields and merges]
            nulls = dict.fromkeys(name for name in extra if not is_services_own(kind, name))
            for sent, beside in _variants(kind, {**fields, **nulls}, current, outside):
                response = self._send(self._request(key, kind.body(sent, beside)))
                statuses.add(response.status)
                if response.ok and self._catch_up(done):
                    return True
                if response.status not in _BODY_REJECTED:
                    break
        return False

    def _routes(self, *, deleting: bool) -> list[RouteKey]:
        kind = self._kind
        usual = [RouteKey("DELETE", ITEM)] if deleting else _USUAL_UPDATES
        learned = [
            key for key in kind.kind.route_keys if key.checks_revision and key.target == ITEM
        ]
        keys = [*_declared_routes(kind, "ok"), *usual, *filter(can_be_spelled, learned)]
        return [key for key in dict.fromkeys(keys) if (key.method == "DELETE") == deleting]

    def _request(self, key: RouteKey, body: Json = MISSING) -> Request:
        revision = ""
        if key.checks_revision and self._kind.kind.revision:
            revision = text_of(value_at(self._current, self._kind.kind.revision) or "")
        elif key.checks_revision:
            revision = self._entity_tag()
        return routed(self._kind, key, self._item, body, self._current, revision)

    def _entity_tag(self) -> str:
        return self._client.get(self._kind.url(self._item)).headers.get("etag", "*")

    def _send(self, request: Request) -> Response:
        response = self._client.send(request)
        if response.status in (412, 428) and "if-match" not in request.headers:
            headers = {**request.headers, "if-match": self._entity_tag()}
            response = self._client.send(replace(request, headers=headers))
        if response.ok:
            self._accepted = True
        elif not self._objection or (self._lacked_route and response.status not in NO_SUCH_ROUTE):
            self._objection = self._client.describe(response)
            self._lacked_route = response.status in NO_SUCH_ROUTE
        return response

    def _catch_up(self, done: Callable[[], bool]) -> bool:
        """Read the item after a write, for as long as reads may only be lagging behind it."""
        earlier = self._current
        for seconds in LAG_PAUSES:
            self._client.pause(seconds)
            self._current = self._adapter.read(self._client, self._item)
            if done() or self._current != earlier:
                break
        return done()

    def _can_be_remade(self, document: Document) -> bool:
        return Loans(self._adapter, self._client).can_be_remade(self._item, document)


def declared_route(kind: LiveKind, method: str) -> RouteKey | None:
    """Return the route that the suite declares for PUT, PATCH or DELETE, or in PATCH's place."""
    keys = list(_declared_routes(kind, "ok"))
    by_post = [key for key in keys if key.method == "POST" and method == "PATCH"]
    return next(iter([key for key in keys if key.method == method] + by_post), None)


def _declared_routes(kind: LiveKind, outcome: str) -> Iterator[RouteKey]:
    """Yield the writes that the suite declares with this outcome, and that we can send."""
    for key in kind.declared.route_keys:
        route = kind.declared.routes[str(key)]
        if (
            key.method in ("GET", "HEAD")
            or key.plain == kind.kind.list_key
            or not can_be_spelled(key)
        ):
            continue
        # A route need not name its answer if it says how it writes, takes a revision, or is
        # declared only to show how an item is deleted, as `DELETE item?force=true: {}` is.
        only_deletes = key.method == "DELETE" and key.target == ITEM and not written(route)
        is_implied = outcome == "ok" and bool(route.write or key.checks_revision or only_deletes)
        if not (is_implied or getattr(route, outcome) is not None) or route.write == ["json_patch"]:
            continue
        if outcome == "created":
            # A path of its own with an id in it may be an action, such as a copy.
            fits = not (_names_an_item(kind, key) or key.checks_revision)
            if fits and key.method == (kind.declared.create or key.method):
                yield key
        elif key.target == ITEM or (_names_an_item(kind, key) and _is_crud(key, route.write)):
            yield key


def _names_an_item(kind: LiveKind, key: RouteKey) -> bool:
    return f"{{{kind.kind.parameters[-1]}" in key.target


def _is_crud(key: RouteKey, policies: Sequence[str]) -> bool:
    """A route with a path of its own may be an action, unless it says how it writes."""
    return key.method == "DELETE" or bool(policies)


def can_be_spelled(key: RouteKey) -> bool:
    unknown = (ANY_VALUE, "application/json-patch+json")
    return not any(value in unknown for _, value in key.conditions)


def _variants(
    kind: LiveKind, fields: Document, current: Document, outside: JsonObject
) -> Iterator[tuple[Document, JsonObject]]:
    """Yield a whole body first, then ones with less for a strict service to object to."""
    stamps = {name: value for name, value in current.items() if is_stamp(kind, (name,))}
    revision = {name: stamps[name] for name in stamps if name == kind.kind.revision}
    unstamped = {name: value for name, value in fields.items() if not is_stamp(kind, (name,))}
    bare = {name: value for name, value in fields.items() if not is_services_own(kind, name)}
    tried: list[tuple[Document, JsonObject]] = []
    for beside in (outside, {}):
        for sent in ({**fields, **revision}, {**fields, **stamps}, unstamped, bare):
            if (sent, beside) not in tried:
                tried.append((sent, beside))
                yield sent, beside


def _is_constant(value: Json) -> bool:
    """Return whether a supplied value is a default, and not made from an id or a time."""
    return not re.search(r"(?i:replayeval)|\d{5}|\d[a-f]|[a-f]\d|\d-\d|/\d", dumps(value))
