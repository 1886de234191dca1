"""A mock at an address of its own, for people: state by address, and a start to go back to."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping
from dataclasses import replace

from replayeval.core.diff import MISSING
from replayeval.core.http import Request, Response
from replayeval.service.fields import text_of, value_at
from replayeval.service.kind import Kind
from replayeval.service.mock import Mock
from replayeval.service.state import Address, Answer, Changes

SOURCE_HEADER = "replayeval-answer"


class StandIn:
    """Safe to share between threads. `seed` puts a new mock into its start state."""

    def __init__(self, new_mock: Callable[[], Mock], seed: Callable[[Mock], None]) -> None:
        self._new_mock, self._seed = new_mock, seed
        self.lock = threading.RLock()
        self.reset()

    def reset(self, seed: Callable[[Mock], None] | None = None) -> None:
        """Go back to the start state, or to another. A seed that fails changes nothing."""
        mock = self._new_mock()
        mock.apply(_built_in(mock.world.kinds))
        (seed or self._seed)(mock)
        with self.lock:
            self.mock = mock

    def answer(self, request: Request) -> Answer:
        with self.lock:
            return self.mock.answer(request)


def _built_in(kinds: Mapping[str, Kind]) -> Changes:
    changes: Changes = {}
    for name, kind in kinds.items():
        for own_id, document in kind.built_in.items():
            key = value_at(document, kind.key or "") if kind.server_chooses_id else MISSING
            changes[Address(name, (own_id if key is MISSING else text_of(key),))] = document
    return changes


def labelled(answer: Answer) -> Response:
    """Return an answer's response, with the header that says where it came from."""
    response = answer.response
    assert isinstance(response, Response)
    return replace(response, headers={**response.headers, SOURCE_HEADER: answer.source})
