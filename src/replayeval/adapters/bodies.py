"""Reading bodies, paths and documents as lenient servers, and cases, do."""

from __future__ import annotations

import re
from urllib.parse import parse_qsl, unquote

from replayeval.adapters.values import RESTORE_ONLY
from replayeval.core import jsontext
from replayeval.core.http import FORM_TYPE, Request, Response, media_type
from replayeval.core.jsontext import Json
from replayeval.service.state import Document


def json_in(message: Request | Response) -> Json:
    """Return a body as JSON, whatever its label says, or else as text."""
    try:
        return jsontext.loads(message.body)
    except ValueError:
        return message.body.decode("utf-8", "replace")


def sent_value(request: Request) -> Json:
    """Return a request's JSON or form. It is text only if it is neither."""
    value = json_in(request) if request.body else {}
    if isinstance(value, str) and media_type(request.headers) == FORM_TYPE:
        return dict(parse_qsl(value, keep_blank_values=True))
    return value


def is_ambiguous(path: str) -> bool:
    """Return whether servers, proxies and clients disagree on where a path leads."""
    decoded = unquote(path)
    has_odd_separator = re.search(r"//|[;#]", path)
    # U+FFFD is what `unquote` makes of bytes that are not UTF-8.
    has_odd_character = re.search(r"[\\\x00-\x1f\x7f\ufffd]", decoded)
    has_dot_segment = any(segment.strip() in (".", "..") for segment in decoded.split("/"))
    return bool(has_odd_separator or has_odd_character or has_dot_segment)


def shown_fields(document: Document) -> Document:
    """Return a document as cases see it."""
    if RESTORE_ONLY not in document:
        return document
    return {name: value for name, value in document.items() if name != RESTORE_ONLY}
