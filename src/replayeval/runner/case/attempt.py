"""One run of one case: seed, set up, let the agent act, check, tear down.

`record`, `run`, `run --model-live` and `verify` all come through here. Two arguments tell them
apart: whether the stage is live or a mock, and whether there is a stored run to replay.

A phase that goes wrong raises nothing to the caller. It writes a problem into the ledger, as the
router does for a request that it cannot answer, and the verdict is read from those problems and
from the checks. So an agent that catches every exception cannot turn a problem into a pass.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from replayeval.cassette.recording import Step
from replayeval.core.errors import InvalidValue
from replayeval.live.errors import SeedFailed
from replayeval.runner.agents.agent import Agent
from replayeval.runner.case import workers
from replayeval.runner.case.checkpoint import Checkpoint
from replayeval.runner.case.context import Context, own_copy
from replayeval.runner.case.crashes import crash_lines, is_halt
from replayeval.runner.case.dialogue import Dialogue
from replayeval.runner.case.hooks import Hook
from replayeval.runner.case.transcript import Transcript
from replayeval.runner.loading.project import Job
from replayeval.runner.options import Mode
from replayeval.runner.result import Problem, RunResult, Verdict
from replayeval.runner.routing.router import Router
from replayeval.runner.scrubbing.scrubber import Scrubber
from replayeval.runner.services.stage import Stage
from replayeval.runner.verdicts.grading import (
    faults_of_the_scenario,
    grade,
    mark_wrong_turns,
    untrusted_checks,
)
from replayeval.runner.verdicts.observing import Observer
from replayeval.runner.verdicts.staleness import StoredRun
from replayeval.runner.verdicts.unseen import has_model_calls, unseen_problems
from replayeval.scoring.outcome import CheckResult, Scored
from replayeval.service.state import State
from replayeval.traffic.outcomes import Escape, Handler
from replayeval.traffic.scope import Scope

T = TypeVar("T")


class _Stopped(Exception):
    """A phase did not finish, and the ledger says why."""


class Attempt:
    """One play of a job. With a stored run the model is replayed; without one it is live."""

    agent_type = Agent
    observer: Observer
    """Set once the agent has stopped."""

    def __init__(self, job: Job, stage: Stage, stored: StoredRun | None, scrubber: Scrubber):
        self._job, self._project, self._stored = job, job.project, stored
        recording = stored.recording if stored else None
        self.stage, self.scrubber = stage, scrubber
        self.mode = Mode(model_live=recording is None, service_live=stage.live)
        self._router = Router(job, stage, recording, scrubber)
        self._ledger = self._router.ledger
        endpoints, inputs = self._project.endpoints.by_name, own_copy(job.planned.inputs)
        self._context = Context(job.case, self.mode, endpoints, inputs=inputs, model=job.model)
        self._agent = self.agent_type(job, self._router, recording, self._context)
        self._dialogue = Dialogue(job.planned, self._agent, self._ledger, stage, self._call)
        self._hooks = self._declared_hooks()
        self._scored: Scored | None = None
        self.result = RunResult("error")
        self.seeded: State = {}
        self.model_was_down = False
        self.must_be_recorded = False
        """Stale in a way that `--allow-stale` does not excuse."""
        self.tools_drifted = False
        """The tools did something else than in the recording, so only a live one will do."""
        self.scenario_at_fault = False
        """The verdict is `unknown` only because of the simulated user, and the run is sound."""

    def run(self) -> Attempt:
        """Fill in `result`. Raises `Cancelled`, after teardown, if the command is interrupted."""
        try:
            if self.set_up():
                with contextlib.suppress(_Stopped):
                    self._act_and_check()
        finally:
            self.finish()
        return self

    def set_up(self) -> bool:
        """Seed, and run the setup hooks. Return whether the agent may go ahead."""
        try:
            self._seed()
            for hook in self._hooks:
                if hook.has_setup:
                    self._phase(f"{hook.owner} setup", hook.set_up)
        except _Stopped:
            return False
        return True

    def finish(self) -> None:
        """Reach the verdict, and run the teardown hooks."""
        self._agent.close()
        self._conclude()
        self._context.result = self.result
        self._tear_down()

    def steps(self) -> list[Step]:
        """Return all that was sent and answered, scrubbed."""
        return self._transcript().steps()

    def _declared_hooks(self) -> list[Hook]:
        code = self._project.code
        hooks = []
        for name, owner in (("the suite's", self._project.suite), ("the case's", self._job.case)):
            if owner.setup or owner.teardown:
                setup, teardown = code.value(owner.setup), code.value(owner.teardown)
                hooks.append(Hook(name, setup, teardown, self._context))
        return hooks

    def _seed(self) -> None:
        try:
            self.stage.seed()
        except (SeedFailed, InvalidValue) as error:
            self._ledger.problem("error", *f"seeding failed: {error}".splitlines())
            raise _Stopped from None
        self._router.stored_secrets.in_state()
        self.seeded = self.stage.snapshot()

    def _act_and_check(self) -> None:
        dialogue = self._dialogue
        self._start_acting()
        try:
            # One scope for all turns, since an agent may keep workers and sessions between them.
            with self._scope(self._router) as scope:
                dialogue.hold()
                scope.wind_down(self._wrote_late, self._project.cancelled.is_set)
            self._router.await_accepted_writes()
            self.result.reply, self.result.ending = dialogue.last_reply, dialogue.ending
        finally:
            self._stop_acting()
        expects = [expect for _, expect in self._job.planned.expects]
        self._ledger.problems += unseen_problems(self._ledger, expects)
        if self._job.track.command is not None and not has_model_calls(self._ledger):
            # A process that has the model's address from elsewhere goes round the case's server.
            self.result.notes.append("no model call was seen, so any that it made went unchecked")
        if self._project.options.scored:
            self._check()

    def _wrote_late(self, escape: Escape) -> None:
        """Fail the run for a write by a thread that outlived the agent.

        That thread calls this, and may do so after the verdict is in.
        """
        if not self._project.endpoints.ignores(escape.url or ""):
            self._ledger.problem("error", escape.message)
            if self.result.verdict == "pass":
                self._conclude()

    def _start_acting(self) -> None:
        self._start = Checkpoint.of(self.stage)
        self._ledger.agent_is_running = True

    def _stop_acting(self) -> None:
        """Fill in what the agent did. This also runs after a crash, so that the report shows it."""
        self._ledger.agent_is_running = False
        self._router.stored_secrets.in_state()
        result, transcript = self.result, self._transcript()
        self.observer = Observer(
            self._job, self.stage, transcript, self.scrubber, self._start, self._dialogue.turns
        )
        self.observer.fill_in(result)
        if held := transcript.held_calls():
            result.notes.append(f"held for approval, and not counted as called: {', '.join(held)}")
        result.notes += map(self.scrubber.text, list(self._ledger.strays)[:3])
        if self.mode.model_live and (names := transcript.stand_ins()):
            result.notes.append(f"the model may have seen made-up values of: {', '.join(names)}")
        self.model_was_down = self.mode.model_live and transcript.model_was_down
        if self.mode.model_live and result.reply is not None and transcript.model_never_answered:
            # An agent that apologises for an outage must not pass `calls: []`, or be recorded.
            cause = next((turn.error for turn in reversed(result.turns) if turn.error), "")
            self._ledger.problem("error", f"the model never answered: {cause}")

    def _check(self) -> None:
        job, result = self._job, self.result
        expects = self._project.code.expects(job.planned)
        observations = self.observer.for_checks()

        def check() -> Scored:
            self._ledger.problems += untrusted_checks(job, observations, self._context.value)
            return grade(
                job,
                observations,
                result.ending,
                scrub=self.scrubber.value,
                judge=self._agent.judge,
                context=self._context.value,
            )

        runs_code = any(expect.runs_code for expect in expects)
        self._scored = self._phase("a check", check) if runs_code else check()
        result.checks, result.score = self._scored.checks, self._scored.score
        mark_wrong_turns(result)
        if self._scored.warned:
            result.notes.append(f"the score, {self._scored.score:.2f}, is under warn_threshold")
        if not job.planned.checks_anything:
            result.notes.append("checks nothing yet; `replayeval accept` writes expectations")
        self._check_faults()

    def _check_faults(self) -> None:
        """Fail the run for each declared fault that no request met."""
        assert self._scored is not None
        for number, fault in enumerate(self._job.case.faults):
            matches = range(1, self._router.fault_matches[number] + 1)
            if not any(fault.strikes(match) for match in matches):
                cause = "it never happened, so no recovery was tested"
                self.result.checks.append(CheckResult.requirement(f"fault: {fault.request}", cause))
                self._scored = replace(self._scored, passed=False, checks=[], warned=False)

    def _tear_down(self) -> None:
        has_run = False
        for hook in reversed(self._hooks):
            for step in hook.teardown_steps():
                has_run = True
                with contextlib.suppress(_Stopped):
                    self._phase(f"{hook.owner} teardown", step, cancellable=False)
        if has_run:
            self._conclude()  # A teardown that crashed changes the verdict.

    def _phase(self, name: str, function: Callable[[], T], *, cancellable: bool = True) -> T:
        """Run users' code under interception. What it leaves running counts for nothing after."""
        with self._scope(self._router):
            return self._call(name, function, cancellable=cancellable)

    def _call(self, name: str, function: Callable[[], T], *, cancellable: bool = True) -> T:
        """Run a function under the case's time limit. If it fails, note why, and stop."""
        cancelled = self._project.cancelled if cancellable else None
        timeout = self._job.timeout
        if cancelled and cancelled.is_set():
            raise workers.Cancelled
        try:
            return workers.call(function, timeout, cancelled)
        except workers.TimedOut:
            advice = "If it needs longer, raise `timeout` on the case or the suite."
            self._ledger.problem("error", f"{name} timed out after {timeout:g} s", advice)
        except workers.Crashed as crash:
            if not is_halt(crash.error):
                self._ledger.problem("error", *crash_lines(name, crash.error))
        raise _Stopped

    def _scope(self, handler: Handler) -> Scope:
        return Scope(
            handler,
            self._router.escaped,
            fenced=self.mode.offline,
            guarded_hosts=self._project.endpoints.hosts,
            on_stray=self._router.strayed,
        )

    def _conclude(self) -> None:
        """Set the result's problems and verdict. It is safe to call again as problems come in."""
        router, finished = self._router, self.result.reply is not None
        problems = list(self._ledger.problems)
        scenario_faults = list(faults_of_the_scenario(self.result, self._scored))
        self.scenario_at_fault = bool(scenario_faults) and not problems
        if stored := self._stored:
            if finished and not problems:
                problems += stored.unused(router.replays["agent"])
                problems += self._tool_drift(stored)
            problems += stored.edits()
            for speaker, replay in router.replays.items():
                problems += stored.drift(replay, speaker)
        # What a judge or a simulated user said is worth nothing as the answer to another question.
        others_drifted = bool(router.replays["judge"].drift or router.replays["user"].drift)
        self.must_be_recorded = router.out_of_turns or others_drifted
        if not router.replays["user"].drift:
            problems += scenario_faults
        if not finished and not problems:
            problems.append(Problem("error", "the agent stopped before it had replied"))
        text = self.scrubber.text
        self.result.problems = [
            Problem(p.verdict, text(p.message), list(map(text, p.details))) for p in problems
        ]
        self.result.verdict = self._verdict({problem.verdict for problem in problems}, finished)

    def _tool_drift(self, stored: StoredRun) -> list[Problem]:
        if self.stage.live:
            return []  # `verify` compares a live service's answers in its own way.
        before = self._start.state(self.stage.found())
        problems = list(stored.tool_drift(self._job, self.stage, before, self._ledger))
        self.tools_drifted = bool(problems)
        return problems

    def _verdict(self, problems: set[str], finished: bool) -> Verdict:
        """Return the verdict that names the first cause.

        An agent that ran out of recorded answers, or that the mock could not answer, usually goes
        on to crash or to fail its checks. Those are consequences, so they rank lower.
        """
        if self._router.out_of_turns or self._user_is_outdated():
            return "stale"
        if "unknown" in problems:
            return "unknown"
        if "error" in problems or not finished or (self._scored and self._scored.crashed):
            return "error"
        if self._scored and not self._scored.passed:
            return "fail"
        if self._scored is None and self._project.options.scored:
            return "error"
        excused = self._project.options.allow_stale and not self.must_be_recorded
        return "stale" if "stale" in problems and not excused else "pass"

    def _user_is_outdated(self) -> bool:
        """Whether the case's goal, facts or persona are not those that were recorded."""
        return any(drift.turn == 1 for drift in self._router.replays["user"].drift)

    def _transcript(self) -> Transcript:
        return Transcript(self._ledger, self.scrubber, is_scrubbed=self.mode.offline)
