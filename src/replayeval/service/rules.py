"""The parts of a kind: generated values, limits on fields, references, and how lists work."""

from __future__ import annotations

import re
from typing import Any, Literal, TypeAlias

from pydantic import Field, field_validator, model_validator

from replayeval.core.diff import MISSING, same
from replayeval.core.errors import InvalidValue, suggestion
from replayeval.core.jsontext import Json
from replayeval.core.validation import StrictModel
from replayeval.service.fields import type_of
from replayeval.service.settings import OneOrMore, Template, TextTemplate

Style: TypeAlias = Literal["uuid", "token", "number", "counter", "version", "sequence", "time"]
Counting: TypeAlias = Literal["ever", "highest", "shared", "per_parent"]
JsonType: TypeAlias = Literal["string", "integer", "number", "boolean", "object", "array", "null"]
OnDelete: TypeAlias = Literal["cascade", "restrict", "keep", "clear"]

ROLES = (
    *("filter", "filter_if_held", "contains", "ignore", "sort", "sort_descending", "descending"),
    *("limit", "page", "page_from_0", "offset", "cursor"),
)


class Generated(StrictModel):
    """A field that the service fills in. A style alone stands for `{style: ...}`."""

    style: Style = Field(
        description="uuid, token and number are arbitrary; counter numbers the items; version "
        "counts one item's writes; sequence and time rise with every write."
    )
    like: Any = Field(None, description="A value whose format new ones follow, or the first one.")
    when: Literal["create", "write", "update"] = Field(
        "create", description="Set once, on every write, or on every write but the first."
    )
    after: OneOrMore[Counting] = Field(
        ["ever"],
        description="What a counter follows: the highest value ever, the highest now, the highest "
        "ever of any kind, or the highest ever under the same parent.",
    )
    follows: TextTemplate | None = Field(
        None, description="For an id that is made from the fields given: `{{item.name|slug}}`."
    )
    ascending: bool = Field(False, description="Each new token sorts after all the others.")
    burnt_by: list[str] = Field([], description="Rejections that use up a counter's value.")

    @model_validator(mode="before")
    @classmethod
    def _from_style(cls, data: Any) -> Any:
        return {"style": data} if isinstance(data, str) else data

    @property
    def is_random(self) -> bool:
        """Whether its values sort in an order that differs from one run to the next."""
        return self.style in ("uuid", "token") and not (self.ascending or self.follows)


class StandInRule(StrictModel):
    """A field that no rule gives. Answers show a value of the right shape, and name the field."""

    like: Any = Field(None, description="A value of that shape. Without it, none is added.")
    follows: Template = Field(
        None, description="A template that gives the value for most items, in place of `like`."
    )
    like_with: dict[str, Any] = Field(
        {}, description="By field, the value in place of `like` for an item that has that field."
    )
    when: OneOrMore[Literal["write", "update", "always", "absent", "sent"]] = Field(
        ["write"],
        description="When it is not known: after any write to the item; after any but the first; "
        "always, since it changes by itself; after a write that leaves it out; or after a write "
        "that gives it.",
    )

    parts: OneOrMore[str] = Field(
        [], description="If only these places in `like` are not known: `0.fields` in its first row."
    )

    seen: list[tuple[Any, Any]] = Field(
        [], description="Values that were given, each with what the service made of it."
    )

    def shown_for(self, sent: Json) -> Json:
        """Return what the service is known to make of a value, or MISSING."""
        return next((shown for given, shown in self.seen if same(given, sent)), MISSING)

    def places(self, field: str) -> list[str]:
        return [f"{field}.{part}" for part in self.parts] or [field]

    @property
    def is_the_services_own(self) -> bool:
        return not {"write", "update", "always"}.isdisjoint(self.when)


class Range(StrictModel):
    """The values that meet every bound given. A type alone stands for `{type: ...}`."""

    type: OneOrMore[JsonType] = Field([], description="JSON types.")
    min: float | None = Field(None, description="The lowest number, or shortest text or array.")
    max: float | None = Field(None, description="The highest number, or longest text or array.")
    values: list[Any] | None = Field(None, description="The only values.")
    pattern: str | None = Field(None, description="A regular expression that text must match.")

    @model_validator(mode="before")
    @classmethod
    def _from_type(cls, data: Any) -> Any:
        return {"type": data} if isinstance(data, str | list) else data

    @field_validator("pattern")
    @classmethod
    def _compiles(cls, pattern: str | None) -> str | None:
        try:
            re.compile(pattern or "")
        except re.error as error:
            raise InvalidValue(f"the pattern is not a regular expression: {error}") from None
        return pattern

    def holds(self, value: Json) -> bool:
        found = type_of(value)
        if self.type and not {found, found.replace("integer", "number")} & set(self.type):
            return False
        if self.values is not None and not any(same(value, other) for other in self.values):
            return False
        if self.pattern and found == "string" and not re.fullmatch(self.pattern, value, re.S):
            return False
        if found in ("boolean", "null", "object"):
            return True
        size = len(value) if found in ("string", "array") else value
        return (self.min is None or size >= self.min) and (self.max is None or size <= self.max)


class Rejection(Range):
    """Values of one field that the service turns down."""

    field: str = Field("", description="The field. Without it: a body that is not an object.")
    method: str | None = Field(None, description="The only method that turns them down.")
    reply: str = Field("invalid", description="The name of one of the kind's replies.")

    def applies(self, method: str, value: Json) -> bool:
        return self.method in (None, method) and self.holds(value)


class Reference(StrictModel):
    """A field that points to an item of another kind. A kind alone stands for `{kind: ...}`."""

    kind: str = Field(description="The kind pointed to.")
    by: str | None = Field(None, description="Its field that is pointed to. By default its id.")
    given_as: str | None = Field(
        None, description="The field in which writes give it, such as `team_id` for `team.id`."
    )
    dangling: OneOrMore[Literal["reject", "accept", "sweep"]] = Field(
        ["reject"],
        description="What becomes of a write that points to nothing. With sweep it is accepted, "
        "and the next delete of anything removes the item.",
    )
    on_delete: OneOrMore[OnDelete] = Field(
        ["cascade", "restrict", "keep", "clear"],
        description="What deleting the item pointed to does to this one.",
    )

    @model_validator(mode="before")
    @classmethod
    def _from_kind(cls, data: Any) -> Any:
        return {"kind": data} if isinstance(data, str) else data


class Listing(StrictModel):
    order: OneOrMore[str] = Field(
        ["$created"],
        description="A field, $id, $created, $updated or $any. A leading minus is descending.",
    )
    page_size: int | None = Field(None, gt=0, description="Rows to a page, unless asked otherwise.")
    longest: int | None = Field(
        None, description="Without page_size: longer lists may be cut short, and are refused."
    )
    query: dict[str, OneOrMore[str]] = Field(
        {},
        description="Parameters such as `{field}={value}` or `size={value}`, each with its role: "
        + ", ".join(ROLES)
        + ". A role may name its field: `filter owner`.",
    )

    @field_validator("query")
    @classmethod
    def _known_roles(cls, query: dict[str, list[str]]) -> dict[str, list[str]]:
        for pattern, roles in query.items():
            if any(pattern.count(slot) > 1 for slot in ("{field}", "{value}")):
                raise InvalidValue("a parameter takes {field} and {value} once each", (pattern,))
            for role in (text.partition(" ")[0] for text in roles):
                if role not in ROLES:
                    hint = suggestion(role, ROLES)
                    raise InvalidValue(f'unknown role "{role}"{hint}', (pattern,))
        return query
