"""What each method of an adapter must return, as `checked` tests it.

Start at `RESULTS`. The functions above it are small tests that combine as types do, so that
`_optional(_by_address(_document))` reads as `Mapping[Address, Document] | None`.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeAlias

from replayeval.adapters.adapter import Adapter
from replayeval.adapters.checked_state import Misuse, check_place, is_document
from replayeval.adapters.values import Group, Meaning, ResourceKind
from replayeval.core.diff import Difference
from replayeval.core.errors import suggestion
from replayeval.core.http import Request, Response
from replayeval.service.state import Address

Test: TypeAlias = Callable[[Adapter, Any], bool]
"""Says whether a result is of the right sort. It raises `Misuse` where it can say more."""


def _instance(cls: type) -> Test:
    return lambda _, value: isinstance(value, cls)


def _place(*sorts: type[Address | Group]) -> Test:
    def test(adapter: Adapter, value: Any) -> bool:
        if isinstance(value, sorts):
            check_place(adapter, value, *sorts)
        return isinstance(value, sorts)

    return test


def _optional(test: Test) -> Test:
    return lambda adapter, value: value is None or test(adapter, value)


def _several(test: Test) -> Test:
    def test_each(adapter: Adapter, values: Any) -> bool:
        is_several = isinstance(values, Collection) and not isinstance(values, str | dict)
        return is_several and all(test(adapter, value) for value in values)

    return test_each


def _by_address(test: Test) -> Test:
    def test_each(adapter: Adapter, values: Any) -> bool:
        return isinstance(values, Mapping) and all(
            _address(adapter, key) and test(adapter, value) for key, value in values.items()
        )

    return test_each


def _anything(_: Adapter, __: Any) -> bool:
    return True


def _document(_: Adapter, value: Any) -> bool:
    return is_document(value)


def _creation(adapter: Adapter, value: Any) -> bool:
    is_pair = isinstance(value, tuple | list) and len(value) == 2
    return is_pair and _group(adapter, value[0]) and is_document(value[1])


_address, _group = _place(Address), _place(Group)
_PARTS_OF_A_MEANING: dict[str, tuple[Test, str]] = {
    "reads": (_several(_address), "a list of Address"),
    "lists": (_several(_group), "a list of Group"),
    "writes": (_by_address(_document), "a dict of Address to a dict of fields"),
    "creates": (_several(_creation), "a list of (Group, fields)"),
    "deletes": (_several(_place(Address, Group)), "a list of Address or Group"),
}


def _meaning(adapter: Adapter, value: Any) -> bool:
    if not isinstance(value, Meaning):
        return False
    for name, (test, wanted) in _PARTS_OF_A_MEANING.items():
        if not test(adapter, getattr(value, name)):
            raise Misuse(f"returned a Meaning whose `{name}` is not {wanted}")
    return True


def _message(cls: type[Request | Response]) -> Test:
    def test(_: Adapter, value: Any) -> bool:
        if not isinstance(value, cls):
            return False
        headers = value.headers
        is_whole = isinstance(headers, Mapping) and isinstance(value.body, bytes)
        if not is_whole or (isinstance(value, Response) and not isinstance(value.status, int)):
            raise Misuse(
                f"returned a {cls.__name__} with a part of the wrong type. It takes a dict of "
                f"headers and then a body of bytes; for JSON use {cls.__name__}.of_json"
            )
        for name, text in headers.items():
            if not (isinstance(name, str) and name == name.lower() and isinstance(text, str)):
                raise Misuse(f'gave the header "{name}"; names are lower case, and values are text')
        return True

    return test


_NOTHING = (_anything, "")
_MEANING = (_optional(_meaning), "a Meaning, or None")
_YES_OR_NO = (_instance(bool), "True or False")
_ADDRESSES = (_several(_address), "a list of Address")
_TEXTS = (_several(_instance(str)), "a list of strings")
_DOCUMENT = (_document, "a dict of JSON values")

RESULTS: dict[str, tuple[Test, str]] = {
    "kind": (_optional(_instance(ResourceKind)), "a ResourceKind, or None"),
    "id_of": (lambda _, id: isinstance(id, str | int), "a string or a number"),
    "secrets": _TEXTS,
    "secrets_in_answer": _TEXTS,
    "meaning": _MEANING,
    "reach": _MEANING,
    "succeeded": _YES_OR_NO,
    "shown": (_by_address(_optional(_document)), "a dict of Address to fields or None"),
    "created": _ADDRESSES,
    "read": (_optional(_document), "a dict of JSON values, or None"),
    "list": (_optional(_by_address(_document)), "a dict of Address to fields, or None"),
    "put": _NOTHING,
    "remove": _NOTHING,
    "definitions": (_by_address(_document), "a dict of Address to fields"),
    "own_address": (_address, "an Address"),
    "put_back": _NOTHING,
    "check_loan": _NOTHING,
    "children": _ADDRESSES,
    "dependents": _ADDRESSES,
    "check": _NOTHING,
    "group_of": (_group, "a Group"),
    "census_groups": (_several(_group), "a list of Group"),
    "differences": (_several(_instance(Difference)), "a list of Difference"),
    "explains": _YES_OR_NO,
    "ignored_field": (_optional(_instance(str)), "a field's name, or None"),
    "moves_by_itself": _YES_OR_NO,
    "sign": (_message(Request), "a Request"),
    "notes": _DOCUMENT,
    "resume": _NOTHING,
    "answer": (_message(Response), "a replayeval.adapters.Response, or raise Unknown"),
    "complete": _DOCUMENT,
    "stand_ins": _TEXTS,
    "exercise": _NOTHING,
    "comparable": _NOTHING,
}
"""By method: the test of its result, and the words for what is wanted."""


def check_kinds(adapter: Adapter) -> None:
    """Raise `Misuse` for a mistake in an adapter's attributes."""
    kinds = adapter.kinds
    if not isinstance(kinds, Mapping) or not all(
        isinstance(kind, ResourceKind) for kind in kinds.values()
    ):
        raise Misuse('kinds must be a dict such as {"flags": ResourceKind()}')
    names = {"headers": adapter.headers, "volatile": adapter.volatile}
    for name, kind in kinds.items():
        if kind.parent is not None and kind.parent not in kinds:
            advice = suggestion(kind.parent, kinds)
            raise Misuse(f'kinds lacks "{kind.parent}", the parent of "{name}"{advice}')
        for part in ("keys", "generated", "naming_fields"):
            names[f'kinds["{name}"].{part}'] = getattr(kind, part)
    for name, value in names.items():
        if isinstance(value, str):
            raise Misuse(f'{name} must be a tuple of names, such as ("{value}",)')
