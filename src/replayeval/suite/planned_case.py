"""A case that stands alone, with its whole history and start state. planning.py makes them."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import Any

from replayeval.core.diff import FieldPath
from replayeval.core.jsontext import Json, JsonObject
from replayeval.scoring.expect import Expect
from replayeval.service.state import Address, Given
from replayeval.suite.case import Case


@dataclass(frozen=True, slots=True)
class PlannedTurn:
    user: Json
    """None where the agent answers the history as it stands."""
    expect: Expect
    expect_path: FieldPath


@dataclass(frozen=True, slots=True)
class PlannedCase:
    case: Case
    index: int
    track: str | None
    history: list[JsonObject]
    """The messages before the first turn."""
    given: Given
    """The start state as declared. A parent that is only implied is not in it."""
    inputs: dict[str, Any]

    @property
    def expect(self) -> Expect:
        """What is expected of the whole conversation."""
        return self.case.expect_on(self.track)

    @property
    def expect_path(self) -> FieldPath:
        return ("cases", self.index, *self.case.expect_path(self.track))

    @property
    def is_conversation(self) -> bool:
        """Whether reports number the turns."""
        return bool(self.case.turns or self.case.simulate)

    @property
    def turns(self) -> list[PlannedTurn]:
        """The scripted turns. A case with `user` has one, with no `expect` of its own."""
        case, track = self.case, self.track
        if case.turns:
            place = ("cases", self.index, "turns")
            return [
                PlannedTurn(turn.user, turn.expect_on(track), (*place, n, *turn.expect_path(track)))
                for n, turn in enumerate(case.turns)
            ]
        awaits_answer = bool(case.history) and self.history[-1]["role"] in ("user", "tool")
        if case.simulate and case.user is None and not awaits_answer:
            return []
        return [PlannedTurn(case.user, _nothing_expected(), self.expect_path)]

    @property
    def expects(self) -> list[tuple[FieldPath, Expect]]:
        """Each turn's `expect` and then the case's, with their places in the suite."""
        of_turns = [(turn.expect_path, turn.expect) for turn in self.turns]
        return [*of_turns, (self.expect_path, self.expect)]

    @property
    def checks_anything(self) -> bool:
        return any(expect.checks_anything for _, expect in self.expects)

    @property
    def expected_addresses(self) -> set[Address]:
        """What `state` names, in any turn or for the whole."""
        return {address for _, expect in self.expects for address in expect.resources}


@functools.cache
def _nothing_expected() -> Expect:
    return Expect()
