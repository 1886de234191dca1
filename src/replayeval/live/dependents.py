"""What deleting a resource might take with it, besides its declared children."""

from __future__ import annotations

import re
from collections.abc import Iterator

from replayeval.core.jsontext import Json, dumps
from replayeval.live.bodies import json_in, read_page
from replayeval.live.layout import Layout, Ref, as_id
from replayeval.live.remote import Remote
from replayeval.service.state import Document, stem_of

_USUAL_CHILDREN = ("records", "items", "entries", "children", "keys", "members")


def referrers(remote: Remote, item: Ref) -> list[Ref]:
    """Return the items that hold this one's id: a service may delete or unlink them with it."""
    routes = remote.routes
    return [
        other
        for scope in (None, *routes.ancestors(item))
        for collection in routes.collections_under(scope)
        for other, document in (remote.members(collection) or {}).items()
        if other != item and _refers(routes[other.kind], document, item)
    ]


def undeclared_children(remote: Remote, item: Ref, body: Json) -> str | None:
    """Return the URL of a list under an item that is not empty, and that no kind describes.

    Only the lists that the item links to, and those with the usual names, can be found.
    """
    layout = remote.routes[item.kind]
    own = layout.url(item).rstrip("/")
    linked = re.findall(rf'{re.escape(own)}/([\w-]+)/?"', dumps(body))
    for name in dict.fromkeys([*linked, *_USUAL_CHILDREN]):
        url = f"{own}/{name}" + "/" * layout.path.endswith("/")
        if remote.routes.match(url) is None:
            with remote.off_the_record():
                response = remote.wire.get(url)
            listed = json_in(response) if response.ok else None
            if listed != body and (page := read_page(layout, listed)) and page.items:
                return url
    return None


def can_be_remade(remote: Remote, item: Ref, body: Json) -> bool:
    """Whether an item can be deleted and created again with nothing else lost."""
    return not (
        remote.routes[item.kind].serial
        or remote.children(item, all_or_fail=True)
        or referrers(remote, item)
        or undeclared_children(remote, item, body)
    )


def _refers(layout: Layout, document: Document, item: Ref) -> bool:
    id = item.ids[-1]
    noun = stem_of(item.kind)
    return any(
        # A number is too common to count as a reference without a name that says so.
        id in _ids_in(value) and (not id.isdecimal() or noun in name.lower())
        for name, value in document.items()
        if name not in (layout.key, *layout.id_fields)
    )


def _ids_in(value: Json) -> Iterator[str | None]:
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _ids_in(each)
    else:
        yield as_id(value)
