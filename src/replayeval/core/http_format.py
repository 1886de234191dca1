"""HTTP values as they stand in files: parsed bodies, and only the headers that carry meaning."""

from __future__ import annotations

import base64
import re
from collections.abc import Collection, Mapping
from functools import lru_cache
from urllib.parse import parse_qsl, urlencode

from replayeval.core import jsontext
from replayeval.core.errors import InvalidValue
from replayeval.core.http import FORM_TYPE, JSON_TYPE, NoResponse, Request, Response, media_type
from replayeval.core.jsontext import Json, JsonObject

# Each form of body, with the content type that is implied by it and so is not stored.
_IMPLIED_TYPES = {"json": JSON_TYPE, "form": FORM_TYPE, "text": "", "base64": ""}
_REQUEST_BODY_KEYS = {form: form for form in _IMPLIED_TYPES}
_REPLY_BODY_KEYS = {form: "reply" if form == "json" else f"reply_{form}" for form in _IMPLIED_TYPES}

REQUEST_KEYS = frozenset({"request", "headers", *_REQUEST_BODY_KEYS.values()})
RESPONSE_KEYS = frozenset({"status", "reply_headers", "cut", *_REPLY_BODY_KEYS.values()})

_REQUEST_HEADERS = frozenset({"content-type", "if-match", "if-none-match", "prefer", "range"})
_RESPONSE_HEADERS = frozenset(
    {"content-type", "etag", "location", "link", "allow", "content-range", "retry-after"}
    | {"x-amzn-errortype"}  # botocore chooses its exception by this.
)
_PAGING_OR_REVISION = re.compile(r"(?:^|-)(?:total|count|pages?|cursor|index|revision)(?:-|$)")
_NEVER_KEPT = re.compile(r"rate-?limit|retry|token|secret|auth|key|cookie")
_FOR_BROWSERS = re.compile(
    r"(?:access-control|cross-origin)-.*|content-security-policy.*|(?:permissions|referrer)-policy"
    r"|strict-transport-security|x-(?:content-type|frame)-options|x-xss-protection|nel|report-to"
)
_BOUNDARY = re.compile(r'(?i)multipart/.*?;\s*boundary="?([^";]+)')
_FIXED_BOUNDARY = b"replayeval-boundary"


@lru_cache(maxsize=1024)
def _pages_or_revises(name: str) -> bool:
    return bool(_PAGING_OR_REVISION.search(name)) and not _NEVER_KEPT.search(name)


def kept_request(request: Request, also: Collection[str] = ()) -> Request:
    """Return a request with only the headers that may be stored and compared."""
    headers = {
        name: value
        for name, value in request.headers.items()
        if (name in _REQUEST_HEADERS or name in also or _pages_or_revises(name))
        and (request.body or name != "content-type")
    }
    return with_fixed_boundary(Request(request.method, request.url, headers, request.body))


def with_fixed_boundary(request: Request) -> Request:
    """Return a multipart request with a steady boundary, since clients draw theirs at random."""
    content_type = request.headers.get("content-type", "")
    if not (found := _BOUNDARY.match(content_type)) or b"--" + _FIXED_BOUNDARY in request.body:
        return request
    headers = {
        **request.headers,
        "content-type": content_type.replace(found[1], _FIXED_BOUNDARY.decode()),
    }
    body = request.body.replace(b"--" + found[1].encode(), b"--" + _FIXED_BOUNDARY)
    return Request(request.method, request.url, headers, body)


def meaningful_headers(headers: Mapping[str, str], also: Collection[str] = ()) -> dict[str, str]:
    """Return those of an answer's headers that say something about a resource."""
    return {
        name: value
        for name, value in headers.items()
        if name in _RESPONSE_HEADERS or name in also or _pages_or_revises(name)
    }


def without_browser_headers(response: Response, but: Collection[str] = ()) -> Response:
    """Return an answer without the long headers that only a browser heeds."""
    headers = {
        name: value
        for name, value in response.headers.items()
        if name in but or not _FOR_BROWSERS.fullmatch(name)
    }
    return Response(response.status, headers, response.body, response.cut)


