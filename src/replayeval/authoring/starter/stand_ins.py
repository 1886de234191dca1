"""Stand-ins for the live side, on loopback: a small config service, and a scripted "model".

    python stand_ins.py replayeval record    run a command against them, then stop

The model follows the few rules in `next_message`, and is no language model. Delete this file once
you record against your own service and provider.
"""

import json
import os
import re
import secrets
import subprocess
import sys
import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote

Json = Any
Answer = tuple[int, Json]

configs: dict[str, Json] = {}


def service(method: str, path: str, body: Json) -> Answer:
    if not (match := re.fullmatch(r"/configs(?:/([^/]+))?", path)):
        return 404, {"error": "not found"}
    if match[1] is None:
        return collection(method, body)
    name = unquote(match[1])
    if name not in configs:
        return 404, {"error": "not found"}
    if method == "DELETE":
        return 200, configs.pop(name)
    if method in ("PUT", "PATCH"):
        store(name, configs[name] | body if method == "PATCH" else body)
    return 200, configs[name]


def collection(method: str, body: Json) -> Answer:
    if method == "GET":
        return 200, list(configs.values())
    if method != "POST" or not isinstance(body.get("name"), str):
        return 400, {"error": "POST a config with a name"}
    if body["name"] in configs:
        return 409, {"error": "already exists"}
    return 201, store(body["name"], body)


def store(name: str, fields: Json) -> Json:
    now = datetime.now(UTC).isoformat(timespec="microseconds")
    configs[name] = {"name": name, "timeout": 30} | fields | {"name": name, "updated_at": now}
    return configs[name]


def next_message(messages: list[Json]) -> Json:
    asked = max(index for index, message in enumerate(messages) if message["role"] == "user")
    user = messages[asked]["content"]
    results = [message["content"] for message in messages[asked:] if message["role"] == "tool"]
    if re.match(r"Raise the timeout of \S+", user):
        return {"content": "To how many seconds?"}
    if agreed := re.match(r"Yes, to (\d+)", user):
        earlier = [message["content"] for message in messages[:asked] if message["role"] == "user"]
        user = f"{earlier[-1] if earlier else ''} to {agreed[1]}"
    if match := re.search(r"timeout of (\S+) to (\d+)", user):
        name, seconds = match[1], int(match[2])
        if not results:
            return call("get_config", name=name)
        if "error" in results[0]:
            return {"content": f"There is no config called {name}. Shall I create it?"}
        if len(results) == 1:
            return call("set_timeout", name=name, seconds=seconds)
        return {"content": f"The timeout of {name} is now {seconds} seconds."}
    if match := re.search(r"[Cc]reate (\S+)", user):
        if not results:
            return call("create_config", name=match[1])
        outcome = "could not create" if "error" in results[0] else "created"
        return {"content": f"I {outcome} {match[1]}. Shall I configure it?"}
    return {"content": 'I know "Create NAME" and "Set the timeout of NAME to SECONDS".'}


def call(tool: str, **arguments: Json) -> Json:
    function = {"name": tool, "arguments": json.dumps(arguments)}
    made = {"id": f"call_{secrets.token_hex(6)}", "type": "function", "function": function}
    return {"content": None, "tool_calls": [made]}


def model(_: str, path: str, request: Json) -> Answer:
    """Answer as OpenAI's Chat Completions API does, without streaming."""
    if not path.endswith("/chat/completions") or request.get("stream"):
        cause = "the model in stand_ins.py speaks only Chat Completions, without streaming"
        return 400, {"error": {"message": cause}}
    message = {"role": "assistant", **next_message(request["messages"])}
    reason = "tool_calls" if "tool_calls" in message else "stop"
    return 200, {
        "id": f"scripted-{secrets.token_hex(6)}",
        "object": "chat.completion",
        "created": int(datetime.now(UTC).timestamp()),
        "model": "scripted-stand-in",
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
    }


def start(answer: Any) -> str:
    """Serve a function on a free port, and return its URL."""

    class Handler(BaseHTTPRequestHandler):
        def serve(self) -> None:
            body = json.loads(self.rfile.read(int(self.headers["content-length"] or 0)) or "{}")
            status, reply = answer(self.command, self.path.partition("?")[0], body)
            data = json.dumps(reply).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

        do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = serve

        def log_message(self, format: str, *args: Any) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


def main(command: list[str]) -> int:
    variables = {
        "CONFIG_URL": start(service),
        "CONFIG_TOKEN": secrets.token_hex(12),
        "OPENAI_BASE_URL": f"{start(model)}/v1",
        "OPENAI_API_KEY": secrets.token_hex(12),
        "NO_PROXY": "127.0.0.1",
        "no_proxy": "127.0.0.1",
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")]),
    }
    with subprocess.Popen(command, env=os.environ | variables) as process:
        while True:
            try:
                return process.wait()
            except KeyboardInterrupt:
                continue  # The command got it too, and needs the service for its undo.


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
