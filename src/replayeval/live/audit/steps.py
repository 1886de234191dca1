"""Requests about scratch items, written without ids, so that any service can be sent them."""

from __future__ import annotations

import random
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from replayeval.core.http import Request, Response
from replayeval.core.jsontext import Json
from replayeval.live.layout import Ref
from replayeval.live.remote import scratch_name
from replayeval.live.routes import Routes
from replayeval.service.fields import value_at
from replayeval.service.kind import Kind
from replayeval.service.state import Address, Answer, Document, with_ids

A, B, C, MISSING_ITEM = "<a>", "<b>", "<c>", "<x>"
ROLES = (A, B, C, MISSING_ITEM)
"""Keys that stand for scratch names, in alphabetical order."""


@dataclass(frozen=True, slots=True)
class Step:
    action: Literal["LIST", "CREATE", "GET", "POST", "PUT", "PATCH", "DELETE"]
    """CREATE is whichever of POST and PUT the kind is created by. LIST ignores the last key."""
    address: Address
    fields: Document | None = None
    named: bool | None = None
    """Whether the body names the item. By default it does where it must."""
    condition: Literal["", "current", "stale", "absent"] = ""
    """The revision that the request asks for."""


class Actor:
    """Turns steps into requests for one service, keeping track of the ids that it gives."""

    def __init__(self, routes: Routes, kinds: Mapping[str, Kind], *, readable: bool = False):
        """Names are fresh for each actor: some services remember the ones that were deleted."""
        self._routes, self._kinds = routes, kinds
        names = [f"replayeval-{role[1]}" if readable else scratch_name() for role in ROLES]
        self.names = dict(zip(ROLES, sorted(names), strict=True))
        self._numbers = dict(zip(ROLES, sorted(random.sample(range(9000, 10000), 4)), strict=True))
        self._ids: dict[Address, Json] = {}
        self._revisions: dict[str, list[str]] = {}

    def actual(self, address: Address) -> Address:
        """Return an address with scratch names in place of roles."""
        levels = {len(ref.ids): ref.kind for ref in self._lineage(address)}
        keys = (str(self._name(levels.get(n, ""), key)) for n, key in enumerate(address.keys, 1))
        return Address(address.kind, tuple(keys))

    def fields(self, fields: Document) -> Document:
        resolved: Document = with_ids(fields, self._id)
        return resolved

    def request(self, step: Step) -> Request | None:
        """Returns None for a step that makes no sense here."""
        request = self._plain_request(step)
        if request is None or not step.condition:
            return request
        if step.condition == "absent":
            header = {"if-none-match": "*"}
        else:
            revisions = self._revisions.get(request.url, [])
            if len(set(revisions)) < (2 if step.condition == "stale" else 1):
                return None
            header = {"if-match": revisions[0 if step.condition == "stale" else -1]}
        return replace(request, headers={**request.headers, **header})

    def note(self, request: Request, answer: Answer) -> None:
        for address, document in answer.changes.items():
            if document is not None and address.kind in self._routes:
                ids = (value_at(document, name) for name in self._routes[address.kind].id_fields)
                self._ids[address] = next((id for id in ids if type(id) in (str, int)), None)
        response = answer.response
        if isinstance(response, Response) and response.ok and "etag" in response.headers:
            self._revisions.setdefault(request.url, []).append(response.headers["etag"])

    def _plain_request(self, step: Step) -> Request | None:
        layout, item = self._routes[step.address.kind], self._ref(step.address)
        name, fields = (
            self._name(layout.name, step.address.keys[-1]),
            self.fields(step.fields or {}),
        )
        if step.action == "CREATE":
            return layout.creation(item.collection, name, fields)
        if step.action in ("LIST", "GET", "DELETE"):
            target = item.collection if step.action == "LIST" else item
            return Request("DELETE" if step.action == "DELETE" else "GET", layout.url(target))
        made_up = layout.key and self._ids.get(self.actual(step.address)) is None
        if step.action == "PUT" and made_up and item.ids[-1].isdecimal():
            return None  # A service that took this id might count on from it for ever.
        must = step.action == "POST" or (step.action == "PUT" and (layout.key or layout.puts_id))
        if must if step.named is None else step.named:
            fields = layout.named(name, fields)
        return layout.request(
            step.action, item.collection if step.action == "POST" else item, fields
        )

    def _lineage(self, address: Address) -> list[Ref]:
        return [*self._routes.ancestors(Ref(*address)), Ref(*address)]

    def _ref(self, address: Address) -> Ref:
        ids = list(self.actual(address).keys)
        for ref in self._lineage(address):
            ids[len(ref.ids) - 1] = str(self._id(Address(*ref)))
        return Ref(address.kind, tuple(ids))

    def _name(self, kind: str, key: str) -> str | int:
        if key not in ROLES:
            return key
        numeric = kind and not self._routes[kind].key and self._kinds[kind].typed_id("1") == 1
        return self._numbers[key] if numeric else self.names[key]

    def _id(self, address: Address) -> Json:
        """Return an item's id, the id that it had, or one that nothing has ever had."""
        role, kind = address.keys[-1], self._kinds[address.kind]
        if not kind.server_chooses_id:
            return self._name(address.kind, role)
        if (id := self._ids.get(self.actual(address))) is not None:
            return id
        others = [id for other, id in self._ids.items() if other.kind == address.kind]
        rule = kind.generated.get(kind.id_field)
        if kind.typed_id("1") == 1 or any(str(id).isdecimal() for id in others):
            return 1_999_990_000 + self._numbers[role]
        if (rule and rule.style == "uuid") or any(str(id).count("-") == 4 for id in others):
            return str(uuid.UUID(int=self._numbers[role], version=4))
        return self.names[role]
