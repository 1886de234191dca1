"""Requests to one live service, and the history of them."""

from __future__ import annotations

import contextlib
import math
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias
from urllib.parse import urljoin, urlsplit

from replayeval.adapters.adapter import Adapter
from replayeval.adapters.bodies import json_in
from replayeval.adapters.client import Client
from replayeval.adapters.errors import TooLarge, Unavailable, Unreachable
from replayeval.core.compression import BodyTooLarge, DamagedBody, Decoder
from replayeval.core.diff import show
from replayeval.core.errors import UsageError
from replayeval.core.http import (
    FRAMING,
    READ_METHODS,
    Exchange,
    NoResponse,
    Request,
    Response,
    Send,
    media_type,
)
from replayeval.core.secrets.redaction import Redactor
from replayeval.live.connection import Connection
from replayeval.traffic.scope import unintercepted
from replayeval.traffic.upstream import TlsFiles

if TYPE_CHECKING:
    import httpx

Reply: TypeAlias = Response | NoResponse

PAUSES = (0.0, 0.05, 0.25, 1.0)
"""Seconds before each try of one of replayeval's own requests."""

LONGEST_PAUSE = 10.0
_EVENT_STREAM = "text/event-stream"
_USUAL_HEADERS = {"accept": "application/json, */*;q=0.5", "user-agent": "replayeval"}
_SET_BY_CLIENT = frozenset(
    {"host", "content-length", "transfer-encoding", "connection", "accept-encoding", "expect"}
)


def is_transient(response: Reply) -> bool:
    """Return whether the same request might get a proper answer later."""
    if isinstance(response, NoResponse):
        return True
    is_server_error = response.status >= 500 and response.status != 501  # 501 never passes.
    return response.cut or response.status in (408, 429) or is_server_error


def pause(seconds: float, after: Response | NoResponse | None = None) -> None:
    """Wait before a retry, for longer if the last answer asked for that."""
    asked = after.headers.get("retry-after", "") if isinstance(after, Response) else ""
    if asked.isdecimal():
        seconds = max(seconds, int(asked))
    time.sleep(min(seconds, LONGEST_PAUSE))


