"""HTTP as plain values. Header names are lower case, and bodies are never compressed."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeVar
from urllib.parse import parse_qsl, urlsplit

from replayeval.core.jsontext import Json, dump_bytes, loads

JSON_TYPE = "application/json"
FORM_TYPE = "application/x-www-form-urlencoded"
READ_METHODS = frozenset({"GET", "HEAD", "OPTIONS"})
FRAMING = frozenset(
    {"connection", "content-encoding", "content-length", "keep-alive", "transfer-encoding"}
)
"""Headers about how one hop carried a body. They are untrue of the decoded body."""

# A Link header, by RFC 8288. Commas and semicolons are ordinary inside <...> and "...".
_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_LINK = re.compile(rf'<([^<>]*+)>((?:{_QUOTED}|[^",<])*+)')
_LINK_PARAMETER = re.compile(rf";\s*+([^\s=;]++)\s*+(?:=\s*+({_QUOTED}|[^;]*+))?")


@dataclass(frozen=True, slots=True)
class Request:
    """`url` is absolute on the wire, and relative to the service (`/configs?x=1`) inside one."""

    method: str
    url: str
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes = b""

    @classmethod
    def of_json(cls, method: str, url: str, value: Json) -> Request:
        return cls(method, url, {"content-type": JSON_TYPE}, dump_bytes(value))

    @property
    def path(self) -> str:
        """The path, still percent-encoded."""
        if self.url[:1] == "/":
            return self.url.partition("?")[0]
        return urlsplit(self.url).path or "/"

    @property
    def query(self) -> list[tuple[str, str]]:
        text = self.url.partition("?")[2]
        return parse_qsl(text, keep_blank_values=True) if text else []

    def json(self) -> Json:
        """Return the body's value. Raises ValueError if it is not JSON."""
        return loads(self.body)

    def __str__(self) -> str:
        return f"{self.method} {self.url}"


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes = b""
    cut: bool = False
    """The connection broke after `body`: a client gets that much, and then a read error."""

    @classmethod
    def of_json(
        cls, status: int, value: Json, headers: Mapping[str, str] | None = None
    ) -> Response:
        return cls(status, {"content-type": JSON_TYPE, **(headers or {})}, dump_bytes(value))

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    def json(self) -> Json:
        """Return the body's value. Raises ValueError if it is not JSON."""
        return loads(self.body)


@dataclass(frozen=True, slots=True)
class NoResponse:
    """A request that got no answer. Each client sees its own exception for that."""

    reason: Literal["timeout", "dropped"]


@dataclass(frozen=True, slots=True)
class Exchange:
    request: Request
    response: Response


Message = TypeVar("Message", Request, Response)

Send = Callable[[Request], Response | NoResponse]
"""Sends a request, whose URL is relative to the service, through the agent's own client.

It blocks, sends once, and follows no redirect. A stream that stays open comes back `cut`, and the
client reads the rest. Raises `BodyTooLarge`.
"""


def status_of(response: Response | NoResponse) -> int | str:
    return response.reason if isinstance(response, NoResponse) else response.status


def next_link(headers: Mapping[str, str]) -> str | None:
    """Return where a Link header says that the next page is."""
    for target, written in _LINK.findall(headers.get("link", "")):
        parameters: dict[str, str] = {}
        for name, value in _LINK_PARAMETER.findall(written):
            parameters.setdefault(name.lower(), value)  # Only the first of a name counts.
        # A link with an anchor is about another resource than the one that was asked for.
        is_about_this = not parameters.get("anchor", "").strip('"')
        if is_about_this and "next" in parameters.get("rel", "").strip('" ').lower().split():
            return str(target).strip()
    return None


def media_type(headers: Mapping[str, str]) -> str:
    return headers.get("content-type", "").partition(";")[0].strip().lower()
