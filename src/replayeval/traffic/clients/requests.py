"""requests. Its redirects, cookies and authentication happen above `HTTPAdapter.send`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from http.client import RemoteDisconnected
from typing import Any

import requests
import urllib3
from urllib3.exceptions import MaxRetryError, ProtocolError, ReadTimeoutError

from replayeval.core.compression import decodable
from replayeval.traffic.clients.http_client import parsed_response
from replayeval.traffic.messages import plain_request, plain_url, whole_body
from replayeval.traffic.patching import Method, wrap
from replayeval.traffic.relay import Upstream, deliver
from replayeval.traffic.reply import Unanswered
from replayeval.traffic.scope import scope_for

# urllib3's messages quote the pool, and a real one would name a host that differs on replay.
_POOL: Any = "HTTPConnectionPool"


def patch(library: Any) -> None:
    wrap(library.adapters.HTTPAdapter, "send")(_intercepting)


def _intercepting(original: Method) -> Method:
    def send(adapter: Any, request: Any, *args: Any, **options: Any) -> Any:
        url = plain_url(request.url)
        if (scope := scope_for(request.method, url)) is None:
            return original(adapter, request, *args, **options)
        body = whole_body(request.body)
        plain = plain_request(request.method, url, request.headers.items(), body)

        def forward() -> Upstream:
            real = original(_without_retries(adapter), _sendable(request, body), *args, **options)
            return _upstream(real)

        def attempt() -> urllib3.HTTPResponse:
            scope_for(request.method, url)  # The case may have ended during a retry's pause.
            reply = deliver(scope.handler(plain), plain, scope, forward)
            return _raw(request, parsed_response(request.method, reply))

        return adapter.build_response(request, _retrying(attempt, adapter.max_retries, request))

    return send


def _retrying(attempt: Callable[[], Any], retries: Any, request: Any) -> Any:
    """Apply the adapter's `max_retries`, as urllib3 would below it. The handler sees each try."""
    method, path = request.method, request.path_url
    while True:
        try:
            raw = attempt()
        except Unanswered as failure:
            retries = _after_failure(failure, retries, request)
            retries.sleep()
            continue
        if not retries.is_retry(method, raw.status, "retry-after" in raw.headers):
            return raw
        try:
            retries = retries.increment(method, path, response=raw, _pool=_POOL)
        except MaxRetryError as error:
            if not retries.raise_on_status:
                return raw
            raw.close()
            raise requests.exceptions.RetryError(error, request=request) from error
        raw.close()
        retries.sleep(raw)


def _after_failure(failure: Unanswered, retries: Any, request: Any) -> Any:
    error = (
        ReadTimeoutError(_POOL, request.path_url, "Read timed out.")
        if failure.timed_out
        else ProtocolError("Connection aborted.", RemoteDisconnected(str(failure)))
    )
    try:
        return retries.increment(request.method, request.path_url, error=error, _pool=_POOL)
    except ReadTimeoutError as final:
        raise requests.ReadTimeout(final, request=request) from failure.__cause__
    except (MaxRetryError, ProtocolError) as final:
        raise requests.ConnectionError(final, request=request) from failure.__cause__


def _without_retries(adapter: Any) -> Any:
    twin = object.__new__(type(adapter))  # `copy` would give it pools of its own.
    vars(twin).update(vars(adapter), max_retries=urllib3.Retry(0, read=False))
    return twin


def _sendable(request: Any, body: bytes) -> Any:
    request = request.copy()
    if request.body is not None:
        request.body = body  # A file or generator is spent by now.
    if offer := request.headers.get("accept-encoding"):
        request.headers["Accept-Encoding"] = decodable(offer)
    return request


def _upstream(response: Any) -> Upstream:
    raw = response.raw
    chunks = iter(partial(raw.read1, 65536, decode_content=False), b"")
    return Upstream(raw.status, raw.headers.items(), chunks, response.close, lambda: raw.shutdown())


def _raw(request: Any, parsed: Any) -> urllib3.HTTPResponse:
    return urllib3.HTTPResponse(
        body=parsed,
        headers=urllib3.HTTPHeaderDict(parsed.headers.items()),
        status=parsed.status,
        version=parsed.version,
        reason=parsed.reason,
        preload_content=False,
        decode_content=False,
        original_response=parsed,
        request_method=request.method,
        request_url=request.path_url,
    )
