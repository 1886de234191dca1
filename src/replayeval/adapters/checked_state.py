"""The mock's state as a user's adapter gets it, which objects at the line of a wrong use."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NoReturn

from replayeval.adapters.adapter import Adapter
from replayeval.adapters.mock_state import MockState
from replayeval.adapters.values import Group
from replayeval.core.errors import suggestion
from replayeval.core.jsontext import Json
from replayeval.service.state import Address, Document, State


class Misuse(Exception):
    """A user's adapter broke a rule. The message goes on from the name of its method."""


class CheckedState(MockState):
    """A view of another state. Its documents cannot be edited, and its addresses are checked."""

    def __init__(self, state: MockState, adapter: Adapter) -> None:
        self._state, self._adapter = state, adapter

    def __getattr__(self, name: str) -> Any:
        return getattr(self._state, name)

    def within(self, group: Group) -> State:
        check_place(self._adapter, group, Group)
        return {address: self[address] for address in self if group.holds(address)}

    def __getitem__(self, address: Address) -> Document:
        check_place(self._adapter, address, Address)
        document: Document = _frozen(self._state[address])
        return document

    def __setitem__(self, address: Address, document: Document) -> None:
        check_place(self._adapter, address, Address)
        if not is_document(document):
            raise Misuse(f"stored something at {address} that is not a dict of JSON values")
        self._state[address] = thawed(document)

    def __delitem__(self, address: Address) -> None:
        check_place(self._adapter, address, Address)
        del self._state[address]

    def __iter__(self) -> Iterator[Address]:
        return iter(list(self._state))

    def __len__(self) -> int:
        return len(self._state)


def check_place(adapter: Adapter, place: Any, *sorts: type[Address | Group]) -> None:
    """Raise `Misuse` unless this is an address or a group of one of the adapter's kinds."""
    wanted = " or ".join(sort.__name__ for sort in sorts)
    if not isinstance(place, Address | Group) or not isinstance(place, sorts):
        raise Misuse(f"used a {type(place).__name__} where it needs one of the class {wanted}")
    name = type(place).__name__
    kind = adapter.kind(place.kind)
    if kind is None:
        advice = suggestion(str(place.kind), adapter.kinds)
        raise Misuse(f'named the kind "{place.kind}", which is not in `kinds`{advice}')
    if not isinstance(place.keys, tuple) or not all(isinstance(key, str) for key in place.keys):
        example = f'{name}("{place.kind}", (name,))'
        raise Misuse(f"gave {name} keys that are not a tuple of strings, as in {example}")
    count, depth = len(place.keys), len(kind.keys)
    fits = count == depth or (count > depth and kind.slashes) or kind.may_lack_parent
    if isinstance(place, Address) and not fits:
        raise Misuse(f"made the address {place}, where the kind's keys are {kind.keys}")


def is_document(value: Any) -> bool:
    return isinstance(value, dict) and _is_json(value)


def _is_json(value: Any) -> bool:
    if isinstance(value, dict):
        return all(isinstance(key, str) and _is_json(item) for key, item in value.items())
    if isinstance(value, list):
        return all(map(_is_json, value))
    return value is None or isinstance(value, str | int | float)


def thawed(value: Json) -> Json:
    """Return a deep copy that may be edited."""
    if isinstance(value, dict):
        return {key: thawed(item) for key, item in value.items()}
    return [thawed(item) for item in value] if isinstance(value, list) else value


def _frozen(value: Json) -> Json:
    if isinstance(value, dict):
        return _FrozenDict({key: _frozen(item) for key, item in value.items()})
    return _FrozenList(map(_frozen, value)) if isinstance(value, list) else value


def _refuse_edit(*_: Any, **__: Any) -> NoReturn:
    # State checks, and taking back an `unknown` answer, both rely on seeing the assignment.
    raise Misuse(
        "edited a stored document in place\n"
        "  Assign a new one, as in state[address] = {**state[address], 'enabled': True}, "
        "or edit a copy.deepcopy of it."
    )


class _FrozenDict(dict[str, Any]):
    __setitem__ = __delitem__ = __ior__ = _refuse_edit
    clear = pop = popitem = setdefault = update = _refuse_edit

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)  # So that a copy may be edited.


class _FrozenList(list[Any]):
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse_edit
    append = clear = extend = insert = pop = remove = reverse = sort = _refuse_edit

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)
