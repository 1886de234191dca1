"""Recognising a sign-in, which is sent as a write and is only a read."""

from __future__ import annotations

import re

from replayeval.core.http import NoResponse, Request, Response

_ISSUED_TOKEN = re.compile(rb'(?i)"(?:(?:access|auth|id|session|client)_?)?(?:token|jwt)"\s*:\s*"')


def issues_token(request: Request, response: Response | NoResponse) -> bool:
    """Return whether a POST was answered with a token."""
    if request.method != "POST" or isinstance(response, NoResponse):
        return False
    return _ISSUED_TOKEN.search(response.body) is not None
