"""A kind of resource, and the conventions that the service follows for it."""

from __future__ import annotations

import builtins
import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal
from urllib.parse import quote

from pydantic import Field, field_validator, model_validator

from replayeval.core.diff import MISSING
from replayeval.core.errors import InvalidValue
from replayeval.core.jsontext import Json
from replayeval.core.validation import StrictModel
from replayeval.service.fields import steps, text_of, value_at, with_value
from replayeval.service.route import COLLECTION, ITEM, Reply, Route, RouteKey
from replayeval.service.rules import (
    Generated,
    Listing,
    OnDelete,
    Range,
    Reference,
    Rejection,
    StandInRule,
)
from replayeval.service.settings import OneOrMore, Template
from replayeval.service.state import Document
from replayeval.service.templates import VARIES, slots

PARAMETER = re.compile(r"\{([^{}/+]+)(\+?)\}")
"""`{name}` is one segment of a path, and `{name+}` may hold slashes."""


class Conventions(StrictModel):
    """Settings of one kind or, on the service, of every kind that does not say otherwise."""

    assume: Literal["conventions", "nothing"] = Field(
        "conventions", description="What fills the gaps: conventional REST, or refusals."
    )
    create: Literal["POST", "PUT"] | None = Field(
        None, description="POST to the collection, or PUT to the item."
    )
    envelope: str | None = Field(
        None, description="The field that wraps an item in requests and answers."
    )
    request_envelope: str | None = Field(
        None, description='The field that wraps it in requests, if that differs; "" for none.'
    )
    id: str | None = Field(
        None, description="The field that holds the id. By default the last parameter, or `id`."
    )
    generated: dict[str, Generated] = Field({}, description="The fields that the service fills in.")
    revision: str | None = Field(
        None, description="The field that `{revision}` stands for. By default the ETag."
    )
    extra_fields: OneOrMore[Literal["keep", "drop", "reject"]] = Field(
        ["keep"], description="What becomes of a field that `accepts` does not list."
    )
    nulls: OneOrMore[Literal["keep", "remove", "ignore"]] = Field(
        ["keep"], description="What null in an update does to a field."
    )
    client_ids: OneOrMore[Literal["honour", "ignore"]] = Field(
        ["honour"], description="What becomes of an id in the body when the server makes ids."
    )
    listing: Listing = Field(default_factory=Listing, description="Order, paging and filters.")
    routes: dict[str, Route] = Field(
        {}, description="By method, target and conditions: `PUT item if-match={revision}`."
    )
    replies: dict[str, Reply] = Field({}, description="Answers by name, for routes and rejections.")

    @field_validator("routes")
    @classmethod
    def _one_spelling(cls, routes: dict[str, Route]) -> dict[str, Route]:
        return {str(RouteKey.parse(text)): route for text, route in routes.items()}


