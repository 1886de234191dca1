"""The notation for expected values: plain JSON, and mappings whose keys start with `$`.

A pattern stays plain data, so it can be inherited, pickled and shown. `checked` refuses at load
whatever could not be applied, or could never fail; `matching` then trusts it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeGuard

from replayeval.core.diff import FieldPath, show
from replayeval.core.errors import InvalidValue, suggestion
from replayeval.core.jsontext import Json, JsonObject
from replayeval.scoring.quantities import number, quantity, tolerance
from replayeval.service.state import ID_OF, Address

TYPES = ("string", "number", "integer", "boolean", "array", "object", "null")


def is_matcher(pattern: Json) -> TypeGuard[Json]:
    # `checked` lets no mapping mix `$` keys with fields, so the first key tells.
    return isinstance(pattern, dict) and next(iter(pattern), "")[:1] == "$"


def weight_of(pattern: Json) -> float:
    return float(pattern.get("$weight", 1.0)) if isinstance(pattern, dict) else 1.0


def _is_text(value: Json) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _is_filled_list(value: Json) -> bool:
    return isinstance(value, list) and bool(value)


def _is_searchable(value: Json) -> bool:
    items = value if isinstance(value, list) else [value]
    return bool(items) and all(_is_text(i) for i in items if isinstance(i, str | None))


_Operand = tuple[Callable[[Json], bool], str]
_VALUE: _Operand = (lambda _: True, "a value")
_TEXT: _Operand = (_is_text, "some text")
_FLAG: _Operand = (lambda value: isinstance(value, bool), "true or false")
_CHOICES: _Operand = (_is_filled_list, "a list that is not empty")
_QUANTITY: _Operand = (
    lambda value: quantity(value, like=value) is not None,
    "a number or an ISO 8601 date-time",
)

MATCHERS: dict[str, _Operand] = {
    "$equals": _VALUE,
    "$literal": _VALUE,
    "$contains": (_is_searchable, "something to look for"),
    "$regex": (lambda value: isinstance(value, str) and value != "", "a regular expression"),
    "$similar": _TEXT,
    "$near": _QUANTITY,
    "$min": _QUANTITY,
    "$max": _QUANTITY,
    "$one_of": _CHOICES,
    "$all_of": _CHOICES,
    "$not": _VALUE,
    "$unordered": (lambda value: isinstance(value, list), "a list"),
    "$length": (lambda value: type(value) is int or is_matcher(value), "a count or a matcher"),
    "$type": (lambda value: value in TYPES, f"one of {', '.join(map(show, TYPES))}"),
    "$absent": _FLAG,
    "$json": _VALUE,
    ID_OF: (_is_text, "an address such as configs/billing"),
    "$fn": (lambda value: callable(value) or _is_text(value), "a function, as file.py:name"),
    "$judge": (_is_text, "a statement for the judge to test"),
}
_OPTIONS: dict[str, _Operand] = {
    "$ignore_case": _FLAG,
    "$whole_words": _FLAG,
    "$within": _VALUE,
    "$threshold": (lambda value: 0 < (number(value) or 0) <= 1, "a number above 0, up to 1"),
    "$model": _TEXT,
    "$weight": (lambda value: 0 < (number(value) or 0) <= 1e6, "a number above 0"),
    "$example": _VALUE,
}
_OPERANDS = MATCHERS | _OPTIONS
_GOES_WITH = {
    "$ignore_case": ("$contains", "$regex", "$equals"),
    "$whole_words": ("$contains",),
    "$within": ("$near",),
    "$threshold": ("$similar", "$fn"),
    "$model": ("$judge",),
}
_OPAQUE = ("$literal", "$example", "$fn")  # No pattern stands inside these.


def checked(pattern: object, where: FieldPath = (), *, weights_at: int | None = None) -> Json:
    """Return a pattern as plain data, or raise `InvalidValue`. A bare function means `$fn`.

    `$weight` may stand only `weights_at` steps below the top, where it has an effect.
    """
    if isinstance(pattern, Mapping):
        fields = {str(key): value for key, value in pattern.items()}
        if any(key.startswith("$") for key in fields):
            return _checked_matcher(fields, where, weighted=weights_at == 0)
        below = weights_at - 1 if weights_at else None
        return {k: checked(v, (*where, k), weights_at=below) for k, v in fields.items()}
    if isinstance(pattern, list | tuple):
        return [checked(item, (*where, index)) for index, item in enumerate(pattern)]
    return {"$fn": pattern} if callable(pattern) else _plain(pattern, where)


def _plain(value: object, where: FieldPath) -> Json:
    if isinstance(value, Mapping):
        return {str(key): _plain(item, (*where, str(key))) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item, (*where, index)) for index, item in enumerate(value)]
    if value is None or isinstance(value, str | int | float):
        return value
    raise InvalidValue(f"a {type(value).__name__} is not a JSON value", where)


def _checked_matcher(fields: JsonObject, where: FieldPath, *, weighted: bool) -> JsonObject:
    matcher = {}
    for key, operand in fields.items():
        here = (*where, key)
        if key not in _OPERANDS:
            raise InvalidValue(_unknown_key(key), here)
        if key != "$fn":
            operand = _plain(operand, here) if key in _OPAQUE else checked(operand, here)
        is_valid, wanted = _OPERANDS[key]
        if not is_valid(operand):
            raise InvalidValue(f"{key} needs {wanted}, not {described(operand)}", here)
        if key in _GOES_WITH and fields.keys().isdisjoint(_GOES_WITH[key]):
            raise InvalidValue(f"{key} goes with {' or '.join(_GOES_WITH[key])}", here)
        matcher[key] = operand
    if matcher.keys().isdisjoint(MATCHERS):
        cause = f"{' and '.join(matcher)} alone checks nothing; add a matcher such as $equals"
        raise InvalidValue(cause, where)
    if "$weight" in matcher and not weighted:
        cause = "$weight counts only on an argument, a resource's own field, `returns` or `reply`"
        raise InvalidValue(cause, (*where, "$weight"))
    for key in matcher:
        if cause := _operand_mistake(key, matcher):
            raise InvalidValue(cause, (*where, key))
    return matcher


def _unknown_key(key: str) -> str:
    if key.startswith("$"):
        closest = suggestion(key, _OPERANDS)
        return f'unknown matcher "{key}"{closest}; wrap data that has such keys in $literal'
    closest = suggestion(f"${key}", _OPERANDS) if f"${key}" in _OPERANDS else ""
    if closest:
        return f'"{key}" needs its $ beside a matcher{closest}'
    options = ", ".join(_OPTIONS)
    return f'"{key}" cannot stand beside a matcher (options: {options}); $all_of combines patterns'


def _operand_mistake(key: str, matcher: JsonObject) -> str:
    """Return why one key of a matcher could not be applied, or an empty string if it can."""
    operand = matcher[key]
    try:
        if key == "$regex":
            re.compile(operand)
        elif key == ID_OF:
            Address.parse(operand)
    except (re.error, OverflowError, RecursionError) as error:
        return f"$regex {show(operand)} is not a regular expression: {error}"
    except InvalidValue as error:
        return error.cause
    if key == "$near" and tolerance(matcher.get("$within"), operand) is None:
        examples = "90s, 5m, 2h or 1d" if isinstance(operand, str) else "0.5 or 10%"
        return f"$near needs a tolerance beside it in $within, such as {examples}"
    if key == "$min" and "$max" in matcher:
        low, high = quantity(operand, operand), quantity(matcher["$max"], operand)
        if low is None or high is None or low > high:
            return f"nothing lies between $min {show(operand)} and $max {show(matcher['$max'])}"
    if key == "$absent" and operand and len(matcher.keys() & MATCHERS) > 1:
        return "nothing is absent and also matches; $one_of allows either"
    return ""


def concrete(value: Json, where: FieldPath = ()) -> Json:
    """Return the value that a later case inherits from a pattern. `$id_of` stays as it is.

    A field that must be absent is left out. Raises `InvalidValue` for a matcher that stands for
    no one value and has no `$example`.
    """
    if isinstance(value, list):
        return [concrete(item, (*where, index)) for index, item in enumerate(value)]
    if not isinstance(value, dict):
        return value
    if not is_matcher(value):
        kept = {name: item for name, item in value.items() if not must_be_absent(item)}
        return {name: concrete(item, (*where, name)) for name, item in kept.items()}
    for key in ("$example", "$literal"):
        if key in value:
            return value[key]
    if "$equals" in value:
        return concrete(value["$equals"], (*where, "$equals"))
    if ID_OF in value:
        return {ID_OF: value[ID_OF]}
    name = next((key for key in value if key in MATCHERS), "a matcher")
    raise InvalidValue(f"{name} stands for no one value; add $example beside it", where)


def must_be_absent(pattern: Json) -> bool:
    return isinstance(pattern, dict) and pattern.get("$absent") is True


def matchers_in(pattern: Json, where: FieldPath = ()) -> Iterator[tuple[FieldPath, JsonObject]]:
    """Yield every matcher in a pattern, with its place."""
    if isinstance(pattern, list):
        for index, item in enumerate(pattern):
            yield from matchers_in(item, (*where, index))
    elif isinstance(pattern, dict):
        if is_matcher(pattern):
            yield where, pattern
        for key, item in pattern.items():
            if key not in _OPAQUE:
                yield from matchers_in(item, (*where, key))


def with_functions(pattern: Json, replace: Callable[[Any], Any]) -> Json:
    """Return a pattern with every `$fn` operand replaced."""
    if isinstance(pattern, list):
        return [with_functions(item, replace) for item in pattern]
    if not isinstance(pattern, dict):
        return pattern
    copy = {k: v if k in _OPAQUE else with_functions(v, replace) for k, v in pattern.items()}
    return {**copy, "$fn": replace(copy["$fn"])} if "$fn" in copy else copy


def function_name(function: object) -> str:
    if isinstance(function, str):
        return function.rpartition(":")[2]
    return str(getattr(function, "__name__", type(function).__name__))


def described(pattern: Json) -> str:
    """Return a pattern as one short line."""
    return show(with_functions(pattern, function_name))
