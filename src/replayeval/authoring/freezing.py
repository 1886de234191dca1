"""`accept --freeze`: what a simulated user said in a recording becomes the case's `turns`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from replayeval.authoring.proposals import NoProposal, replayed, require_declared, require_sound
from replayeval.runner.loading.project import Job
from replayeval.runner.result import RunResult
from replayeval.runner.verdicts.case_result import command


@dataclass(frozen=True)
class Frozen:
    index: int
    messages: list[str]
    """What the simulated user said, after any scripted turns."""
    fits_every_run: bool
    """If the user said something else in another run, track or model, that must be recorded."""


def freeze(jobs: Sequence[Job]) -> Frozen:
    """Return the script for one case, from its first recorded run. Raises `NoProposal`."""
    runs: list[RunResult] = []
    for job in jobs:
        require_declared(job)
        result = replayed(job)[0]
        require_sound(job, result)
        runs += result.runs
    if runs[0].ending == "max_turns":
        # As a script the conversation would simply end, and the failure would be gone.
        advice = f"raise `max_turns` or mend the agent, and then: {command(jobs[0], 'record')}"
        raise NoProposal(jobs[0], "its simulated user never finished", next_step=advice)
    first, *others = map(_simulated_messages, runs)
    return Frozen(jobs[0].planned.index, first, all(other == first for other in others))


def _simulated_messages(run: RunResult) -> list[str]:
    return [str(turn.user) for turn in run.conversation if turn.speaker == "simulator"]