class Wire(Client):
    """The client that an adapter is given. It also carries the agent's requests.

    replayeval's own requests go through `send` and `send_once`, which add the suite's credentials.
    The agent's go through `forward`, which adds nothing, so that it gets the access that it would
    have had.
    """

    def __init__(self, connection: Connection, adapter: Adapter) -> None:
        self.connection, self._adapter = connection, adapter
        self.service = connection.name
        self.headers = {name.lower(): value for name, value in connection.headers.items()}
        self.history: list[Exchange] = []
        """The exchanges that are evidence of how the service behaves."""
        self.writes: list[tuple[Request, Reply]] = []
        """Our own writes since the tracker last emptied this."""
        self.requests_left: float = math.inf
        """The census sets this, so that it ends however large the service is."""
        self._latest = Request("GET", "/")
        """The request that an error message is about."""
        self._remembered: dict[str, Response] | None = None
        self._signed_headers: Mapping[str, str] = {}
        """The latest headers as `auth` left them, which messages must not quote."""
        self._last_failure = ""

    def close(self) -> None:
        # The client is made on first use, and asking for it here would make one.
        if "_client" in self.__dict__:
            self._client.close()

    def forward(self, request: Request, send: Send | None = None) -> Reply:
        """Send someone else's request once, as it is, through its own client if it has one."""
        if send is None:
            return self._add_to_history(
                request, self._transfer(request, self.connection.base + request.url)
            )
        try:
            return self._add_to_history(request, send(request))
        except BodyTooLarge as error:
            return self._too_large(request, error)

    def send_once(self, request: Request) -> Reply:
        """Send a request of our own, with the connection's credentials."""
        response = self._send_signed(request)
        if moved := self._other_spelling(request, response):
            request = Request(request.method, moved, request.headers, request.body)
            response = self._send_signed(request)
        return self._add_to_history(request, response)

    def send(self, request: Request) -> Response:
        if self._is_read(request):
            return self._read(request)
        self._latest = request
        response = self.send_once(request)
        self.writes.append((request, response))
        return self._usable(response)

    def send_as_is(self, request: Request) -> Response:
        return self._retried(request, self.forward)

    def pause(self, seconds: float) -> None:
        pause(seconds)

    @contextlib.contextmanager
    def off_the_record(self) -> Iterator[None]:
        length = len(self.history)
        try:
            yield
        finally:
            del self.history[length:]

    @contextlib.contextmanager
    def remembering(self) -> Iterator[None]:
        """Send each read only once in a block that writes nothing."""
        self._remembered = {}
        try:
            yield
        finally:
            self._remembered = None

    def _read(self, request: Request) -> Response:
        if self._remembered is None:
            return self._retried(request, self.send_once)
        key = repr(request)
        if key in self._remembered:
            self._latest = request
            self._add_to_history(request, self._remembered[key])
        else:
            self._remembered[key] = self._retried(request, self.send_once)
        return self._remembered[key]

    def _is_read(self, request: Request) -> bool:
        meaning = self._adapter.meaning(request)
        return request.method in READ_METHODS if meaning is None else meaning.is_read

    def _retried(self, request: Request, send: Callable[[Request], Reply]) -> Response:
        """Send a read, and again after passing trouble. Raises `Unavailable` if that lasts."""
        self.requests_left -= 1
        if self.requests_left < 0:
            raise TooLarge("it takes too many requests")
        self._latest = request
        response: Reply = NoResponse("dropped")
        timeouts = 0
        for seconds in PAUSES:
            pause(seconds, response)
            deadline = time.monotonic() + self.connection.timeout
            response = send(request)
            # A body that stalls costs as much time as an answer that never begins.
            if response == NoResponse("timeout") or time.monotonic() >= deadline:
                timeouts += 1
            if not is_transient(response) or timeouts == 2 or _is_open_stream(response):
                break
        return self._usable(response)

    def _usable(self, response: Reply) -> Response:
        if isinstance(response, NoResponse):
            raise Unreachable(self._describe_safely(response))
        if is_transient(response):
            raise Unavailable(self._describe_safely(response))
        return response

    def relative(self, link: str, source: str) -> str | None:
        """Return a link as a URL under the service. Its host is never used: proxies garble it."""
        target = urlsplit(urljoin(self.connection.base + source, link))
        prefix = urlsplit(self.connection.base).path
        if not target.path.startswith(prefix + "/"):
            return None
        return target.path.removeprefix(prefix) + (f"?{target.query}" if target.query else "")

    def describe(self, response: Response) -> str:
        line = self._describe_safely(response)
        if response.status in (401, 403) and self._is_read(self._latest):
            line += f"\n  replayeval's own requests use the `headers` under services.{self.service}"
            line += ", and its `auth`."
        return line

    def _describe_safely(self, response: Reply) -> str:
        """Return the latest request and its answer as a line that is safe to show."""
        request, redactor = self._latest, Redactor(fields=self.connection.secret)
        for headers in (self.headers, self._signed_headers):
            redactor.notice_http(Request("GET", self.connection.url, headers))
        redactor.notice_http(request)
        if not isinstance(response, Response):
            return redactor.scrub_text(f"{request} got no answer ({self._last_failure})")
        if _is_open_stream(response):
            return redactor.scrub_text(f"{request} answered with an event stream")
        body = f" {show(redactor.scrub(json_in(response)), 240)}" if response.body else ""
        return redactor.scrub_text(f"{request} answered {response.status}") + body

    @cached_property
    def _client(self) -> httpx.Client:
        import httpx

        connection = self.connection
        try:
            context = TlsFiles(connection.verify, connection.cert).context
        except OSError as error:
            raise UsageError(f'the TLS files of service "{connection.name}": {error}') from None
        uds = connection.socket
        transport = httpx.HTTPTransport(verify=context, uds=uds) if uds else None
        return httpx.Client(verify=context, timeout=connection.timeout, transport=transport)

    def _send_signed(self, request: Request) -> Reply:
        base, _, query = self.connection.url.partition("?")
        url = base.rstrip("/") + request.url
        if query:
            url += ("&" if "?" in request.url else "?") + query
        headers = {**_USUAL_HEADERS, **self.headers, **request.headers}
        with unintercepted():  # Signing may have to fetch credentials.
            signed = self._adapter.sign(Request(request.method, url, headers, request.body))
        # A read of our own wants a document, and waiting for the end of a feed would not bring one.
        skip_events = request.method == "GET" and _EVENT_STREAM not in headers["accept"]
        return self._transfer(
            replace(signed, url=request.url), signed.url, self.connection.auth, skip_events
        )

    def _other_spelling(self, request: Request, response: Reply) -> str | None:
        """Return where a redirect leads, if all it does is add or drop a final slash."""
        follows = (307, 308, 301, 302) if request.method == "GET" else (307, 308)
        if isinstance(response, NoResponse) or response.status not in follows:
            return None
        moved = self.relative(response.headers.get("location", ""), request.url) or ""
        return moved if moved.partition("?")[0].rstrip("/") == request.path.rstrip("/") else None

    def _add_to_history(self, request: Request, response: Reply) -> Reply:
        if isinstance(response, Response) and not is_transient(response):
            self.history.append(Exchange(request, response))
        return response

    def _transfer(
        self, request: Request, url: str, auth: httpx.Auth | None = None, skip_events: bool = False
    ) -> Reply:
        """Send a request to an absolute URL, once. A failure of the network is a `NoResponse`."""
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
                response = self._send_with_auth(outgoing, auth)
                return _received(response, time.monotonic() + self.connection.timeout, skip_events)
        except BodyTooLarge as error:
            return self._too_large(request, error)
        except (httpx.RequestError, httpx.InvalidURL) as error:
            # A protocol error's text can quote a header, and so a credential.
            quotable = isinstance(error, httpx.NetworkError) and str(error)
            self._last_failure = quotable or type(error).__name__
            return NoResponse("timeout" if isinstance(error, httpx.TimeoutException) else "dropped")

    def _send_with_auth(self, request: httpx.Request, auth: httpx.Auth | None) -> httpx.Response:
        import httpx

        try:
            response = self._client.send(request, stream=True, auth=auth)
        except (httpx.RequestError, UsageError):
            raise
        except Exception as error:
            if auth is None:
                raise
            # The user's code raised it, and its text may quote the credentials that it sent.
            status = getattr(getattr(error, "response", None), "status_code", None)
            cause = f"signing in was answered with {status}" if status else type(error).__name__
            raise Unreachable(f"the `auth` of services.{self.service} failed: {cause}") from None
        self._signed_headers = dict(response.request.headers)
        return response

    def _too_large(self, request: Request, error: BodyTooLarge) -> NoResponse:
        if self._is_read(request):
            raise TooLarge(f"the answer to {request.method} {request.path} {error}") from None
        self._last_failure = f"its answer {error}"
        return NoResponse("dropped")  # A write is settled as any other without an answer.


def _is_open_stream(response: Reply) -> bool:
    if isinstance(response, NoResponse):
        return False
    return response.cut and media_type(response.headers) == _EVENT_STREAM


def _received(response: httpx.Response, deadline: float, skip_events: bool) -> Response:
    """Read an answer's body, and cut it at the deadline: one without end would hold up undo."""
    import httpx

    headers = {name: value for name, value in response.headers.items() if name not in FRAMING}
    if response.is_stream_consumed:  # An `auth` that looks at answers has read it already.
        return Response(response.status_code, headers, response.content)
    if skip_events and media_type(headers) == _EVENT_STREAM:
        response.close()
        return Response(response.status_code, headers, b"", cut=True)
    body = bytearray()
    decoder = Decoder(response.headers.get("content-encoding", ""))
    cut = False
    try:
        for chunk in response.iter_raw():
            body += decoder.feed(chunk)
            if time.monotonic() > deadline:
                cut = True
                break
        body += decoder.feed(b"", last=True)
    except (httpx.RequestError, DamagedBody):
        cut = True
    finally:
        response.close()
    return Response(response.status_code, headers, bytes(body), cut)
