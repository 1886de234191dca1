"""How a replayed run parted from its recording, in words."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from replayeval.cassette.file import step_line
from replayeval.cassette.recording import (
    Cassette,
    ModelStep,
    Recording,
    ServiceStep,
    Speaker,
)
from replayeval.cassette.replay import ModelReplay
from replayeval.core.diff import Difference
from replayeval.core.errors import location
from replayeval.core.wording import counted
from replayeval.runner.case.ledger import Ledger
from replayeval.runner.loading.project import Job
from replayeval.runner.result import Problem
from replayeval.runner.services.stage import Stage
from replayeval.runner.verdicts.tool_drift.activity import Activity
from replayeval.runner.verdicts.tool_drift.comparison import tool_drift
from replayeval.service.state import State

_MOST_DIFFERENCES = 8
_CALLERS = {"agent": "model", "judge": "judge", "user": "the simulated user's"}
_EDIT_ADVICE = (
    "Edits there are not replayed. Undo this one, and change what the service holds",
    "under `state` at the top of the cassette, or in a fixture.",
)
_SECRET_VARIABLE = re.compile(r"redacted-var-(\w+)")
_DATE_OR_UUID = re.compile(r"\d{4}-\d\d-\d\d(?:[T ][\d:.]+)?|[0-9a-f]{8}(?:-?[0-9a-f]{4}){5,6}")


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
        """Name each part of the recording that no longer fits its seal."""
        if self.recording.edited:
            message = f"a run's `given` or `seeded` was edited in {location(self.path)}"
            yield Problem("stale", message, list(_EDIT_ADVICE))
        for index, step in enumerate(self.recording.steps):
            if isinstance(step, ServiceStep) and step.edited:
                message = f"the answer to {step.request} was edited in {self._place(index)}"
                yield Problem("stale", message, list(_EDIT_ADVICE))

    def drift(self, replay: ModelReplay, speaker: Speaker) -> Iterator[Problem]:
        """Name each of a speaker's model requests that differs from the recorded one."""
        for drift in replay.drift:
            lines = _capped([each.describe("recorded", "sent") for each in drift.differences])
            for difference in drift.differences:
                lines += [line for line in _advice(difference) if line not in lines]
            place = self._place(self._model_steps(speaker)[drift.turn - 1])
            message = f"{_CALLERS[speaker]} call {drift.turn} differs from {place}"
            yield Problem("stale", message, lines)

    def unused(self, replay: ModelReplay) -> Iterator[Problem]:
        if count := replay.unused:
            turns = counted(count, "recorded model turn")
            yield Problem("stale", f"{turns} went unused in {location(self.path)}")

    def tool_drift(
        self, job: Job, stage: Stage, before: State, ledger: Ledger
    ) -> Iterator[Problem]:
        """Name what the agent's tools did otherwise than in the recording."""
        recording = self.recording
        replay = Activity(stage.catalog, before, ledger.steps())
        for drift in tool_drift(job, self.cassette, recording, replay, stage.stand_ins()):
            places = (i for i, step in enumerate(recording.steps) if step is drift.recorded)
            where = [f"recorded in {self._place(index)}" for index in places]
            yield Problem("stale", drift.message, [*_capped(drift.details), *where])

    def _model_steps(self, speaker: Speaker) -> list[int]:
        steps = enumerate(self.recording.steps)
        return [at for at, step in steps if isinstance(step, ModelStep) and step.speaker == speaker]

    def _place(self, step: int) -> str:
        return location(self.path, step_line(self.path, self.number, step))


def _capped(lines: Sequence[str]) -> list[str]:
    more = len(lines) - _MOST_DIFFERENCES
    return [*lines[:_MOST_DIFFERENCES], *([f"and {more} more"] if more > 0 else [])]


def _advice(difference: Difference) -> Iterator[str]:
    """Yield the cure for a difference that recording again would only bring back."""
    old, new = difference.old, difference.new
    if not isinstance(old, str) or not isinstance(new, str):
        return
    for variable in _SECRET_VARIABLE.findall(old):
        if variable not in new:
            yield f"If your code reads {variable}, list it under the suite's `env`."
    if _DATE_OR_UUID.sub("", old) == _DATE_OR_UUID.sub("", new):
        yield "If your code makes this value afresh on each run, match it under `volatile`."
