"""urllib.request. Its redirects, cookies and authentication all happen above `do_open`."""

from __future__ import annotations

import copy
import http.client
from typing import Any

from replayeval.traffic.clients.http_client import parsed_response, timeout_seconds, upstream_of
from replayeval.traffic.delivery import deliver
from replayeval.traffic.messages import WireRequest, plain_url, whole_body
from replayeval.traffic.patching import Method, wrap
from replayeval.traffic.reply import Unanswered
from replayeval.traffic.scope import scope_for
from replayeval.traffic.upstream import Overrides, Upstream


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
        sent = WireRequest.of(method, url, headers.items(), whole_body(req.data))

        def send(outgoing: WireRequest, overrides: Overrides) -> Upstream:
            if overrides.tls and "context" in options:
                options["context"] = overrides.tls.context
            native = _native_request(req, outgoing, overrides)
            return upstream_of(original(handler, http_class, native, **options))

        try:
            reply = deliver(scope.handler(sent.plain), sent, scope, send)
            response: Any = parsed_response(method, reply)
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
    target.encode("ascii")  # This raises the error that `http.client` would.


def _native_request(req: Any, outgoing: WireRequest, overrides: Overrides) -> Any:
    native = copy.copy(req)
    native.method = outgoing.method
    # A proxy is sent the whole URL.
    native.selector = outgoing.url if req.has_proxy() else outgoing.target
    native.headers, native.unredirected_hdrs = {}, {}
    if req.data is not None or outgoing.body:
        native.data = outgoing.body
    native.unredirected_hdrs = {name.capitalize(): value for name, value in outgoing.headers}
    native.timeout = overrides.shortened(timeout_seconds(req.timeout))
    return native
