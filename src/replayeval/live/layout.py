"""Where a kind's items live and how they are wrapped: declared, then confirmed on the service."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import quote

from replayeval.core.http import Request
from replayeval.core.jsontext import Json, JsonObject
from replayeval.service.kind import Kind
from replayeval.service.state import Document

PARAMETER = re.compile(r"\{([^{}/]+)\}")


class Ref(NamedTuple):
    """An item by the ids in its path, or a collection when the last id is left out."""

    kind: str
    ids: tuple[str, ...]

    @property
    def collection(self) -> Ref:
        return Ref(self.kind, self.ids[:-1])

    def item(self, id: str) -> Ref:
        return Ref(self.kind, (*self.ids, id))


@dataclass(frozen=True, slots=True)
class Layout:
    """Plain data, because the journal keeps it: undo must not depend on the suite file."""

    name: str
    path: str
    key: str | None = None
    """Set only when the server chooses the id."""
    id: str | None = None
    create: str | None = None
    envelope: str | None = None
    example: JsonObject = field(default_factory=dict)
    generated: list[str] = field(default_factory=list)

    # The rest comes from the first-write check.
    checked: bool = False
    wraps_requests: bool = True
    puts_id: bool = False
    """A PUT must repeat the id in its body."""
    supplied: JsonObject = field(default_factory=dict)
    """The fields that the service added to a new item."""
    beside: JsonObject = field(default_factory=dict)
    """What stood outside a new item's envelope, and stayed the same between two reads."""
    hidden: list[str] = field(default_factory=list)
    """Fields that the service takes, and does not show as they were written."""

    @classmethod
    def of(cls, name: str, kind: Kind, generated: frozenset[str]) -> Layout:
        key = kind.key if kind.server_chooses_id else None
        return cls(
            name,
            kind.path,
            key,
            kind.id,
            kind.create,
            kind.envelope,
            kind.example,
            sorted(generated),
        )

    @property
    def parameters(self) -> list[str]:
        return PARAMETER.findall(self.path)

    @property
    def collection_path(self) -> str:
        outer = self.path[: self.path.rindex("{")].rpartition("/")[0]
        return outer + "/" if self.path.endswith("/") or not outer else outer

    @property
    def id_fields(self) -> tuple[str, ...]:
        """The fields that may hold the id, likeliest first."""
        if self.id:
            return (self.id,)
        return tuple(name for name in (self.parameters[-1], "id") if name != self.key)

    @property
    def name_field(self) -> str:
        """The field that names a new item in a POST."""
        return self.key or self.id_fields[0]

    def is_item(self, ref: Ref) -> bool:
        return len(ref.ids) == len(self.parameters)

    def url(self, ref: Ref) -> str:
        ids = (quote(id, safe="@:,=+", errors="surrogateescape") for id in ref.ids)
        template = self.path if self.is_item(ref) else self.collection_path
        return PARAMETER.sub(lambda _: next(ids), template)

    def id_in(self, document: Document) -> str | None:
        ids = (as_id(document.get(name)) for name in self.id_fields)
        return next((id for id in ids if id), None)

    def document(self, body: Json) -> Document:
        """Return the fields in an item's body."""
        if not isinstance(body, dict):
            return {"value": body}
        inner = body.get(self.envelope)
        return inner if isinstance(inner, dict) else body

    def outside(self, body: Json) -> JsonObject:
        """Return what an item's body holds besides its document, such as permissions."""
        if not isinstance(body, dict) or not isinstance(body.get(self.envelope), dict):
            return {}
        return {name: value for name, value in body.items() if name != self.envelope}

    def request(
        self, method: str, ref: Ref, fields: Document, outside: JsonObject | None = None
    ) -> Request:
        if self.envelope and self.wraps_requests:
            fields = {self.envelope: fields, **(outside or {})}
        return Request.of_json(method, self.url(ref), fields)

    def creation(self, collection: Ref, name: str | int, fields: Document) -> Request:
        """Return the request that makes an item with this id, or this key."""
        named = {self.name_field: name, **fields}
        if self.create == "PUT" and not self.key:
            return self.request(
                "PUT", collection.item(str(name)), named if self.puts_id else fields
            )
        return self.request("POST", collection, named)


def as_id(value: Json) -> str | None:
    """Return a value as it would stand in a path, if it can."""
    return str(value) if type(value) in (str, int) and value != "" else None
