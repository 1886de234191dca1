"""One kind's URLs and bodies: as declared, and then as confirmed on the real service."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any
from urllib.parse import quote

from replayeval.adapters.values import RESTORE_ONLY, Group
from replayeval.core.diff import MISSING
from replayeval.core.http import JSON_TYPE
from replayeval.core.jsontext import Json, JsonObject
from replayeval.service.fields import steps, value_at, with_value
from replayeval.service.formats import UUID
from replayeval.service.kind import PARAMETER, Kind
from replayeval.service.state import Address, Document, as_id

_UNUSED_UUID = "00000000-0000-4000-8000-000000008999"

NO_SUCH_ROUTE = (404, 405, 501)
"""The statuses with which a service says that it lacks a route."""

POST_TO_ITEM = "POST item"
"""A way to create, beside a POST to the collection and a PUT to the item."""


@dataclass(frozen=True, slots=True)
class KindFindings:
    """What the first-write check found out. It is plain data, because the journal keeps it."""

    id: str | None = None
    """The field that holds the id."""
    create: str | None = None
    envelope: str | None = None
    request_envelope: str | None = None
    content_type: str = JSON_TYPE
    """That of the bodies that it takes."""
    puts_id: bool = False
    """A PUT must repeat the id in its body."""
    name_form: str = ""
    """The form that a scratch item's name must have; see `names`."""
    numeric_names: bool = False
    has_list: bool = False
    restless: list[str] = field(default_factory=list)
    """Fields that changed between two reads."""
    supplied: JsonObject = field(default_factory=dict)
    """The fields that the service added to a new item."""
    beside: JsonObject = field(default_factory=dict)
    """What stood outside a new item's envelope, and stayed the same between two reads."""
    hidden: list[str] = field(default_factory=list)
    """Fields that the service takes, and does not show as they were written."""
    refused_update: str = ""
    """The service's objection, if it took no update of ours. Then nothing can be put back."""


@dataclass(frozen=True)
class LiveKind:
    """Here an address's keys are the ids in an item's path, not the names that cases use."""

    name: str
    kind: Kind
    """The declarations on top of what was learned."""
    declared: Kind
    found: KindFindings = field(default_factory=KindFindings)

    def finding(self, **facts: Any) -> LiveKind:
        return replace(self, found=replace(self.found, **facts))

    @property
    def key(self) -> str | None:
        """The field that names an item. Set only when the server chooses the id."""
        return self.kind.key if self.kind.server_chooses_id else None

    @property
    def id(self) -> str | None:
        return self.found.id or self.kind.id

    @property
    def create(self) -> str | None:
        return self.found.create or self.kind.create

    @property
    def envelope(self) -> str:
        return (self.kind.envelope or "") if self.found.envelope is None else self.found.envelope

    @property
    def request_envelope(self) -> str:
        found = self.found.request_envelope
        return self.kind.body_envelope if found is None else found

    @cached_property
    def generated(self) -> frozenset[str]:
        """The fields whose values the service makes up."""
        revision = [self.kind.revision] if self.kind.revision else []
        return frozenset({*self.kind.server_fields, *revision, *self.found.restless})

    @property
    def id_fields(self) -> tuple[str, ...]:
        """The fields that may hold the id, likeliest first."""
        if self.id:
            return (self.id,)
        candidates = dict.fromkeys((self.kind.parameters[-1], "id"))
        return tuple(name for name in candidates if name != self.key)

    @property
    def name_field(self) -> str:
        """The field that names a new item in a POST."""
        return self.key or self.id_fields[0]

    @property
    def serial(self) -> str | None:
        """A field with an identity from the server, which no copy of an item would share."""
        if self.key:
            return self.id_fields[0]
        usual = ("id", "uuid", "uid", "_id")
        return next((name for name in usual if name in self.found.supplied), None)

    @cached_property
    def scope(self) -> tuple[str, ...]:
        """The collection's parameters that an item's path lacks. Each names a field."""
        names = (name for name, _ in PARAMETER.findall(self.kind.collection_template))
        return tuple(name for name in names if name not in (*self.kind.parameters, "prefix"))

    def url(
        self, place: Address | Group, template: str = "", scope: Mapping[str, Json] | None = None
    ) -> str:
        """Return the URL of an item or a collection, or fill in another of the kind's paths."""
        if not template:
            is_item = isinstance(place, Address)
            template = self.kind.path if is_item else self.kind.collection_template
        values = {**(scope or {}), **dict(zip(self.kind.parameters, place.keys, strict=False))}
        # A collection may call the outer ids by other names than the item's path does.
        by_position = iter(place.keys)

        def filled(match: Any) -> str:
            value = values.get(match[1], next(by_position, ""))
            return quote(str(value), "@:,=+/" if match[2] else "@:,=+", errors="replace")

        return PARAMETER.sub(filled, template)

    def unused_id(self, others: Collection[str], name: str) -> str:
        """Return an id that nothing has, in a form that the service will look up.

        `others` are ids that it holds, and `name` is an unused name. Some services fail on an id
        of the wrong form, and the ids that a service chooses are most often numbers or UUIDs.
        """
        if others and all(id.isdecimal() for id in others):
            return "2000000000"
        return _UNUSED_UUID if self.key and all(map(UUID.fullmatch, others)) else name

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

    def named(self, name: str, fields: Document) -> Document:
        """Return fields that start with the item's name, unless they give one already."""
        if value_at(fields, self.name_field) is not MISSING:
            return fields
        example = value_at(self.kind.example, self.name_field)
        is_number = name.isdecimal() and (self.found.numeric_names or type(example) is int)
        value = int(name) if is_number else name
        first = with_value({}, self.name_field, value)
        return {**first, **with_value(fields, self.name_field, value)}

    def document(self, body: Json) -> Document:
        """Return the fields in the body of an answer."""
        return _unwrapped(body, self.envelope)

    def sent_document(self, body: Json) -> Document:
        return _unwrapped(body, self.request_envelope or self.envelope)

    def saved(self, body: Json) -> Document:
        """Return an item's fields, with what stands outside its envelope, such as permissions."""
        document = self.document(body)
        if not isinstance(body, dict) or document is body:
            return document
        outside = {name: value for name, value in body.items() if name != steps(self.envelope)[0]}
        return {**document, RESTORE_ONLY: outside}

    def body(self, fields: Document, outside: JsonObject | None = None) -> Json:
        """Return the body of a request that writes these fields."""
        if self.request_envelope == "0":
            return [fields]
        if self.request_envelope:
            return with_value(outside or {}, self.request_envelope, fields)
        return fields


def _unwrapped(body: Json, envelope: str) -> Document:
    inner = value_at(body, envelope)
    if isinstance(inner, dict):
        return inner
    return body if isinstance(body, dict) else {"value": body}


def collection_of(item: Address) -> Group:
    return Group(item.kind, item.keys[:-1])
