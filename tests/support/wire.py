"""Model traffic in each wire format, spelled out here and not by the code under test."""

import json

from replayeval.cassette.recording import ModelStep
from replayeval.core.http import Request, Response
from replayeval.providers.calls import (
    ANTHROPIC,
    BEDROCK,
    CHAT,
    GEMINI,
    OLLAMA,
    RESPONSES,
    ModelCall,
)
from replayeval.providers.detect import model_request
from replayeval.providers.formats import FORMATS
from replayeval.providers.streams import stream_of

APIS = (CHAT, RESPONSES, ANTHROPIC)
"""Those that the built-in loop speaks."""
ALL_APIS = (*APIS, GEMINI, BEDROCK, OLLAMA)
SCHEMA = {"type": "object", "properties": {"name": {"type": "string"}, "size": {"default": 1}}}


def tool(api, name):
    if api == GEMINI:
        return {"functionDeclarations": [{"name": name, "parametersJsonSchema": SCHEMA}]}
    if api == BEDROCK:
        return {"toolSpec": {"name": name, "inputSchema": {"json": SCHEMA}}}
    if api in (CHAT, OLLAMA):
        return {"type": "function", "function": {"name": name, "parameters": SCHEMA}}
    if api == RESPONSES:
        return {"type": "function", "name": name, "parameters": SCHEMA}
    return {"name": name, "input_schema": SCHEMA}


def said(api, text, calls):
    """Return a model's turn as messages. A call is (id, name, arguments)."""
    texts = [{"text": text}] if text else []
    if api == GEMINI:
        made = [{"functionCall": {"id": i, "name": n, "args": a}} for i, n, a in calls]
        return [{"role": "model", "parts": texts + made}]
    if api == BEDROCK:
        made = [{"toolUse": {"toolUseId": i, "name": n, "input": a}} for i, n, a in calls]
        return [{"role": "assistant", "content": texts + made}]
    if api == OLLAMA:
        made = [{"id": i, "function": {"name": n, "arguments": a}} for i, n, a in calls]
        return [{"role": "assistant", "content": text, **({"tool_calls": made} if made else {})}]
    if api == ANTHROPIC:
        blocks = [{"type": "text", "text": text}] if text else []
        blocks += [{"type": "tool_use", "id": i, "name": n, "input": a} for i, n, a in calls]
        return [{"role": "assistant", "content": blocks}]
    spelled = [(i, {"name": n, "arguments": json.dumps(a)}) for i, n, a in calls]
    if api == CHAT:
        made = [{"id": i, "type": "function", "function": function} for i, function in spelled]
        more = {"tool_calls": made} if made else {}
        return [{"role": "assistant", "content": text or None, **more}]
    content = [{"type": "output_text", "text": text, "annotations": []}]
    items = [{"type": "message", "id": "msg_1", "role": "assistant", "content": content}]
    return items * bool(text) + [{"type": "function_call", "call_id": i, **f} for i, f in spelled]


def results(api, *pairs):
    texts = [(i, value if isinstance(value, str) else json.dumps(value)) for i, value in pairs]
    if api == GEMINI:
        parts = [{"functionResponse": {"id": i, "response": {"output": v}}} for i, v in pairs]
        return [{"role": "user", "parts": parts}]
    if api == BEDROCK:
        blocks = [{"toolResult": {"toolUseId": i, "content": [{"text": t}]}} for i, t in texts]
        return [{"role": "user", "content": blocks}]
    if api in (CHAT, OLLAMA):
        return [{"role": "tool", "tool_call_id": i, "content": text} for i, text in texts]
    if api == RESPONSES:
        return [{"type": "function_call_output", "call_id": i, "output": text} for i, text in texts]
    blocks = [{"type": "tool_result", "tool_use_id": i, "content": text} for i, text in texts]
    return [{"role": "user", "content": blocks}]


def user(text):
    return [{"role": "user", "content": text}]


