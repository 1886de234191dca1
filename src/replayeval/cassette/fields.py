"""Strict reading of a cassette's mappings. Plain functions, since every case loads a cassette."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import ParamSpec, TypeAlias, TypeVar

from replayeval.core.diff import FieldPath, as_found
from replayeval.core.errors import InvalidValue, suggestion
from replayeval.core.jsontext import Json, JsonObject

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

Shape: TypeAlias = Mapping[str, tuple[type, ...]]
"""The keys that a mapping may have, and the types of their values. `ANY` admits all."""

ANY: tuple[type, ...] = (object,)

_TYPE_NAMES: dict[type, str] = {
    dict: "a mapping",
    list: "a list",
    str: "text",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    type(None): "null",
}


def checked(data: Json, shape: Shape, what: str) -> JsonObject:
    """Return a mapping whose keys and types fit a shape. Raises `InvalidValue`."""
    if not isinstance(data, dict):
        raise InvalidValue(f"{what} must be a mapping, not {as_found(data)}")
    for key, value in data.items():
        types = shape.get(key)
        if types is None:
            raise InvalidValue(f'unknown key "{key}" in {what}{suggestion(key, shape)}', (key,))
        if not isinstance(value, types):
            wanted = " or ".join(_TYPE_NAMES[kind] for kind in types)
            quote = "; quote it" if types == (str,) and isinstance(value, int | float) else ""
            raise InvalidValue(f"{key} must be {wanted}, not {as_found(value)}{quote}", (key,))
    return data


def within(
    where: FieldPath,
    read: Callable[Arguments, Result],
    *args: Arguments.args,
    **kwargs: Arguments.kwargs,
) -> Result:
    """Call `read`, and place any mistake that it finds under `where`."""
    try:
        return read(*args, **kwargs)
    except InvalidValue as error:
        error.where = (*where, *error.where)
        raise
