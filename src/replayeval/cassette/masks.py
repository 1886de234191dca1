"""What other recorders put in a secret's place, and doing without what they masked."""

from __future__ import annotations

import re
from dataclasses import replace

from replayeval.core.http import Message, Request, Response

_MASK = re.compile(
    r"(?i)(?:bearer )?\W*(?:redacted|filtered|scrubbed|removed|hidden|masked|dummy|secret"
    r"|placeholder|testing|x+)\W*"
)
_ANTHROPIC_ANSWER = re.compile(rb'"type": ?"message_start"|"stop_reason":')
_RESPONSES_ANSWER = re.compile(rb'"object": ?"response"')


def is_mask(text: str) -> bool:
    return bool(_MASK.fullmatch(text))


def unmasked(message: Message) -> Message:
    """Drop masked headers. Taken for secrets, their values would rewrite ordinary text."""
    headers = {name: value for name, value in message.headers.items() if not is_mask(value)}
    return replace(message, headers=headers)


def likely_url(request: Request, response: Response) -> str:
    """Return a URL for an exchange whose own was masked, with a model API's path if it is one."""
    path = "/"
    if _RESPONSES_ANSWER.search(response.body):
        path = "/responses"
    elif "anthropic-version" in request.headers or _ANTHROPIC_ANSWER.search(response.body):
        path = "/messages"
    elif b'"messages"' in request.body:
        path = "/chat/completions"
    return f"http://masked.invalid{path}"
