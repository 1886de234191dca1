"""A replay's tools against the recording's, as far as the cassette can tell.

`record` writes a `complete` recording, which says who sent each request and with which headers. An
imported or older one lacks that, so the comparisons that would need it are skipped.
"""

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
    """Yield each way in which the tools did something else than in the recording.

    `replay` has all that was sent now, by hooks too. `stand_ins` are the fields that the mock made
    up, which are not compared.
    """
    if recording.has_edits:
        return  # The case is stale already, and the file is no evidence.
    project = job.project
    setup_steps, recorded_steps = _split(job, recording.steps, recording.complete)
    _, replayed_steps = _split(job, replay.steps, recording.complete)
    recorded_start = applied(_seeded(cassette, recording, replay.before), setup_steps)
    recorded = Activity(replay.catalog, recorded_start, recorded_steps)
    replayed = replace(replay, steps=replayed_steps)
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
        ignored = {}
        for name, service in project.suite.services.items():
            ignored[name] = [header.lower() for header in service.ignore_headers]
        headers = Headers(likeness, ignored, opaque_variables(project.suite))
        yield from headers.drift(recorded, replayed)


def _seeded(cassette: Cassette, recording: Recording, now: State) -> State:
    """Return the state in which the recording began. What it does not spell out is as it is now."""
    state: State = {}
    for address, declared in recording.given.items():
        if declared != ABSENT and address in now:
            state[address] = now[address]
    for address, document in cassette.found.items():
        if isinstance(document, dict):
            state[address] = document
    return state | recording.seeded


def _split(job: Job, steps: Sequence[Step], is_complete: bool) -> tuple[list[Step], list[Step]]:
    """Return the steps before the agent started, and those from its first step to its last."""
    if not is_complete and not _runs_hooks(job):
        first, last = 0, len(steps) - 1  # Nobody else can have sent anything.
    else:
        indexes = [index for index, step in enumerate(steps) if _is_the_agents(step, is_complete)]
        if not indexes:
            return list(steps), []
        first, last = indexes[0], indexes[-1]
    compared = [step for step in steps[first : last + 1] if _is_compared(job, step)]
    return list(steps[:first]), compared


def _is_the_agents(step: Step, is_complete: bool) -> bool:
    """Where a cassette does not say who sent a request, only model calls are surely the agent's."""
    if isinstance(step, ModelStep):
        return step.speaker == "agent"
    return is_complete and not step.by_hook


def _runs_hooks(job: Job) -> bool:
    """Return whether code other than the agent's runs in a case: a hook, or a Python check."""
    has_hooks = any(owner.setup or owner.teardown for owner in (job.project.suite, job.case))
    return has_hooks or any(expect.runs_code for _, expect in job.planned.expects)


def _is_compared(job: Job, step: Step) -> bool:
    if isinstance(step, HttpStep):
        return not job.project.endpoints.ignores(step.request.url)
    return isinstance(step, ModelStep) or step.source != "fault"


def _is_repeated(old: Sequence[RequestStep], new: Sequence[RequestStep], has_headers: bool) -> bool:
    """Return whether a replay sent just what was recorded, as nearly every replay does."""
    if len(old) != len(new):
        return False
    for then, now in zip(old, new, strict=True):
        if then.request != now.request or status_of(then.response) != status_of(now.response):
            return False
        if has_headers and then.own_headers != now.own_headers:
            return False
    return True


def _holds_effects(recording: Recording) -> bool:
    """Return whether a recording tells of state. Any by `record` does, and an imported one not."""
    steps = (step for step in recording.steps if isinstance(step, ServiceStep))
    return bool(recording.given) or any(step.state for step in steps)


def _age(recording: Recording) -> float | None:
    """Return the seconds since the recording, going by the first `Date` that a server sent."""
    for step in recording.steps:
        if not isinstance(step, ModelStep) and isinstance(step.response, Response):
            with contextlib.suppress(KeyError, ValueError):
                sent_at = parsedate_to_datetime(step.response.headers["date"])
                return time.time() - sent_at.timestamp()
    return None
