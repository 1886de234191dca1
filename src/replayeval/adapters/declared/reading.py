"""Reading items and whole collections from the real service. Nothing here writes."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl

from replayeval.adapters.bodies import json_in
from replayeval.adapters.client import Client
from replayeval.adapters.declared.live_kind import NO_SUCH_ROUTE, LiveKind, collection_of
from replayeval.adapters.declared.names import name_in
from replayeval.adapters.declared.pages import (
    declared_next_page,
    next_pages,
    possible_ids,
    read_page,
)
from replayeval.adapters.errors import IF_NOTHING_IS_MISSING, IF_THERE_IS_NO_LIST, Unavailable
from replayeval.adapters.values import Group
from replayeval.core.http import Request, Response
from replayeval.core.jsontext import Json, canonical
from replayeval.service.calls import Call
from replayeval.service.fields import value_at
from replayeval.service.kind import PARAMETER, path_shape
from replayeval.service.state import Address, Document, as_id

if TYPE_CHECKING:
    from replayeval.adapters.declared.adapter import DeclaredAdapter

_MOST_PAGES = 2000
_MISSING = (404, 410)


class Reader:
    """Every method raises `Unavailable` where it would otherwise have to guess."""

    def __init__(self, adapter: DeclaredAdapter, client: Client) -> None:
        self._adapter, self._kinds, self._client = adapter, adapter.live_kinds, client

    def read(self, item: Address) -> Document | None:
        kind = self._kinds[item.kind]
        response = self._client.get(kind.url(item))
        if response.ok:
            return document_in(kind, response)
        problem = self._client.describe(response)
        if response.status in _MISSING or self._means_missing(item, response.status):
            return None
        raise Unavailable(problem + _advice_on_read(kind, response.status))

    def try_to_read(self, item: Address) -> Document | None:
        """Like `read`, where a rejection only means no, as for a value that may not be an id."""
        kind = self._kinds[item.kind]
        response = self._client.get(kind.url(item))
        return document_in(kind, response) if response.ok else None

    def own_address(self, item: Address, document: Document) -> Address:
        id = self._kinds[item.kind].id_in(document)
        if id is None or id == item.keys[-1]:
            return item
        other = collection_of(item).item(id)
        with self._client.off_the_record():
            return other if self.try_to_read(other) == document else item

    def members(self, collection: Group) -> dict[Address, Document] | None:
        """Return a collection's items as listed, or None if they cannot be told apart."""
        rows: list[Document] = []
        for scope in self._scopes(collection):
            if (found := self._rows(collection, scope)) is None:
                return None
            rows += found
        return self.by_id(collection, rows)

    def required_members(self, collection: Group) -> dict[Address, Document]:
        members = self._adapter.list(self._client, collection)
        if members is None:
            request = list_request(self._kinds[collection.kind], collection)
            raise Unavailable(
                f"{request} gives no list of items with ids.\n"
                f"  Check `collection`, `list` and `id` under resources.{collection.kind}.\n"
                f"  {IF_THERE_IS_NO_LIST}"
            )
        return dict(members)

    def by_id(self, collection: Group, rows: list[Document]) -> dict[Address, Document] | None:
        self._settle_id_field(collection, rows)
        kind = self._kinds[collection.kind]
        ids = [kind.id_in(row) for row in rows]
        if rows and not any(ids) and (field := self._row_id_field(collection, rows[0])):
            ids = [as_id(row.get(field)) for row in rows]
        if not all(ids):
            return None
        return {collection.item(str(id)): row for id, row in zip(ids, rows, strict=True)}

    def _scopes(self, collection: Group) -> Iterator[dict[str, Json]]:
        """Yield each collection's own parameters, where items do not lie under their collection."""
        kind = self._kinds[collection.kind]
        choices = [self._scope_values(kind, name) for name in kind.scope]
        for values in itertools.product(*choices):
            yield dict(zip(kind.scope, values, strict=True))

    def owners(self, call: Call) -> list[Address]:
        """Return the items that a collection's own parameters name, such as its project."""
        kind = self._kinds[call.name]
        named = ((self._owner_kind(kind, name), id) for name, id in call.scope.items())
        return [Address(owner, (id,)) for owner, id in named if owner]

    def _owner_kind(self, kind: LiveKind, name: str) -> str | None:
        if name not in kind.scope:
            return None
        template = kind.kind.collection_template
        end = next(match.end() for match in PARAMETER.finditer(template) if match[1] == name)
        owners = [
            other.name
            for other in self._kinds.values()
            if path_shape(other.kind.path) == path_shape(template[:end])
        ]
        if name in kind.kind.references:
            owners.insert(0, kind.kind.references[name].kind)
        if owners and owners[0] in self._kinds and len(self._kinds[owners[0]].kind.parameters) == 1:
            return owners[0]
        return None

    def _scope_values(self, kind: LiveKind, name: str) -> list[Json]:
        template = kind.kind.collection_template
        if owner := self._owner_kind(kind, name):
            return [item.keys[-1] for item in self.required_members(Group(owner))]
        if as_id(kind.kind.example.get(name)):
            return [kind.kind.example[name]]
        raise Unavailable(
            f"{template} cannot be listed without a {{{name}}}. Declare the kind that it belongs "
            f"to, or give resources.{kind.name} an `example: {{{name}: VALUE}}`"
        )

    def _rows(self, collection: Group, scope: dict[str, Json]) -> list[Document] | None:
        """Return what a list shows over all its pages, or None if the service has no such list."""
        kind, request = (
            self._kinds[collection.kind],
            list_request(self._kinds[collection.kind], collection, scope),
        )
        response = self._client.send(request)
        if response.ok:
            page = read_page(kind, json_in(response))
            return self._all_pages(kind, request, response, page.items) if page else None
        problem, parents = self._client.describe(response), self._adapter.ancestors(collection)
        if parents and response.status in (403, *_MISSING) and self.read(parents[-1]) is None:
            return []
        if response.status in NO_SUCH_ROUTE and not kind.found.has_list:
            return None
        if response.status in _MISSING and collection.keys and not parents:
            return []  # What it lies under is not there, and no kind says how to read that.
        raise Unavailable(problem)

    def _all_pages(
        self, kind: LiveKind, first: Request, response: Response, rows: list[Document]
    ) -> list[Document]:
        url, listing = first.url, kind.declared.listing
        seen = {canonical(row): row for row in rows}
        for pages in range(1, _MOST_PAGES):
            links = next_pages(url, response, len(seen), pages)
            is_full = bool(rows) and len(rows) >= (listing.page_size or 1)
            if is_full and (link := declared_next_page(listing, url, len(seen), pages)):
                is_guess = not links
                links = [link, *links]
            else:
                is_guess = False
            if not links:
                return list(seen.values())
            known, reached_the_end = len(seen), is_guess
            for link in links:
                # Behind a proxy a link's path may be wrong too, while its query is right.
                same_path = f"{url.split('?')[0]}?{link.split('?')[-1]}"
                link = self._client.relative(link, url) or same_path
                response = self._client.send(_page_request(first, link))
                page = read_page(kind, json_in(response)) if response.ok else None
                rows = page.items if page else []
                seen.update((canonical(row), row) for row in rows)
                reached_the_end = reached_the_end or (page is not None and not rows)
                if len(seen) > known:
                    url = link
                    break
            else:
                if reached_the_end:
                    return list(seen.values())
                break
        raise Unavailable(f"{first} has more pages than could be followed")

    def _settle_id_field(self, collection: Group, rows: list[Document]) -> None:
        """Where items have both a `name` and an `id`, say, find out which one the path takes."""
        kind = self._kinds[collection.kind]
        for row in () if kind.id else rows:
            ids = {name: id for name in kind.id_fields if (id := as_id(value_at(row, name)))}
            if len(set(ids.values())) > 1:
                self._kinds[collection.kind] = kind.finding(id=self._readable(collection, ids))
                return

    def _row_id_field(self, collection: Group, row: Document) -> str | None:
        """Return the field in which rows name their items, if it is not the items' own."""
        ids = possible_ids(self._kinds[collection.kind], row)
        by_field = {name: id for id in ids for name in row if as_id(row[name]) == id}
        return self._readable(collection, by_field)

    def _readable(self, collection: Group, ids: dict[str, str]) -> str | None:
        with self._client.off_the_record():
            for field, id in ids.items():
                if self.try_to_read(collection.item(id)) is not None:
                    return field
        return None

    def _means_missing(self, item: Address, status: int) -> bool:
        """Some services answer an unknown id with 403, and a malformed one with 400 or 422."""
        if status not in (400, 403, 422):
            return False
        kind, collection = self._kinds[item.kind], collection_of(item)
        with self._client.off_the_record():
            if status == 403:
                unused = kind.unused_id(item.keys[-1:], name_in(kind.found.name_form))
                unknown = collection.item(unused)
                if self._client.get(kind.url(unknown)).status != 403:
                    return False
            members = self.members(collection)
        return members is not None and item not in members


