"""The resource kinds of all a suite's services, under the names that cases use.

A kind goes by its own name, or by `SERVICE.KIND` where two services declare the same one.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from typing import TypeVar

from replayeval.adapters.adapter import Adapter
from replayeval.adapters.declared.adapter import DeclaredAdapter
from replayeval.adapters.values import ResourceKind
from replayeval.core.diff import FieldPath, show
from replayeval.core.errors import InvalidValue, suggestion
from replayeval.core.jsontext import Json
from replayeval.service.kind import Kind
from replayeval.service.state import ABSENT, EXISTS, ID_OF, Address, Document, Given

Value = TypeVar("Value")


class Catalog:
    def __init__(self, adapters: Mapping[str, Adapter]) -> None:
        self.adapters = adapters
        self.descriptions = {
            service: adapter.known
            for service, adapter in adapters.items()
            if isinstance(adapter, DeclaredAdapter)
        }
        """The rules of those services that learn from traffic."""
        self._names = self._names_in_cases()
        self._owners = {name: owner for owner, name in self._names.items()}
        self.generated_fields = {name: self._generated(name) for name in self._owners}

    def _names_in_cases(self) -> dict[tuple[str, str], str]:
        """Return the name that cases use for each service's kind."""
        kinds: list[tuple[str, str]] = []
        for service, adapter in self.adapters.items():
            kinds += [(service, kind) for kind in adapter.kinds]
        declared = [pair for pair in kinds if not self._is_only_learned(*pair)]
        uses = Counter(kind for _, kind in kinds)
        declarations = Counter(kind for _, kind in declared)
        names = {}
        for service, kind in kinds:
            # A declared kind keeps its plain name when another service only learns one like it.
            is_sole_declaration = (service, kind) in declared and declarations[kind] == 1
            is_plain = uses[kind] == 1 or is_sole_declaration
            names[service, kind] = kind if is_plain else f"{service}.{kind}"
        return names

    def _is_only_learned(self, service: str, kind: str) -> bool:
        adapter = self.adapters[service]
        return isinstance(adapter, DeclaredAdapter) and kind not in adapter.declared.resources

    def _generated(self, name: str) -> frozenset[str]:
        return frozenset(self.kind(Address(name, ())).generated)

    def _discover(self, name: str) -> bool:
        """Add a kind that an adapter takes without listing it, such as a Kubernetes plural."""
        prefix, _, rest = name.partition(".")
        asked = [(prefix, rest)] if prefix in self.adapters else [(s, name) for s in self.adapters]
        owners = [(service, kind) for service, kind in asked if self.adapters[service].kind(kind)]
        if len(owners) != 1 or owners[0] in self._names:
            return False
        self._names[owners[0]], self._owners[name] = name, owners[0]
        # Replaced and not changed, since another thread may be going through it.
        self.generated_fields = {**self.generated_fields, name: self._generated(name)}
        return True

    @cached_property
    def parent_kinds(self) -> dict[str, str]:
        parents = {name: self.kind(Address(name, ())).parent for name in list(self._owners)}
        return {
            name: self.name_of(self._owners[name][0], parent)
            for name, parent in parents.items()
            if parent
        }

    def name_of(self, service: str, kind: str) -> str:
        if (service, kind) not in self._names and not self._discover(kind):
            self._discover(f"{service}.{kind}")
        return self._names.get((service, kind), kind)

    def locate(self, address: Address) -> tuple[str, Address]:
        """Return the service that holds an address, and the address as that service knows it."""
        if not self.knows(address):
            raise KeyError(address.kind)
        service, kind = self._owners[address.kind]
        return service, address if kind == address.kind else Address(kind, address.keys)

    def kind(self, address: Address) -> ResourceKind:
        service, local = self.locate(address)
        return self.adapters[service].kind_of(local)

    def rules(self, address: Address) -> Kind | None:
        """Return what is declared and learned about a kind, unless an adapter answers for it."""
        service, local = self.locate(address)
        description = self.descriptions.get(service)
        return description.resources[local.kind] if description else None

    def id_in(self, address: Address, document: Document) -> Json:
        """Return a resource's id, as `$id_of` gives it."""
        if not self.knows(address):
            return address.keys[-1]
        service, local = self.locate(address)
        return self.adapters[service].id_of(local, document)

    def knows(self, address: Address) -> bool:
        return address.kind in self._owners or self._discover(address.kind)

    def parent_of(self, address: Address) -> Address | None:
        service, local = self.locate(address)
        parents = self.adapters[service].ancestors(local)
        if not parents:
            return None
        return Address(self.name_of(service, parents[-1].kind), parents[-1].keys)

    def ancestors(self, address: Address) -> list[Address]:
        parent = self.parent_of(address)
        return [*self.ancestors(parent), parent] if parent else []

    def share_of(self, service: str, values: Mapping[Address, Value]) -> dict[Address, Value]:
        """Return one service's entries, under its own kind names."""
        located = ((self.locate(a), value) for a, value in values.items() if self.knows(a))
        return {local: value for (owner, local), value in located if owner == service}

    def qualified(self, service: str, values: Mapping[Address, Value]) -> dict[Address, Value]:
        """Return one service's entries, under the names that cases use."""
        return {Address(self.name_of(service, a.kind), a.keys): v for a, v in values.items()}

    def address(self, text: Json, where: FieldPath = ()) -> Address:
        """Parse an address, and check it against the kinds."""
        if not isinstance(text, str):
            raise InvalidValue(f"{show(text)} is not an address such as configs/billing", where)
        try:
            address = Address.parse(text)
        except InvalidValue as error:
            advice = "; write a slash at the start of a key as %2F" if "//" in text else ""
            raise InvalidValue(error.cause + advice, where) from None
        if not self.knows(address):
            raise InvalidValue(self._unknown_kind(address.kind), where)
        kind = self.kind(address)
        depth, count = len(kind.keys), len(address.keys)
        stands_alone = count == 1 and kind.may_lack_parent
        if (count < depth and not stands_alone) or (count > depth and not kind.slashes):
            form = "/".join([address.kind, *(name.upper() for name in kind.keys)])
            advice = "; write a slash in a key as %2F" if count > depth else ""
            raise InvalidValue(f'"{text}" must have the form {form}{advice}', where)
        if kind.slashes:
            path = Address.of_path(address.kind, "/".join(address.keys[depth - 1 :]))
            plain = Address(address.kind, address.keys[: depth - 1] + path.keys)
            if plain != address:
                raise InvalidValue(f'write "{text}" as {plain}', where)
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
                if key == ID_OF:
                    self.address(item, (*where, key))
                else:
                    self.check_ids(item, (*where, key))

    def _unknown_kind(self, kind: str) -> str:
        if choices := [name for (_, own), name in self._names.items() if own == kind]:
            return f'several services have "{kind}"; write {" or ".join(choices)}'
        if not self._names:
            return f'unknown resource kind "{kind}"; declare it under a service\'s `resources`'
        return f'unknown resource kind "{kind}"{suggestion(kind, self._names.values())}'
