"""Cases that load, and still cannot tell a good agent from a bad one."""

from __future__ import annotations

from collections.abc import Iterator

from replayeval.authoring.findings import Findings
from replayeval.cassette.recording import Cassette, ModelStep, Recording
from replayeval.core.diff import FieldPath
from replayeval.core.errors import InvalidFile, suggestion
from replayeval.core.jsontext import JsonObject
from replayeval.providers.requests import tool_name
from replayeval.runner.agents.agent import Agent, AgentReply
from replayeval.runner.agents.tools_base import Tool
from replayeval.runner.case.attempt import Attempt
from replayeval.runner.case.simulated_user import UserMove
from replayeval.runner.loading.project import Job
from replayeval.runner.services.mock_stage import MockStage
from replayeval.runner.verdicts.case_result import command
from replayeval.runner.verdicts.staleness import StoredRun
from replayeval.scoring.expect import WRITES, Expect
from replayeval.scoring.globs import matches_any
from replayeval.suite.turns import SimulatedUserSettings


class _IdleAgent(Agent):
    def reply_to(self, messages: list[JsonObject]) -> AgentReply:
        return AgentReply.of("")

    def ask_user(
        self, simulation: SimulatedUserSettings, conversation: list[JsonObject]
    ) -> UserMove:
        return UserMove(simulation.goal, "done")


class _IdleAttempt(Attempt):
    agent_type = _IdleAgent


def try_idle_agent(job: Job, cassette: Cassette, findings: Findings) -> None:
    """Run the case, hooks and checks included, with an agent that calls and says nothing."""
    source, planned = job.project.source, job.planned
    scrubber = job.project.scrubber.for_one_run()
    stage = MockStage(job, cassette, cassette.runs[0] if cassette.runs else Recording(), scrubber)
    no_turns = StoredRun(job.cassette_path, Cassette([Recording()]), 0)
    result = _IdleAttempt(job, stage, no_turns, scrubber).run().result
    for problem in result.problems:
        if problem.message.startswith("seeding failed"):
            findings.error(source.error(("cases", planned.index, "given"), problem.message))
    if not planned.checks_anything:
        cause = f'"{job.case.name}" checks nothing, so `run` will refuse the suite'
        hint = f"Add `calls` or `state` under `expect`, or: {command(job, 'accept')}"
        findings.warn(source.error(planned.expect_path, cause, hint))
    elif result.verdict == "pass":
        cause = f'an agent that does nothing would pass "{job.case.name}"'
        hint = "Expect a call or a change, or check the reply: `reply: {$contains: ...}`."
        findings.warn(source.error(planned.expect_path, cause, hint))


def offered_tools(job: Job, cassette: Cassette) -> set[str]:
    """Return the tools' names, from the suite or else the recording. Empty if neither tells."""
    toolbox = job.project.code.toolboxes.get(job.planned.track)
    sources = toolbox.sources if toolbox else ()
    declared = {source.schema.name for source in sources if isinstance(source, Tool)}
    if toolbox and len(declared) == len(sources):
        return declared
    recorded: set[str] = set()
    for run in cassette.runs:
        for step in run.steps:
            if isinstance(step, ModelStep):
                recorded.update(map(tool_name, step.call.request.get("tools") or ()))
    return recorded | declared if recorded else set()


def unknown_tools(job: Job, names: set[str]) -> Iterator[InvalidFile]:
    for where, expect in job.planned.expects:
        yield from _unknown_tools_in(job, expect, where, names)


def _unknown_tools_in(
    job: Job, expect: Expect, where: FieldPath, names: set[str]
) -> Iterator[InvalidFile]:
    source, track, known = job.project.source, job.planned.track, sorted(names)
    on_track = f' on the track "{track}"' if track else ""
    for number, call in enumerate(expect.calls or ()):
        if call.name not in names:
            cause = f'no tool{on_track} is named "{call.name}"{suggestion(call.name, known)}'
            yield source.error((*where, "calls", number), cause)
    if track:
        return  # A track may well lack a tool that is forbidden, or that needs a yes.
    for glob in expect.confirm.tools if expect.confirm else ():
        if not any(matches_any(name, [glob]) for name in names):
            cause = f'"{glob}" names no tool that there is{suggestion(glob, [WRITES, *known])}'
            yield source.error((*where, "confirm", "before"), cause)
    for number, glob in enumerate(expect.forbidden):
        if not any(matches_any(name, [glob]) for name in names):
            cause = f'"{glob}" forbids no tool that there is{suggestion(glob, known)}'
            yield source.error((*where, "forbidden", number), cause)
