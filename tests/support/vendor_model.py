"""A scripted model that speaks Gemini, Bedrock and Ollama, with streams in small pieces.

It looks billing up, sets its timeout, and says so. Like the real ones, Gemini and Ollama give
their calls no ids here.
"""

import base64
import json
import secrets

from replayeval.core.http import Response
from replayeval.providers.aws_framing import AWS_CHUNKS, AWS_EVENTS
from replayeval.providers.events import Event
from replayeval.providers.streams import stream_of

CALLS = [("get", {"name": "billing"}), ("configure", {"name": "billing", "timeout": 60})]
REPLY = "Billing’s timeout is now 60."  # noqa: RUF001


def answer(request):
    body = json.loads(request.body)
    if "enerateContent" in request.path:
        return _gemini(body, "stream" in request.path)
    if "/converse" in request.path:
        return _bedrock(body, "stream" in request.path)
    if "/invoke" in request.path:
        return _claude_on_bedrock(body, "stream" in request.path)
    return _ollama(body, body.get("stream", True))


def _next_call(body, sign_of_result):
    return next(iter(CALLS[json.dumps(body).count(sign_of_result) :]), None)


def _pieces(text):
    return [text[start : start + 7] for start in range(0, len(text), 7)]


def _gemini(body, streams):
    def chunk(parts, **ending):
        candidate = {"content": {"role": "model", "parts": parts}, "index": 0, **ending}
        usage = {"promptTokenCount": 20, "candidatesTokenCount": 5, "totalTokenCount": 25}
        return {"candidates": [candidate], "usageMetadata": usage, "responseId": reply_id}

    reply_id = secrets.token_hex(8)
    signature = base64.b64encode(b"\xfb\xff\xfe" + secrets.token_bytes(30)).decode()
    call = _next_call(body, '"functionResponse"')
    texts = [{"text": piece} for piece in _pieces("Let me see." if call else REPLY)]
    made = [{"functionCall": {"name": call[0], "args": call[1]}}] if call else []
    made = [part | {"thoughtSignature": signature} for part in made]
    if not streams:
        text = "".join(part["text"] for part in texts)
        return Response.of_json(200, chunk([{"text": text}, *made], finishReason="STOP"))
    *early, last = [*texts, *made]
    chunks = [*(chunk([part]) for part in early), chunk([last], finishReason="STOP")]
    events = "".join(f"data: {json.dumps(each)}\r\n\r\n" for each in chunks)
    return Response(200, {"content-type": "text/event-stream"}, events.encode())


def _bedrock(body, streams):
    call = _next_call(body, '"toolResult"')
    use = call and {"toolUseId": f"tooluse_{secrets.token_hex(8)}", "name": call[0]}
    ending = {"stopReason": "tool_use" if call else "end_turn"}
    usage = {"inputTokens": 20, "outputTokens": 5, "totalTokens": 25}
    metadata = {"usage": usage, "metrics": {"latencyMs": secrets.randbelow(900)}}
    if not streams:
        block = {"toolUse": use | {"input": call[1]}} if call else {"text": REPLY}
        message = {"role": "assistant", "content": [block]}
        return Response.of_json(200, {"output": {"message": message}} | ending | metadata)
    place = {"contentBlockIndex": 0}
    events = [Event("messageStart", {"role": "assistant"})]
    if call:
        events.append(Event("contentBlockStart", place | {"start": {"toolUse": use}}))
    for piece in _pieces(json.dumps(call[1]) if call else REPLY):
        delta = {"toolUse": {"input": piece}} if call else {"text": piece}
        events.append(Event("contentBlockDelta", place | {"delta": delta, "p": "abc"}))
    events += [Event("contentBlockStop", place), Event("messageStop", ending)]
    return AWS_EVENTS.response([*events, Event("metadata", metadata)])


def _claude_on_bedrock(body, streams):
    call = _next_call(body, '"tool_result"')
    use = call and {"id": f"toolu_{secrets.token_hex(8)}", "name": call[0], "input": call[1]}
    block = {"type": "tool_use", **use} if call else {"type": "text", "text": REPLY}
    reply = {"id": "msg_1", "type": "message", "role": "assistant", "model": "claude"}
    reply |= {"content": [block], "stop_reason": "tool_use" if call else "end_turn"}
    reply["usage"] = {"input_tokens": 20, "output_tokens": 5}
    if streams:
        return AWS_CHUNKS.response(stream_of("anthropic-messages", reply))
    return Response.of_json(200, reply)


def _ollama(body, streams):
    def line(done, **message):
        ending = {"done_reason": "stop", "prompt_eval_count": 20, "eval_count": 5} if done else {}
        said = {"role": "assistant", "content": "", **message}
        return {"model": body["model"], "message": said, "done": done, **ending}

    call = _next_call(body, '"role": "tool"')
    made = call and {"tool_calls": [{"function": {"name": call[0], "arguments": call[1]}}]}
    if not streams:
        return Response.of_json(200, line(True, **(made or {"content": REPLY})))
    early = [made] if made else [{"content": piece} for piece in _pieces(REPLY)]
    lines = [*(line(False, **message) for message in early), line(True)]
    text = "".join(json.dumps(each) + "\n" for each in lines)
    return Response(200, {"content-type": "application/x-ndjson"}, text.encode())
