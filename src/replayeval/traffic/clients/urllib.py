"""urllib.request. Its redirects, cookies and authentication all happen above `do_open`."""

from __future__ import annotations

import http.client
import socket
from collections.abc import Iterator
from typing import Any

from replayeval.core.compression import decodable
from replayeval.traffic.clients.http_client import parsed_response
from replayeval.traffic.messages import plain_request, plain_url, whole_body
from replayeval.traffic.patching import Method, wrap
from replayeval.traffic.relay import Upstream, deliver
from replayeval.traffic.reply import Unanswered
from replayeval.traffic.scope import scope_for


def patch(urllib_request: Any) -> None:
    wrap(urllib_request.AbstractHTTPHandler, "do_open")(_intercepting)


def _intercepting(original: Method) -> Method:
    def do_open(handler: Any, http_class: Any, req: Any, **options: Any) -> Any:
        method, url = req.get_method(), plain_url(req.full_url)
        scope = scope_for(method, url)
        if scope is None:
            return original(handler, http_class, req, **options)
        _check_target(req.selector)
        headers = {**req.headers, **req.unredirected_hdrs}
        body = whole_body(req.data)
        plain = plain_request(method, url, headers.items(), body)

        def send() -> Upstream:
            if req.data is not None:
                req._data = body  # A file is spent by now. The setter would drop Content-Length.
            if offer := req.headers.get("Accept-encoding"):
                req.add_header("Accept-encoding", decodable(offer))
            return _upstream(original(handler, http_class, req, **options))

        try:
            response: Any = parsed_response(
                method, deliver(scope.handler(plain), plain, scope, send)
            )
        except Unanswered as failure:
            kind = TimeoutError if failure.timed_out else http.client.RemoteDisconnected
            raise kind(str(failure)) from failure.__cause__
        response.url, response.msg = req.get_full_url(), response.reason
        return response

    return do_open


def _check_target(target: str) -> None:
    """urllib escapes nothing. A tool that forgets to must fail here as it does in production."""
    if any(character <= " " or character == "\x7f" for character in target):
        raise http.client.InvalidURL(f"URL can't contain control characters. {target!r}")
    target.encode("ascii")


def _upstream(response: Any) -> Upstream:
    def chunks() -> Iterator[bytes]:
        while chunk := response.read1(65536):
            yield chunk
        if response.length:
            raise http.client.IncompleteRead(b"", response.length)

    def interrupt() -> None:
        response.fp.raw._sock.shutdown(socket.SHUT_RDWR)

    return Upstream(response.status, response.headers.items(), chunks(), response.close, interrupt)
