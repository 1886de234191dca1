"""Catching a write that its query or headers send elsewhere than its path says.

`PATCH /configs/billing?namespace=prod` does not change the `configs/billing` that replayeval reads.
So the target is read a second time, just as the write would find it, and the two must agree.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from replayeval.adapters.bodies import json_in, shown_fields
from replayeval.adapters.client import Client
from replayeval.adapters.declared.live_kind import LiveKind
from replayeval.adapters.declared.pages import read_page
from replayeval.adapters.declared.reading import Reader, document_in, list_request
from replayeval.adapters.declared.stamps import changed_settings
from replayeval.adapters.errors import Refused, Unavailable
from replayeval.adapters.values import Group
from replayeval.core.diff import MISSING
from replayeval.core.http import Request, Response
from replayeval.service.calls import Call
from replayeval.service.route import REVISION
from replayeval.service.state import Address

if TYPE_CHECKING:
    from replayeval.adapters.declared.adapter import DeclaredAdapter

_NEVER_A_SCOPE = re.compile(
    r"accept.*|content-.*|if-.*|host|connection|user-agent|expect|prefer|transfer-encoding"
    r"|trace(?:parent|state)|.*(?:request|correlation|trace)-id|.*idempotency-key"
)


def refuse_other_scope(adapter: DeclaredAdapter, client: Client, call: Call) -> None:
    """Raise `Refused` if a write would not find what replayeval's own requests find there."""
    kind = adapter.live_kinds[call.name]
    conditions = (pair for key in kind.kind.route_keys for pair in key.conditions)
    revisions = {place[1:] for place, wanted in conditions if wanted == REVISION}
    query = [(name, value) for name, value in call.query if name not in revisions]
    theirs, ours = _scoping(call.request.headers), _scoping(client.headers)
    headers = [name for name in {**theirs, **ours} if theirs.get(name) != ours.get(name)]
    if not query and not headers:
        return
    reader = Reader(adapter, client)
    place = Address(call.name, call.ids) if call.is_item else Group(call.name, call.ids)
    if isinstance(place, Address):
        read = Request("GET", kind.url(place))
    else:
        read = list_request(kind, place, dict(call.scope))
    url = read.url + ("&" if "?" in read.url else "?") * bool(query) + urlencode(query)
    with client.off_the_record():
        scoped = _read_as_sender(client, Request(read.method, url, read.headers, read.body), theirs)
        if scoped is None:
            return
        if isinstance(place, Address):
            is_another_scope = _is_another_item(kind, call, scoped, reader, place)
        else:
            is_another_scope = _is_another_list(kind, scoped, reader, place)
    if is_another_scope:
        causes = ", ".join([*(f"?{name}" for name, _ in query), *headers])
        raise Refused(
            f"with its own {causes}, it finds something else at {read.url} than replayeval does, "
            "so it could not be undone.\n"
            f"  Give services.{client.service} the same `headers`, or put the parameter into the "
            "kind's `path` and `collection`."
        )


def _scoping(headers: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in headers.items() if not _NEVER_A_SCOPE.fullmatch(name)}


def _read_as_sender(client: Client, read: Request, headers: dict[str, str]) -> Response | None:
    """Return None if the service will not say, as when it rejects a write's parameter in a read."""
    exact = {"accept": "application/json, */*;q=0.5", **read.headers, **headers}
    try:
        response = client.send_as_is(Request(read.method, read.url, exact, read.body))
        if response.status in (401, 403):
            # A signature covers only the write, so the read goes with our own credentials.
            unsigned = {name: value for name, value in exact.items() if name != "authorization"}
            response = client.send(Request(read.method, read.url, unsigned, read.body))
    except Unavailable as error:
        raise Refused(f"where its query and headers lead cannot be read: {error}") from None
    return response if response.ok or response.status in (404, 410) else None


def _is_another_item(
    kind: LiveKind, call: Call, scoped: Response, reader: Reader, item: Address
) -> bool:
    ours, theirs = reader.read(item), document_in(kind, scoped) if scoped.ok else None
    if theirs is None:
        # Only a write that can create does anything where the item is missing.
        return ours is not None and call.request.method in ("PUT", "POST")
    if ours is None:
        return True
    # A parameter may only choose the fields to show, so those that one side lacks do not count.
    changed = changed_settings(kind, shown_fields(ours), shown_fields(theirs))
    return any(MISSING not in (each.old, each.new) for each in changed)


def _is_another_list(kind: LiveKind, scoped: Response, reader: Reader, group: Group) -> bool:
    """A parameter may only filter, so a list is another one if it shows what ours does not."""
    page = read_page(kind, json_in(scoped)) if scoped.ok else None
    theirs = reader.by_id(group, page.items) if page else None
    return bool(theirs and theirs.keys() - (reader.members(group) or theirs).keys())
