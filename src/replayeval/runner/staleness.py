"""How a replayed run parted from its recording, in words."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from replayeval.cassette.file import step_line
from replayeval.cassette.recording import Cassette, ModelStep, Recording, ServiceStep
from replayeval.cassette.replay import ModelReplay
from replayeval.core.errors import location
from replayeval.runner.result import Problem

_MOST_DIFFERENCES = 8
_EDIT_ADVICE = (
    "Edits there are not replayed. Undo this one, and change what the service holds",
    "under `state` at the top of the cassette, or in a fixture.",
)


@dataclass(frozen=True, slots=True)
class StoredRun:
    """One run in a cassette file."""

    path: Path
    cassette: Cassette
    number: int

    @property
    def recording(self) -> Recording:
        return self.cassette.runs[self.number]

    def edits(self) -> Iterator[Problem]:
        if self.recording.edited:
            message = f"a run's `given` or `seeded` was edited in {location(self.path)}"
            yield Problem("stale", message, list(_EDIT_ADVICE))
        for index, step in enumerate(self.recording.steps):
            if isinstance(step, ServiceStep) and step.edited:
                message = f"the answer to {step.request} was edited in {self._place(index)}"
                yield Problem("stale", message, list(_EDIT_ADVICE))

    def drift(self, replay: ModelReplay, *, judge: bool) -> Iterator[Problem]:
        for drift in replay.drift:
            steps = enumerate(self.recording.steps)
            turns = [i for i, step in steps if isinstance(step, ModelStep) and step.judge == judge]
            lines = [difference.describe("recorded", "sent") for difference in drift.differences]
            if (more := len(lines) - _MOST_DIFFERENCES) > 0:
                lines[_MOST_DIFFERENCES:] = [f"and {more} more"]
            call = f"{'judge' if judge else 'model'} call {drift.turn}"
            yield Problem(
                "stale", f"{call} differs from {self._place(turns[drift.turn - 1])}", lines
            )

    def unused(self, replay: ModelReplay) -> Iterator[Problem]:
        if count := replay.unused:
            turns = "1 recorded model turn" if count == 1 else f"{count} recorded model turns"
            yield Problem("stale", f"{turns} went unused in {location(self.path)}")

    def _place(self, step: int) -> str:
        return location(self.path, step_line(self.path, self.number, step))