class Kind(Conventions):
    """Only `path` is needed for a conventional API. What is left out is learned."""

    path: str = Field(description="One item's path, such as /projects/{project}/flags/{key}.")
    collection: str | None = Field(
        None, description="Where items are listed and posted. By default `path` without its id."
    )
    list: str | None = Field(
        None,
        description="A POST that only reads, such as `POST /alerts/search`; `{}` asks for all.",
    )
    read_only: bool = Field(False, description="Reference data, which nothing may write.")
    parent: str | None = Field(
        None, description="The kind that the outer ids belong to, if `path` is not under its path."
    )
    key: str | None = Field(
        None, description="The field that cases address an item by, when the server makes the id."
    )
    holds_id: bool = Field(True, description="False if an item does not show its own id.")
    id_pattern: str | None = Field(None, description="Other ids than these are refused.")
    example: dict[str, Any] = Field({}, description="The fields that a valid item needs.")
    built_in: dict[str, dict[str, Any]] = Field(
        {}, description="Items, by id, that even a new service has. Suites leave them out."
    )
    defaults: dict[str, Template] = Field({}, description="Values for fields that are left out.")
    defaults_within: dict[str, dict[str, Template]] = Field(
        {}, description="Defaults inside a field, if it is there. `ports.*` is each row of a list."
    )
    derived: dict[str, Template] = Field({}, description="Fields that follow from other fields.")
    computed: dict[str, Template] = Field(
        {}, description="Fields that follow from other items. Replies show them, by `computed`."
    )
    stand_ins: dict[str, StandInRule] = Field(
        {}, description="Fields that no rule gives. Answers name them in `Replayeval-Invented`."
    )
    unexplained: OneOrMore[str] = Field(
        [], description="Fields whose replies are `unknown`. Learning now writes `stand_ins`."
    )
    inputs: dict[str, Template] = Field(
        {}, description="Fields that are not plain copies from the body: `{{text|base64}}`."
    )
    dropped: OneOrMore[str] = Field([], description="Fields that are accepted and never shown.")
    floats: OneOrMore[str] = Field([], description="Fields that show the number 5 as 5.0.")
    omit_empty: bool = Field(False, description="False, zero and empty values are not shown.")
    accepts: dict[str, Range] = Field({}, description="The known fields, and their valid values.")
    familiar: dict[str, Range] = Field(
        {}, description="The sorts of value that fields were seen to take. Others are `unknown`."
    )
    schemas: dict[str, Any] = Field(
        {}, description="By method, the JSON Schema of a write's body, and their `$defs`."
    )
    other_routes: bool = Field(True, description="False if conventions may add no further route.")
    overruled: OneOrMore[str] = Field(
        [], description="Limits in `schemas` that the service does not hold: `timeout maximum`."
    )
    rejects: builtins.list[Rejection] = Field(
        [], description="Values that are known to be turned down."
    )
    required: OneOrMore[str] = Field([], description="Fields that a write must have.")
    maybe_required: OneOrMore[str] = Field([], description="Fields never seen left out.")
    maybe_unpatchable: OneOrMore[str] = Field(
        [], description="Fields that a PATCH was seen to fail with, and never to succeed with."
    )
    unique: OneOrMore[OneOrMore[str]] = Field(
        [], description="Fields, or lists of them, that no two items under one parent share."
    )
    maybe_unique: OneOrMore[OneOrMore[str]] = Field([], description="Fields never seen shared.")
    references: dict[str, Reference] = Field({}, description="Fields that point to other items.")
    needs_parent: bool = Field(True, description="False if items can be made under any parent.")
    on_parent_delete: OneOrMore[OnDelete] = Field(
        ["cascade"], description="What deleting its parent does to an item."
    )

    @model_validator(mode="before")
    @classmethod
    def _from_path(cls, data: Any) -> Any:
        return {"path": data} if isinstance(data, str) else data

    @field_validator("path")
    @classmethod
    def _ends_in_an_item(cls, path: str) -> str:
        names = [name for name, _ in PARAMETER.findall(path)]
        if not names:
            raise InvalidValue(
                f'the path "{path}" needs a parameter, as in /configs/{{name}}. '
                'For a document that is always there, see "A single document" in docs/adapters.md'
            )
        if len(set(names)) < len(names):
            raise InvalidValue(f'the parameters of "{path}" need a different name each')
        return path if path.startswith("/") else f"/{path}"

    @field_validator("list")
    @classmethod
    def _is_a_post(cls, text: str | None) -> str | None:
        if text is not None and not re.fullmatch(r"POST /[^ ?]*", text):
            raise InvalidValue(f'"{text}" must read like "POST /alerts/search"')
        return text

    @field_validator("id_pattern")
    @classmethod
    def _compiles(cls, pattern: str | None) -> str | None:
        return Range(pattern=pattern).pattern

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        """The path's parameters, outermost first. An address has one key for each."""
        return tuple(name for name, _ in PARAMETER.findall(self.path))

    @property
    def server_chooses_id(self) -> bool:
        return self.key is not None and self.key != (self.id or self.parameters[-1])

    @cached_property
    def id_field(self) -> str:
        return self.id or self.parameters[-1]

    @cached_property
    def unnamed_example(self) -> Document:
        """The example without a name of its own, which only shows what form names have."""
        name_field = self.key if self.key and self.server_chooses_id else self.id_field
        return with_value(self.example, name_field, MISSING)

    def as_held(self, fields: Document) -> Document:
        """Return a write's fields with each reference at the place where an item holds it."""
        for field, reference in self.references.items():
            value = value_at(fields, reference.given_as) if reference.given_as else MISSING
            if reference.given_as and type(value) in (str, int):
                fields = with_value(with_value(fields, reference.given_as, MISSING), field, value)
        return fields

    def id_in(self, document: Document) -> Json:
        """Return the id that a document holds, or None."""
        names = (self.id,) if self.id else (self.parameters[-1], "id")
        values = (value_at(document, name) for name in names)
        return next((value for value in values if value is not MISSING), None)

    def typed_id(self, text: str) -> Json:
        """Return an id from a path as the item holds it."""
        rule, accepted = self.generated.get(self.id_field), self.accepts.get(self.id_field)
        counted = rule and rule.style in ("counter", "number") and not isinstance(rule.like, str)
        is_number = counted or (accepted and accepted.type == ["integer"])
        return int(text) if is_number and re.fullmatch(r"0|[1-9][0-9]{0,30}", text) else text

    @cached_property
    def collection_template(self) -> str:
        if self.collection:
            return self.collection
        path, _, query = self.path.partition("?")
        if PARAMETER.search(query):
            return path
        start = path.rindex("/", 0, path.rindex("{"))
        return path[:start] + ("/" if path.endswith("/") else "") or "/"

    def item_path(self, ids: Sequence[Json]) -> str:
        return _filled(self.path, ids)

    def collection_path(self, parent_ids: Sequence[Json]) -> str:
        return _filled(self.collection_template, parent_ids)

    @property
    def body_envelope(self) -> str:
        """The envelope of requests."""
        return (self.envelope or "") if self.request_envelope is None else self.request_envelope

    def unwrap(self, body: Json) -> Document | None:
        """Return the item in the answer to a read, if there is one."""
        document = value_at(body, self.envelope or "")
        return document if isinstance(document, dict) else None

    def wrap(self, fields: Json) -> Json:
        """Return the body of a request that writes these fields."""
        if self.body_envelope == "0":
            return [fields]
        return with_value({}, self.body_envelope, fields) if self.body_envelope else fields

    @cached_property
    def query_inputs(self) -> frozenset[str]:
        """The query parameters of a write that give fields."""
        return frozenset(path for root, path, _ in slots(self.inputs) if root == "query")

    @cached_property
    def takes_text(self) -> bool:
        """Whether a body is one value, of whatever content type, and not fields."""
        return any(root == "text" for root, _, _ in slots(self.inputs))

    @cached_property
    def list_key(self) -> RouteKey | None:
        """The route that lists items by POST."""
        if self.list is None:
            return None
        key = RouteKey.parse(self.list)
        return RouteKey("POST", COLLECTION) if key.target == self.collection_template else key

    def lists(self, key: RouteKey) -> bool:
        """Return whether a route reads a list."""
        return key.plain == self.list_key or (key.method == "GET" and key.target != ITEM)

    def is_random_order(self, order: str) -> bool:
        """Return whether the same requests may well give a list in another order next time."""
        field = order.removeprefix("-").partition("|")[0]
        rule = self.generated.get(self.id_field if field == "$id" else field)
        return field == "$any" or (rule is not None and rule.is_random)

    @cached_property
    def route_keys(self) -> tuple[RouteKey, ...]:
        return tuple(map(RouteKey.parse, self.routes))

    @property
    def revision_markers(self) -> tuple[str, ...]:
        """What stands in a revision's place to say something else, such as "only if absent"."""
        rule = self.generated.get(self.revision or "")
        counts_from_0 = rule and rule.style == "version" and str(rule.like) == "0"
        return ("*", "-1") if counts_from_0 else ("*", "-1", "0")

    @cached_property
    def server_fields(self) -> frozenset[str]:
        """The fields whose values a client cannot foresee: generated, invented, or derived so."""
        made = {*self.generated, *([self.id_field] if self.server_chooses_id else [])}
        made.update(name for name, rule in self.stand_ins.items() if rule.is_the_services_own)
        unforeseen = {("item", name) for name in made} | {("etag", ""), ("parent", "")}
        if self.id_field in made:
            unforeseen |= {("id", ""), ("path", "")}
        return frozenset({*made, *self.computed}) | {
            name
            for name, template in self.derived.items()
            if any((root, path) in unforeseen for root, path, _ in slots(template))
            or VARIES in str(template)
        }

    @cached_property
    def known_fields(self) -> frozenset[str]:
        """The top-level fields that anything is known of."""
        named = (self.accepts, self.generated, self.derived, self.inputs, self.references)
        paths = [self.id_field, self.key or self.id_field, *self.dropped, *self.required]
        paths += [path for names in (*named, self.stand_ins) for path in names]
        return frozenset({*self.defaults, *self.example, *(n for p in paths for n in steps(p)[:1])})


def _filled(template: str, ids: Sequence[Json]) -> str:
    values = iter(ids)
    return PARAMETER.sub(
        lambda match: quote(text_of(next(values)), safe="/" if match[2] else "", errors="replace"),
        template,
    )


def path_shape(path: str) -> str:
    """Return a path without the names of its parameters."""
    return PARAMETER.sub("{}", path).rstrip("/")
