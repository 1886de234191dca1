"""Finding what a POST made when the server chose its id, with or without an answer."""

from __future__ import annotations

from typing import NamedTuple

from replayeval.core.http import Response
from replayeval.core.jsontext import Json, dumps
from replayeval.live.bodies import json_in, possible_ids
from replayeval.live.journal import Entry
from replayeval.live.layout import Ref
from replayeval.live.ownership import carries
from replayeval.live.remote import Remote


class Newcomer(NamedTuple):
    item: Ref
    body: Json
    intact: bool
    """It holds what was sent. Otherwise it only has the name that was sent."""


def named_in_answer(remote: Remote, collection: Ref, response: Response) -> list[Ref]:
    """Return the items that an answer may be naming, likeliest first."""
    layout = remote.routes[collection.kind]
    items = [collection.item(id) for id in possible_ids(layout, json_in(response))]
    link = remote.wire.relative(response.headers.get("location", ""), layout.url(collection))
    located = remote.routes.match(link) if link else None
    if located and located.collection == collection and layout.is_item(located):
        items.insert(0, located)
    return items


def newcomers(remote: Remote, entry: Entry, *, answered: bool) -> list[Newcomer]:
    """Return the items that are new in a collection, and could come from the entry's POST."""
    if entry.known is None:
        return []
    layout, sent = remote.routes[entry.ref.kind], entry.unanswered[-1] or {}
    known, found = set(entry.known), []
    for listed in remote.documents(entry.ref) or ():
        ids = possible_ids(layout, listed)
        if not ids or ids[0] in known:
            continue
        reads = ((item, remote.try_to_read(item)) for item in map(entry.ref.item, ids))
        item, body = next((read for read in reads if read[1] is not None), (entry.ref, None))
        if body is None:
            continue
        document = layout.document(body)
        if entry.scratch and entry.scratch in dumps(body):
            found.append(Newcomer(item, body, True))
        elif carries(layout, document, sent):
            if answered or (sent.keys() & document.keys() and not entry.scratch):
                found.append(Newcomer(item, body, True))
        elif layout.key_in(sent) and layout.key_in(sent) == layout.key_in(document):
            found.append(Newcomer(item, body, False))
    return found
