"""One sequence of random operations, run on a fresh mock and on the live service, and compared.

An operation is a seed for the adapter's `exercise`. Each side runs it with a client of its own, so
each reads its own ids and revisions, and no request has to be translated.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Protocol

from replayeval.adapters.client import Client
from replayeval.adapters.errors import Refused, Unavailable
from replayeval.adapters.scratch import Scratch
from replayeval.adapters.simulation import Simulation
from replayeval.adapters.values import UNREAD
from replayeval.core.diff import Difference
from replayeval.core.http import NoResponse, Request, Response, status_of
from replayeval.core.jsontext import Json
from replayeval.live.audit.comparison import Comparison
from replayeval.live.audit.translation import Translation
from replayeval.live.case import LiveCase
from replayeval.live.wire import is_transient
from replayeval.service.fields import steps
from replayeval.service.state import Answer, Changes, State


class Scrubbing(Protocol):
    def response(self, response: Response | NoResponse) -> Response | NoResponse: ...
    def value(self, value: Json) -> Json: ...


@dataclass(slots=True)
class TrialResult:
    seeds: list[int] = field(default_factory=list)
    """The operations that were run. Any difference is in the last."""
    requests: list[Request] = field(default_factory=list)
    """Those that both sides answered, as the mock got them."""
    differences: list[Difference] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    """Why the mock would not answer a request, which was then not sent live either."""
    trouble: str = ""
    """Why the sequence was cut short, other than a difference."""


class _OperationEnded(BaseException):
    """Ends an operation early. Not an `Exception`, so that an adapter does not catch it."""


class _Side(Client):
    """Hands an operation's requests to one side, and keeps the answers."""

    def __init__(self, answer: Callable[[Request], Answer], most: int) -> None:
        self._answer, self._most = answer, most
        self.answered: list[tuple[Request, Answer]] = []
        self.unanswered: tuple[Request, Answer] | None = None

    def send(self, request: Request) -> Response:
        if len(self.answered) >= self._most:
            raise _OperationEnded
        answer = self._answer(request)
        if answer.source not in ("live", "derived") or isinstance(answer.response, NoResponse):
            self.unanswered = request, answer
            raise _OperationEnded
        self.answered.append((request, answer))
        return answer.response


class Trial:
    def __init__(
        self, mock: Simulation, case: LiveCase, scratch: Scratch, scrub: Scrubbing
    ) -> None:
        self._mock, self._case, self._scrub = mock, case, scrub
        self._translation = Translation(case.adapter)
        self._comparison = Comparison(self._translation)
        mock.apply(dict(case.snapshot()))  # What the scratch resources lie under or point to.
        self._shared = set(mock.snapshot())
        self._mock_scratch = replace(scratch, state=mock.snapshot, memory={})
        self._live_scratch = replace(scratch, state=self._ours_live, memory={})

    def run(self, seeds: Sequence[int], most: int, stopped: Callable[[], bool]) -> TrialResult:
        """Run operations until one shows a difference, or `most` requests have been tried."""
        result = TrialResult()
        for seed in seeds:
            left = most - len(result.requests) - len(result.refusals)
            if result.differences or result.trouble or left <= 0 or stopped():
                break
            result.seeds.append(seed)
            self._operate(seed, left, result)
        return result

    def _operate(self, seed: int, most: int, result: TrialResult) -> None:
        """Run one operation on both sides, and add what it shows to the result."""
        # The mock goes first, and the live service gets only as many requests as it answered.
        mock = self._exercised(seed, _Side(self._mock.answer, most), self._mock_scratch)
        live = _Side(lambda request: self._case.answer(request, own=True), len(mock.answered))
        self._exercised(seed, live, self._live_scratch)
        if mock.unanswered:
            request, answer = mock.unanswered
            result.refusals.append(answer.reason.removeprefix(f"{request}: "))
        mock_changes: Changes = {}
        live_changes: Changes = {}
        for (request, expected), (_, actual) in zip(mock.answered, live.answered, strict=False):
            if is_transient(actual.response) and not is_transient(expected.response):
                result.trouble = (
                    f"{request}: the live service answered {status_of(actual.response)}"
                )
                return
            result.requests.append(request)
            mock_changes |= expected.changes
            live_changes |= actual.changes
            if differences := self._compared_answers(request, expected, actual):
                result.differences = differences
                return
        if live.unanswered:
            request, answer = live.unanswered
            result.trouble = f"{request}: {answer.reason or 'the live service did not answer'}"
        elif live.answered:
            result.differences = self._compared_states(mock_changes, live_changes)

    def _exercised(self, seed: int, side: _Side, scratch: Scratch) -> _Side:
        # A live operation raises if the service turns it down, and that answer is compared too.
        with contextlib.suppress(_OperationEnded, Refused, Unavailable):
            self._case.adapter.exercise(side, Random(seed), scratch)
        return side

    def _ours_live(self) -> State:
        """Return the live state without other people's resources, which the mock does not hold."""
        theirs = self._case.found.keys() - self._shared
        state = self._case.snapshot()
        return {address: state[address] for address in state if address not in theirs}

    def _compared_answers(
        self, request: Request, expected: Answer, live: Answer
    ) -> list[Difference]:
        self._translation.pair(expected.changes, live.changes)
        old, new = (self._scrub.response(each.response) for each in (expected, live))
        others = self._case.found_items(self._case.found.keys() - self._shared)
        return self._comparison.responses(request, old, new, others).differences

    def _compared_states(self, expected: Changes, live: Changes) -> list[Difference]:
        mocked, real = map(self._scrubbed, (self._mock.snapshot(), self._case.snapshot()))
        paired = {self._translation.counterpart(address) for address in (*mocked, *expected)}
        unforeseen = [address for address in live if address not in paired]
        candidates = (*mocked, *expected, *unforeseen)
        addresses = [address for address in candidates if UNREAD not in real.get(address, ())]
        differences = self._comparison.states(mocked, real, dict.fromkeys(addresses))
        invented = [
            (str(address), *steps(name))
            for address, names in self._mock.stand_ins().items()
            for name in names
        ]
        return [each for each in differences if not _lies_in(each, invented)]

    def _scrubbed(self, state: State) -> State:
        return {address: self._scrub.value(document) for address, document in state.items()}


def _lies_in(difference: Difference, fields: list[tuple[str, ...]]) -> bool:
    path = tuple(map(str, difference.path))
    return any(path[: len(field)] == field for field in fields)
