"""A suite's `tools`: functions, schemas with no implementation, and MCP servers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from replayeval.core.errors import InvalidValue
from replayeval.core.jsontext import Json, JsonObject
from replayeval.core.validation import StrictModel, validate
from replayeval.runner.agents.loop_host import LoopHost
from replayeval.runner.agents.mcp_server import McpEntry, McpServer
from replayeval.runner.agents.tools_base import Tool, ToolSchema
from replayeval.runner.agents.tools_function import function_tool

_PARAMETERS_KEYS = ("input_schema", "inputSchema")
# What a schema copied from Anthropic or from an MCP listing may hold that no model is shown.
_UNUSED_KEYS = ("title", "annotations", "outputSchema", "icons", "execution", "_meta")


@dataclass(frozen=True)
class Toolbox:
    """Shared by all cases: schemas are made once, and servers are reached afresh in each run."""

    sources: tuple[Tool | McpServer, ...] = ()

    @contextmanager
    def open(self, host: LoopHost) -> Iterator[dict[str, Tool]]:
        """Yield the tools by name, for one run."""
        with ExitStack() as stack:
            tools: list[Tool] = []
            for source in self.sources:
                if isinstance(source, Tool):
                    tools.append(source)
                else:
                    from replayeval.runner.agents.mcp_client import connected

                    tools += stack.enter_context(connected(source, host))
            yield _by_name(tools)


def load_tools(value: object) -> Toolbox:
    """Return the toolbox for one tool or a list of them. Raises `InvalidValue`."""
    sources = tuple(_sources(value))
    _by_name(source for source in sources if isinstance(source, Tool))  # Refuses a repeated name.
    return Toolbox(sources)


def _sources(value: object) -> Iterator[Tool | McpServer]:
    if isinstance(value, list | tuple):
        for index, item in enumerate(value):
            try:
                yield from _sources(item)
            except InvalidValue as error:
                raise InvalidValue(error.cause, (index, *error.where)) from None
    elif isinstance(value, Mapping):
        yield validate(McpEntry, dict(value)).mcp if "mcp" in value else _schema_tool(value)
    elif callable(value):
        yield function_tool(value)
    elif value is not None:
        kinds = "a function, a JSON schema with a name, or {mcp: ...}"
        raise InvalidValue(f"a tool must be {kinds}, not a {type(value).__name__}")


class _Declared(StrictModel):
    type: Literal["function", "custom"] = "function"
    name: str
    description: str | None = None
    parameters: JsonObject = Field(default_factory=dict)
    strict: bool | None = None


def _schema_tool(value: Mapping[str, Json]) -> Tool:
    """Return a tool from its schema, in the form of OpenAI, of Anthropic or of MCP."""
    is_nested = isinstance(value.get("function"), Mapping)
    written = value["function"] if is_nested else value
    fields = {}
    for key, item in written.items():
        if key in _PARAMETERS_KEYS:
            fields["parameters"] = item
        elif key not in _UNUSED_KEYS:
            fields[key] = item
    declared = validate(_Declared, fields, ("function",) if is_nested else ())
    parameters = declared.parameters or {"type": "object", "properties": {}}
    if parameters.get("type") != "object":
        wanted = "{type: object, properties: {...}}"
        raise InvalidValue(f"the parameters of {declared.name} must be a schema such as {wanted}")
    description = declared.description or ""
    return Tool(ToolSchema(declared.name, description, parameters, bool(declared.strict)))


def _by_name(tools: Iterable[Tool]) -> dict[str, Tool]:
    named: dict[str, Tool] = {}
    for tool in tools:
        if tool.schema.name in named:
            raise InvalidValue(f'two tools are named "{tool.schema.name}"')
        named[tool.schema.name] = tool
    return named
