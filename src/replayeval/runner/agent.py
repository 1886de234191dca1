"""A case's agent, of whichever sort, and the judge, called for one run."""

from __future__ import annotations

import contextlib
import os
import random
import threading
from collections.abc import Awaitable, Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from replayeval.cassette.recording import ModelStep, Recording
from replayeval.core.errors import UsageError
from replayeval.core.jsontext import JsonObject, dumps, loads
from replayeval.providers.calls import Api, ModelCall, ToolCall
from replayeval.runner import workers
from replayeval.runner.agents import loop
from replayeval.runner.project import Job
from replayeval.runner.router import Router
from replayeval.suite.variables import VARIABLE

if TYPE_CHECKING:
    from replayeval.runner.agents.case_server import CaseServer

T = TypeVar("T")

CONSTANT_SEED = 42
_SECONDS_TO_END_A_PROCESS = 5


class Agent:
    """Also the built-in loop's host. Close it when the run is over."""

    def __init__(self, job: Job, router: Router, recording: Recording | None) -> None:
        self._job, self._project, self._router = job, job.project, router
        self._recording = recording
        self._cleanup = contextlib.ExitStack()
        self._closed = threading.Event()

    def reply_to(self, messages: list[JsonObject]) -> str:
        name, project = self._job.planned.track, self._project
        track = project.suite.track(name)
        if track.agent is not None:
            return _as_text(workers.settled(project.code.agents[name](messages)))
        if track.command is not None:
            return self._run_command(track.command, messages)
        assert self._job.model is not None
        settings = loop.LoopSettings(
            self._job.model, track.system, track.max_steps, self._seed(), track.params, self._live
        )
        return loop.run_loop(settings, project.code.toolboxes[name], messages, self)

    def judge(self, prompt: str, model: str | None) -> str:
        suite = self._project.suite
        if not (model := model or suite.judge or suite.track(self._job.planned.track).model):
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

        urls = {name: e.url for name, e in self._project.endpoints.by_name.items()}
        starts = (VARIABLE.match(service.url) for service in self._project.suite.services.values())
        variables = {m[1]: os.environ.get(m[1]) or m[2] or "" for m in starts if m}
        return self._cleanup.enter_context(CaseServer(self._router, urls, variables))

    @property
    def _live(self) -> bool:
        return self._recording is None

    def _seed(self) -> int | None:
        seed = self._project.options.seed
        if isinstance(seed, int) or seed == "constant":
            return CONSTANT_SEED if seed == "constant" else seed
        if self._recording is None:
            return random.randrange(1 << 31) if seed == "random" else CONSTANT_SEED
        # Unless a seed is asked for, a replay sends whichever the recording did.
        turns = (s for s in self._recording.steps if isinstance(s, ModelStep) and not s.judge)
        return next((turn.call.request.get("seed") for turn in turns), CONSTANT_SEED)

    def _run_command(self, command: str | list[str], messages: list[JsonObject]) -> str:
        from replayeval.runner.agents.command_agent import run_command

        server, ended = self._case_server, threading.Event()
        self._cleanup.callback(ended.wait, _SECONDS_TO_END_A_PROCESS)
        try:
            reply = run_command(
                command,
                loads(server.with_local_links(dumps(messages))),
                environment=server.environment,
                directory=self.directory,
                timeout=self._job.timeout,
                cancelled=self._closed,
            )
        finally:
            ended.set()
        return server.with_real_links(reply)


def _as_text(reply: object) -> str:
    if reply is None or isinstance(reply, str):
        return reply or ""
    if isinstance(reply, dict | list):
        return dumps(reply)
    raise UsageError(f"an agent returns its reply as text, not a {type(reply).__name__}")
