"""Recognising a sign-in, which is often sent as a write and is only a read."""

from __future__ import annotations

import re

from replayeval.core.http import NoResponse, Request, Response
from replayeval.core.secrets.replacing import HASHED_PLACEHOLDER

# A token for the next page, or one that only makes a request idempotent, is not among these.
_TOKEN_IN_BODY = re.compile(
    rb'(?i)"(?:(?:access|auth|id|session|bearer)[_-]?|client_)?(?:token|jwt)"\s*:\s*"'
    rb'|(?:^|&)access_token=|<SessionToken>|\A"?eyJ[\w.-]+"?\s*\Z'
)
_GRANT = re.compile(
    rb'(?:^|&)grant_type=|"grant_type"\s*:\s*"(?:client_credentials|password|refresh_token|urn:)'
)
_SIGN_IN_PATH = re.compile(
    r"(?i)/(?:log_?-?in|sign_?-?in|sessions?|auth|authenticate|tokens?|csrf)(?:\.\w+)?/?$"
)


def issues_token(request: Request, response: Response | NoResponse) -> bool:
    """Return whether an exchange looks like the fetching of a token or of a session's cookie."""
    if isinstance(response, NoResponse) or request.method not in ("GET", "POST"):
        return False
    if not is_sign_in_path(request.path):
        # A resource may have a token among its fields, and any answer may renew a cookie.
        return request.method == "POST" and holds_token(response.body)
    in_headers = any(name == "set-cookie" or name.endswith("-token") for name in response.headers)
    # The whole body may be the token, which a stored answer has as a placeholder.
    is_bare = HASHED_PLACEHOLDER.fullmatch(response.body[:20].decode("latin-1").strip('"\n'))
    return bool(in_headers or is_bare or holds_token(response.body))


def asks_for_token(request: Request) -> bool:
    """Return whether a request is OAuth's token request, which may be sent live unasked."""
    return request.method == "POST" and bool(_GRANT.search(request.body))


def is_sign_in_path(path: str) -> bool:
    return bool(_SIGN_IN_PATH.search(path))


def holds_token(body: bytes) -> bool:
    return bool(_TOKEN_IN_BODY.search(body))