def request(api, messages, system="Be brief.", tools=("create", "read"), **settings):
    """Return a request's body as replayeval holds it."""
    tools = [tool(api, name) for name in tools]
    if api in (GEMINI, BEDROCK):
        return _request_with_model_in_path(api, messages, system, tools, **settings)
    body = {"model": "m", "tools": tools, **settings}
    if api in (CHAT, OLLAMA):
        return {**body, "messages": [{"role": "system", "content": system}, *messages]}
    if api == ANTHROPIC:
        return {**body, "system": system, "messages": messages}
    return {**body, "instructions": system, "input": messages}


def _request_with_model_in_path(api, messages, system, tools, stream=False, **settings):
    key = "parts" if api == GEMINI else "content"
    messages = [
        {"role": m["role"], key: [{"text": m["content"]}]}
        if isinstance(m.get("content"), str)
        else m
        for m in messages
    ]
    if api == GEMINI:
        path = "/models/m:" + ("streamGenerateContent?alt=sse" if stream else "generateContent")
        body = {"contents": messages, "systemInstruction": {"parts": [{"text": system}]}}
        body["tools"] = tools
    else:
        path = "/model/m/" + ("converse-stream" if stream else "converse")
        body = {"messages": messages, "system": [{"text": system}], "toolConfig": {"tools": tools}}
    return model_request(Request.of_json("POST", path, body | settings))[1]


def body(api, text="", calls=(), mark="1"):
    """`mark` varies everything that a provider generates."""
    messages, tokens = said(api, text, calls), 10 + len(mark)
    if api == GEMINI:
        usage = {"promptTokenCount": tokens, "candidatesTokenCount": 2}
        candidate = {"content": messages[0], "finishReason": "STOP"}
        return {"candidates": [candidate], "usageMetadata": usage, "responseId": mark}
    if api == BEDROCK:
        usage = {"inputTokens": tokens, "outputTokens": 2, "totalTokens": tokens + 2}
        reason = "tool_use" if calls else "end_turn"
        return {"output": {"message": messages[0]}, "stopReason": reason, "usage": usage}
    if api == OLLAMA:
        usage = {"prompt_eval_count": tokens, "eval_count": 2}
        return {"model": "m", "message": messages[0], "done": True, "done_reason": "stop", **usage}
    usage = {"input_tokens": tokens, "output_tokens": 2}
    if api == CHAT:
        choice = {
            "index": 0,
            "message": messages[0],
            "finish_reason": "tool_calls" if calls else "stop",
        }
        usage = {"prompt_tokens": tokens, "completion_tokens": 2, "total_tokens": tokens + 2}
        rest = {"object": "chat.completion", "created": tokens, "choices": [choice]}
    elif api == RESPONSES:
        rest = {
            "object": "response",
            "created_at": tokens,
            "status": "completed",
            "output": messages,
        }
    else:
        rest = {
            "type": "message",
            **messages[0],
            "stop_reason": "tool_use" if calls else "end_turn",
        }
    return {"id": f"reply-{mark}", "model": "m", **rest, "usage": usage}


def streamed(events, cut=False, api=CHAT):
    return FORMATS[api].framings[0].response(events, cut)


def is_stream(response, api=CHAT):
    return FORMATS[api].framing_of(response) is not None


def step(api, asked, text="", calls=(), mark="1"):
    answer = body(api, text, calls, mark)
    whole = Response.of_json(200, answer)
    response = streamed(stream_of(api, answer), api=api) if asked.get("stream") else whole
    return ModelStep(ModelCall(api, asked, response), seconds=len(mark) / 4)


def conversation(api, *, mark="1", result=None, **settings):
    """Two parallel calls, a third call, and the reply."""
    first = [(f"a{mark}", "read", {"name": "x"}), (f"b{mark}", "read", {"name": "y"})]
    second = [(f"c{mark}", "create", {"name": "billing"})]
    one = user("Create billing")
    two = one + said(api, "Looking.", first)
    two += results(api, (f"a{mark}", result or {"on": True, "size": 60}), (f"b{mark}", "missing"))
    three = two + said(api, "", second) + results(api, (f"c{mark}", {"created": "billing"}))
    return [
        step(api, request(api, one, **settings), "Looking.", first, mark),
        step(api, request(api, two, **settings), "", second, mark),
        step(api, request(api, three, **settings), "Done.", (), mark),
    ]
