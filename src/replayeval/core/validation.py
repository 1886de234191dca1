"""Strict models for what people write, with mistakes reported in the author's terms."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from replayeval.core.diff import FieldPath, format_path, show
from replayeval.core.errors import InvalidValue, suggestion
from replayeval.core.jsontext import Json
from replayeval.core.yaml_reader import YamlFile

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails

Model = TypeVar("Model", bound=BaseModel)

_WANTED = {
    "dict_type": "a mapping",
    "model_type": "a mapping",
    "list_type": "a list",
    "tuple_type": "a list",
    "string_type": "text",
    "int_type": "a whole number",
    "int_parsing": "a whole number",
    "float_type": "a number",
    "float_parsing": "a number",
    "bool_type": "true or false",
    "bool_parsing": "true or false",
}


class _UnknownKey(InvalidValue):
    def __init__(self, key: str, valid: list[str]) -> None:
        super().__init__(f'unknown key "{key}"', (key,))
        self.suggestion = suggestion(key, valid)


class StrictModel(BaseModel):
    """A model that refuses unknown keys: a misspelt key must not become a check that never runs.

    Validators raise `InvalidValue` to give their own words, and a path below themselves.
    """

    # Built on first use, which keeps start-up short.
    model_config = ConfigDict(
        extra="forbid", frozen=True, defer_build=True, use_attribute_docstrings=False
    )

    @model_validator(mode="wrap")
    @classmethod
    def _name_the_closest_key(cls, data: Any, handler: Any) -> Any:
        try:
            return handler(data)
        except ValidationError as failure:
            for error in failure.errors():
                if error["type"] == "extra_forbidden" and len(error["loc"]) == 1:
                    valid = [field.alias or name for name, field in cls.model_fields.items()]
                    raise _UnknownKey(str(error["loc"][0]), valid) from None
            raise


def validate(model: type[Model], data: Json, where: FieldPath = ()) -> Model:
    """Return `data` as a model, or raise `InvalidValue` for its most telling mistake."""
    try:
        return model.model_validate(data)
    except ValidationError as failure:
        # Of a union's branches, the one that got furthest is the one that the author meant.
        mistakes = [_explain(error, data, where) for error in failure.errors()]
        raise max(mistakes, key=lambda m: (m.cause.startswith("unknown"), len(m.where))) from None


def validate_file(model: type[Model], file: YamlFile) -> Model:
    """Return a file's content as a model, or raise `InvalidFile` with the line."""
    try:
        return validate(model, file.data)
    except InvalidValue as error:
        raise file.error(error.where, error.cause) from None


def _explain(error: ErrorDetails, data: Json, prefix: FieldPath) -> InvalidValue:
    where = (*prefix, *_steps_in(data, error["loc"]))
    name = format_path(where) or "the file"
    under = f" under {name}" if where else ""
    raised = error.get("ctx", {}).get("error")
    if isinstance(raised, _UnknownKey):
        return InvalidValue(raised.cause + under + raised.suggestion, where + raised.where)
    if isinstance(raised, InvalidValue):
        return InvalidValue(raised.cause, where + raised.where)
    if raised is not None:
        return InvalidValue(f"{name}: {raised}", where)
    if error["type"] == "missing":
        return InvalidValue(f'missing key "{error["loc"][-1]}"{under}', where)
    found = _found(error["input"])
    if wanted := _WANTED.get(error["type"]):
        quote = wanted == "text" and isinstance(error["input"], int | float)
        return InvalidValue(f"{name} must be {wanted}, not {found}" + "; quote it" * quote, where)
    return InvalidValue(f"{name} {error['msg'].removeprefix('Input ')}, not {found}", where)


def _found(value: object) -> str:
    try:
        return "empty" if value is None else show(value, 60)
    except (TypeError, ValueError):
        return f"a {type(value).__name__}"


def _steps_in(data: Json, steps: FieldPath) -> Iterator[str | int]:
    """Yield the steps that exist in the data, leaving out pydantic's names for union branches."""
    for step in steps:
        in_list = isinstance(data, list) and isinstance(step, int) and step < len(data)
        if in_list or (isinstance(data, dict) and step in data):
            data = data[step]
            yield step
