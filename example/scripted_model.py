"""A stand-in for a model provider, on loopback, whose replies come from a Python function.

It speaks Chat Completions, Responses and Anthropic Messages, streamed and not. Like a real
provider it makes up new ids and timestamps each time. It needs only the standard library.

    def script(conversation):
        if conversation.results:
            return "Done."
        return Call("create", {"name": "billing"})

    with ScriptedModel(script) as model:
        subprocess.run(["replayeval", "record"], env={**os.environ, **model.env})
"""

import contextlib
import json
import secrets
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Call:
    """A tool call to reply with. Text as `args` is sent as it is, so it may be malformed."""

    name: str
    args: object


@dataclass
class Thinking:
    """Reasoning to reply with, signed or encrypted as the API does it."""

    text: str


@dataclass
class Failure:
    """An HTTP error to reply with."""

    status: int
    message: str


@dataclass
class Message:
    role: str
    """user, assistant, call (the model called a tool) or tool (its result)."""
    text: str


@dataclass
class Conversation:
    """A request, whichever API it came by."""

    model: str
    system: str
    messages: list[Message]
    tools: list[str]

    @property
    def user(self):
        """The user's latest message."""
        return next((m.text for m in reversed(self.messages) if m.role == "user"), "")

    @property
    def results(self):
        """The tool results since the user's latest message, parsed where they are JSON."""
        asked = max((i for i, m in enumerate(self.messages) if m.role == "user"), default=0)
        return [_parsed(m.text) for m in self.messages[asked:] if m.role == "tool"]


class ScriptedModel:
    """The server. `script` takes a `Conversation`, and returns a `Failure`, or else text, a
    `Call`, a `Thinking`, or a list of those."""

    def __init__(self, script, port=0):
        self.script = script
        self.requests = []
        """The body of every request so far."""
        self._server = ThreadingHTTPServer(("127.0.0.1", port), _Handler, bind_and_activate=False)
        self._server.model, self._server.request_queue_size = self, 128
        self._server.server_bind()
        self._server.server_activate()
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.env = {
            "OPENAI_BASE_URL": f"{self.url}/v1",
            "OPENAI_API_KEY": "sk-scripted-openai-0123456789",
            "ANTHROPIC_BASE_URL": self.url,
            "ANTHROPIC_API_KEY": "sk-scripted-anthropic-0123456789",
        }

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.model.requests.append(body)
        api = _APIS.get(self.path.partition("?")[0].rpartition("/")[2])
        if api is None:
            return self._fail(Failure(404, f"no API at {self.path}"))
        try:
            parts = self.server.model.script(_conversation(body))
        except Exception as error:
            parts = Failure(400, f"the script raised {error!r}")
        if isinstance(parts, Failure):
            return self._fail(parts)
        whole, events = api
        reply = whole(body, parts if isinstance(parts, list) else [parts])
        if body.get("stream"):
            return self._send(200, "text/event-stream", map(_event, events(reply)))
        return self._send(200, "application/json", [json.dumps(reply)])

    def _fail(self, failure):
        error = {"type": "error", "error": {"type": "api_error", "message": failure.message}}
        self._send(failure.status, "application/json", [json.dumps(error)])

    def _send(self, status, content_type, chunks):
        with contextlib.suppress(ConnectionError):
            self.send_response(status)
            self.send_header("content-type", content_type)
            self.send_header("x-request-id", _new_id("req"))
            self.send_header("retry-after-ms", "1")  # Keeps the SDKs' retries quick.
            self.end_headers()
            for chunk in chunks:
                self.wfile.write(chunk.encode())

    def log_message(self, *_):
        pass


def _conversation(body):
    items = body.get("messages") or body.get("input") or []
    items = [{"role": "user", "content": items}] if isinstance(items, str) else items
    messages = [message for item in items for message in _messages(item)]
    system = [_text(body.get("system") or body.get("instructions"))]
    system += [m.text for m in messages if m.role in ("system", "developer")]
    return Conversation(
        model=body["model"],
        system="\n".join(filter(None, system)),
        messages=[m for m in messages if m.role not in ("system", "developer")],
        tools=[tool.get("function", tool).get("name") for tool in body.get("tools", [])],
    )


def _messages(item):
    content = item.get("content")
    for block in [item, *(content if isinstance(content, list) else [])]:
        if block.get("type") in ("function_call", "tool_use"):
            yield Message("call", block["name"])
        elif block.get("type") in ("function_call_output", "tool_result"):
            yield Message("tool", _text(block.get("output") or block.get("content")))
    if "role" in item and (_text(content) or item["role"] == "tool"):
        yield Message(item["role"], _text(content))
    for call in item.get("tool_calls") or []:
        yield Message("call", call["function"]["name"])


def _chat(body, parts):
    calls = [
        {"id": _new_id("call"), "type": "function", "function": _function(part)}
        for part in parts
        if isinstance(part, Call)
    ]
    text = "".join(part for part in parts if isinstance(part, str))
    message = {"role": "assistant", "content": text or None, "refusal": None}
    message |= {"tool_calls": calls} if calls else {}
    finish = "tool_calls" if calls else "stop"
    usage = _usage(body, parts, "prompt_tokens", "completion_tokens", "total_tokens")
    reply = {"id": _new_id("chatcmpl"), "object": "chat.completion", "created": int(time.time())}
    choice = {"index": 0, "message": message, "finish_reason": finish}
    return reply | {"model": body["model"], "choices": [choice], "usage": usage}


