"""A handler as a real HTTP server, for clients that no patch can reach.

h11 speaks the protocol. Each connection has a thread, so a handler may block.
"""

from __future__ import annotations

import selectors
import socket
import threading
from contextlib import suppress

from replayeval.core.errors import UsageError
from replayeval.core.http import NoResponse
from replayeval.traffic.guard import own_servers
from replayeval.traffic.loopback_connection import ServerHandler, serve_connection
from replayeval.traffic.proxying import Proxy
from replayeval.traffic.scope import Scope, unintercepted


class LoopbackServer:
    """Serves from entry to exit. The handler's `Request.url` is the target exactly as sent.

    A dropped `NoResponse` closes the connection, and a timeout holds it until the client gives up.
    `Halt` is answered with 501, and any other exception with 500. To forward, return `ForwardTo`.
    """

    url: str
    port: int

    def __init__(self, handler: ServerHandler, host: str = "127.0.0.1", port: int = 0) -> None:
        self._handler, self._host, self.port = handler, host, port
        # Never entered: it only holds the open streams, for `end` to close.
        self._scope = Scope(lambda _: NoResponse("dropped"), lambda _: None, fenced=False)
        self._proxy = Proxy()
        self._connections: set[socket.socket] = set()

    def __enter__(self) -> LoopbackServer:
        with unintercepted():
            self._listener = self._listen()
        bound, self.port = self._listener.getsockname()[:2]
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(bound, bound)
        self._address = (host, self.port)
        self.url = f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"
        own_servers.add(self._address)
        # Shutting one end makes the other readable, which wakes the accepting thread to stop.
        self._stopped, self._stopper = socket.socketpair()
        self._acceptor = threading.Thread(target=self._accept, name=self.url, daemon=True)
        self._acceptor.start()
        return self

    def __exit__(self, *_: object) -> None:
        own_servers.discard(self._address)
        self._stopper.shutdown(socket.SHUT_RDWR)
        self._acceptor.join()
        for sock in (self._stopper, self._stopped, self._listener):
            sock.close()
        try:
            self._scope.end()
        finally:
            for connection in list(self._connections):
                with suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)
            self._proxy.close()

    def _listen(self) -> socket.socket:
        family = socket.AF_INET6 if ":" in self._host else socket.AF_INET
        try:
            listener = socket.create_server((self._host, self.port), family=family, backlog=512)
        except (OSError, OverflowError) as error:
            cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
            raise UsageError(f"cannot listen on {self._host}:{self.port}: {cause}") from error
        listener.setblocking(False)
        return listener

    def _accept(self) -> None:
        with selectors.DefaultSelector() as selector:
            selector.register(self._listener, selectors.EVENT_READ)
            selector.register(self._stopped, selectors.EVENT_READ)
            while all(key.fileobj is self._listener for key, _ in selector.select()):
                with suppress(OSError):  # The client gave up while it was queued.
                    connection = self._listener.accept()[0]
                    self._connections.add(connection)
                    threading.Thread(target=self._serve, args=(connection,), daemon=True).start()

    def _serve(self, connection: socket.socket) -> None:
        with connection, unintercepted(), suppress(OSError):
            try:
                connection.setblocking(True)
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                serve_connection(connection, self._handler, self._scope, self._proxy)
            finally:
                self._connections.discard(connection)
