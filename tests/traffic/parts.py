"""A server that sends exactly the bytes it is told to, and a scope that keeps what it saw."""

import contextlib
import socketserver
import threading
from http.server import BaseHTTPRequestHandler

from replayeval.core.http import Response
from replayeval.traffic.outcomes import Forward
from replayeval.traffic.scope import Scope


class RawServer(socketserver.ThreadingTCPServer):
    """`script` is bytes to send before closing, or a function of the request handler."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.host, self.port = self.server_address
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"
        self.script, self.requests = answer(b"live"), []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.002,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def respond(self):
        self.body = self.rfile.read(int(self.headers.get("content-length", 0)))
        if self.headers.get("transfer-encoding"):
            while size := int(self.rfile.readline(), 16):
                self.body += self.rfile.read(size + 2)[:-2]
            self.rfile.readline()
        self.server.requests.append((self.command, self.path, self.headers, self.body))
        self.close_connection = True
        script = self.server.script
        with contextlib.suppress(OSError):
            script(self) if callable(script) else self.wfile.write(script)

    do_GET = do_HEAD = do_POST = do_PUT = do_CONNECT = respond


def answer(body, *headers, status="200 OK", length=None):
    length = len(body) if length is None else length
    lines = [f"HTTP/1.1 {status}", *headers, f"Content-Length: {length}", "Connection: close"]
    return "\r\n".join([*lines, "", ""]).encode() + body


EVENTS = b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n"


def chunk(data):
    return b"%x\r\n%b\r\n" % (len(data), data)


class Case(Scope):
    """Gives `answers` in turn, and the last one from then on. With none, it forwards."""

    def __init__(self, *answers, fenced=True, **options):
        self.requests, self.recorded, self.escapes = [], [], []
        self._answers = answers or [Forward(self.recorded.append)]
        super().__init__(self._answer, self.escapes.append, fenced=fenced, **options)

    def _answer(self, request):
        self.requests.append(request)
        return self._answers[min(len(self.requests), len(self._answers)) - 1]


OK = Response(200, {}, b"mock")
