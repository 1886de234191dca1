"""A saving in the openai SDK, offline only.

It walks each request against its declared types, in order to rename fields and to convert dates,
files and models. Plain JSON has nothing to convert, so where no field is renamed it comes out as
it went in. The walk grows with every message and tool.
"""

from __future__ import annotations

import typing
from collections.abc import Iterable
from functools import cache
from typing import Any

from replayeval.traffic.patching import Method, wrap
from replayeval.traffic.scope import is_offline

_SCALARS = frozenset({str, int, float, bool, type(None)})


def patch(transforms: Any) -> None:
    @wrap(transforms, "transform")
    def _(original: Method) -> Method:
        def transform(data: Any, expected_type: Any) -> Any:
            if plain := _unaffected_fields(data, expected_type):
                return _joined(data, plain, original(_without(data, plain), expected_type))
            return original(data, expected_type)

        return transform

    @wrap(transforms, "async_transform")
    def _(original: Method) -> Method:
        async def async_transform(data: Any, expected_type: Any) -> Any:
            if plain := _unaffected_fields(data, expected_type):
                return _joined(data, plain, await original(_without(data, plain), expected_type))
            return await original(data, expected_type)

        return async_transform


def _unaffected_fields(data: Any, expected_type: Any) -> dict[str, Any]:
    if not (is_offline() and type(data) is dict and _is_typed_dict(expected_type)):
        return {}
    return {
        name: value
        for name, value in data.items()
        if type(value) in (list, dict) and _are_plain([value]) and _keeps_names(expected_type)
    }


def _without(data: dict[str, Any], plain: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in data.items() if name not in plain}


def _joined(data: dict[str, Any], plain: dict[str, Any], rest: dict[str, Any]) -> dict[str, Any]:
    fields = plain | rest
    return {name: fields[name] for name in data if name in fields}


def _are_plain(values: Iterable[Any]) -> bool:
    for value in values:
        if (kind := type(value)) is dict or kind is list:
            if not _are_plain(value.values() if kind is dict else value):
                return False
        elif kind not in _SCALARS:
            return False
    return True


def _is_typed_dict(hint: Any) -> bool:
    return isinstance(hint, type) and hasattr(hint, "__required_keys__")


@cache
def _keeps_names(typed_dict: type) -> bool:
    """Whether no field, at any depth, has another name on the wire."""
    waiting: list[Any] = [typed_dict]
    seen = set()
    while waiting:
        hint = waiting.pop()
        if not _is_typed_dict(hint):
            if any(getattr(note, "alias", None) for note in getattr(hint, "__metadata__", ())):
                return False
            waiting += typing.get_args(hint)
        elif hint not in seen:
            seen.add(hint)
            try:
                waiting += typing.get_type_hints(hint, include_extras=True).values()
            except (NameError, TypeError):
                return False
    return True
