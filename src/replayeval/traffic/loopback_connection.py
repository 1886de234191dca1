"""The requests of one connection to a loopback server."""

from __future__ import annotations

import socket
from collections.abc import Callable
from contextlib import closing, suppress

import h11

from replayeval.core import limits
from replayeval.core.compression import BodyTooLarge
from replayeval.core.http import NoResponse, Request, Response
from replayeval.traffic.messages import WireRequest, reason_phrase
from replayeval.traffic.outcomes import Halt
from replayeval.traffic.proxying import ForwardTo, Proxy
from replayeval.traffic.reply import ClientReply, Cut, Unanswered, stored_reply
from replayeval.traffic.scope import Scope

_READ_BYTES = 65536


ServerHandler = Callable[[Request], Response | NoResponse | ForwardTo]


def serve_connection(
    sock: socket.socket, handler: ServerHandler, scope: Scope, proxy: Proxy
) -> None:
    """Answer requests until either side ends the connection. Raises `OSError`."""
    peer = _Peer(sock)
    try:
        while (request := peer.receive()) and not scope.ended:
            with closing(_reply(request, handler, scope, proxy)) as reply:
                peer.send(reply)
    except h11.RemoteProtocolError as error:
        peer.refuse(error.error_status_hint, f"not an HTTP/1.1 request: {error}")
    except h11.LocalProtocolError as error:
        peer.refuse(500, f"the answer is not valid HTTP: {error}")
    except BodyTooLarge as error:
        peer.refuse(413, f"the request {error}")
    except Unanswered as failure:
        # To play a timeout, say nothing until the client gives up and closes.
        while failure.timed_out and sock.recv(_READ_BYTES):
            pass
    except Cut:
        pass


def _reply(request: Request, handler: ServerHandler, scope: Scope, proxy: Proxy) -> ClientReply:
    try:
        outcome = handler(request)
        if isinstance(outcome, ForwardTo):
            return proxy.forward(outcome, scope)
    except Unanswered:
        raise
    except Halt as halt:
        outcome = _problem(501, str(halt) or "the case was stopped")
    except Exception as error:
        outcome = _problem(500, f"{type(error).__name__}: {error}")
    return stored_reply(request, outcome)


def _problem(status: int, message: str) -> Response:
    # The OpenAI and Anthropic SDKs obey this header, and read errors of this shape.
    body = {"error": {"type": "replayeval", "message": message}}
    return Response.of_json(status, body, {"x-should-retry": "false"})


class _Peer:
    def __init__(self, sock: socket.socket) -> None:
        self._socket = sock
        self._http = h11.Connection(h11.SERVER)

    def receive(self) -> Request | None:
        """Return the next request, or None if the connection is over."""
        if self._http.our_state is h11.DONE and self._http.their_state is h11.DONE:
            self._http.start_next_cycle()
        if self._http.our_state is not h11.IDLE:
            return None
        head = self._next_event()
        if not isinstance(head, h11.Request):
            return None
        body = bytearray()
        while isinstance(event := self._next_event(), h11.Data):
            body += event.data
            if len(body) > limits.BODY_BYTES:
                raise BodyTooLarge(limits.BODY_BYTES)
        method, target = head.method.decode(), head.target.decode()
        return WireRequest.of(method, target, head.headers, bytes(body)).plain

    def send(self, reply: ClientReply) -> None:
        reason = reason_phrase(reply.status)
        head = h11.Response(status_code=reply.status, headers=reply.header_lines(), reason=reason)
        if not reply.chunked:
            self._write(head, *map(h11.Data, reply), h11.EndOfMessage())
            return
        self._write(head)
        for chunk in reply:
            self._write(h11.Data(chunk))
        self._write(h11.EndOfMessage())

    def refuse(self, status: int, message: str) -> None:
        with suppress(h11.LocalProtocolError):  # Too late: an answer has begun.
            self.send(ClientReply("GET", _problem(status, message)))

    def _next_event(self) -> object:
        while (event := self._http.next_event()) is h11.NEED_DATA:
            if self._http.they_are_waiting_for_100_continue:
                self._write(h11.InformationalResponse(status_code=100, headers=[]))
            self._http.receive_data(self._socket.recv(_READ_BYTES))
        return event

    def _write(self, *events: h11.Event) -> None:
        self._socket.sendall(b"".join(self._http.send(event) or b"" for event in events))
