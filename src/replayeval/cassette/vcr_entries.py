"""One interaction of a vcrpy cassette, in any of the forms that its stubs and relatives write."""

from __future__ import annotations

import base64
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from urllib.parse import urlencode, urlsplit

from replayeval.cassette.fields import within
from replayeval.cassette.masks import is_mask, likely_url
from replayeval.core import jsontext
from replayeval.core.compression import decompressed
from replayeval.core.errors import InvalidValue
from replayeval.core.http import FORM_TYPE, JSON_TYPE, Exchange, Request, Response, media_type
from replayeval.core.jsontext import Json, JsonObject
from replayeval.core.yaml.builder import Tagged
from replayeval.providers.shapes import mapping, string

# Tags under which vcrpy stores plain data. What they name is never imported or called.
_TRANSPARENT_TAGS = frozenset(
    {"python/str", "python/unicode", "python/long", "python/tuple", "python/list", "python/dict"}
    | {"python/object:vcr.request.Request"}
)
_WRAPPERS = frozenset({"iter", "frozenset", "istr", "bytearray", "BytesIO"})


def read_interaction(entry: Json) -> Exchange:
    """Return one entry of `interactions` as an exchange. Raises `InvalidValue`."""
    for side in ("request", "response"):
        if mapping(entry).get(side) is None:
            raise InvalidValue(f"it has no {side}")
    request = within(("request",), _request, entry["request"])
    response = within(("response",), _response, entry["response"])
    if is_mask(request.url):
        request = replace(request, url=likely_url(request, response))
    return Exchange(request, response)


def _request(written: Json) -> Request:
    data = mapping(_untagged(written))
    url = _text(data.get("uri") or data.get("url") or "")
    if not url and "host" in data:  # Before vcrpy 1.0.
        url = f"{data.get('protocol')}://{data['host']}:{data.get('port')}{data.get('path')}"
    try:
        is_absolute = bool(urlsplit(url).netloc) or is_mask(url)
    except ValueError:
        is_absolute = False
    if not is_absolute or not string(data.get("method")).isalpha():
        raise InvalidValue("the request needs a method and a whole uri")
    return Request(data["method"].upper(), url, *_content(data))


def _response(written: Json) -> Response:
    # aiohttp's stub adds the URL, at times as an object.
    data = mapping(_untagged({k: v for k, v in mapping(written).items() if k != "url"}))
    status = data.get("status", data.get("status_code"))
    code = str(status.get("code") if isinstance(status, dict) else status)
    if not (len(code) == 3 and code.isdecimal() and int(code) >= 100):
        raise InvalidValue("the response has no HTTP status")
    return Response(int(code), *_content(data))


def _content(data: JsonObject) -> tuple[dict[str, str], bytes]:
    headers = dict(_header_pairs(data.get("headers")))
    if is_mask(headers.get("content-type", "")):
        del headers["content-type"]
    if is_mask(coding := headers.pop("content-encoding", "")):
        coding = "br, zstd, gzip"  # Each is undone only if it was applied.
    try:
        body = _body(data, headers)
    except (ValueError, TypeError):
        raise InvalidValue("the body is in no form that vcrpy writes", ("body",)) from None
    try:
        body = decompressed(body, coding)
    except InvalidValue as error:
        raise InvalidValue(f"it {error.cause}", ("body",)) from None
    is_json = body[:1] in (b"{", b"[") and jsontext.loads_container(_text(body)) != _text(body)
    if is_json and "content-type" not in headers:  # Filters often drop every header.
        headers["content-type"] = JSON_TYPE
    return headers, body


def _header_pairs(written: Json) -> Iterator[tuple[str, str]]:
    """Yield headers that were written as a mapping, as pairs, or as lines `Name: value`."""
    items = written.items() if isinstance(written, dict) else _listed(written)
    for item in items:
        pair = item.split(":", 1) if isinstance(item, str) else item
        if not isinstance(pair, list | tuple) or len(pair) != 2:
            raise InvalidValue("the headers are in no form that vcrpy writes", ("headers",))
        yield _text(pair[0]).lower(), ", ".join(_text(value).strip() for value in _listed(pair[1]))


def _body(data: JsonObject, headers: dict[str, str]) -> bytes:
    if data.get("parsed_body") is not None:
        return jsontext.dump_bytes(data["parsed_body"])
    if "body_type" in data:  # cassetter's TOML, where JSON is text.
        return _typed_body(str(data["body_type"]).replace("json", "text"), data.get("body_content"))
    body = data.get("body", data.get("content"))
    if not isinstance(body, dict):
        return _bytes(body)
    if body.get("base64_string"):
        return base64.b64decode(body["base64_string"])
    if "string" in body and body.keys() <= {"string", "encoding", "base64_string"}:
        text = body["string"]
        return jsontext.dump_bytes(text) if isinstance(text, dict) else _bytes(text)
    if body.keys() <= {"type", "content"} and body.get("type") in (
        "json",
        "text",
        "binary",
        "none",
    ):
        return _typed_body(body["type"], body.get("content"))
    # aiohttp's stub stores `json=` and `data=` as they were passed.
    return (
        urlencode(body).encode() if media_type(headers) == FORM_TYPE else jsontext.dump_bytes(body)
    )


def _typed_body(kind: str, content: Json) -> bytes:
    if kind == "json":
        return jsontext.dump_bytes(content)
    return bytes.fromhex(str(content)) if kind == "binary" else _bytes(content)


def _bytes(value: Json) -> bytes:
    if isinstance(value, list):  # The chunks of an iterator.
        return b"".join(map(_bytes, value))
    if isinstance(value, dict):
        raise TypeError
    return value if isinstance(value, bytes) else _text(value).encode("utf-8", "backslashreplace")


def _text(value: Json) -> str:
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    return "" if value is None else str(value)


def _listed(value: Json) -> list[Json]:
    if isinstance(value, list):
        return value
    return [] if value is None else [value]


def _untagged(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: within((key,), _untagged, item) for key, item in value.items()}
    if isinstance(value, BytesIO):  # vcrpy rebuilds a body that was a file or an iterator.
        return value.getvalue()
    if isinstance(value, list | tuple | Iterator):
        return [_untagged(item) for item in value]
    if not isinstance(value, Tagged):
        return value
    if value.tag in _TRANSPARENT_TAGS:
        return _untagged(value.value)
    if value.tag.rpartition(".")[2] not in _WRAPPERS:
        raise InvalidValue(f"it holds a Python object (!!{value.tag}), which is never loaded")
    held = _untagged(value.value)
    arguments = held.get("args") or held.get("state") if isinstance(held, dict) else held
    return next(iter(_listed(arguments)), None)
