"""Telling a model call from other traffic by its path and shape, whatever its host."""

from __future__ import annotations

import re
from urllib.parse import unquote

from replayeval.core import jsontext
from replayeval.core.http import Request
from replayeval.core.jsontext import JsonObject
from replayeval.providers.calls import ANTHROPIC, CHAT, RESPONSES, Api

_APIS_BY_PATH: dict[str, Api] = {
    "/chat/completions": CHAT,
    "/responses": RESPONSES,
    "/messages": ANTHROPIC,
    ":rawPredict": ANTHROPIC,  # Vertex AI
    ":streamRawPredict": ANTHROPIC,
    "/invoke": ANTHROPIC,  # Bedrock
}
_DEPLOYMENT = re.compile(r"/(?:deployments|models?)/(.+)$")


def model_request(request: Request) -> tuple[Api, JsonObject, str] | None:
    """Return a model call's API, body and deployment, or None for any other request."""
    if request.method != "POST":
        return None
    path = request.path.rstrip("/")
    ending = next((ending for ending in _APIS_BY_PATH if path.endswith(ending)), None)
    if ending is None:
        return None
    try:
        body = jsontext.loads(request.body)
    except ValueError:
        return None
    api = _APIS_BY_PATH[ending]
    if not isinstance(body, dict) or not _has_shape(api, body):
        return None
    deployment = _DEPLOYMENT.search(path.removesuffix(ending))
    return api, body, unquote(deployment[1]) if deployment else ""


def _has_shape(api: Api, body: JsonObject) -> bool:
    if api == RESPONSES:
        has_input = not body.keys().isdisjoint(("input", "previous_response_id", "conversation"))
        return ("model" in body and has_input) or isinstance(body.get("prompt"), dict)
    names_model = api == CHAT or "model" in body or "anthropic_version" in body
    return names_model and isinstance(body.get("messages"), list)
