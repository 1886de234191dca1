"""The services' state at a moment of a run, such as the start of a turn."""

from __future__ import annotations

from collections.abc import Mapping, Set
from dataclasses import dataclass

from replayeval.runner.services.stage import Stage
from replayeval.service.state import Address, State


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """A live service is never read whole, so a moment's state is only complete in hindsight.

    A resource that the run first meets later was there all along, as it was when it was met.
    """

    known: State
    met: Set[Address]
    stand_ins: Mapping[Address, frozenset[str]]

    @staticmethod
    def of(stage: Stage) -> Checkpoint:
        return Checkpoint(stage.snapshot(), stage.found().keys(), stage.stand_ins())

    def state(self, found: State) -> State:
        """Return the state at this moment, given all that has been `found` by now."""
        met_later = {at: document for at, document in found.items() if at not in self.met}
        return met_later | self.known
