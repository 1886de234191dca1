"""Whoever is asked during one run: the agent, of whichever sort, the simulated user and judges.

Start at `Agent.reply_to`. The simulated user and judges are here since they ask a model through the
built-in loop, and so are recorded and replayed as the agent is.
"""

from __future__ import annotations

import contextlib
import os
import random
import threading
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from replayeval.cassette.recording import ModelStep, Recording, Speaker
from replayeval.core.errors import UsageError
from replayeval.core.jsontext import Json, JsonObject, dumps, loads, loads_container
from replayeval.providers.calls import Api, ModelCall, ToolCall
from replayeval.runner.agents import loop
from replayeval.runner.agents.frameworks.base import FrameworkReply
from replayeval.runner.agents.tools_function import result_text
from replayeval.runner.case import workers
from replayeval.runner.case.context import Context
from replayeval.runner.case.hooks import call_hook
from replayeval.runner.case.simulated_user import (
    END_CONVERSATION,
    UserMove,
    prompt_for_user,
    read_move,
)
from replayeval.runner.loading.project import Job
from replayeval.runner.routing.router import Router
from replayeval.suite.turns import SimulatedUserSettings
from replayeval.suite.variables import VARIABLE

if TYPE_CHECKING:
    from replayeval.runner.agents.case_server import CaseServer

T = TypeVar("T")

CONSTANT_SEED = 42
_SECONDS_TO_END_A_PROCESS = 5


@dataclass(frozen=True, slots=True)
class AgentReply:
    text: str
    """What the user is shown. Data is written as JSON."""
    output: Json
    """The data that the agent returned, or that its text holds as JSON, or else the text."""

    @staticmethod
    def of(returned: object) -> AgentReply:
        if returned is None:
            return AgentReply("", None)
        text = result_text(returned.value if isinstance(returned, Enum) else returned)
        is_scalar = isinstance(returned, int | float)
        return AgentReply(text, loads(text) if is_scalar else loads_container(text))

    @property
    def is_data(self) -> bool:
        return not isinstance(self.output, str | None)


