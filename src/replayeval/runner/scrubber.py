"""What makes a value fit to store: no secrets, and no URL that differs between machines."""

from __future__ import annotations

from collections.abc import Mapping

from replayeval.core.aliases import Aliases
from replayeval.core.http import NoResponse, Request, Response
from replayeval.core.http_format import kept_response
from replayeval.core.jsontext import Json
from replayeval.core.redaction import Redactor
from replayeval.service.state import Address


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
        if self.redactor.is_plainly_clean(list(state.items())):
            return dict(state)  # A URL would not be plainly clean either.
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

    def kept(
        self, response: Response | NoResponse, also: frozenset[str] = frozenset()
    ) -> Response | NoResponse:
        """Return a live answer without the headers that are not stored, noticing their secrets."""
        if isinstance(response, NoResponse):
            return response
        self.redactor.notice_http(response)
        return kept_response(response, also)

    def revealed(self, response: Response | NoResponse) -> Response | NoResponse:
        """Return a stored answer with this machine's URLs in it. Secrets stay placeholders."""
        return response if isinstance(response, NoResponse) else self._reveal.http(response)
