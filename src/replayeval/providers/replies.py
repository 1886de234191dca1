"""A model's answer, streamed or not, read into the one neutral form."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from replayeval.core import jsontext
from replayeval.core.http import NoResponse, Response
from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.calls import ANTHROPIC, CHAT, Api, ModelCall, ModelReply, ToolCall
from replayeval.providers.events import error_message, is_stream, parse_events
from replayeval.providers.shapes import count, mapping, mappings, string, text_of
from replayeval.providers.streams import assemble

_NO_RESPONSE = {"timeout": "the request timed out", "dropped": "the connection was dropped"}


def read_reply(call: ModelCall) -> ModelReply:
    """Return what the model said. Callers share the result, so copy `args` before changing it."""
    return _parsed(call)[1]


def remember_body(call: ModelCall, body: JsonObject) -> None:
    """Spare the parsing, for a call whose response was just built from this body."""
    if not body.get("error"):
        call._parsed.append((body, _read(call, body, "")))


def reply_body(call: ModelCall) -> JsonObject:
    """Return the reply's JSON body, assembled if it was streamed. Callers share it."""
    return _parsed(call)[0]


def _parsed(call: ModelCall) -> tuple[JsonObject, ModelReply]:
    if not call._parsed:
        body, error = _body_and_error(call.api, call.response)
        call._parsed.append((body, _read(call, body, error)))
    return call._parsed[0]


def issued_ids(call: ModelCall) -> set[str]:
    """Return the ids that the provider gave to a reply's calls, blocks and items."""
    parts = content_of(call.api, reply_body(call))
    parts += [p for key in ("content", "tool_calls") for m in parts for p in mappings(m.get(key))]
    return {
        given for part in parts for key in ("id", "call_id") if (given := string(part.get(key)))
    }


def _body_and_error(api: Api, response: Response | NoResponse) -> tuple[JsonObject, str]:
    if isinstance(response, NoResponse):
        return {}, _NO_RESPONSE[response.reason]
    if response.ok and is_stream(response):
        body, error, _ = assemble(api, parse_events(response.body))
        return body, error or ("the connection broke" if response.cut else "")
    data = jsontext.loads_container(response.body.decode("utf-8-sig", "replace"))
    if not response.ok:
        return {}, error_message(data)[:2000] if data else f"HTTP {response.status}"
    if not isinstance(data, dict):
        return {}, "the reply was cut short" if response.cut else "the reply is not a JSON object"
    return data, error_message(data) if data.get("error") else ""


def _read(call: ModelCall, body: JsonObject, error: str) -> ModelReply:
    content = content_of(call.api, body)
    text, calls = said_in(call.api, content)
    if calls and _ran_out_of_tokens(body) and (call.api == ANTHROPIC or calls[-1].malformed):
        calls[-1] = replace(calls[-1], incomplete=True)
    usage = mapping(body.get("usage"))
    # Anthropic leaves cached tokens out of the input count; the other two include them.
    cached = count(usage.get("cache_read_input_tokens"))
    cached += count(usage.get("cache_creation_input_tokens"))
    sent = count(usage.get("prompt_tokens")) or count(usage.get("input_tokens")) + cached
    received = count(usage.get("completion_tokens")) or count(usage.get("output_tokens"))
    return ModelReply(text, tuple(calls), sent, received, error, tuple(_other_calls(content)))


def content_of(api: Api, body: JsonObject) -> list[JsonObject]:
    """Return a reply as the messages or items that a client sends back on its next turn."""
    if api == CHAT:
        return mappings([choice.get("message") for choice in mappings(body.get("choices"))[:1]])
    if api == ANTHROPIC:
        return [{"role": "assistant", "content": body["content"]}] if body.get("content") else []
    return mappings(body.get("output"))


def said_in(api: Api, messages: list[JsonObject]) -> tuple[str, list[ToolCall]]:
    """Return the text of some messages, and their calls to the client's function tools."""
    text = ""
    calls: list[ToolCall] = []
    for message in messages:
        if message.get("type") == "function_call":
            calls.append(_tool_call(message, message.get("call_id"), message, "arguments"))
        elif message.get("type", "message") == "message" or api == CHAT:
            text += text_of(message.get("content"))
            calls += _chat_calls(message) if api == CHAT else _tool_uses(message)
    return text, calls


def _other_calls(items: list[JsonObject]) -> Iterator[ToolCall]:
    for item in items:
        for call in mappings(item.get("tool_calls")):
            if custom := mapping(call.get("custom")):
                args = {"input": custom.get("input")}
                yield ToolCall(string(call.get("id")), string(custom.get("name")), args)
        kind, id = string(item.get("type")), string(item.get("call_id"))
        # A call that the provider ran itself has no call id, or has its output in the same reply.
        is_for_client = id and sum(other.get("call_id") == id for other in items) == 1
        if is_for_client and kind.endswith("_call") and kind != "function_call":
            args = {key: item[key] for key in ("input", "action", "operation") if key in item}
            yield ToolCall(id, string(item.get("name")) or kind.removesuffix("_call"), args)


def _chat_calls(message: JsonObject) -> list[ToolCall]:
    calls = mappings(message.get("tool_calls")) or [{"function": message.get("function_call")}]
    return [
        _tool_call(call, call.get("id"), function, "arguments")
        for call in calls
        if (function := mapping(call.get("function")))
    ]


def _tool_uses(message: JsonObject) -> list[ToolCall]:
    blocks = mappings(message.get("content"))
    return [_tool_call(b, b.get("id"), b, "input") for b in blocks if b.get("type") == "tool_use"]


def _tool_call(call: JsonObject, call_id: Json, function: JsonObject, field: str) -> ToolCall:
    args, malformed = _arguments(function.get(field))
    incomplete = call.get("status") == "incomplete"
    return ToolCall(string(call_id), string(function.get("name")), args, malformed, incomplete)


def _arguments(sent: Json) -> tuple[JsonObject, str | None]:
    value = jsontext.parsed_if_text(sent)
    if isinstance(value, dict):
        return value, None
    if value is None or (isinstance(value, str) and value.strip() in ("", "null")):
        return {}, None
    return {}, sent if isinstance(sent, str) else jsontext.dumps(sent)


def _ran_out_of_tokens(body: JsonObject) -> bool:
    reasons = [choice.get("finish_reason") for choice in mappings(body.get("choices"))[:1]]
    cut_off = body.get("stop_reason") == "max_tokens" or body.get("status") == "incomplete"
    return cut_off or "length" in reasons
