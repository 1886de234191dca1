"""What makes a value fit to store: no secrets, and no URL that differs between machines."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace

from replayeval.core.http import NoResponse, Request, Response
from replayeval.core.jsontext import Json
from replayeval.core.redaction import Message, Redactor
from replayeval.service.state import Address


class Aliases:
    """Replaces whole URLs, or their beginnings, by others."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self._names = {old: new for old, new in names.items() if old != new}
        longest_first = sorted(self._names, key=len, reverse=True)
        self._pattern = re.compile(
            f"(?:{'|'.join(map(re.escape, longest_first))})" r"(?![\w-]|[.:]\w)"
        )

    def inverse(self) -> Aliases:
        return Aliases({new: old for old, new in reversed(self._names.items())})

    def text(self, text: str) -> str:
        if self._names and "://" in text:
            return self._pattern.sub(lambda match: self._names[match[0]], text)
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
        if not self._names:
            return message
        body = self.text(message.body.decode("latin-1")).encode("latin-1", "replace")
        message = replace(message, headers=self.value(dict(message.headers)), body=body)
        return (
            replace(message, url=self.text(message.url))
            if isinstance(message, Request)
            else message
        )


class Scrubber:
    def __init__(self, redactor: Redactor, hide: Aliases, reveal: Aliases | None = None) -> None:
        self.redactor, self.hide = redactor, hide
        self._reveal = reveal or hide.inverse()

    def for_one_run(self) -> Scrubber:
        """Return a copy, so that what one case stores never depends on which others ran."""
        return Scrubber(self.redactor.copy(), self.hide, self._reveal)

    def value(self, value: Json) -> Json:
        return self.redactor.scrub(self.hide.value(value))

    def text(self, text: str) -> str:
        return self.redactor.scrub_text(self.hide.text(text))

    def state(self, state: Mapping[Address, Json]) -> dict[Address, Json]:
        self.redactor.notice(list(state.values()))
        return {
            Address(address.kind, tuple(map(self.text, address.keys))): self.value(value)
            for address, value in state.items()
        }

    def request(self, request: Request) -> Request:
        return self.redactor.scrub_http(self.hide.http(request))

    def response(self, response: Response | NoResponse) -> Response | NoResponse:
        if isinstance(response, NoResponse):
            return response
        return self.redactor.scrub_http(self.hide.http(response))

    def revealed(self, response: Response | NoResponse) -> Response | NoResponse:
        """Return a stored answer with this machine's URLs in it. Secrets stay placeholders."""
        return response if isinstance(response, NoResponse) else self._reveal.http(response)
