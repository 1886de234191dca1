"""OpenAI's Batch API, which serves both Chat Completions and Responses."""

from __future__ import annotations

from replayeval.core.jsontext import JsonObject
from replayeval.providers.shapes import mapping, string, value_at


def starts_batch(path: str, body: JsonObject, endpoint: str) -> bool:
    """Return whether a request starts a batch of calls to an endpoint.

    The calls are in a file that was uploaded before, so any of them may offer tools.
    """
    return path.endswith("/batches") and string(body.get("endpoint")).endswith(endpoint)


def replies_in(line: JsonObject, reply_key: str) -> list[JsonObject]:
    body = mapping(value_at(line, ("response", "body")))
    return [body] if "custom_id" in line and reply_key in body else []