def _advice_on_read(kind: LiveKind, status: int) -> str:
    """Return the next step after the read of an item got neither the item nor "not found"."""
    if 300 <= status < 400:
        return (
            "\n  replayeval's own requests follow no redirect. Check the service's `url`, "
            "and that its `headers` sign in."
        )
    if status in (405, 501):
        return (
            f"\n  Check the `path` of {kind.name}. If only a list shows the items, "
            "override `read`: see docs/adapters.md."
        )
    return f"\n  {IF_NOTHING_IS_MISSING}" if status in (400, 422) else ""


def list_request(kind: LiveKind, collection: Group, scope: Document | None = None) -> Request:
    """Return the request that lists everything in a collection."""
    if not kind.kind.list:
        return Request("GET", kind.url(collection, scope=scope))
    method, _, path = kind.kind.list.partition(" ")
    url = kind.url(collection, path, scope)
    return Request("GET", url) if method == "GET" else Request.of_json(method, url, {})


def document_in(kind: LiveKind, response: Response) -> Document | None:
    """Return the item in a successful answer. An empty one, or null, says that it is missing."""
    body = json_in(response) if response.body else None
    if body is None or (body == [] and kind.envelope == "0"):
        return None
    return kind.saved(body)


def _page_request(first: Request, link: str) -> Request:
    """A list by POST may take its paging in the query or in the body, so it gets it in both."""
    if first.method == "GET":
        return Request("GET", link)
    pairs = set(parse_qsl(link.partition("?")[2])) - set(first.query)
    body = {name: int(value) if value.isdecimal() else value for name, value in sorted(pairs)}
    return Request.of_json(first.method, link, body)
