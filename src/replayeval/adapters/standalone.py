"""A mock without a case, for `serve` and `MockService`, with a start state to go back to."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import replace

from replayeval.adapters.adapter import Adapter
from replayeval.adapters.simulation import Simulation
from replayeval.core.http import Request, Response
from replayeval.service.state import Answer

SOURCE_HEADER = "replayeval-answer"


class StandaloneMock:
    """Safe to share between threads. `seed` puts a new mock into its start state."""

    def __init__(self, adapter: Adapter, url: str, seed: Callable[[Simulation], None]) -> None:
        self._adapter, self._url, self._seed = adapter, url, seed
        self.lock = threading.RLock()
        self.reset()

    def reset(self, seed: Callable[[Simulation], None] | None = None) -> None:
        """Go back to the start state, or to another. A seed that fails changes nothing."""
        mock = self._adapter.simulation(self._url, {})
        mock.add_built_in()
        (seed or self._seed)(mock)
        with self.lock:
            self.mock = mock

    def answer(self, request: Request) -> Answer:
        with self.lock:
            return self.mock.answer(request)


def labelled(answer: Answer) -> Response:
    """Return an answer's response, with the header that says where it came from."""
    response = answer.response
    assert isinstance(response, Response)
    return replace(response, headers={**response.headers, SOURCE_HEADER: answer.source})
