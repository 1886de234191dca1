"""What other recorders put in a secret's place, and doing without what they masked."""

from __future__ import annotations

import re
from dataclasses import replace

from replayeval.core.http import Message, Request, Response

_MASK = re.compile(
    r"(?i)(?:bearer )?\W*(?:redacted|filtered|scrubbed|removed|hidden|masked|dummy|secret"
    r"|placeholder|testing|x+)\W*"
)
# What gives each API away in a response, and the path that then stands in for a masked one.
_PATHS_BY_ANSWER = {
    re.compile(rb'"object": ?"response"'): "/responses",
    re.compile(rb'"type": ?"message_start"|"stop_reason":'): "/messages",
    re.compile(rb'^\s*data: ?\{\s*"candidates"'): "/models/masked:streamGenerateContent?alt=sse",
    re.compile(rb'^\s*\[\s*\{\s*"candidates"'): "/models/masked:streamGenerateContent",
    re.compile(rb'"(?:candidates|promptFeedback)":'): "/models/masked:generateContent",
    re.compile(rb"\x0cmessageStart"): "/model/masked/converse-stream",
    re.compile(rb'"stopReason":'): "/model/masked/converse",
    re.compile(rb'"done": ?(?:true|false)'): "/api/chat",
}


def is_mask(text: str) -> bool:
    return bool(_MASK.fullmatch(text))


def unmasked(message: Message) -> Message:
    """Drop masked headers. Taken for secrets, their values would rewrite ordinary text."""
    headers = {name: value for name, value in message.headers.items() if not is_mask(value)}
    return replace(message, headers=headers)


def likely_url(request: Request, response: Response) -> str:
    """Return a URL for an exchange whose own was masked, with a model API's path if it is one."""
    path = next((p for sign, p in _PATHS_BY_ANSWER.items() if sign.search(response.body)), "")
    if not path and "anthropic-version" in request.headers:
        path = "/messages"
    elif not path:
        path = "/chat/completions" if b'"messages"' in request.body else "/"
    return f"http://masked.invalid{path}"
