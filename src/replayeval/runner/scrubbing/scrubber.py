"""What makes a value fit to store: no secrets, and no URL that differs between machines."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from replayeval.core.aliases import Aliases
from replayeval.core.http import NoResponse, Request, Response
from replayeval.core.http_format import kept_response
from replayeval.core.jsontext import Json
from replayeval.core.secrets.redaction import Redactor
from replayeval.providers.calls import ModelCall
from replayeval.providers.streams import with_aliases
from replayeval.runner.routing.tokens import dated
from replayeval.service.state import Address

_LABEL = "$name"


class Scrubber:
    """Swaps this machine's URLs for their aliases in `hide`, and then replaces secrets.

    A live answer is only noticed when it arrives, by `kept` or `replayable`. It is scrubbed when
    the run is stored, by which time all of the run's secrets are known.
    """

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
        self.notice_state(state)
        scrubbed = {}
        for address, document in state.items():
            keys = tuple(map(self.text, address.keys))
            scrubbed[Address(address.kind, keys)] = self._document(address, document)
        return scrubbed

    def notice_state(self, state: Mapping[Address, Json]) -> None:
        self.redactor.spare(key for address in state for key in address.keys)
        for address, document in state.items():
            self.redactor.notice(_labelled(address, document))

    def _document(self, address: Address, document: Json) -> Json:
        scrubbed = self.value(_labelled(address, document))
        if isinstance(scrubbed, dict):
            return {key: value for key, value in scrubbed.items() if key != _LABEL}
        return scrubbed

    def request(self, request: Request) -> Request:
        return self.redactor.scrub_http(self.hide.http(request))

    def response(self, response: Response | NoResponse) -> Response | NoResponse:
        if isinstance(response, NoResponse):
            return response
        return self.redactor.scrub_http(self.hide.http(response))

    def kept(self, response: Response | NoResponse) -> Response | NoResponse:
        """Return a model's answer as it is to be stored, noticing the secrets in its headers."""
        if isinstance(response, NoResponse):
            return response
        self.redactor.notice_http(response)
        return kept_response(response)

    def replayable(self, response: Response | NoResponse) -> Response | NoResponse:
        """Return a live answer as it is to be stored, whole, noticing its secrets."""
        if isinstance(response, NoResponse):
            return response
        self.redactor.notice_http(response)
        return dated(response)

    def revealed(self, response: Response | NoResponse) -> Response | NoResponse:
        """Return a stored answer with this machine's URLs in it. Secrets stay placeholders."""
        return response if isinstance(response, NoResponse) else self._reveal.http(response)

    def revealed_call(self, call: ModelCall) -> ModelCall:
        """The same for a model call, which keeps its parsed reply if there is no URL in it."""
        if isinstance(call.response, NoResponse):
            return call
        response = with_aliases(call.api, call.response, self._reveal)
        return call if response is call.response else replace(call, response=response)


def _labelled(address: Address, document: Json) -> Json:
    """Return a document with its name as a further field, by which its `value` is judged.

    In a key-value store the address is the name of the value, as in `kv/app/db_password`.
    """
    if isinstance(document, dict) and "value" in document and address.keys:
        return {**document, _LABEL: address.keys[-1]}
    return document
