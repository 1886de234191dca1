"""What an adapter sends its own requests through."""

from __future__ import annotations

import abc
import contextlib
import time
from collections.abc import Mapping
from contextlib import AbstractContextManager
from types import MappingProxyType

from replayeval.adapters.errors import Refused
from replayeval.core.diff import MISSING
from replayeval.core.http import JSON_TYPE, Request, Response
from replayeval.core.jsontext import Json, dump_bytes

LAG_PAUSES = (0, 0.02, 0.05, 0.1, 0.1, 0.2, 0.3, 0.5, 0.7)
"""Seconds before each read that waits for a write to show."""


class Client(abc.ABC):
    """Sends requests to one service, with the suite's `headers`, `auth` and `tls`.

    URLs are relative to the service's `url`. A read is tried again after passing trouble. A write
    is sent once, and replayeval repeats the whole operation if it turns out to have had no effect.
    """

    service: str = "service"
    """The service's name in the suite, for messages."""
    headers: Mapping[str, str] = MappingProxyType({})
    """The headers that are added to every request, by lower-case name."""

    @abc.abstractmethod
    def send(self, request: Request) -> Response:
        """Return the answer. An outage raises an error that adapters need not catch."""

    def request(
        self,
        method: str,
        url: str,
        *,
        json: Json = MISSING,
        body: bytes = b"",
        headers: Mapping[str, str] = MappingProxyType({}),
    ) -> Response:
        sent = {name.lower(): value for name, value in headers.items()}
        if json is not MISSING:
            sent, body = {"content-type": JSON_TYPE, **sent}, dump_bytes(json)
        return self.send(Request(method, url, sent, body))

    def send_as_is(self, request: Request) -> Response:
        """Send a read with its own headers alone, to see what its sender would see."""
        return self.send(request)

    def get(self, url: str) -> Response:
        return self.send(Request("GET", url))

    def require_ok(self, response: Response) -> Response:
        """Return the latest answer if its status is 2xx, and otherwise raise `Refused`."""
        if not response.ok:
            raise Refused(self.describe(response))
        return response

    def describe(self, response: Response) -> str:
        """Return the latest request and its answer as one line, without secrets."""
        return f"the service answered {response.status}"

    def relative(self, link: str, source: str) -> str | None:
        """Return a link from the answer to `source` as a URL under the service, if it is one."""
        return link if link.startswith("/") else None

    def pause(self, seconds: float) -> None:
        """Wait for the real service to catch up."""
        time.sleep(seconds)

    def off_the_record(self) -> AbstractContextManager[None]:
        """Keep the block's requests out of the evidence that the mock learns from."""
        return contextlib.nullcontext()
