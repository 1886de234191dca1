"""Telling a model call from other traffic by its path and shape, whatever its host."""

from __future__ import annotations

import re
from urllib.parse import unquote, urlsplit

from replayeval.core import jsontext
from replayeval.core.http import Request
from replayeval.core.jsontext import JsonObject
from replayeval.providers.calls import Api, ModelCall
from replayeval.providers.formats import FORMATS

_VERSION_PARAMETER = re.compile(r"(?:beta|api-version)=[\w.-]{1,24}")
_FORMATS_BY_ENDING = {ending: wire for wire in FORMATS.values() for ending in wire.path_endings}


def model_request(request: Request) -> tuple[Api, JsonObject, str] | None:
    """Return a model call's API, body and deployment, or None for any other request."""
    if request.method != "POST":
        return None
    path = unquote(request.path).rstrip("/")
    ending = next((ending for ending in _FORMATS_BY_ENDING if path.endswith(ending)), None)
    if ending is None:
        return None
    try:
        sent = jsontext.loads(request.body)
    except ValueError:
        return None
    wire = _FORMATS_BY_ENDING[ending]
    body = wire.read_request(request, sent) if isinstance(sent, dict) else None
    if body is None:
        return None
    deployment = wire.deployment_pattern.search(path.removesuffix(ending))
    return wire.api, body, deployment[1] if deployment else ""


def version_query(url: str) -> str:
    """Return the query parameters by which clients pick an API's version. Others may hold a key."""
    return "&".join(filter(_VERSION_PARAMETER.fullmatch, urlsplit(url).query.split("&")))


def http_request(call: ModelCall, origin: str | None = None) -> Request:
    """Return a request that `model_request` reads as this call, by default to its provider."""
    wire = FORMATS[call.api]
    url, body = wire.write_request(call.request, call.deployment)
    return Request.of_json("POST", (origin or wire.origin).rstrip("/") + url, body)
