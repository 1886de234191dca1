"""One case's service, offline: an adapter with a state."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING

from replayeval.adapters.errors import Refused, Unknown
from replayeval.adapters.mock_state import MockState
from replayeval.adapters.values import UNREAD
from replayeval.core.diff import MISSING
from replayeval.core.errors import InvalidValue
from replayeval.core.http import Request, Response
from replayeval.core.jsontext import Json
from replayeval.service.fields import value_at
from replayeval.service.invented import field_at
from replayeval.service.state import (
    ABSENT,
    Address,
    Answer,
    Changes,
    Declared,
    Document,
    State,
    merged_fields,
    resolved_example,
)

if TYPE_CHECKING:
    from replayeval.adapters.adapter import Adapter

DEFAULT_BASE_URL = "http://service.invalid"


class Simulation:
    """A mock of one service. It is cheap to make, and not safe to share between threads.

    `recorded` holds the successive documents that a recording saw at each address. The methods that
    do nothing here are for subclasses, such as the mock of a declared service.
    """

    def __init__(
        self,
        adapter: Adapter,
        base_url: str = DEFAULT_BASE_URL,
        recorded: Mapping[Address, Sequence[Document]] = MappingProxyType({}),
    ) -> None:
        self.adapter, self.state = adapter, MockState(base_url, recorded)

    def answer(self, request: Request) -> Answer:
        try:
            with self.state.transaction() as changes:
                response = self.adapter.answer(request, self.state)
        except Unknown as unknown:
            return unknown_answer(request, str(unknown))
        return Answer(response, "derived", changes)

    def seed(self, address: Address, declared: Declared) -> Changes:
        """Make a resource hold the declared fields and what the service adds, and nothing else."""
        with self.state.transaction() as changes:
            self.state.pop(address, None)
            if declared != ABSENT:
                given = declared if isinstance(declared, dict) else {}
                example = resolved_example(self.adapter.kind_of(address).example, self.id_of)
                fields = merged_fields(example, given)
                try:
                    self.state[address] = self.adapter.complete(address, fields, self.state)
                except (Refused, Unknown) as error:
                    raise InvalidValue(f"{address} cannot be made: {error}") from None
        return changes

    def apply(self, changes: Changes) -> None:
        """Make resources hold exactly these documents."""
        for address, document in changes.items():
            if document is None:
                self.state.pop(address, None)
            else:
                self.state[address] = document

    def distrust(self, address: Address) -> None:
        """Take note that a mock, and not the service, made a document that was applied."""

    def heard(self, request: Request, response: Response) -> None:
        """Take note of an answer that came from a recording, after its changes were applied."""

    def add_built_in(self) -> None:
        """Add the resources that even a new service has. Cases leave them out."""

    def is_whole(self, address: Address, document: Document, others: Iterable[Document]) -> bool:
        """Tell what a service showed under a cassette's `found` from a few fields added by hand.

        `others` are the documents of the same kind that the recording saw.
        """
        generated = self.adapter.kind_of(address).generated
        has_generated = any(value_at(document, path) is not MISSING for path in generated)
        return has_generated or not generated or UNREAD in document

    def id_of(self, address: Address) -> Json:
        """Return what `$id_of` gives for an address. Raises KeyError if nothing is there."""
        return self.adapter.id_of(address, self.state[address])

    def snapshot(self) -> State:
        return dict(self.state)

    def stand_ins(self) -> Mapping[Address, frozenset[str]]:
        """Return the fields of `snapshot` that were invented, since no rule gives them."""
        invented = {}
        for address, document in self.state.items():
            pointers = self.adapter.stand_ins(address, document)
            if pointers:
                invented[address] = frozenset(map(field_at, pointers))
        return invented

    def display(self) -> State:
        """Return the state for people to read, with whatever is in doubt marked as such."""
        return self.snapshot()


def unknown_answer(request: Request, cause: str) -> Answer:
    reason = f"{request}: {cause}"
    body = {"error": "replayeval does not know the answer", "reason": reason}
    return Answer(Response.of_json(501, body), "unknown", reason=reason)