def kept_response(response: Response, also: Collection[str] = ()) -> Response:
    """Return what is compared and learned of an answer: compact JSON, and a few headers."""
    headers = meaningful_headers(response.headers, also)
    form, value = parse_body(response.body, headers)
    body = response.body if not form else _body_bytes(form, value)
    return Response(response.status, headers, body, response.cut)


def parse_body(body: bytes, headers: Mapping[str, str]) -> tuple[str, Json]:
    """Return a body's form (json, form, text, base64, or "" for none) and its value."""
    if not body:
        return "", None
    try:
        text = body.decode()
    except UnicodeDecodeError:
        return "base64", base64.b64encode(body).decode()
    kind = media_type(headers)
    if kind.endswith("json"):
        try:
            return "json", jsontext.loads(text)
        except ValueError:
            return "text", text
    if kind == FORM_TYPE:
        fields = dict(parse_qsl(text, keep_blank_values=True))
        if urlencode(fields) == text:
            return "form", fields
    return "text", text


def request_data(request: Request) -> JsonObject:
    return {"request": str(request), **_content(request, "headers", _REQUEST_BODY_KEYS)}


def response_data(response: Response | NoResponse) -> JsonObject:
    if isinstance(response, NoResponse):
        return {"status": response.reason}
    data = {"status": response.status, **_content(response, "reply_headers", _REPLY_BODY_KEYS)}
    return {**data, "cut": True} if response.cut else data


def request_key(request: Request) -> str:
    """Return text that is equal for requests which mean the same, whichever client sent them."""
    if not (request.body or request.query or request.headers):
        return f"{request.method} {request.path}"
    request = with_fixed_boundary(request)
    headers = {**request.headers, "content-type": media_type(request.headers)}
    query = sorted(request.query, key=lambda pair: pair[0])
    body = parse_body(request.body, request.headers)
    return jsontext.canonical([request.method, request.path, query, headers, body])


def read_request(data: JsonObject) -> Request:
    """Return the request in what `request_data` wrote. Raises `InvalidValue`."""
    line = data.get("request")
    method, _, url = line.partition(" ") if isinstance(line, str) else ("", "", "")
    if not method or not url:
        raise InvalidValue('request must read like "GET /path"', ("request",))
    return Request(method, url, *_read_content(data, "headers", _REQUEST_BODY_KEYS))


def read_response(data: JsonObject) -> Response | NoResponse:
    """Return the response in what `response_data` wrote. Raises `InvalidValue`."""
    status = data.get("status")
    if status in ("timeout", "dropped"):
        return NoResponse(status)
    if type(status) is not int or not 100 <= status <= 999:
        raise InvalidValue("status must be an HTTP status, timeout or dropped", ("status",))
    headers, body = _read_content(data, "reply_headers", _REPLY_BODY_KEYS)
    return Response(status, headers, body, data.get("cut") is True)


def _content(message: Request | Response, headers_key: str, keys: dict[str, str]) -> JsonObject:
    form, value = parse_body(message.body, message.headers)
    headers = dict(message.headers)
    if form and headers.get("content-type") == _IMPLIED_TYPES[form]:
        del headers["content-type"]
    content: JsonObject = {}
    if headers:
        content[headers_key] = headers
    if form:
        content[keys[form]] = value
    return content


def _read_content(
    data: JsonObject, headers_key: str, keys: dict[str, str]
) -> tuple[dict[str, str], bytes]:
    written = data.get(headers_key, {})
    if not isinstance(written, dict):
        raise InvalidValue(f"{headers_key} must be a mapping", (headers_key,))
    headers = {name.lower(): str(value) for name, value in written.items()}
    for form, key in keys.items():
        if key in data:
            if implied := _IMPLIED_TYPES[form]:
                headers.setdefault("content-type", implied)
            try:
                return headers, _body_bytes(form, data[key])
            except (TypeError, ValueError, AttributeError):
                raise InvalidValue(f"{key} is not valid {form}", (key,)) from None
    return headers, b""


def _body_bytes(form: str, value: Json) -> bytes:
    if form == "json":
        return jsontext.dump_bytes(value)
    if form == "base64":
        return base64.b64decode(value, validate=True)
    text: str = urlencode(value) if form == "form" else value
    return text.encode()
