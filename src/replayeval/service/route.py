"""A route: which requests it takes, how it writes, and the reply for each outcome."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal, TypeAlias
from urllib.parse import quote, unquote

from pydantic import Field, model_validator

from replayeval.core.diff import MISSING
from replayeval.core.errors import InvalidValue
from replayeval.core.http import JSON_TYPE, Response
from replayeval.core.jsontext import dump_bytes
from replayeval.core.validation import StrictModel
from replayeval.service.invented import INVENTED_HEADER, pointers, unmarked
from replayeval.service.settings import OneOrMore, Template, TextTemplate
from replayeval.service.templates import Context, Unfilled, render, render_text

ITEM = "item"
COLLECTION = "collection"
REVISION = "{revision}"
ANY_VALUE = "{value}"
UNKNOWN = "unknown"
"""In place of a reply's name: the outcome is refused."""

Policy: TypeAlias = Literal["replace", "merge", "merge_inner", "deep_merge", "json_patch"]

_KEY = re.compile(r"([A-Z]+) (item|collection|/[^ ?]*)(?:\?(\S+))?((?: [^ =]+=\S*)*)")


@dataclass(frozen=True, slots=True, order=True)
class RouteKey:
    """`PUT item?cas=0` or `PATCH item if-match={revision}`, taken apart."""

    method: str
    target: str
    conditions: tuple[tuple[str, str], ...] = ()
    """Sorted. A name is `?parameter`, a header, or `body.field`."""

    @staticmethod
    @lru_cache(maxsize=2048)
    def parse(text: str) -> RouteKey:
        if not (match := _KEY.fullmatch(text)):
            example = '"GET item", "POST collection" or "PUT item if-match={revision}"'
            raise InvalidValue(f'the route "{text}" must read like {example}', (text,))
        pairs = [f"?{pair}" for pair in (match[3] or "").split("&") if pair] + match[4].split()
        parts = (pair.partition("=") for pair in pairs)
        conditions = sorted((unquote(name), unquote(value)) for name, _, value in parts)
        return RouteKey(match[1], match[2], tuple(conditions))

    @property
    def plain(self) -> RouteKey:
        return RouteKey(self.method, self.target)

    @property
    def checks_revision(self) -> bool:
        return any(value == REVISION for _, value in self.conditions)

    def for_listing(self, query: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
        """Return the parameters that are not spelled out in this key."""
        return [
            (name, value) for name, value in query if (f"?{name}", value) not in self.conditions
        ]

    @lru_cache(maxsize=2048)  # noqa: B019 - keys are few, and `parse` keeps them anyway
    def __str__(self) -> str:
        pairs = [f"{_escape(name)}={_escape(value)}" for name, value in self.conditions]
        query = "&".join(pair[1:].removesuffix("=") for pair in pairs if pair[0] == "?")
        rest = [pair for pair in pairs if pair[0] != "?"]
        return " ".join([self.method, self.target + (f"?{query}" if query else ""), *rest])


def _escape(text: str) -> str:
    return re.sub(r"[%&\s]", lambda match: quote(match[0]), text)


class Reply(StrictModel):
    """An answer with slots. A status alone stands for an answer without a body."""

    status: int = Field(ge=100, le=999, description="The HTTP status.")
    headers: dict[str, TextTemplate] = Field({}, description="Headers, by lower-case name.")
    body: Template = Field(None, description="A JSON body.")
    text: TextTemplate | None = Field(None, description="A body that is not JSON.")

    @model_validator(mode="before")
    @classmethod
    def _from_status(cls, data: Any) -> Any:
        return {"status": data} if isinstance(data, int) else data

    def response(self, context: Context) -> Response:
        """Raises Unfilled if the body needs a value that the context lacks."""
        headers = {
            name: value if isinstance(value, str) else dump_bytes(value).decode()
            for name, template in self.headers.items()
            if (value := _header(template, context)) not in (MISSING, None)
        }
        if self.text is not None:
            text = render_text(self.text, context).encode("utf-8", "backslashreplace")
            return Response(self.status, {"content-type": "text/plain", **headers}, text)
        if "body" not in self.model_fields_set:
            return Response(self.status, headers)
        body, stand_ins = unmarked(render(self.body, context))
        if body is MISSING:
            raise Unfilled(self.body)
        if stand_ins:
            headers[INVENTED_HEADER] = pointers(stand_ins)
        return Response.of_json(self.status, body, {"content-type": JSON_TYPE, **headers})


def _header(template: str, context: Context) -> Any:
    """Return a header's value, or MISSING. Only a link to the next page may not be left out."""
    try:
        value, stand_ins = unmarked(render(template, context))
    except Unfilled:
        value, stand_ins = MISSING, []
    if stand_ins:
        value = MISSING  # Only the fields of a body can be named as stand-ins.
    if value is MISSING and "{{next." in template:
        raise Unfilled("next.url")
    return value


Outcome: TypeAlias = Reply | int | str | None
OUTCOMES = (
    *("ok", "created", "missing", "gone", "parent_missing", "ancestor_missing"),
    *("duplicate", "stale", "in_use", "empty", "more", "later", "past_end"),
)
PAGES = ("ok", "empty", "more", "later", "past_end")
"""The outcomes of a list."""


class Route(StrictModel):
    """Each outcome is a reply, a status, or the name of one of the kind's `replies`."""

    write: OneOrMore[Policy] = Field([], description="How a body changes an item that exists.")
    partial: bool | None = Field(
        None, description="Whether an update may leave out required fields. PATCH may by default."
    )
    repeats: OneOrMore[str] = Field(
        [], description="Fields, such as the id, that no update was seen to succeed without."
    )
    without: OneOrMore[str] = Field(
        [], description="Fields that an update was seen to fail with, and never to succeed with."
    )
    unchanged: OneOrMore[Literal["keep", "touch"]] = Field(
        ["keep"], description="Whether an update that changes nothing renews generated fields."
    )
    stand_ins: OneOrMore[str] = Field(
        [], description="Fields that an update by this route changes in a way that no rule gives."
    )
    each: Template = Field("{{item}}", description="One row of a list.")
    exact: bool = Field(False, description="A list takes only the parameters that its route names.")
    keyed: bool = Field(False, description="The rows are a mapping by id, not an array.")

    ok: Outcome = Field(None, description="The item was read, updated or deleted, or a list read.")
    created: Outcome = Field(None, description="The item was not there, and now is.")
    missing: Outcome = Field(None, description="The item is not there; nothing changed.")
    gone: Outcome = Field(None, description="The item was deleted. By default as `missing`.")
    parent_missing: Outcome = Field(None, description="The item's parent is not there.")
    ancestor_missing: Outcome = Field(None, description="The parent's parent is not there.")
    duplicate: Outcome = Field(None, description="The item is there already; nothing changed.")
    stale: Outcome = Field(None, description="The revision sent is not the current one.")
    in_use: Outcome = Field(None, description="Other items keep this one from being deleted.")
    empty: Outcome = Field(None, description="A list without rows.")
    more: Outcome = Field(None, description="A page with further rows after it.")
    later: Outcome = Field(None, description="The last page, when it is not the first.")
    past_end: Outcome = Field(None, description="A page after the last.")
