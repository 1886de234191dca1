"""Model traffic in the three wire formats, and the real SDKs as its readers."""

import json

from replayeval.cassette.recording import ModelStep
from replayeval.core.http import Response
from replayeval.providers.calls import ANTHROPIC, CHAT, RESPONSES, ModelCall
from replayeval.providers.events import STREAM_TYPE, event_bytes, is_stream
from replayeval.providers.requests import messages_key
from replayeval.providers.streams import stream_of

APIS = (CHAT, RESPONSES, ANTHROPIC)
SCHEMA = {"type": "object", "properties": {"name": {"type": "string"}, "size": {"default": 1}}}


def tool(api, name):
    if api == CHAT:
        return {"type": "function", "function": {"name": name, "parameters": SCHEMA}}
    if api == RESPONSES:
        return {"type": "function", "name": name, "parameters": SCHEMA}
    return {"name": name, "input_schema": SCHEMA}


def said(api, text, calls):
    """Return a model's turn as messages. A call is (id, name, arguments)."""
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
    if api == CHAT:
        return [{"role": "tool", "tool_call_id": i, "content": text} for i, text in texts]
    if api == RESPONSES:
        return [{"type": "function_call_output", "call_id": i, "output": text} for i, text in texts]
    blocks = [{"type": "tool_result", "tool_use_id": i, "content": text} for i, text in texts]
    return [{"role": "user", "content": blocks}]


def user(text):
    return [{"role": "user", "content": text}]


def request(api, messages, system="Be brief.", tools=("create", "read"), **settings):
    body = {"model": "m", "tools": [tool(api, name) for name in tools], **settings}
    if api == CHAT:
        return {**body, "messages": [{"role": "system", "content": system}, *messages]}
    return {
        **body,
        "system" if api == ANTHROPIC else "instructions": system,
        messages_key(api): messages,
    }


def body(api, text="", calls=(), mark="1"):
    """`mark` varies everything that a provider generates."""
    messages, tokens = said(api, text, calls), 10 + len(mark)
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


def streamed(events, cut=False):
    return Response(200, {"content-type": STREAM_TYPE}, event_bytes(events), cut)


def step(api, asked, text="", calls=(), mark="1"):
    answer = body(api, text, calls, mark)
    whole = Response.of_json(200, answer)
    response = streamed(stream_of(api, answer)) if asked.get("stream") else whole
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


class Sdks:
    """What the real SDKs make of a response."""

    def __init__(self):
        import anthropic
        import httpx2
        import openai

        def answer(_):
            response = self._response
            return httpx2.Response(response.status, headers=response.headers, content=response.body)

        http = httpx2.Client(transport=httpx2.MockTransport(answer))
        self._openai = openai.OpenAI(api_key="k", http_client=http, max_retries=0)
        self._anthropic = anthropic.Anthropic(api_key="k", http_client=http, max_retries=0)
        self._errors = (openai.APIError, anthropic.APIError)

    def parse(self, api, response):
        self._response = response
        try:
            parsed = self._streamed(api) if is_stream(response) else self._whole(api)
        except self._errors as error:
            return {"raised": type(error).__name__, "body": error.body}
        return parsed.model_dump(warnings=False)

    def _whole(self, api):
        if api == CHAT:
            return self._openai.chat.completions.create(model="m", messages=[])
        if api == RESPONSES:
            return self._openai.responses.create(model="m", input="")
        return self._anthropic.messages.create(model="m", messages=[], max_tokens=1)

    def _streamed(self, api):
        if api == CHAT:
            with self._openai.chat.completions.stream(model="m", messages=[]) as stream:
                return stream.until_done().current_completion_snapshot
        if api == RESPONSES:
            with self._openai.responses.stream(model="m", input="") as stream:
                return stream.get_final_response()
        with self._anthropic.messages.stream(model="m", messages=[], max_tokens=1) as stream:
            return stream.get_final_message()
