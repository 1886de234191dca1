"""Requests to one live service, and the history of them."""

from __future__ import annotations

import ssl
import time
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING
from urllib.parse import urljoin, urlsplit

from replayeval.core.compression import BodyTooLarge, DamagedBody, Decoder
from replayeval.core.diff import show
from replayeval.core.errors import UsageError
from replayeval.core.http import FRAMING, Exchange, NoResponse, Request, Response
from replayeval.core.redaction import Redactor
from replayeval.live.bodies import json_in
from replayeval.live.connection import Connection
from replayeval.live.errors import TooLarge, Unavailable, Unreachable
from replayeval.traffic.scope import unintercepted

if TYPE_CHECKING:
    import httpx

PAUSES = (0.0, 0.05, 0.25, 1.0)
"""Seconds before each try of one of replayeval's own requests."""

LONGEST_PAUSE = 10.0
_SET_BY_CLIENT = frozenset(
    {"host", "content-length", "transfer-encoding", "connection", "accept-encoding", "expect"}
)


def is_transient(response: Response | NoResponse) -> bool:
    """Whether the same request might get a proper answer later."""
    if isinstance(response, NoResponse):
        return True
    return response.cut or response.status in (408, 429) or 500 <= response.status != 501


def pause(seconds: float, after: Response | NoResponse | None = None) -> None:
    """Wait before a retry, for longer if the last answer asked for that."""
    asked = after.headers.get("retry-after", "") if isinstance(after, Response) else ""
    time.sleep(min(max(seconds, int(asked) if asked.isdecimal() else 0), LONGEST_PAUSE))


class Wire:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.history: list[Exchange] = []
        self._last_failure = ""

    def close(self) -> None:
        if "_client" in self.__dict__:
            self._client.close()

    def forward(self, request: Request) -> Response | NoResponse:
        """Send someone else's request once, exactly as it is."""
        return self._kept(request, self._transfer(request, self.connection.base + request.url))

    def send(self, request: Request) -> Response | NoResponse:
        """Send a request of our own once, with the connection's credentials."""
        response = self._signed(request)
        if moved := self._other_spelling(request, response):
            request = Request(request.method, moved, request.headers, request.body)
            response = self._signed(request)
        return self._kept(request, response)

    def get(self, url: str) -> Response:
        """Read, trying again after passing trouble. Raises `Unavailable` if it does not pass."""
        request = Request("GET", url)
        response = None
        timeouts = 0
        for seconds in PAUSES:
            pause(seconds, response)
            response = self.send(request)
            if isinstance(response, Response) and not is_transient(response):
                return response
            if (timeouts := timeouts + (response == NoResponse("timeout"))) == 2:
                break
        failure = Unreachable if isinstance(response, NoResponse) else Unavailable
        raise failure(self.describe(request, response))

    def relative(self, link: str, source: str) -> str | None:
        """Return a link as a URL under the service. Its host is never used: proxies garble it."""
        target = urlsplit(urljoin(self.connection.base + source, link))
        prefix = urlsplit(self.connection.base).path
        if not target.path.startswith(prefix + "/"):
            return None
        return target.path.removeprefix(prefix) + (f"?{target.query}" if target.query else "")

    def describe(self, request: Request, response: Response | NoResponse | None) -> str:
        """Return one exchange as a line that is safe to show."""
        redactor = Redactor(fields=self.connection.secret)
        redactor.notice_http(Request("GET", self.connection.url, self._headers))
        redactor.notice_http(request)
        if not isinstance(response, Response):
            return redactor.scrub_text(f"{request} got no answer ({self._last_failure})")
        body = f" {show(redactor.scrub(json_in(response)), 240)}" if response.body else ""
        return redactor.scrub_text(f"{request} answered {response.status}") + body

    @cached_property
    def _headers(self) -> dict[str, str]:
        headers = {"accept": "application/json, */*;q=0.5", "user-agent": "replayeval"}
        return headers | {name.lower(): value for name, value in self.connection.headers.items()}

    @cached_property
    def _client(self) -> httpx.Client:
        import httpx

        connection = self.connection
        try:
            return httpx.Client(verify=_tls(connection.verify, connection.cert))
        except OSError as error:
            raise UsageError(f'the TLS files of service "{connection.name}": {error}') from None

    def _signed(self, request: Request) -> Response | NoResponse:
        base, _, query = self.connection.url.partition("?")
        url = base.rstrip("/") + request.url
        if query:
            url += ("&" if "?" in request.url else "?") + query
        headers = {**self._headers, **request.headers}
        return self._transfer(Request(request.method, request.url, headers, request.body), url)

    def _other_spelling(self, request: Request, response: Response | NoResponse) -> str | None:
        """Return where a redirect leads, if all it does is add or drop a final slash."""
        follows = (307, 308, 301, 302) if request.method == "GET" else (307, 308)
        if isinstance(response, NoResponse) or response.status not in follows:
            return None
        moved = self.relative(response.headers.get("location", ""), request.url) or ""
        return moved if moved.partition("?")[0].rstrip("/") == request.path.rstrip("/") else None

    def _kept(self, request: Request, response: Response | NoResponse) -> Response | NoResponse:
        if isinstance(response, Response) and not is_transient(response):
            self.history.append(Exchange(request, response))
        return response

    def _transfer(self, request: Request, url: str) -> Response | NoResponse:
        import httpx

        headers = {
            name: value.encode("utf-8", "surrogateescape")
            for name, value in request.headers.items()
            if name not in _SET_BY_CLIENT
        }
        timeout = {"timeout": httpx.Timeout(self.connection.timeout).as_dict()}
        try:
            # Not built by the client, whose cookie jar would mix our identity with the agent's.
            outgoing = httpx.Request(
                request.method,
                url,
                headers=[(name.encode(), value) for name, value in headers.items()],
                content=request.body,
                extensions=timeout,
            )
            with unintercepted():
                response = self._client.send(outgoing, stream=True)
                return _received(response, time.monotonic() + self.connection.timeout)
        except BodyTooLarge as error:
            if request.method == "GET":
                raise TooLarge(f"the answer to GET {request.path} {error}") from None
            self._last_failure = f"its answer {error}"
            return NoResponse("dropped")  # A write is settled as any other without an answer.
        except (httpx.RequestError, httpx.InvalidURL) as error:
            # A protocol error's text can quote a header, and so a credential.
            quotable = isinstance(error, httpx.NetworkError) and str(error)
            self._last_failure = quotable or type(error).__name__
            return NoResponse("timeout" if isinstance(error, httpx.TimeoutException) else "dropped")


def _received(response: httpx.Response, deadline: float) -> Response:
    """A body that never ends is cut, or it would keep undo waiting."""
    import httpx

    body = bytearray()
    decoder = Decoder(response.headers.get("content-encoding", ""))
    cut = False
    try:
        for chunk in response.iter_raw():
            body += decoder.feed(chunk)
            if cut := time.monotonic() > deadline:
                break
        body += decoder.feed(b"", last=True)
    except (httpx.RequestError, DamagedBody):
        cut = True
    finally:
        response.close()
    headers = {name: value for name, value in response.headers.items() if name not in FRAMING}
    return Response(response.status_code, headers, bytes(body), cut)


@lru_cache(maxsize=16)
def _tls(verify: bool | str, cert: str | None) -> ssl.SSLContext:
    import httpx

    if isinstance(verify, str):
        context = ssl.create_default_context(cafile=verify)
    else:
        context = httpx.create_ssl_context(verify=verify)
    if cert:
        context.load_cert_chain(cert)
    return context
