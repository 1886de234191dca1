"""The network guard, which stops the connections and look-ups that no supported client makes.

It listens to Python's audit events, and patches the socket methods that raise none. All of them end
in `_check`, which goes by what the calling code may be working for:

    an offline case     blocks everything but replayeval's own loopback servers
    a live case         blocks only the services' hosts, where the write guard would be bypassed
    no case             blocks as for an offline case if the command is offline, and else nothing

This catches accidents and is no sandbox: it cannot see into subprocesses, or C code with its own
sockets.
"""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable
from functools import cache
from typing import Any
from weakref import WeakSet

from replayeval.traffic.outcomes import Blocked, Escape
from replayeval.traffic.patching import Method, wrap
from replayeval.traffic.scope import (
    Scope,
    acting_scope,
    candidate_scopes,
    is_closed_for_good,
    is_exempt,
    is_offline,
    unintercepted,
)

own_servers: set[tuple[str, int]] = set()
"""Where replayeval's loopback servers listen. A fence lets connections to them through."""

# Socket pairs, and what we connected: a client may close those, and say so by TLS, at any time.
_cleared: WeakSet[Any] = WeakSet()
_ADVICE = "replayeval intercepts only httpx, httpx2, requests, urllib, urllib3 and aiohttp"
_URL = re.compile(r"http(s?)://(?:[^/\s@]*@)?([\w.-]+|\[[\w:]+\])(?::(\d+))?")


@cache
def install_audit_hook() -> None:
    """Start listening to audit events. Python cannot remove a hook, so this happens only once."""
    checks: dict[str, Callable[..., None]] = {
        "socket.connect": _check_address,
        "socket.sendto": _check_address,
        "socket.sendmsg": _check_address,
        "socket.getaddrinfo": _check_lookup,
        "socket.gethostbyname": _check_lookup,
        "socket.gethostbyaddr": _check_reverse_lookup,
        "socket.getnameinfo": lambda address: _check_reverse_lookup(address[0]),
        "http.client.send": _check_http_client,
        "subprocess.Popen": lambda _program, arguments, *_: _check_command(arguments),
        "os.system": _check_command,
    }

    def audit(event: str, args: tuple[Any, ...]) -> None:
        if event in checks:
            checks[event](*args)

    sys.addaudithook(audit)


def patch_socket(socket: Any) -> None:
    # Given a name, these ask DNS before they raise their audit event.
    for name in ("connect", "connect_ex", "sendto"):
        wrap(socket.socket, name)(_checking_address)
    # These raise none, and a pool may hold a connection from before the case.
    for name in ("send", "sendall", "sendmsg"):
        wrap(socket.socket, name)(_checking_peer)

    @wrap(socket, "socketpair")
    def _(original: Method) -> Method:
        def socketpair(*args: Any, **kwargs: Any) -> Any:
            with unintercepted():  # On Windows a pair is a loopback connection.
                pair = original(*args, **kwargs)
            _cleared.update(pair)
            return pair

        return socketpair


def patch_ssl(ssl: Any) -> None:
    for name in ("send", "write"):
        wrap(ssl.SSLSocket, name)(_checking_peer)


def _checking_address(original: Method) -> Method:
    def checked(sock: Any, *args: Any) -> Any:
        if is_exempt():
            _cleared.add(sock)
        elif args:
            _check_address(sock, args[-1])
        return original(sock, *args)

    return checked


def _checking_peer(original: Method) -> Method:
    def checked(sock: Any, *args: Any, **kwargs: Any) -> Any:
        # Only for a case's own code: the open sockets of a debugger or a test runner are not ours.
        if acting_scope() and not is_exempt() and sock not in _cleared:
            _check_address(sock, _peer(sock))
        return original(sock, *args, **kwargs)

    return checked


def _peer(sock: Any) -> Any:
    try:
        return sock.getpeername()
    except OSError:
        return None


def _check_address(_sock: Any, address: Any) -> None:
    """Check a socket's address, which is a host and a port, or the path of a Unix socket."""
    if isinstance(address, tuple):
        if len(address) >= 2 and isinstance(address[0], str | bytes):
            _check("a connection to", _text(address[0]), address[1])
    elif address and isinstance(address, str | bytes | os.PathLike):
        _check("a connection to", os.fsdecode(address), None)


def _check_lookup(host: str | bytes | None, port: Any = None, *_: object) -> None:
    # An address or this machine's name needs no DNS, and the connection is checked in its turn.
    if not host:
        return
    name = _text(host)
    if not _is_address(name) and not _is_this_machine(name):
        _check("a look-up of", name, int(port) if str(port).isdecimal() else None)


def _check_reverse_lookup(host: str) -> None:
    if not _is_this_machine(_text(host)):
        _check("a look-up of", _text(host), None)


def _check_http_client(connection: Any, _data: object) -> None:
    """Check where an `http.client` connection leads, which through a proxy is its tunnel's end."""
    if host := getattr(connection, "_tunnel_host", None):
        _check("a connection to", _text(host), connection._tunnel_port)
    else:
        _check("a connection to", _text(connection.host), connection.port)


def _check_command(arguments: Any) -> None:
    """Block a subprocess that has a live service's URL among its arguments.

    What a program such as curl sends cannot be seen, but the URL on its way there can.
    """
    if is_exempt():
        return
    scopes = candidate_scopes()
    words = arguments if isinstance(arguments, list | tuple) else [arguments]
    for secure, name, number in _URL.findall(" ".join(map(str, words))):
        host, port = _text(name).strip("[]"), int(number or (443 if secure else 80))
        is_guarded = any((host, port) in scope.guarded_hosts for scope in scopes)
        if is_guarded or is_closed_for_good(host, port):
            _check("a subprocess for", host, port)


def _check(attempt: str, host: str, port: int | None) -> None:
    """Raise `Blocked`, and tell the cases concerned, unless this attempt is allowed."""
    if is_exempt():
        return
    scopes = candidate_scopes()
    # `_guards` may ask DNS, which a fenced scope must not do.
    if any(not scope.fenced and _guards(scope, host, port) for scope in scopes):
        why = "it would reach the live service past the write guard"
    elif ("127.0.0.1" if host == "localhost" else host, port) in own_servers:
        return
    elif any(scope.fenced for scope in scopes) or (not scopes and is_offline()):
        why = "an offline run opens no connection"
    else:
        return
    place = f"{host}:{port}" if port else host
    escape = Escape(f"{attempt} {place} was blocked: {why}, and {_ADVICE}", host, port)
    for scope in scopes:
        scope.report(escape)
    raise Blocked(escape.message)


def _guards(scope: Scope, host: str, port: int | None) -> bool:
    """Return whether a host is one of a scope's live services, by name or by address."""
    for name, guarded_port in scope.guarded_hosts:
        if port == guarded_port and (host == name.lower() or _addresses(host) & _addresses(name)):
            return True
    return False


@cache
def _addresses(host: str) -> set[str]:
    import socket

    try:
        with unintercepted():
            return {str(found[4][0]) for found in socket.getaddrinfo(host, None)}
    except (OSError, UnicodeError):
        return set()


def _text(host: str | bytes) -> str:
    return (host.decode("latin-1") if isinstance(host, bytes) else host).lower().rstrip(".")


def _is_address(host: str) -> bool:
    return ":" in host or host.replace(".", "").isdecimal()


def _is_this_machine(host: str) -> bool:
    import socket

    return host in ("localhost", "127.0.0.1", "::1", socket.gethostname().lower())
