"""urllib3 1.26 and 2, and so requests, botocore and the Kubernetes client.

A pool's `_make_request` is one try of one request. Retries and redirects happen above it, and the
connection classes that other libraries bring are used below it, so all of those stay as they are.
"""

from __future__ import annotations

import copy
from dataclasses import replace
from http.client import RemoteDisconnected
from typing import Any

import urllib3
from urllib3.exceptions import ProtocolError, ReadTimeoutError
from urllib3.response import HTTPHeaderDict  # type: ignore[attr-defined]

from replayeval.traffic.clients import http_client
from replayeval.traffic.delivery import deliver
from replayeval.traffic.messages import WireRequest, is_websocket, plain_url, whole_body
from replayeval.traffic.patching import Method, wrap
from replayeval.traffic.reply import Unanswered
from replayeval.traffic.scope import is_intercepted, scope_for
from replayeval.traffic.upstream import Overrides, Upstream

# In version 1, `_make_request` returns the response of `http.client`, and its caller wraps that.
_IS_VERSION_1 = urllib3.__version__.startswith("1.")  # type: ignore[attr-defined]
_UNREAD = {"preload_content": False, "decode_content": False, "response_conn": None}


def patch(library: Any) -> None:
    wrap(library.HTTPConnectionPool, "_make_request")(_intercepting)
    wrap(library.HTTPSConnectionPool, "_prepare_proxy")(_postponing_tunnel)
    wrap(library.connectionpool.ConnectionPool, "__str__")(_without_host)


def _intercepting(original: Method) -> Method:
    def make_request(pool: Any, conn: Any, method: str, url: str, **options: Any) -> Any:
        headers, full_url = options.get("headers") or {}, _full_url(pool, url)
        if is_websocket(method, HTTPHeaderDict(headers)):
            return original(pool, conn, method, url, **options)
        scope = scope_for(method, full_url)
        if scope is None:
            return original(pool, conn, method, url, **options)
        sent = WireRequest.of(method, full_url, headers.items(), whole_body(options.get("body")))

        def send(outgoing: WireRequest, overrides: Overrides) -> Upstream:
            connection = _connection(pool, conn, url, overrides)
            target = outgoing.target if url.startswith("/") else outgoing.url
            changed = _changed_options(pool, options, outgoing, overrides)
            try:
                response = original(pool, connection, outgoing.method, target, **changed)
            except BaseException:
                connection.close()
                raise
            return _upstream(response, connection, is_pooled=connection is conn)

        try:
            reply = deliver(scope.handler(sent.plain), sent, scope, send)
        except Unanswered as failure:
            conn._has_connected_to_proxy = True  # Or urllib3 would blame a proxy, if there is one.
            raise _native_error(failure, pool, url) from failure.__cause__
        parsed = http_client.parsed_response(method, reply)
        return parsed if _IS_VERSION_1 else _response(parsed, pool, method, url, options)

    return make_request


def _full_url(pool: Any, url: str) -> str:
    if not url.startswith("/"):
        return plain_url(url)
    host = f"[{pool.host}]" if ":" in pool.host else pool.host
    port = f":{pool.port}" if pool.port else ""
    return plain_url(f"{pool.scheme}://{host}{port}{url}")


def _connection(pool: Any, conn: Any, url: str, overrides: Overrides) -> Any:
    """Return the connection to send on, which is the pool's own unless `tls` is overridden."""
    tls = overrides.tls
    if tls and pool.scheme == "https":
        twin = copy.copy(pool)
        twin.conn_kw = {**pool.conn_kw, "ssl_context": None}
        twin.cert_reqs = "CERT_REQUIRED" if tls.verify else "CERT_NONE"
        twin.cert_file, twin.key_file = tls.cert, None
        if tls.verify is not True:
            twin.ca_certs, twin.ca_cert_dir = tls.verify or None, None
        conn = twin._new_conn()
    # A proxy that needs no tunnel is sent the whole URL.
    if pool.proxy and url.startswith("/") and conn.sock is None:
        pool._prepare_proxy(conn)
    return conn


def _changed_options(
    pool: Any, options: dict[str, Any], outgoing: WireRequest, overrides: Overrides
) -> dict[str, Any]:
    changed = {**options} if _IS_VERSION_1 else {**options, **_UNREAD}
    changed["headers"] = HTTPHeaderDict(outgoing.headers)
    if outgoing.body or options.get("body") is not None:
        changed["body"] = outgoing.body
    if overrides.timeout:
        own = pool._get_timeout(options["timeout"])
        own.start_connect()
        changed["timeout"] = urllib3.Timeout(
            connect=overrides.shortened(http_client.timeout_seconds(own.connect_timeout)),
            read=overrides.shortened(http_client.timeout_seconds(own.read_timeout)),
            total=own.total,
        )
    return changed


def _upstream(response: Any, connection: Any, *, is_pooled: bool) -> Upstream:
    real = response if _IS_VERSION_1 else response._original_response

    def close() -> None:
        # A connection is fit for another request only if this answer was read to its end.
        is_spent = real.isclosed() or real.length == 0
        response.close()
        if not (is_spent and is_pooled):
            connection.close()

    return replace(http_client.upstream_of(real), close=close)


def _response(parsed: Any, pool: Any, method: str, url: str, options: dict[str, Any]) -> Any:
    return urllib3.HTTPResponse(
        body=parsed,
        headers=HTTPHeaderDict(parsed.headers.items()),
        status=parsed.status,
        version=parsed.version,
        reason=parsed.reason,
        preload_content=options.get("preload_content", True),
        decode_content=options.get("decode_content", True),
        original_response=parsed,
        pool=pool,
        connection=options.get("response_conn"),
        retries=options.get("retries"),
        request_method=method,
        request_url=url,
    )


def _native_error(failure: Unanswered, pool: Any, url: str) -> Exception:
    if failure.timed_out:
        return ReadTimeoutError(pool, url, "Read timed out.")
    return ProtocolError("Connection aborted.", RemoteDisconnected(str(failure)))


def _postponing_tunnel(original: Method) -> Method:
    """The tunnel is opened by `_connection`, and only if the request is really sent."""

    def prepare_proxy(pool: Any, conn: Any) -> None:
        if not is_intercepted():
            original(pool, conn)

    return prepare_proxy


def _without_host(original: Method) -> Method:
    """urllib3's errors quote the pool. Tools show them to the model, and hosts differ on replay."""

    def describe(pool: Any) -> str:
        return "HTTPConnectionPool" if is_intercepted() else str(original(pool))

    return describe
