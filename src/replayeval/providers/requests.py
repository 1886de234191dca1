"""What a model request holds: its messages, its tools, and the results of earlier calls."""

from __future__ import annotations

from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.calls import Api, CallOutput
from replayeval.providers.formats import FORMATS
from replayeval.providers.shapes import mapping, mappings, string


def messages_of(api: Api, body: JsonObject) -> list[Json]:
    return FORMATS[api].messages(body)


def tool_results(api: Api, body: JsonObject) -> list[CallOutput]:
    """Return what the tools have returned so far, in order. JSON in a text stays text."""
    wire = FORMATS[api]
    return [
        output._replace(content=wire.returned_value(output.content))
        for message in mappings(wire.messages(body))
        for output in wire.outputs(message)
    ]


def tool_name(tool: Json) -> str:
    """Return a tool's name, or the kind of a provider's own tool that has none."""
    fields = mapping(tool)
    kind = string(fields.get("type")) or (next(iter(fields)) if len(fields) == 1 else "")
    return string((mapping(fields.get(kind)) or fields).get("name")) or kind


def tool_defaults(api: Api, body: JsonObject) -> dict[str, JsonObject]:
    """Return, by tool name, the defaults that the tools' schemas give their parameters."""
    wire = FORMATS[api]
    defaults: dict[str, JsonObject] = {}
    for tool in wire.tools(body):
        parameters = mapping(mapping(wire.tool_schema(tool)).get("properties"))
        defaults[tool_name(tool)] = {
            name: rules["default"]
            for name, rules in parameters.items()
            if "default" in mapping(rules)
        }
    return defaults
