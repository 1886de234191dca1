"""What a model request holds: its messages, its tools, and the results of earlier calls."""

from __future__ import annotations

from collections.abc import Iterator

from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.calls import RESPONSES, Api
from replayeval.providers.shapes import mapping, mappings, string, text_of


def messages_key(api: Api) -> str:
    return "input" if api == RESPONSES else "messages"


def messages_of(api: Api, body: JsonObject) -> list[Json]:
    messages = body.get(messages_key(api))
    if isinstance(messages, list):
        return messages
    return [] if messages is None else [{"role": "user", "content": messages}]


def tool_results(api: Api, body: JsonObject) -> list[tuple[str, Json]]:
    """Return each result's call id and its content, in order. JSON in a text stays text."""
    results: list[tuple[str, Json]] = []
    for message in mappings(messages_of(api, body)):
        if string(message.get("type")).endswith("_call_output"):
            results.append((string(message.get("call_id")), _result(message.get("output"))))
        else:
            results += results_in(message)
    return results


def results_in(message: JsonObject) -> Iterator[tuple[str, Json]]:
    is_result = result_id(message) is not None
    for part in [message] if is_result else mappings(message.get("content")):
        if (call_id := result_id(part)) is not None:
            yield call_id, _result(part.get("content", part.get("output")))


def result_id(part: JsonObject) -> str | None:
    """Return the id of the call that a message or block answers; None if it is no tool result."""
    if part.get("role") in ("tool", "function"):
        return string(part.get("tool_call_id"))
    if part.get("type") == "function_call_output":
        return string(part.get("call_id"))
    return string(part.get("tool_use_id")) if part.get("type") == "tool_result" else None


def _result(content: Json) -> Json:
    parts = mappings(content)
    if content is None or (parts and all("text" in part and "type" in part for part in parts)):
        return text_of(content)
    return content


def tool_name(tool: Json) -> str:
    """Return a tool's name, or the type of a server-side tool that has none."""
    kind = string(mapping(tool).get("type"))
    return string(mapping(mapping(tool).get(kind) or tool).get("name")) or kind


def tool_defaults(api: Api, body: JsonObject) -> dict[str, JsonObject]:
    """Return, by tool name, the defaults that the tools' schemas give their parameters."""
    defaults: dict[str, JsonObject] = {}
    for tool in mappings(body.get("tools") or body.get("functions")):
        function = mapping(tool.get("function")) or tool
        schema = mapping(function.get("parameters") or function.get("input_schema"))
        if name := string(function.get("name")):
            defaults[name] = {
                parameter: rules["default"]
                for parameter, rules in mapping(schema.get("properties")).items()
                if "default" in mapping(rules)
            }
    return defaults
