"""How a replayed run parted from its recording, in words."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from replayeval.cassette.file import step_line
from replayeval.cassette.recording import (
    Cassette,
    HttpStep,
    ModelStep,
    Recording,
    ServiceStep,
    Speaker,
    Step,
)
from replayeval.cassette.replay import ModelReplay
from replayeval.core.diff import Difference
from replayeval.core.errors import location
from replayeval.core.wording import counted
from replayeval.runner.ledger import Ledger
from replayeval.runner.project import Project
from replayeval.runner.result import Problem
from replayeval.runner.side_traffic import unsent_writes
from replayeval.service.state import Address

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
        if self.recording.edited:
            message = f"a run's `given` or `seeded` was edited in {location(self.path)}"
            yield Problem("stale", message, list(_EDIT_ADVICE))
        for index, step in enumerate(self.recording.steps):
            if isinstance(step, ServiceStep) and step.edited:
                message = f"the answer to {step.request} was edited in {self._place(index)}"
                yield Problem("stale", message, list(_EDIT_ADVICE))

    def drift(self, replay: ModelReplay, speaker: Speaker) -> Iterator[Problem]:
        for drift in replay.drift:
            steps = enumerate(self.recording.steps)
            turns = [i for i, s in steps if isinstance(s, ModelStep) and s.speaker == speaker]
            lines = [difference.describe("recorded", "sent") for difference in drift.differences]
            if (more := len(lines) - _MOST_DIFFERENCES) > 0:
                lines[_MOST_DIFFERENCES:] = [f"and {more} more"]
            lines += dict.fromkeys(line for d in drift.differences for line in _advice(d))
            call = f"{_CALLERS[speaker]} call {drift.turn}"
            yield Problem(
                "stale", f"{call} differs from {self._place(turns[drift.turn - 1])}", lines
            )

    def unused(self, replay: ModelReplay) -> Iterator[Problem]:
        if count := replay.unused:
            turns = counted(count, "recorded model turn")
            yield Problem("stale", f"{turns} went unused in {location(self.path)}")

    def unsent(self, ledger: Ledger, project: Project) -> Iterator[Problem]:
        """Name the agent's recorded writes that it left out, if no check on state could tell."""
        sent = (entry.step for entry in ledger.entries)
        for index, step in unsent_writes(self._up_to_the_last_turn(), sent):
            if _is_side_traffic(step, project):
                message = f"{step.request} was not sent, as it was in {self._place(index)}"
                yield Problem("stale", message)

    def lost_changes(self, ledger: Ledger) -> Iterator[str]:
        """Yield a note for each resource that the recording changed, and this run has not."""
        now = _changed_by(entry.step for entry in ledger.entries)
        for address in sorted(_changed_by(self._up_to_the_last_turn()) - now):
            yield f"{address} changed in the recording but not now, and no `state` is expected"

    def _up_to_the_last_turn(self) -> list[Step]:
        """What comes later may be teardown's, which has not run yet."""
        steps = self.recording.steps
        turns = [
            i for i, s in enumerate(steps) if isinstance(s, ModelStep) and s.speaker == "agent"
        ]
        return steps[: max(turns, default=0)]

    def _place(self, step: int) -> str:
        return location(self.path, step_line(self.path, self.number, step))


def _changed_by(steps: Iterable[Step | None]) -> set[Address]:
    return {at for step in steps if isinstance(step, ServiceStep) for at in step.changes}


def _is_side_traffic(step: HttpStep | ServiceStep, project: Project) -> bool:
    if isinstance(step, HttpStep):
        return not project.endpoints.ignores(step.request.url)
    adapter = project.catalog.adapters.get(step.service)
    return adapter is not None and adapter.meaning(step.request) is None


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
