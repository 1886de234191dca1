"""A replay's tools against the recording's, as far as the cassette can tell."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from email.utils import parsedate_to_datetime

from replayeval.cassette.recording import (
    Cassette,
    HttpStep,
    ModelStep,
    Recording,
    ServiceStep,
    Step,
)
from replayeval.core.http import Response, status_of
from replayeval.runner.loading.environment import opaque_variables
from replayeval.runner.loading.project import Job
from replayeval.runner.verdicts.tool_drift.activity import Activity, RequestStep, ToolDrift, applied
from replayeval.runner.verdicts.tool_drift.effects import Effects
from replayeval.runner.verdicts.tool_drift.headers import Headers
from replayeval.runner.verdicts.tool_drift.likeness import Likeness
from replayeval.runner.verdicts.tool_drift.lists import list_drift
from replayeval.runner.verdicts.tool_drift.writes import blind_write_drift, side_write_drift
from replayeval.service.state import ABSENT, Address, State


def tool_drift(
    job: Job,
    cassette: Cassette,
    recording: Recording,
    replay: Activity,
    stand_ins: Mapping[Address, frozenset[str]],
) -> Iterator[ToolDrift]:
    """`replay` has all that was sent now, by hooks too. `stand_ins` are what the mock made up."""
    project = job.project
    if recording.edited or any(isinstance(s, ServiceStep) and s.edited for s in recording.steps):
        return  # The case is stale already, and the file is no evidence.
    setup, old_steps = _split(job, recording.steps, recording.complete)
    start = applied(_seeded(cassette, recording, replay.before), setup)
    recorded = Activity(replay.catalog, start, old_steps)
    replayed = replace(replay, steps=_split(job, replay.steps, recording.complete)[1])
    if _is_repeated(recorded.requests, replayed.requests, recording.complete):
        return
    likeness = Likeness(recorded, replayed, project.volatile, _age(recording))
    yield from side_write_drift(recorded, replayed, likeness, project.suite.services)
    if recording.complete or _holds_effects(recording):
        expects = [expect for _, expect in job.planned.expects]
        yield from Effects(recorded, replayed, likeness, expects, stand_ins).drift()
        yield from blind_write_drift(recorded, replayed, job.planned.given | cassette.state)
    yield from list_drift(recorded, replayed, recording.others)
    if recording.complete:
        services = project.suite.services.items()
        ignored = {name: [h.lower() for h in each.ignore_headers] for name, each in services}
        headers = Headers(likeness, ignored, opaque_variables(project.suite))
        yield from headers.drift(recorded, replayed)


def _seeded(cassette: Cassette, recording: Recording, now: State) -> State:
    """Return the state in which the recording began. What it does not spell out is as it is now."""
    given = {at: now[at] for at, held in recording.given.items() if held != ABSENT and at in now}
    found = {at: held for at, held in cassette.found.items() if isinstance(held, dict)}
    return given | found | recording.seeded


def _split(job: Job, steps: Sequence[Step], is_marked: bool) -> tuple[list[Step], list[Step]]:
    """Return the steps before the agent started, and those of its own that had an effect."""
    places = [index for index, step in enumerate(steps) if _is_the_agents(step, is_marked)]
    if not is_marked and not _runs_hooks(job):
        places = [0, len(steps)]
    if not places:
        return list(steps), []
    span = steps[places[0] : places[-1] + 1]
    return list(steps[: places[0]]), [step for step in span if _is_compared(job, step)]


def _is_the_agents(step: Step, is_marked: bool) -> bool:
    """Where a cassette does not say who sent a request, only model calls are surely the agent's."""
    if isinstance(step, ModelStep):
        return step.speaker == "agent"
    return is_marked and not step.by_hook


def _runs_hooks(job: Job) -> bool:
    has_hooks = any(owner.setup or owner.teardown for owner in (job.project.suite, job.case))
    return has_hooks or any(expect.runs_code for _, expect in job.planned.expects)


def _is_compared(job: Job, step: Step) -> bool:
    if isinstance(step, HttpStep):
        return not job.project.endpoints.ignores(step.request.url)
    return isinstance(step, ModelStep) or step.source != "fault"


def _is_repeated(old: Sequence[RequestStep], new: Sequence[RequestStep], has_headers: bool) -> bool:
    """Nearly every replay sends just what was recorded, which is quick to see."""
    return len(old) == len(new) and all(
        then.request == now.request
        and status_of(then.response) == status_of(now.response)
        and (not has_headers or then.own_headers == now.own_headers)
        for then, now in zip(old, new, strict=True)
    )


def _holds_effects(recording: Recording) -> bool:
    """An imported run says nothing of state, whereas `record` has always written it down."""
    steps = (step for step in recording.steps if isinstance(step, ServiceStep))
    return bool(recording.given) or any(step.state for step in steps)


def _age(recording: Recording) -> float | None:
    """Return the seconds since the recording, going by the first `Date` that a server sent."""
    for step in recording.steps:
        if not isinstance(step, ModelStep) and isinstance(step.response, Response):
            with contextlib.suppress(KeyError, ValueError):
                return (
                    time.time() - parsedate_to_datetime(step.response.headers["date"]).timestamp()
                )
    return None