class Agent:
    """The agent of one run, and its built-in loop's `LoopHost`. Close it when the run is over."""

    def __init__(
        self, job: Job, router: Router, recording: Recording | None, context: Context
    ) -> None:
        self._job, self._project, self._router = job, job.project, router
        self._recording, self.context = recording, context
        self._loop: loop.Loop | None = None
        self._cleanup = contextlib.ExitStack()
        self._closed = threading.Event()

    def reply_to(self, messages: list[JsonObject]) -> AgentReply:
        """Let the agent take one turn. `messages` is the whole conversation so far."""
        track = self._job.track
        if track.agent is not None:
            reply = self._own_agent(messages)
            self._router.ledger.end_turn(reply.steering_tools, reply.ran_before_pause)
            return AgentReply.of(reply.output)
        if track.command is not None:
            return AgentReply.of(self._run_command(track.command, messages))
        self._loop = self._loop or self._new_loop()
        return AgentReply.of(self._loop.reply_to(messages))

    def hang_up(self) -> None:
        """End the built-in loop's sessions with MCP servers, while their traffic still counts."""
        if self._loop:
            self._loop.close()

    def ask_user(
        self, simulation: SimulatedUserSettings, conversation: list[JsonObject]
    ) -> UserMove:
        """Return what the simulated user says next."""
        model = self._project.suite.model_for_user(self._job.case, self._job.planned.track)
        assert model is not None
        settings = loop.LoopSettings(model, seed=self._user_seed, live=self._live)
        prompt = prompt_for_user(simulation, conversation)
        with self._router.ledger.as_simulated_user():
            text, calls = loop.ask_with_tools(settings, prompt, [END_CONVERSATION], self)
            return read_move(text, calls)

    def judge(self, prompt: str, model: str | None) -> str:
        suite = self._project.suite
        model = model or suite.judge or self._job.track.model
        if not model:
            raise UsageError("a judge needs a model; add `judge: openai:NAME` to the suite")
        settings = loop.LoopSettings(model, seed=CONSTANT_SEED, live=self._live)
        return loop.ask(settings, [{"role": "user", "content": prompt}], self)

    def close(self) -> None:
        self._closed.set()
        self._cleanup.close()

    @property
    def directory(self) -> Path:
        return self._project.source.directory

    def replay(self, api: Api, body: JsonObject) -> ModelCall:
        return self._router.replay(api, body)

    def calling(self, call: ToolCall) -> contextlib.AbstractContextManager[None]:
        return self._router.ledger.calling(call)

    def wait(self, awaitable: Awaitable[T]) -> T:
        return workers.wait(awaitable)

    def at_close(self, callback: Callable[[], None]) -> None:
        self._cleanup.callback(callback)

    def subprocess_server(self) -> CaseServer:
        return self._case_server

    @cached_property
    def _case_server(self) -> CaseServer:
        from replayeval.runner.agents.case_server import CaseServer

        urls = {name: endpoint.url for name, endpoint in self._project.endpoints.by_name.items()}
        # For `url: ${API_URL}/v1`, the process may well read API_URL, so that is redirected too.
        variables = {}
        for service in self._project.suite.services.values():
            if match := VARIABLE.match(service.url):
                name, default = match[1], match[2]
                variables[name] = os.environ.get(name) or default or ""
        return self._cleanup.enter_context(CaseServer(self._router, urls, variables))

    @property
    def _live(self) -> bool:
        return self._recording is None

    @cached_property
    def _own_agent(self) -> Callable[[list[JsonObject]], FrameworkReply]:
        """Made once for a run, so that what the tools keep in `deps` lasts from turn to turn."""
        code, make_deps = self._project.code, self._job.track.deps
        deps = make_deps and call_hook(code.function(make_deps), self.context)
        return code.agents[self._job.planned.track].for_one_run(self.context, deps)

    @cached_property
    def _user_seed(self) -> int | None:
        return self._seed("user")

    def _new_loop(self) -> loop.Loop:
        job, track = self._job, self._job.track
        assert job.model is not None
        recorded = self._first_recorded("agent")
        settings = loop.LoopSettings(
            job.model,
            system=track.system,
            max_steps=track.max_steps,
            seed=self._seed("agent"),
            params=track.params,
            live=self._live,
            recorded_api=recorded.api if recorded else None,
        )
        return loop.Loop(settings, self._project.code.toolboxes[job.planned.track], self)

    def _seed(self, speaker: Speaker) -> int | None:
        seed = self._project.options.seed
        if isinstance(seed, int):
            return seed
        if seed == "constant":
            return CONSTANT_SEED
        if self._recording is None:
            return random.randrange(1 << 31) if seed == "random" else CONSTANT_SEED
        # Unless a seed is asked for, a replay sends whichever the recording did.
        recorded = self._first_recorded(speaker)
        return recorded.request.get("seed") if recorded else CONSTANT_SEED

    def _first_recorded(self, speaker: Speaker) -> ModelCall | None:
        steps = self._recording.steps if self._recording else []
        for step in steps:
            if isinstance(step, ModelStep) and step.speaker == speaker:
                return step.call
        return None

    def _run_command(self, command: str | list[str], messages: list[JsonObject]) -> str:
        from replayeval.runner.agents.command_agent import run_command

        server, ended = self._case_server, threading.Event()
        # A run that is abandoned at its time limit is closed from another thread, which must not
        # stop the server before the process has been ended.
        self._cleanup.callback(ended.wait, _SECONDS_TO_END_A_PROCESS)
        try:
            reply = run_command(
                command,
                loads(server.with_local_links(dumps(messages))),
                environment=server.environment | self._variables_for_command(),
                directory=self.directory,
                timeout=self._job.timeout,
                cancelled=self._closed,
            )
        finally:
            ended.set()
        return server.with_real_links(reply)

    def _variables_for_command(self) -> dict[str, str]:
        """Return what a process gets in place of a context."""
        return {
            "REPLAYEVAL_INPUTS": result_text(self.context.inputs),
            "REPLAYEVAL_MODEL": self.context.model or "",
        }
