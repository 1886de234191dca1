"""The rule-driven mock of `replayeval.service`, as a simulation and its state."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from replayeval.adapters.errors import Unknown
from replayeval.adapters.mock_state import MockState
from replayeval.adapters.simulation import Simulation
from replayeval.core.diff import MISSING
from replayeval.core.http import Request, Response
from replayeval.core.jsontext import Json
from replayeval.service.fields import text_of, value_at
from replayeval.service.mock import Mock
from replayeval.service.state import (
    ABSENT,
    Address,
    Changes,
    Declared,
    Document,
    State,
    merged_fields,
    resolved_example,
)

if TYPE_CHECKING:
    from replayeval.adapters.declared.adapter import DeclaredAdapter


class RuleState(MockState):
    """The rules keep their own indexed store, so this is a view of that."""

    def __init__(self, mock: Mock, base_url: str) -> None:
        super().__init__(base_url)
        self._mock = mock
        self._changes: Changes = {}

    def answer(self, request: Request) -> Response:
        answer = self._mock.answer(request)
        if answer.source == "unknown":
            raise Unknown(answer.reason.removeprefix(f"{request}: "))
        self._changes.update(answer.changes)
        assert isinstance(answer.response, Response)
        return answer.response

    def __getitem__(self, address: Address) -> Document:
        if (document := self._mock.document(address)) is None:
            raise KeyError(address)
        return document

    def __setitem__(self, address: Address, document: Document) -> None:
        self._mock.apply({address: document})
        self._changes[address] = document

    def __delitem__(self, address: Address) -> None:
        if address not in self:
            raise KeyError(address)
        self._changes.update(self._mock.seed(address, ABSENT))

    def __iter__(self) -> Iterator[Address]:
        return iter(self._mock.snapshot())

    def __len__(self) -> int:
        return len(self._mock.snapshot())

    @contextlib.contextmanager
    def transaction(self) -> Iterator[Changes]:
        """Nothing is taken back: the rules change nothing before they are sure of an answer."""
        self._changes = {}
        yield self._changes


class RuleSimulation(Simulation):
    def __init__(
        self,
        adapter: DeclaredAdapter,
        base_url: str,
        recorded: Mapping[Address, Sequence[Document]],
    ) -> None:
        self._kinds = adapter.known.resources
        self._mock = Mock(adapter.known, base_url, recorded, defer_doubts=adapter.defers_doubts)
        self.adapter, self.state = adapter, RuleState(self._mock, base_url)

    def seed(self, address: Address, declared: Declared) -> Changes:
        if declared != ABSENT and address.kind in self._kinds:
            example = resolved_example(self._kinds[address.kind].unnamed_example, self.id_of)
            fields = merged_fields(example, declared if isinstance(declared, dict) else {})
            declared = self.adapter.complete(address, fields, self.state)
        return self._mock.seed(address, declared)

    def apply(self, changes: Changes) -> None:
        self._mock.apply(changes)

    def distrust(self, address: Address) -> None:
        self._mock.distrust(address)

    def heard(self, request: Request, response: Response) -> None:
        self._mock.heard(request, response)

    def add_built_in(self) -> None:
        for name, kind in self._kinds.items():
            for own_id, document in kind.built_in.items():
                key = value_at(document, kind.key or "") if kind.server_chooses_id else MISSING
                self.apply({Address(name, (own_id if key is MISSING else text_of(key),)): document})

    def is_whole(self, address: Address, document: Document, others: Iterable[Document]) -> bool:
        kind = self._kinds[address.kind]
        if kind.id_in(document) is not None:
            return True
        return not kind.server_chooses_id and all(kind.id_in(other) is None for other in others)

    def id_of(self, address: Address) -> Json:
        return self._mock.id_of(address)

    def snapshot(self) -> State:
        return self._mock.snapshot()

    def stand_ins(self) -> Mapping[Address, frozenset[str]]:
        return self._mock.stand_ins()

    def display(self) -> State:
        state = self.snapshot()
        for address, doubt in self._mock.world.doubts.items():
            state[address] = {"$one_of": [each or ABSENT for each in doubt.documents]}
        return state
