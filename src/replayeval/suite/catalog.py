"""The resource kinds of all a suite's services, under the names that cases use.

A kind goes by its own name, or by `SERVICE.KIND` where two services declare the same one.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import TypeVar

from replayeval.core.diff import FieldPath, show
from replayeval.core.errors import InvalidValue, suggestion
from replayeval.core.jsontext import Json
from replayeval.service.description import ServiceDescription
from replayeval.service.kind import Kind
from replayeval.service.state import ABSENT, EXISTS, ID_OF, Address, Given

Value = TypeVar("Value")


class Catalog:
    def __init__(
        self,
        descriptions: Mapping[str, ServiceDescription],
        declared: Mapping[str, Collection[str]] | None = None,
    ) -> None:
        """`declared` kinds keep their plain name when another service only learns one like it."""
        self.descriptions = descriptions
        kinds = [(s, kind) for s, known in descriptions.items() for kind in known.resources]
        written = [(s, kind) for s, kind in kinds if declared and kind in declared[s]]
        uses, written_uses = Counter(k for _, k in kinds), Counter(k for _, k in written)
        self._names = {
            (service, kind): kind
            if uses[kind] == 1 or ((service, kind) in written and written_uses[kind] == 1)
            else f"{service}.{kind}"
            for service, kind in kinds
        }
        self._owners = {name: owner for owner, name in self._names.items()}

    @cached_property
    def generated_fields(self) -> dict[str, frozenset[str]]:
        return {
            self.name_of(service, kind): fields
            for service, description in self.descriptions.items()
            for kind, fields in description.generated_fields().items()
        }

    @cached_property
    def parent_kinds(self) -> dict[str, str]:
        parents = {name: self.parent_of(Address(name, ())) for name in self._owners}
        return {name: parent.kind for name, parent in parents.items() if parent}

    def name_of(self, service: str, kind: str) -> str:
        return self._names.get((service, kind), kind)

    def locate(self, address: Address) -> tuple[str, Address]:
        """Return the service that holds an address, and the address as that service knows it."""
        service, kind = self._owners[address.kind]
        return service, address if kind == address.kind else Address(kind, address.keys)

    def kind(self, address: Address) -> Kind:
        service, kind = self._owners[address.kind]
        return self.descriptions[service].resources[kind]

    def knows(self, address: Address) -> bool:
        return address.kind in self._owners

    def parent_of(self, address: Address) -> Address | None:
        service, local = self.locate(address)
        parent = self.descriptions[service].parent_of(local)
        return parent and Address(self.name_of(service, parent.kind), parent.keys)

    def ancestors(self, address: Address) -> list[Address]:
        parent = self.parent_of(address)
        return [*self.ancestors(parent), parent] if parent else []

    def share_of(self, service: str, values: Mapping[Address, Value]) -> dict[Address, Value]:
        """Return one service's entries, under its own kind names."""
        located = ((self.locate(a), value) for a, value in values.items() if self.knows(a))
        return {local: value for (owner, local), value in located if owner == service}

    def qualified(self, service: str, values: Mapping[Address, Value]) -> dict[Address, Value]:
        """Return one service's entries, under the names that cases use."""
        if len(self.descriptions) == 1:
            return dict(values)
        return {Address(self.name_of(service, a.kind), a.keys): v for a, v in values.items()}

    def address(self, text: Json, where: FieldPath = ()) -> Address:
        """Parse an address, and check it against the kinds."""
        if not isinstance(text, str):
            raise InvalidValue(f"{show(text)} is not an address such as configs/billing", where)
        try:
            address = Address.parse(text)
        except InvalidValue as error:
            raise InvalidValue(error.cause, where) from None
        if not self.knows(address):
            raise InvalidValue(self._unknown_kind(address.kind), where)
        parameters = self.kind(address).parameters
        if len(address.keys) != len(parameters):
            form = "/".join([address.kind, *(name.upper() for name in parameters)])
            advice = "; write a slash in a key as %2F" * (len(address.keys) > len(parameters))
            raise InvalidValue(f'"{text}" must have the form {form}{advice}', where)
        return address

    def given(self, mapping: Mapping[str, Json], where: FieldPath = ()) -> Given:
        """Parse addresses with their declared state."""
        given: Given = {}
        for text, declared in mapping.items():
            address = self.address(text, (*where, text))
            if address in given:
                raise InvalidValue(f"{address} is declared twice", (*where, text))
            if not isinstance(declared, dict) and declared not in (ABSENT, EXISTS):
                found = "no value" if declared is None else show(declared, 40)
                cause = f"{text} has {found}; it must be absent, exists, or fields"
                raise InvalidValue(cause, (*where, text))
            self.check_ids(declared, (*where, text))
            given[address] = declared
        return given

    def check_ids(self, value: Json, where: FieldPath) -> None:
        """Check the address in each `$id_of` of a value."""
        if isinstance(value, list):
            for index, item in enumerate(value):
                self.check_ids(item, (*where, index))
        elif isinstance(value, dict) and "$literal" not in value:
            for key, item in value.items():
                (self.address if key == ID_OF else self.check_ids)(item, (*where, key))

    def _unknown_kind(self, kind: str) -> str:
        if choices := [name for (_, own), name in self._names.items() if own == kind]:
            return f'several services have "{kind}"; write {" or ".join(choices)}'
        if not self._names:
            return f'unknown resource kind "{kind}"; declare it under a service\'s `resources`'
        return f'unknown resource kind "{kind}"{suggestion(kind, self._names.values())}'
