"""Replacing URLs that differ between machines by names that do not.

With `http://localhost:80` named `http://shop.invalid`, `http://localhost:80/a` becomes
`http://shop.invalid/a`. `http://localhost:8080` is another URL, and is left alone.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace

from replayeval.core.http import Message, Request, Response
from replayeval.core.jsontext import Json

_ESCAPED_START = r":\/\/"


def reserved_url(name: str) -> str:
    """Return a URL that names something and can never resolve. Stored in files."""
    return f"http://{re.sub(r'[^a-z0-9]+', '-', name.lower()).strip('-')}.invalid"


class Aliases:
    """Replaces whole URLs, or their beginnings, by others."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self._names = {old: new for old, new in names.items() if old != new}
        # PHP, among others, writes `/` as `\/` in JSON.
        escaped = {_escaped(old): _escaped(new) for old, new in self._names.items()}
        self._spellings = {**escaped, **self._names}
        longest_first = sorted(self._spellings, key=len, reverse=True)
        self._pattern = re.compile(
            f"(?:{'|'.join(map(re.escape, longest_first))})" r"(?![\w-]|[.:]\w)"
        )

    def inverse(self) -> Aliases:
        return Aliases({new: old for old, new in reversed(self._names.items())})

    def text(self, text: str) -> str:
        if self._names and ("://" in text or _ESCAPED_START in text):
            return self._pattern.sub(lambda match: self._spellings[match[0]], text)
        return text

    def value(self, value: Json) -> Json:
        if not self._names:
            return value
        if isinstance(value, dict):
            return {key: self.value(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.value(item) for item in value]
        return self.text(value) if isinstance(value, str) else value

    def http(self, message: Message) -> Message:
        if not self._names or not _holds_url(message):
            return message
        body = self.text(message.body.decode("latin-1")).encode("latin-1", "replace")
        message = replace(message, headers=self.value(dict(message.headers)), body=body)
        if isinstance(message, Request):
            return replace(message, url=self.text(message.url))
        return message


def _escaped(url: str) -> str:
    return url.replace("/", "\\/")


def _holds_url(message: Request | Response) -> bool:
    url = message.url if isinstance(message, Request) else ""
    in_body = b"://" in message.body or _ESCAPED_START.encode() in message.body
    return in_body or "://" in " ".join([url, *message.headers.values()])
