"""HAR files, as browsers and proxies export them."""

from __future__ import annotations

import base64
import json
import re
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from replayeval.core.compression import decompressed
from replayeval.core.errors import InvalidFile
from replayeval.core.files import read_text
from replayeval.core.http import FRAMING, Exchange, Request, Response
from replayeval.core.jsontext import Json

_KNOWN_CHARSET = re.compile(r"charset=|json|html|xml|javascript|ecmascript|text/css")
_OTHER_CHARSET = re.compile(r'(?i)charset=(?!"?utf-?8)[^;]*')


class _HarSource(NamedTuple):
    folder: Path
    is_mitmproxy: bool


class _Unusable(Exception):
    pass


def read_har(path: Path, on_skip: Callable[[str], None] | None = None) -> list[Exchange]:
    """Return a file's exchanges with absolute URLs. `on_skip` is told of each unusable entry."""
    exchanges = []
    log = _log(path)
    source = _HarSource(path.parent, "mitmproxy" in str(log.get("creator")))
    for number, entry in _by_start(log["entries"]):
        try:
            request = _request(entry["request"], source)
            exchanges.append(Exchange(request, _response(entry["response"], request, source)))
        except _Unusable as cause:
            problem = str(cause)
        except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
            problem = "it is not a well-formed entry"
        else:
            continue
        if on_skip:
            on_skip(f"{path.name}: entry {number}{_named(entry)} is left out: {problem}")
    return exchanges


def _log(path: Path) -> Json:
    hint = "Export it again, as HAR with content."
    try:
        data = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise InvalidFile(path, f"not JSON: {error.msg}", line=error.lineno, hint=hint) from None
    except (RecursionError, ValueError):
        raise InvalidFile(path, "too deeply nested, or a number too long", hint=hint) from None
    log = data.get("log") if isinstance(data, dict) else None
    entries = log.get("entries") if isinstance(log, dict) else None
    if not isinstance(entries, list):
        raise InvalidFile(path, "not a HAR file: it has no log.entries", hint=hint)
    return log


def _by_start(entries: list[Json]) -> list[tuple[int, Json]]:
    """Number the entries as the file has them, and sort them, which HAR leaves to its reader."""
    numbered = list(enumerate(entries, 1))
    try:
        return sorted(numbered, key=lambda pair: datetime.fromisoformat(pair[1]["startedDateTime"]))
    except (KeyError, TypeError, ValueError):
        return numbered


def _named(entry: Json) -> str:
    """Name an entry without its query, which may hold a secret."""
    try:
        return f" ({entry['request']['method']} {urlsplit(entry['request']['url']).path[:80]})"
    except (KeyError, TypeError, ValueError, AttributeError):
        return ""


def _request(sent: Json, source: _HarSource) -> Request:
    url = urlsplit(sent["url"])
    if url.scheme not in ("http", "https") or not url.hostname:
        raise _Unusable("it is not an HTTP request")
    headers, posted = _headers(sent), sent.get("postData") or {}
    fields = [(field["name"], field.get("value", "")) for field in posted.get("params") or ()]
    body = _bytes(posted, headers, source) or urlencode(fields).encode()
    if not body and (sent.get("bodySize") or 0) > 0:
        raise _Unusable("the request's body was not saved")
    url = url._replace(netloc=url.netloc.rpartition("@")[2], path=url.path or "/", fragment="")
    return Request(sent["method"].upper(), url.geturl(), _labelled(headers, posted, body), body)


def _response(got: Json, request: Request, source: _HarSource) -> Response:
    status, content = int(got["status"]), got.get("content") or {}
    if not 200 <= status <= 599:
        raise _Unusable("it has no answer")
    headers = _headers(got)
    body = _bytes(content, headers, source)
    may_have_body = request.method != "HEAD" and status not in (204, 304)
    if not body and may_have_body and (content.get("size") or 0) > 0:
        raise _Unusable("the answer's body was not saved")
    return Response(status, _labelled(headers, content, body), body)


def _bytes(content: Json, headers: dict[str, str], source: _HarSource) -> bytes:
    text: str = content.get("text") or ""
    if not text and (name := content.get("_file")):
        return _attached(source.folder, name)
    if content.get("encoding") == "base64":
        return decompressed(base64.b64decode(text), "")  # Some proxies save it as it travelled.
    # Where nothing tells it the charset, as in an event stream, mitmproxy takes bytes for Latin-1.
    is_bytes = source.is_mitmproxy and not _KNOWN_CHARSET.search(_content_type(headers, content))
    try:
        return text.encode("latin-1" if is_bytes else "utf-8", "surrogateescape")
    except UnicodeEncodeError:
        return text.encode("utf-8", "backslashreplace")


def _content_type(headers: dict[str, str], content: Json) -> str:
    return headers.get("content-type") or str(content.get("mimeType") or "")


def _labelled(headers: dict[str, str], content: Json, body: bytes) -> dict[str, str]:
    """Return headers with the body's type. Text is UTF-8 by now, whatever it was sent in."""
    if not body or not (content_type := _content_type(headers, content)):
        return headers
    if content.get("text") and content.get("encoding") != "base64" and not body.isascii():
        content_type = _OTHER_CHARSET.sub("charset=utf-8", content_type)
    return {**headers, "content-type": content_type}


def _attached(folder: Path, name: str) -> bytes:
    """Return a body that Playwright saved beside the HAR file. No other file may be read."""
    file = (folder / name).resolve()
    if not file.is_relative_to(folder.resolve()) or not file.is_file():
        raise _Unusable("its body was saved in a file that is not beside this one")
    try:
        return file.read_bytes()
    except OSError as error:
        raise _Unusable(f"the file with its body cannot be read ({error.strerror})") from None


def _headers(message: Json) -> dict[str, str]:
    headers: dict[str, str] = {}
    for header in message.get("headers") or ():
        name, value = header["name"].lower(), str(header["value"])
        if not name.startswith(":") and name != "host" and name not in FRAMING:
            headers[name] = f"{headers[name]}, {value}" if name in headers else value
    return headers
