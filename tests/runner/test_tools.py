from __future__ import annotations

import dataclasses
import datetime
import enum
import functools
import socket
from typing import TYPE_CHECKING, Annotated, Literal

import pytest
from pydantic import BaseModel, Field

from replayeval.core import jsontext
from replayeval.core.errors import InvalidValue
from replayeval.runner.agents.tools import load_tools
from replayeval.runner.agents.tools_function import result_text
from tests.support.loop_host import Host

if TYPE_CHECKING:
    from decimal import Decimal


class Tier(enum.Enum):
    GOLD = "gold"


class Limits(BaseModel):
    rate: int


def only(value):
    (tool,) = load_tools(value).sources
    return tool


def test_a_signature_becomes_a_schema_with_its_defaults():
    def configure(
        title: str,
        mode: Literal["a", "b"] = "a",
        timeout: Annotated[int, Field(ge=1, description="Seconds.")] = 30,
        tags: list[str] = Field(default=[], description="Labels."),  # noqa: B008
        anything=None,
    ) -> Decimal:
        """Change a config."""

    schema = only(configure).schema
    assert (schema.name, schema.description) == ("configure", "Change a config.")
    assert schema.parameters["required"] == ["title"]
    assert schema.parameters["properties"] == {
        "title": {"type": "string"},
        "mode": {"type": "string", "enum": ["a", "b"], "default": "a"},
        "timeout": {"type": "integer", "minimum": 1, "default": 30, "description": "Seconds."},
        "tags": {
            "type": "array",
            "items": {"type": "string"},
            "default": [],
            "description": "Labels.",
        },
        "anything": {"default": None},
    }


@pytest.mark.parametrize(
    "sections",
    [
        "Args:\n    name: Which one.\n\nReturns:\n    The config.",
        ":param name: Which one.\n:returns: The config.",
        "Parameters\n----------\nname : str\n    Which one.\n\n"
        "Returns\n-------\ndict\n    The config.",
    ],
)
def test_a_docstring_describes_the_parameters(sections):
    def get(name: str): ...

    get.__doc__ = f"Read a config.\n\nIt may be missing.\n\n{sections}"
    schema = only(get).schema
    assert schema.description == "Read a config.\n\nIt may be missing.\n\nReturns: The config."
    assert schema.parameters["properties"]["name"]["description"] == "Which one."


def test_arguments_are_converted_for_the_function_and_kept_for_the_checks():
    def tool(tier: Tier, /, limits: Limits, day: datetime.date, extra: dict, n: int = Field(3)):
        extra["changed"] = True
        return repr((tier, limits, day, n))

    sent = {"tier": "gold", "limits": {"rate": "5"}, "day": "2026-01-02", "extra": {}}
    before = jsontext.dumps(sent)
    expected = (Tier.GOLD, Limits(rate=5), datetime.date(2026, 1, 2), 3)
    assert only(tool).run(sent, Host()).text == repr(expected)
    assert jsontext.dumps(sent) == before


def test_any_parameter_name_works_and_kwargs_take_the_rest():
    def tool(schema: int, model_config: int, _hidden: int, **rest):
        return [schema, model_config, _hidden, rest]

    args = {"schema": 1, "model_config": 2, "_hidden": 3, "more": 4}
    assert only(tool).run(args, Host()).text == '[1,2,3,{"more":4}]'


def test_what_a_partial_or_a_method_has_bound_is_not_offered():
    class Client:
        def get(self, name: str, token: str):
            """Read."""
            return f"{name} {token}"

    tool = only(functools.partial(Client().get, token="t0"))
    assert (tool.schema.name, tool.schema.description) == ("get", "Read.")
    assert list(tool.schema.parameters["properties"]) == ["name"]
    assert tool.run({"name": "a"}, Host()).text == "a t0"
    assert tool.run({"name": "a", "token": "mine"}, Host()).failed


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("as it is", "as it is"),
        (None, "null"),
        (jsontext.loads('{"price": 1.10}'), '{"price":1.10}'),
        (
            [Limits(rate=1), Tier.GOLD, datetime.date(2026, 1, 2)],
            '[{"rate":1},"gold","2026-01-02"]',
        ),
        (dataclasses.make_dataclass("Point", ["x"])(1), '{"x":1}'),
        ({Tier.GOLD: {"c", "a", "b"}}, '{"gold":["a","b","c"]}'),
        (object(), '"<object object>"'),
    ],
)
def test_a_result_is_the_same_text_in_every_process(value, text):
    assert result_text(value) == text


PARAMETERS = {"type": "object", "properties": {"city": {"type": "string"}}}


@pytest.mark.parametrize(
    "declared",
    [
        {"name": "book", "parameters": PARAMETERS},
        {"type": "function", "name": "book", "parameters": PARAMETERS},
        {"type": "function", "function": {"name": "book", "parameters": PARAMETERS}},
        {"name": "book", "input_schema": PARAMETERS},
        {"name": "book", "title": "Book", "inputSchema": PARAMETERS},
    ],
)
def test_a_schema_may_be_written_as_any_provider_writes_it(declared):
    tool = only([declared])
    assert (tool.schema.name, tool.schema.parameters, tool.run) == ("book", PARAMETERS, None)


def takes_a_socket(connection: socket.socket): ...


def names_what_is_not_imported(price: Decimal): ...


@pytest.mark.parametrize(
    ("tool", "message"),
    [
        (lambda: 1, '"<lambda>" cannot be a tool\'s name'),
        (takes_a_socket, "the parameters of takes_a_socket have no JSON schema: .*socket"),
        (names_what_is_not_imported, "'Decimal' is not defined"),
        (3, "a tool must be a function"),
        ({"name": "a", "paramters": {}}, 'unknown key "paramters" .closest: "parameters"'),
        ({"name": "a", "parameters": {"city": "string"}}, "must be a schema such as"),
        ({"description": "a"}, 'missing key "name"'),
        ({"mcp": {}}, "either a command or a url"),
        ({"mcp": {"comand": "x"}}, 'closest: "command"'),
        ({"mcp": {"url": "http://a.invalid", "env": {"A": "1"}}}, "env goes with a command"),
    ],
)
def test_a_bad_tool_is_refused_with_its_place(tool, message):
    with pytest.raises(InvalidValue, match=message) as refusal:
        load_tools([{"name": "fine"}, tool])
    assert refusal.value.where[0] == 1


def test_two_tools_cannot_share_a_name():
    with pytest.raises(InvalidValue, match='two tools are named "a"'):
        load_tools([{"name": "a"}, [{"name": "a"}]])
