"""The habits of Go's standard library, which show in the answers of servers that use it."""

from __future__ import annotations

import base64
import re
from typing import Any

from replayeval.adapters import Response, Unknown, dumps

_ESCAPED_IN_JSON = {ord(character): f"\\u{ord(character):04x}" for character in "<>&\u2028\u2029"}
_NOT_BASE64 = re.compile(r"[^A-Za-z0-9+/=]")


def json_response(status: int, value: Any, end: str = "", **headers: str) -> Response:
    """Return JSON in which, as in Go's, the characters that are special in HTML are escaped."""
    text = dumps(value).translate(_ESCAPED_IN_JSON) + end
    body = text.encode("utf-8", "backslashreplace")
    return Response(status, {"content-type": "application/json", **headers}, body)


def text_response(status: int, text: str, **headers: str) -> Response:
    return Response(status, {"content-type": "text/plain; charset=utf-8", **headers}, text.encode())


def to_base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def from_base64(text: str) -> bytes:
    """Decode base64, or raise ValueError with Go's message."""
    joined = text.replace("\r", "").replace("\n", "")
    if re.fullmatch(r"[A-Za-z0-9+/]*={0,2}", joined) and len(joined) % 4 == 0:
        return base64.b64decode(joined)
    if "=" in text or joined != text:
        raise Unknown("the server's message for this malformed base64 is not modelled")
    illegal = _NOT_BASE64.search(text)
    offset = illegal.start() if illegal else len(text) - len(text) % 4
    raise ValueError(f"illegal base64 data at input byte {offset}")
