"""Secrets that a client takes apart, and placeholders that it can take apart in the same way."""

from __future__ import annotations

import base64
import re
from collections.abc import Callable

from replayeval.core import jsontext
from replayeval.core.jsontext import Json, JsonObject
from replayeval.core.secrets.names import odds_of
from replayeval.core.secrets.values import is_secret

# These three letters also bring the signature to a length that base64 can have.
JWT_MARK = "JWT"

_JWT = re.compile(r"(?P<header>eyJ[\w-]++)\.(?P<claims>eyJ[\w-]++)\.(?P<signature>[\w-]++)")
_JWT_PLACEHOLDER = re.compile(
    rf"(?<=\.)eyJ[\w-]++(?=\.redacted-[0-9a-f]{{8}}{JWT_MARK})",
)
_NOT_TEXT = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")


def to_base64(text: str) -> str:
    return base64.b64encode(text.encode("utf-8", "surrogateescape")).decode()


def from_base64(encoded: str) -> str:
    """Return the text that this is the base64 of, and nothing if it is anything else."""
    try:
        text = base64.b64decode(encoded, validate=True).decode()
    except ValueError:
        return ""
    return "" if _NOT_TEXT.search(text) else text


def basic_password(credential: str) -> str:
    """Return the password if this is the base64 of `user:password`, and else nothing."""
    pair = from_base64(credential)
    user, colon, password = pair.partition(":")
    is_json_or_url = pair.startswith(("{", "[")) or password.startswith("//")
    if not colon or not pair.isprintable() or is_json_or_url:
        return ""
    return password or user  # Some services take a key as the user, with no password.


def unsigned_jwt(secret: str, placeholder: str) -> str | None:
    """Return a JSON Web Token with the placeholder for its signature, or None if it is not one.

    A client may read the claims, and without the signature they open nothing.
    """
    token = _JWT.fullmatch(secret)
    if token is None:
        return None
    claims = _claims_in(token["claims"])
    if claims is None:
        return None
    kept = _without_secrets(claims, "", placeholder)
    spelled = token["claims"] if kept == claims else _spelled(kept)
    return f"{token['header']}.{spelled}.{placeholder}{JWT_MARK}"


def with_claims(text: str, edit: Callable[[JsonObject], JsonObject]) -> str:
    """Return text in which the claims of each JSON Web Token's placeholder have been edited."""

    def edited(match: re.Match[str]) -> str:
        claims = _claims_in(match[0])
        return match[0] if claims is None else _spelled(edit(claims))

    return _JWT_PLACEHOLDER.sub(edited, text)


def _claims_in(segment: str) -> JsonObject | None:
    try:
        claims: JsonObject = jsontext.loads(base64.urlsafe_b64decode(segment + "=="))
    except ValueError:
        return None
    return claims


def _spelled(claims: JsonObject) -> str:
    return base64.urlsafe_b64encode(jsontext.dump_bytes(claims)).decode().rstrip("=")


def _without_secrets(value: Json, name: str, placeholder: str) -> Json:
    if isinstance(value, dict):
        return {key: _without_secrets(item, key, placeholder) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_secrets(item, name, placeholder) for item in value]
    return placeholder if isinstance(value, str) and is_secret(value, odds_of(name)) else value
