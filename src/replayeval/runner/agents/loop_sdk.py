"""Live model calls, through the provider's SDK. Nothing here imports one until it is called."""

from __future__ import annotations

import importlib
import inspect
import os
import threading
from functools import lru_cache
from typing import Any

from replayeval.core import jsontext
from replayeval.core.errors import ReplayEvalError, UsageError
from replayeval.core.http import JSON_TYPE, Response
from replayeval.core.jsontext import JsonObject
from replayeval.core.secrets.replacing import PLACEHOLDER
from replayeval.providers.calls import Api, ModelCall

_ENDPOINTS: dict[Api, tuple[str, str]] = {
    "openai-chat": ("openai", "/chat/completions"),
    "openai-responses": ("openai", "/responses"),
    "anthropic-messages": ("anthropic", "/v1/messages"),
}
_CREDENTIALS = {
    "openai": ("OPENAI_API_KEY",),
    "anthropic": (
        "ANTHROPIC_API_KEY",
        "ANTHROPIC_AUTH_TOKEN",
        "ANTHROPIC_PROFILE",
        "ANTHROPIC_FEDERATION_RULE_ID",
    ),
}
_building = threading.Lock()


class ModelError(ReplayEvalError):
    """The provider gave an error, or no answer."""


def require_key(api: Api, model: str) -> None:
    """Raise `UsageError` unless a variable holds a real key, as opposed to a stand-in."""
    package, _ = _ENDPOINTS[api]
    names = _CREDENTIALS[package]
    values = (os.environ.get(name, "") for name in names)
    if not any(value and not PLACEHOLDER.search(value) for value in values):
        raise UsageError(f"a live call to {model} needs a key\n  Set {names[0]}.")


def send(api: Api, body: JsonObject) -> ModelCall:
    """Send exactly this body, with the SDK's own address, credentials and retries."""
    package, path = _ENDPOINTS[api]
    sdk, client = _sdk_and_client(package)
    options: JsonObject = {"headers": {"Content-Type": JSON_TYPE}}
    if package == "openai":
        options["security"] = {"bearer_auth": True}  # Never the admin key.
    # Older SDKs have no `content`, and take bytes as the `body`.
    parameter = "content" if "content" in inspect.signature(client.post).parameters else "body"
    try:
        # `create` would reorder the fields, respell numbers and refuse parameters newer than it.
        sent = {parameter: jsontext.dump_bytes(body)}
        content = client.post(path, cast_to=bytes, options=options, **sent)
        response = Response(200, {"content-type": JSON_TYPE}, content)
    except sdk.APIStatusError as error:
        refusal = error.response
        response = Response(refusal.status_code, dict(refusal.headers), refusal.content)
    except sdk.APIConnectionError as error:
        where = client.base_url.netloc.decode()
        raise ModelError(f"no answer from {where}: {error.__cause__ or error}") from None
    return ModelCall(api, body, response)


def _sdk_and_client(package: str) -> tuple[Any, Any]:
    prefix = package.upper()
    settings = frozenset((name, os.environ[name]) for name in os.environ if name.startswith(prefix))
    with _building:
        return _build(package, settings)


@lru_cache(maxsize=4)
def _build(package: str, settings: frozenset[tuple[str, str]]) -> tuple[Any, Any]:
    """Build a client once for each state of the variables that it reads: TLS set-up is slow."""
    sdk = importlib.import_module(package)
    return sdk, sdk.OpenAI() if package == "openai" else sdk.Anthropic()
