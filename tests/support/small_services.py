"""Services of a few lines on loopback, and an agent that sends what the user's message lists."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from replayeval.core.http import Request

AGENT = """
    import json
    import os

    import httpx


    def run(messages):
        answers, ids = [], {}
        with httpx.Client(base_url=os.environ["API_URL"], headers=HEADERS) as client:
            for method, path, *body in json.loads(messages[-1]["content"]):
                body = body[0] if body else None
                response = client.request(method, path.format(**ids), json=body)
                value = response.json() if response.text else None
                ids.update(value if isinstance(value, dict) else {})
                answers.append([response.status_code, value])
        return json.dumps(answers)


    HEADERS = {}
"""
"""A slot in a path, such as `{id}`, is filled from the fields of earlier answers."""


def sending(*requests, name="case", **keys):
    """Return a case whose agent sends these: each is a method, a path and perhaps a body."""
    return {"name": name, "user": json.dumps(requests), **keys}


def small_suite(workspace, url, service, *cases):
    workspace.write("agent.py", AGENT)
    services = {"api": {"url": "${API_URL}", **service}}
    suite = {"name": "demo", "agent": "agent.py:run", "services": services, "cases": list(cases)}
    workspace.write("replayeval.yaml", suite)
    workspace.live = {"API_URL": url}


@contextlib.contextmanager
def serving(answer, content_type="application/json"):
    """Yield the URL of a server. `answer(request)` returns a status and a JSON value or None."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    server.answer, server.lock = answer, threading.Lock()
    server.content_type = content_type
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()
        server.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        with self.server.lock:
            status, value = self.server.answer(Request(self.command, self.path, headers, body))
            data = b"" if value is None else json.dumps(value).encode()
        with contextlib.suppress(OSError):  # The client may have been killed.
            self.send_response(status)
            if data:
                self.send_header("Content-Type", self.server.content_type)
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = serve

    def log_message(self, *_):
        pass