def _chat_events(reply):
    head = reply | {"object": "chat.completion.chunk", "usage": None}
    (choice,) = reply["choices"]
    deltas = [{"role": "assistant"}]
    deltas += [{"content": piece} for piece in _pieces(choice["message"]["content"] or "")]
    for index, call in enumerate(choice["message"].get("tool_calls", [])):
        calls = [call | {"function": call["function"] | {"arguments": ""}}]
        calls += [{"function": {"arguments": p}} for p in _pieces(call["function"]["arguments"])]
        deltas += [{"tool_calls": [{"index": index} | piece]} for piece in calls]
    for delta in [*deltas, {}]:
        finish = None if delta else choice["finish_reason"]
        yield head | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}
    yield head | {"choices": [], "usage": reply["usage"]}
    yield "[DONE]"


def _responses(body, parts):
    usage = _usage(body, parts, "input_tokens", "output_tokens", "total_tokens")
    usage["input_tokens_details"] = {"cached_tokens": 0}
    usage["output_tokens_details"] = {"reasoning_tokens": 0}
    reply = {"id": _new_id("resp"), "object": "response", "created_at": int(time.time())}
    reply |= {"model": body["model"], "status": "completed", "error": None}
    return reply | {"output": [_output_item(part) for part in parts], "usage": usage}


def _output_item(part):
    if isinstance(part, Thinking):
        item = {"id": _new_id("rs"), "type": "reasoning", "encrypted_content": _opaque()}
        return item | {"summary": [{"type": "summary_text", "text": part.text}]}
    if isinstance(part, Call):
        item = {"id": _new_id("fc"), "type": "function_call", "status": "completed"}
        return item | {"call_id": _new_id("call")} | _function(part)
    item = {"id": _new_id("msg"), "type": "message", "status": "completed", "role": "assistant"}
    return item | {"content": [{"type": "output_text", "text": part, "annotations": []}]}


def _responses_events(reply):
    events = [("created", {"response": reply | {"status": "in_progress", "output": []}})]
    for index, item in enumerate(reply["output"]):
        at = {"output_index": index, "item_id": item["id"]}
        empty = {key: type(item[key])() for key in ("arguments", "content") if key in item}
        events.append(("output_item.added", {"output_index": index, "item": item | empty}))
        for piece in _pieces(item.get("arguments", "")):
            events.append(("function_call_arguments.delta", at | {"delta": piece}))
        for part in item.get("content", []):
            at["content_index"] = 0
            events.append(("content_part.added", at | {"part": part | {"text": ""}}))
            events += [("output_text.delta", at | {"delta": p}) for p in _pieces(part["text"])]
            events.append(("output_text.done", at | {"text": part["text"]}))
        events.append(("output_item.done", {"output_index": index, "item": item}))
    for number, (name, fields) in enumerate([*events, ("completed", {"response": reply})]):
        yield {"type": f"response.{name}", "sequence_number": number} | fields


def _anthropic(body, parts):
    stop = "tool_use" if any(isinstance(part, Call) for part in parts) else "end_turn"
    reply = {"id": _new_id("msg"), "type": "message", "role": "assistant", "model": body["model"]}
    reply |= {"content": [_block(part) for part in parts], "stop_reason": stop}
    return reply | {"usage": _usage(body, parts, "input_tokens", "output_tokens")}


def _block(part):
    if isinstance(part, Thinking):
        return {"type": "thinking", "thinking": part.text, "signature": _opaque()}
    if isinstance(part, Call):
        args = _parsed(part.args) if isinstance(part.args, str) else part.args
        return {"type": "tool_use", "id": _new_id("toolu"), "name": part.name, "input": args}
    return {"type": "text", "text": part}


def _anthropic_events(reply):
    yield {"type": "message_start", "message": reply | {"content": [], "stop_reason": None}}
    for index, block in enumerate(reply["content"]):
        start, deltas = dict(block), []
        for field in ("text", "thinking", "signature"):
            if field in block:
                start[field] = ""
                pieces = [block[field]] if field == "signature" else _pieces(block[field])
                deltas += [{"type": f"{field}_delta", field: piece} for piece in pieces]
        if "input" in block:
            start["input"] = {}
            pieces = _pieces(_json(block["input"]))
            deltas += [{"type": "input_json_delta", "partial_json": piece} for piece in pieces]
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield from ({"type": "content_block_delta", "index": index, "delta": d} for d in deltas)
        yield {"type": "content_block_stop", "index": index}
    stop = {"stop_reason": reply["stop_reason"]}
    yield {"type": "message_delta", "delta": stop, "usage": reply["usage"]}
    yield {"type": "message_stop"}


_APIS = {
    "completions": (_chat, _chat_events),
    "responses": (_responses, _responses_events),
    "messages": (_anthropic, _anthropic_events),
}


def _event(event):
    name = f"event: {event['type']}\n" if isinstance(event, dict) and "type" in event else ""
    return f"{name}data: {_json(event)}\n\n"


def _usage(body, parts, *names):
    read, written = len(json.dumps(body)) // 4, len(repr(parts)) // 4
    return dict(zip(names, (read, written, read + written), strict=False))


def _function(call):
    return {"name": call.name, "arguments": _json(call.args)}


def _text(content):
    if isinstance(content, list):
        return "".join(block.get("text", "") for block in content)
    return content or ""


def _json(value):
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))


def _parsed(text):
    try:
        return json.loads(text)
    except ValueError:
        return text


def _pieces(text):
    return [text[start : start + 7] for start in range(0, len(text), 7)]


def _new_id(prefix):
    return f"{prefix}_{secrets.token_hex(12)}"


def _opaque():
    return secrets.token_urlsafe(48)
