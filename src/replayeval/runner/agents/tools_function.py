"""Python functions as tools: the signature is the schema, and the docstring describes it."""

from __future__ import annotations

import functools
import inspect
import re
from collections.abc import Callable, Mapping
from inspect import Parameter
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, PydanticUserError, ValidationError, create_model
from pydantic.fields import FieldInfo
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import to_jsonable_python

from replayeval.core import jsontext
from replayeval.core.diff import format_path
from replayeval.core.errors import InvalidValue
from replayeval.core.jsontext import Json, JsonObject
from replayeval.runner.agents.loop_host import LoopHost
from replayeval.runner.agents.tools_base import Tool, ToolResult, ToolSchema
from replayeval.runner.case.context import context_parameters, namespace_of, resolved_annotation

_DOCUMENTS_PARAMETERS = re.compile(r"^\s*(?:Arg(?:ument)?s:|Param(?:eter)?s\b|[:@]param )", re.M)


def function_tool(function: Callable[..., Any]) -> Tool:
    """Return a plain or async function as a tool. Raises `InvalidValue` if it has no schema."""
    inner = function.func if isinstance(function, functools.partial) else function
    name = getattr(function, "__name__", getattr(inner, "__name__", type(inner).__name__))
    description, notes = _read_docstring(inspect.getdoc(inner) or "")
    try:
        runner = _Runner(function)
        parameters = runner.arguments.model_json_schema(schema_generator=_PlainSchema)
    except (PydanticUserError, NameError, TypeError, ValueError) as error:
        cause = re.split(r"\. |\n", str(error))[0]
        raise InvalidValue(f"the parameters of {name} have no JSON schema: {cause}") from None
    del parameters["title"]
    for parameter, schema in parameters["properties"].items():
        if note := notes.get(parameter):
            schema.setdefault("description", note)
    return Tool(ToolSchema(name, description, parameters), runner)


def result_text(value: object) -> str:
    """Return text as it is, and anything else as JSON that is the same in every process."""
    if isinstance(value, str):
        return value
    try:
        return jsontext.dumps(value)
    except TypeError:
        return jsontext.dumps(_plain(value))


class _PlainSchema(GenerateJsonSchema):
    ignored_warning_kinds = {"skipped-choice", "non-serializable-default"}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


class _Runner:
    """Checks a model's arguments against a function's signature, and calls it with them.

    `arguments` is a pydantic model of the parameters that the model may set, from which the tool's
    schema is also made. A mistake or an exception becomes the tool's result, for the model to read.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function, namespace = function, namespace_of(function)
        self._context_names = context_parameters(function)
        # What a partial has bound, often a client or a token, is not the model's to see or set.
        bound = function.keywords if isinstance(function, functools.partial) else {}
        parameters = inspect.signature(function).parameters.values()
        offered = [parameter for parameter in parameters if parameter.name not in bound]
        # Fields are numbered, because a parameter may be called `schema`, `json` or `_private`.
        self._parameters = {
            f"field_{index}": parameter
            for index, parameter in enumerate(offered)
            if parameter.kind not in (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
        }
        takes_more = any(parameter.kind is Parameter.VAR_KEYWORD for parameter in offered)
        fields: dict[str, Any] = {
            key: _field(parameter, namespace)
            for key, parameter in self._parameters.items()
            if parameter.name not in self._context_names
        }
        config = ConfigDict(extra="allow" if takes_more else "forbid")
        self.arguments: type[BaseModel] = create_model("Arguments", __config__=config, **fields)

    def __call__(self, args: JsonObject, host: LoopHost) -> ToolResult:
        try:
            # By way of text, so the function gets copies and the checks see what the model sent.
            given = self.arguments.model_validate_json(jsontext.dump_bytes(args))
        except ValidationError as failure:
            mistakes = (f"{format_path(each['loc'])}: {each['msg']}" for each in failure.errors())
            return ToolResult.failure(f"invalid arguments: {'; '.join(mistakes)}")
        try:
            value = self._call(given, host)
            if inspect.isawaitable(value):
                value = host.wait(value)
            return ToolResult(result_text(value))
        except Exception as error:
            return ToolResult.failure(f"{type(error).__name__}: {error}".removesuffix(": "))

    def _call(self, given: BaseModel, host: LoopHost) -> Any:
        positional, named = [], dict(given.model_extra or {})
        for key, parameter in self._parameters.items():
            is_context = parameter.name in self._context_names
            value = host.context if is_context else getattr(given, key)
            is_set = is_context or key in given.model_fields_set
            if parameter.kind is Parameter.POSITIONAL_ONLY:
                positional.append(value)
            elif is_set or isinstance(parameter.default, FieldInfo):
                # A default that is a `Field(...)` is no value, so pydantic's is passed for it.
                named[parameter.name] = value
        return self._function(*positional, **named)


def _field(parameter: Parameter, namespace: dict[str, Any]) -> tuple[Any, Any]:
    """Return a parameter's type and default, as `create_model` takes them."""
    written = Any if parameter.annotation is Parameter.empty else parameter.annotation
    hint = resolved_annotation(written, namespace)
    default = ... if parameter.default is Parameter.empty else parameter.default
    return Annotated[hint, Field(alias=parameter.name)], default


def _read_docstring(text: str) -> tuple[str, dict[str, str]]:
    """Return a description, and a note for each parameter in Google, NumPy or Sphinx style."""
    if not _DOCUMENTS_PARAMETERS.search(text):
        return text, {}
    import docstring_parser

    parsed = docstring_parser.parse(text)
    returns = parsed.returns.description if parsed.returns else None
    paragraphs = [(parsed.description or "").strip(), returns and f"Returns: {returns}"]
    notes = {note.arg_name: note.description or "" for note in parsed.params}
    return "\n\n".join(filter(None, paragraphs)), notes


def _plain(value: object) -> Json:
    """Return any value as JSON, with sets in a fixed order and no memory address in it."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return {result_text(_plain(key)): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(map(_plain, value), key=jsontext.canonical)
    return to_jsonable_python(value, fallback=_without_address)


def _without_address(value: object) -> str:
    return re.sub(r" at 0x[0-9a-fA-F]+", "", str(value))
