"""Strict models for what people write, with mistakes reported in the author's terms."""

from __future__ import annotations

import re
from collections.abc import Iterator
from copy import deepcopy
from functools import reduce
from operator import getitem
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from replayeval.core.diff import FieldPath, as_found, format_path
from replayeval.core.errors import InvalidValue, suggestion
from replayeval.core.jsontext import Json
from replayeval.core.yaml.reader import YamlFile

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails

Model = TypeVar("Model", bound=BaseModel)

OWN_KEYS = r"^(x-|\.|\$schema$)"
"""Top-level keys that are the author's own, such as a place to define anchors."""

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
        super().__init__(f'unknown key "{_visible(key)}"', (key,))
        self.suggestion = suggestion(key, valid)


def _visible(text: str) -> str:
    """Spell out what looks like a space, or like nothing, in text that was pasted."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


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
    def _as_people_type_it(cls, data: Any, handler: Any) -> Any:
        try:
            return handler(data)
        except ValidationError as failure:
            if blank := cls._left_blank(data):
                rest = {key: value for key, value in data.items() if key not in blank}
                return cls._as_people_type_it(rest, handler)  # type: ignore[operator]
            for error in failure.errors():
                if error["type"] == "extra_forbidden" and len(error["loc"]) == 1:
                    valid = [field.alias or name for name, field in cls.model_fields.items()]
                    raise _UnknownKey(str(error["loc"][0]), valid) from None
            raise

    @classmethod
    def _left_blank(cls, data: Any) -> set[str]:
        """Return the keys with no value, such as `tags:`, that are empty anyway when left out."""
        if not isinstance(data, dict):
            return set()
        blank = set()
        for name, field in cls.model_fields.items():
            key = field.alias or name
            has_no_value = key in data and data[key] is None
            if has_no_value and (field.default_factory or field.default in ([], {}, "")):
                blank.add(key)
        return blank


def validate(model: type[Model], data: Json, where: FieldPath = ()) -> Model:
    """Return `data` as a model, or raise `InvalidValue` for its most telling mistake."""
    try:
        return model.model_validate(data)
    except ValidationError as failure:
        # Of a union's branches, the one that got furthest is the one that the author meant.
        mistakes = [_explain(error, data, where) for error in failure.errors()]
        raise max(mistakes, key=lambda m: (m.cause.startswith("unknown"), len(m.where))) from None


def without_own_keys(data: Json) -> Json:
    if not isinstance(data, dict):
        return data
    return {key: value for key, value in data.items() if not re.match(OWN_KEYS, key)}


def validate_file(model: type[Model], file: YamlFile) -> Model:
    """Return a file's content as a model, or raise `InvalidFile` with the line."""
    try:
        data = without_own_keys(file.data)
        valid = validate(model, data)
        # Where a number serves as text, it is the text that was typed: case 007 is not case 7.
        names = {where: text for where, text in file.respelled.items() if _is_text(valid, where)}
        data = deepcopy(data) if names else data
        for where, text in names.items():
            holder = reduce(getitem, where[:-1], data)
            holder[where[-1]] = text
        return validate(model, data) if names else valid
    except InvalidValue as error:
        raise file.error(error.where, error.cause) from None


def _is_text(value: Any, where: FieldPath) -> bool:
    """Return whether a validated model holds text, or a list of texts, at a place."""
    try:
        for step in where:
            value = (dict(value) if isinstance(value, BaseModel) else value)[step]
    except (LookupError, TypeError):
        return False
    return isinstance(value[0] if isinstance(value, list) else value, str)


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
    found = as_found(error["input"])
    if wanted := _WANTED.get(error["type"]):
        needs_quotes = wanted == "text" and isinstance(error["input"], int | float)
        advice = "; quote it" if needs_quotes else ""
        return InvalidValue(f"{name} must be {wanted}, not {found}{advice}", where)
    return InvalidValue(f"{name} {error['msg'].removeprefix('Input ')}, not {found}", where)


def _steps_in(data: Json, steps: FieldPath) -> Iterator[str | int]:
    """Yield the steps that exist in the data, leaving out pydantic's names for union branches."""
    for step in steps:
        in_list = isinstance(data, list) and isinstance(step, int) and step < len(data)
        if in_list or (isinstance(data, dict) and step in data):
            data = data[step]
            yield step
