"""Where a kind's items live and how they are wrapped: declared, then confirmed on the service."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import quote

from replayeval.core.diff import MISSING
from replayeval.core.http import Request
from replayeval.core.jsontext import Json, JsonObject
from replayeval.service.fields import steps, value_at, with_value
from replayeval.service.kind import PARAMETER, Kind
from replayeval.service.state import Document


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
    collection_path: str
    key: str | None = None
    """Set only when the server chooses the id."""
    id: str | None = None
    create: str | None = None
    envelope: str = ""
    request_envelope: str = ""
    example: JsonObject = field(default_factory=dict)
    generated: list[str] = field(default_factory=list)

    # The rest comes from the first-write check.
    checked: bool = False
    puts_id: bool = False
    """A PUT must repeat the id in its body."""
    supplied: JsonObject = field(default_factory=dict)
    """The fields that the service added to a new item."""
    beside: JsonObject = field(default_factory=dict)
    """What stood outside a new item's envelope, and stayed the same between two reads."""
    hidden: list[str] = field(default_factory=list)
    """Fields that the service takes, and does not show as they were written."""

    @classmethod
    def of(cls, name: str, kind: Kind) -> Layout:
        return cls(
            name=name,
            path=kind.path,
            collection_path=kind.collection_template,
            key=kind.key if kind.server_chooses_id else None,
            id=kind.id,
            create=kind.create,
            envelope=kind.envelope or "",
            request_envelope=kind.body_envelope,
            example=kind.example,
            generated=sorted(kind.server_fields),
        )

    @property
    def parameters(self) -> list[str]:
        return [name for name, _ in PARAMETER.findall(self.path)]

    @property
    def id_fields(self) -> tuple[str, ...]:
        """The fields that may hold the id, likeliest first."""
        if self.id:
            return (self.id,)
        return tuple(dict.fromkeys(n for n in (self.parameters[-1], "id") if n != self.key))

    @property
    def name_field(self) -> str:
        """The field that names a new item in a POST."""
        return self.key or self.id_fields[0]

    @property
    def serial(self) -> str | None:
        """A field with an identity from the server, which no copy of an item would share."""
        if self.key:
            return self.id_fields[0]
        return next((name for name in ("id", "uuid", "uid", "_id") if name in self.supplied), None)

    def is_item(self, ref: Ref) -> bool:
        return len(ref.ids) == len(self.parameters)

    def url(self, ref: Ref) -> str:
        ids = iter(ref.ids)
        return PARAMETER.sub(
            lambda match: quote(next(ids), "@:,=+/" if match[2] else "@:,=+", errors="replace"),
            self.path if self.is_item(ref) else self.collection_path,
        )

    def ids_in(self, document: Document) -> list[str]:
        return [id for name in self.id_fields if (id := as_id(value_at(document, name)))]

    def id_in(self, document: Document) -> str | None:
        return next(iter(self.ids_in(document)), None)

    def key_in(self, document: Document) -> str | None:
        return as_id(value_at(document, self.key)) if self.key else None

    def unnamed(self, fields: Document) -> Document:
        """Return fields without those that say which item they are for."""
        for name in filter(None, (self.key, *self.id_fields)):
            fields = with_value(fields, name, MISSING)
        return fields

    def named(self, name: str | int, fields: Document) -> Document:
        if value_at(fields, self.name_field) is not MISSING:
            return fields
        return {
            **with_value({}, self.name_field, name),
            **with_value(fields, self.name_field, name),
        }

    def document(self, body: Json) -> Document:
        """Return the fields in the body of an answer."""
        return _unwrapped(body, self.envelope)

    def sent_document(self, body: Json) -> Document:
        return _unwrapped(body, self.request_envelope or self.envelope)

    def outside(self, body: Json) -> JsonObject:
        """Return what an item's body holds besides its document, such as permissions."""
        if not isinstance(body, dict) or self.document(body) is body:
            return {}
        return {name: value for name, value in body.items() if name != steps(self.envelope)[0]}

    def request(
        self, method: str, ref: Ref, fields: Document, outside: JsonObject | None = None
    ) -> Request:
        if self.request_envelope:
            fields = with_value(outside or {}, self.request_envelope, fields)
        return Request.of_json(method, self.url(ref), fields)

    def creation(
        self, collection: Ref, name: str | int, fields: Document, outside: JsonObject | None = None
    ) -> Request:
        """Return the request that makes an item with this id, or this key."""
        if self.create != "PUT" or self.key:
            return self.request("POST", collection, self.named(name, fields), outside)
        fields = self.named(name, fields) if self.puts_id else fields
        return self.request("PUT", collection.item(str(name)), fields, outside)


def _unwrapped(body: Json, envelope: str) -> Document:
    if not isinstance(body, dict):
        return {"value": body}
    inner = value_at(body, envelope)
    return inner if isinstance(inner, dict) else body


def as_id(value: Json) -> str | None:
    """Return a value as it would stand in a path, if it can."""
    return str(value) if type(value) in (str, int) and value != "" else None
