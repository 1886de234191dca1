"""A reply's envelope: its body without what the model said.

A cassette holds only how each envelope differs from the expected one, which follows from the
request, the reply and the envelope before. These expectations are therefore part of the format.
"""

from __future__ import annotations

from replayeval.core.jsontext import JsonObject
from replayeval.providers.calls import ANTHROPIC, CHAT, RESPONSES, Api
from replayeval.providers.shapes import is_empty, mapping, mappings

_TOKEN_FIELDS = {
    CHAT: ("prompt_tokens", "completion_tokens"),
    RESPONSES: ("input_tokens", "output_tokens"),
    ANTHROPIC: ("input_tokens", "output_tokens"),
}
_BLANK: dict[Api, JsonObject] = {
    CHAT: {
        "object": "chat.completion",
        "created": 0,
        "choices": [{"index": 0, "message": {"role": "assistant", "content": None}}],
    },
    RESPONSES: {"object": "response", "created_at": 0},
    ANTHROPIC: {"type": "message", "role": "assistant", "stop_sequence": None},
}
_REPEATED_FROM_REQUEST = ("instructions", "previous_response_id", "tool_choice")


def split(api: Api, body: JsonObject) -> tuple[JsonObject, list[JsonObject]] | None:
    """Return a body's envelope and the parts of what was said, or None if it has no such shape."""
    key = {CHAT: "choices", ANTHROPIC: "content", RESPONSES: "output"}[api]
    parts = mappings(body.get(key))
    if parts != body.get(key):
        return None
    if api != CHAT:
        return {name: value for name, value in body.items() if name != key}, parts
    if not parts or not (message := mapping(parts[0].get("message"))):
        return None
    said = {name: v for name, v in message.items() if name != "role" and not is_empty(v)}
    rest = {name: None if name in said else v for name, v in message.items()}
    rest = {name: value for name, value in rest.items() if name not in said or name == "content"}
    return {**body, key: [{**parts[0], "message": rest}, *parts[1:]]}, [said]


def joined(api: Api, envelope: JsonObject, parts: list[JsonObject]) -> JsonObject:
    if api != CHAT:
        return {**envelope, "content" if api == ANTHROPIC else "output": parts}
    first, *others = mappings(envelope.get("choices")) or [{}]
    message = {**mapping(first.get("message")), **parts[0]}
    return {**envelope, "choices": [{**first, "message": message}, *others]}


def token_counts(api: Api, envelope: JsonObject) -> tuple[int, int]:
    sent, received = (mapping(envelope.get("usage")).get(name) for name in _TOKEN_FIELDS[api])
    return (sent, received) if type(sent) is int and type(received) is int else (0, 0)


def expected_envelope(
    api: Api,
    request: JsonObject,
    parts: list[JsonObject],
    tokens: tuple[int, int],
    before: JsonObject | None,
) -> JsonObject:
    first = {"id": "reply", **_BLANK[api], "model": request.get("model"), "usage": {}}
    envelope = dict(first if before is None else before)
    if isinstance(usage := envelope.get("usage"), dict):
        total = {} if api == ANTHROPIC else {"total_tokens": sum(tokens)}
        envelope["usage"] = {**usage, **dict(zip(_TOKEN_FIELDS[api], tokens, strict=True)), **total}
    if api == CHAT:
        choice, *others = mappings(envelope.get("choices")) or [{}]
        reason = "tool_calls" if "tool_calls" in parts[0] else "stop"
        envelope["choices"] = [{**choice, "finish_reason": reason}, *others]
    elif api == ANTHROPIC:
        calls = any(part.get("type") == "tool_use" for part in parts)
        envelope["stop_reason"] = "tool_use" if calls else "end_turn"
    else:
        envelope["status"] = "completed"
        _repeat_request(envelope, request, is_first=before is None)
    return envelope


def _repeat_request(envelope: JsonObject, request: JsonObject, is_first: bool) -> None:
    """The Responses API repeats the prompt and the tools in every reply."""
    for name in _REPEATED_FROM_REQUEST:
        if name in request and (is_first or name in envelope):
            envelope[name] = request[name]
    tools = request.get("tools")
    if tools and (is_first or len(mappings(envelope.get("tools", tools))) != len(tools)):
        envelope["tools"] = tools
