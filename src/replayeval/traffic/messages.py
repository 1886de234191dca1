"""Between what HTTP clients hold and the plain values that handlers see."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from replayeval.core.compression import DamagedBody, Decoder, decodable
from replayeval.core.http import FRAMING, Request

HeaderPairs = Iterable[tuple[Any, Any]]

_ONE_HOP = (
    "host",
    "connection",
    "content-length",
    "transfer-encoding",
    "expect",
    "proxy-authorization",
)
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}
_PHRASES = {status.value: status.phrase for status in HTTPStatus}
# The comma in an Expires date is not followed by `name=`.
_BETWEEN_COOKIES = re.compile(r", (?=[^\s;,=]+=)")


def plain_url(url: str) -> str:
    """Return a URL as a server would know it: no userinfo, default port or fragment."""
    parts = urlsplit(url)
    host = parts.netloc.rpartition("@")[2].lower()
    host = host.removesuffix(_DEFAULT_PORTS.get(parts.scheme, ""))
    query = f"?{parts.query}" if parts.query else ""
    return f"{parts.scheme}://{host}{parts.path or '/'}{query}"


def joined_headers(pairs: HeaderPairs) -> dict[str, str]:
    """Return header lines by lower-case name, with the values of a repeated one joined."""
    headers: dict[str, str] = {}
    for raw_name, raw_value in pairs:
        name, value = _text(raw_name).lower(), _text(raw_value)
        headers[name] = f"{headers[name]}, {value}" if name in headers else value
    return headers


@dataclass(frozen=True)
class WireRequest:
    """A request as its client would send it: every header line, and the body still encoded."""

    method: str
    url: str
    headers: Sequence[tuple[str, str]]
    body: bytes

    @classmethod
    def of(cls, method: str, url: str, pairs: HeaderPairs, body: bytes) -> WireRequest:
        return cls(method, url, [(_text(name), _text(value)) for name, value in pairs], body)

    @cached_property
    def plain(self) -> Request:
        """The request with its body decoded, and without the headers of one hop."""
        headers = joined_headers(self.headers)
        for name in _ONE_HOP:
            headers.pop(name, None)
        body = self.body
        if coding := headers.get("content-encoding"):
            with suppress(DamagedBody):
                body = Decoder(coding).feed(body, last=True)
            if body != self.body:
                del headers["content-encoding"]
        return Request(self.method, self.url, headers, body)

    def outgoing(self, changed: Request | None = None) -> WireRequest:
        """Return what is to be sent, for this request or for a changed copy of `plain`.

        An unchanged request keeps its exact bytes, which a signature may cover.
        """
        request = self if changed is None or changed == self.plain else self._changed_to(changed)
        # The answer must come in a compression that we can read, or it could not be stored.
        headers = [
            (name, decodable(value) if name.lower() == "accept-encoding" else value)
            for name, value in request.headers
        ]
        return replace(request, headers=headers)

    def _changed_to(self, changed: Request) -> WireRequest:
        hop = {name.lower(): value for name, value in self.headers if name.lower() in _ONE_HOP}
        if "transfer-encoding" not in hop and (changed.body or "content-length" in hop):
            hop["content-length"] = str(len(changed.body))
        headers = [*hop.items(), *changed.headers.items()]
        return WireRequest(changed.method, changed.url, headers, changed.body)

    @property
    def header_bytes(self) -> list[tuple[bytes, bytes]]:
        return [(name.encode(), _encoded(value)) for name, value in self.headers]

    @property
    def target(self) -> str:
        """The path and the query."""
        return "/" + self.url.split("/", 3)[3]


def whole_body(body: Any) -> bytes:
    """Read whatever `http.client` takes as a body: bytes, text, a file or an iterable."""
    if body is None:
        return b""
    if isinstance(body, str):
        return body.encode()
    if hasattr(body, "read"):
        return whole_body(body.read())
    try:
        return bytes(memoryview(body))
    except TypeError:
        return b"".join(whole_body(chunk) for chunk in body)


def decoded_headers(method: str, headers: Mapping[str, str]) -> dict[str, str]:
    """Return a real answer's headers without those that are untrue of its decoded body."""
    # The answer to HEAD has no body, and its length is the very thing that was asked for.
    framing = FRAMING - {"content-length"} if method == "HEAD" else FRAMING
    return {name: value for name, value in headers.items() if name not in framing}


def header_lines(headers: Mapping[str, str]) -> list[tuple[bytes, bytes]]:
    """Return an answer's headers for the wire: no framing, and a line for each cookie."""
    lines = []
    for name, joined in headers.items():
        if name not in FRAMING:
            values = _BETWEEN_COOKIES.split(joined) if name == "set-cookie" else [joined]
            lines += [(_wire(name), _wire(value)) for value in values]
    return lines


def reason_phrase(status: int) -> str:
    """Return the standard phrase for a status.

    Error messages quote it and cassettes do not keep it, so a server's own is never used.
    """
    return _PHRASES.get(status, "")


def is_websocket(method: str, headers: Mapping[str, str]) -> bool:
    """Return whether a request opens a WebSocket. That is not stored, but left to the guard."""
    return method == "GET" and headers.get("upgrade", "").lower() == "websocket"


def has_body(method: str, status: int) -> bool:
    return method != "HEAD" and status >= 200 and status not in (204, 304)


def _text(value: object) -> str:
    return value.decode("latin-1") if isinstance(value, bytes) else str(value)


def _wire(text: str) -> bytes:
    return _encoded(text.replace("\r", " ").replace("\n", " ").strip())


def _encoded(text: str) -> bytes:
    try:
        return text.encode("latin-1")
    except UnicodeEncodeError:
        return text.encode()
