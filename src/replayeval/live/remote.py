"""Reading items and whole collections from a live service. Nothing here writes."""

from __future__ import annotations

import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from replayeval.core.http import Request, Response
from replayeval.core.jsontext import Json, canonical
from replayeval.live.bodies import json_in, next_pages, read_page
from replayeval.live.errors import Unavailable
from replayeval.live.layout import Ref, as_id
from replayeval.live.routes import Routes
from replayeval.live.wire import Wire
from replayeval.service.fields import value_at
from replayeval.service.state import Document

_MOST_PAGES = 2000
_MISSING = (404, 410)
_NO_SUCH_ROUTE = (404, 405, 501)


def scratch_name() -> str:
    return f"replayeval-{secrets.token_hex(4)}"


def is_scratch(name: str) -> bool:
    return re.fullmatch("replayeval-[0-9a-f]{8}", name) is not None


class Remote:
    """Every method raises `Unavailable` where it would otherwise have to guess."""

    def __init__(self, wire: Wire, routes: Routes) -> None:
        self.wire, self.routes = wire, routes

    @contextmanager
    def off_the_record(self) -> Iterator[None]:
        """Keep routine reads out of the history, where they would crowd out evidence."""
        length = len(self.wire.history)
        try:
            yield
        finally:
            del self.wire.history[length:]

    def read(self, item: Ref) -> Json:
        """Return an item's whole body, or None if it is missing."""
        url = self.routes.url(item)
        response = self.wire.get(url)
        if response.ok:
            return json_in(response) if response.body else None
        if response.status in _MISSING or self._means_missing(item, response.status):
            return None
        raise self._unusable(url, response)

    def try_to_read(self, item: Ref) -> Json:
        """Like `read`, where a rejection only means no, as for a value that may not be an id."""
        response = self.wire.get(self.routes.url(item))
        return json_in(response) if response.ok and response.body else None

    def proper_name(self, item: Ref, body: Json) -> Ref:
        """Return an item under its own id: a service may answer to several spellings of it."""
        layout = self.routes[item.kind]
        id = layout.id_in(layout.document(body))
        if id is None or id == item.ids[-1]:
            return item
        other = item.collection.item(id)
        with self.off_the_record():
            return other if self.try_to_read(other) == body else item

    def documents(self, collection: Ref) -> list[Document] | None:
        """Return what a list shows over all its pages, or None if the service has no such list."""
        url = self.routes.url(collection)
        response = self.wire.get(url)
        if response.ok:
            page = read_page(self.routes[collection.kind], json_in(response))
            return self._all_pages(collection, response, page.items) if page else None
        parent = self.routes.parent(collection)
        if parent and response.status in (403, *_MISSING) and self.read(parent) is None:
            return []
        if response.status in _NO_SUCH_ROUTE:
            return None
        raise self._unusable(url, response)

    def members(self, collection: Ref) -> dict[Ref, Document] | None:
        """Return a collection's items as listed, or None if they cannot be told apart."""
        documents = self.documents(collection)
        return None if documents is None else self.by_id(collection, documents)

    def by_id(self, collection: Ref, documents: list[Document]) -> dict[Ref, Document] | None:
        self._settle_id_field(collection, documents)
        layout = self.routes[collection.kind]
        ids = [id for document in documents if (id := layout.id_in(document))]
        if len(ids) < len(documents):
            return None
        return dict(zip(map(collection.item, ids), documents, strict=True))

    def required_members(self, collection: Ref) -> dict[Ref, Document]:
        members = self.members(collection)
        if members is None:
            raise Unavailable(
                f"GET {self.routes.url(collection)} gives no list of items with ids. "
                "That is needed to find an item by its `key`; "
                f"check `path` and `id` under resources.{collection.kind}"
            )
        return members

    def keyed(self, collection: Ref, members: dict[Ref, Document]) -> dict[Ref, str]:
        """Return the name that each member goes by, reading those whose key is not listed."""
        layout = self.routes[collection.kind]
        if not layout.key:
            return {item: item.ids[-1] for item in members}
        return {
            item: layout.key_in(listed) or layout.key_in(layout.document(self.read(item))) or ""
            for item, listed in members.items()
        }

    def children(self, item: Ref, *, all_or_fail: bool) -> list[Ref]:
        members = self.required_members if all_or_fail else self.members
        collections = self.routes.collections_under(item)
        return [child for collection in collections for child in members(collection) or ()]

    def descendants(self, item: Ref, *, all_or_fail: bool) -> list[Ref]:
        """Return everything nested under an item, children before their parents."""
        return [
            ref
            for child in self.children(item, all_or_fail=all_or_fail)
            for ref in (*self.descendants(child, all_or_fail=all_or_fail), child)
        ]

    def _settle_id_field(self, collection: Ref, documents: list[Document]) -> None:
        """Where items have both a `name` and an `id`, say, find out which one the path takes."""
        layout = self.routes[collection.kind]
        for document in () if layout.id else documents:
            ids = {name: id for name in layout.id_fields if (id := as_id(value_at(document, name)))}
            if len(set(ids.values())) > 1:
                with self.off_the_record():
                    urls = {name: layout.url(collection.item(id)) for name, id in ids.items()}
                    name = next((name for name in urls if self.wire.get(urls[name]).ok), None)
                self.routes[collection.kind] = replace(layout, id=name)
                return

    def _all_pages(
        self, collection: Ref, response: Response, first: list[Document]
    ) -> list[Document]:
        layout = self.routes[collection.kind]
        url = layout.url(collection)
        items = {canonical(item): item for item in first}
        for pages in range(1, _MOST_PAGES):
            links = next_pages(url, response, len(items), pages)
            if not links:
                return list(items.values())
            known, reached_the_end = len(items), False
            for link in links:
                # Behind a proxy a link's path may be wrong too, while its query is right.
                link = self.wire.relative(link, url) or f"{url.split('?')[0]}?{link.split('?')[-1]}"
                response = self.wire.get(link)
                page = read_page(layout, json_in(response)) if response.ok else None
                items.update((canonical(item), item) for item in (page.items if page else ()))
                reached_the_end = reached_the_end or (page is not None and not page.items)
                if len(items) > known:
                    url = link
                    break
            else:
                if reached_the_end:
                    return list(items.values())
                break
        raise Unavailable(f"GET {layout.url(collection)} has more pages than could be followed")

    def _means_missing(self, item: Ref, status: int) -> bool:
        """Some services answer an unknown id with 403, and a malformed one with 400 or 422."""
        if status not in (400, 403, 422):
            return False
        with self.off_the_record():
            if status == 403:
                unknown = item.collection.item(scratch_name())
                if self.wire.get(self.routes.url(unknown)).status != 403:
                    return False
            members = self.members(item.collection)
        return members is not None and item not in members

    def _unusable(self, url: str, response: Response) -> Unavailable:
        hint = ""
        if response.status in (401, 403):
            name = self.wire.connection.name
            hint = f"\n  replayeval's own requests use the `headers` under services.{name}."
        return Unavailable(self.wire.describe(Request("GET", url), response) + hint)
