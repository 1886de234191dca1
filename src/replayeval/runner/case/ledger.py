"""Everything that one run sent and got. Verdicts rest on this, not on what the agent raised.

The ledger sees only traffic, so it works out from that which tool call made which request. A call
is open from the model's reply that asks for it until the next model request that holds its result:

    model replies   call_1: configure(billing, 60)      call_1 opens
    PATCH /configs/billing                              made by call_1, the only open call
    model is asked  ... result of call_1: {...}         call_1 closes, with that result

If several calls are open at once, a request may have more than one possible caller.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping, Set
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from types import FrameType
from typing import Literal

from replayeval.cassette.recording import HttpStep, ModelStep, ServiceStep, Speaker, Step
from replayeval.core.diff import MISSING
from replayeval.core.http import Response
from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.calls import Api, CallOutput, ModelCall, ModelReply, ToolCall
from replayeval.providers.replies import read_reply
from replayeval.providers.requests import tool_results
from replayeval.runner.result import Problem
from replayeval.runner.routing.later_replies import LaterReplies

_running_call: ContextVar[ToolCall | None] = ContextVar("running_call", default=None)
_is_simulated_user: ContextVar[bool] = ContextVar("is_simulated_user", default=False)


@dataclass(slots=True, eq=False)
class CallEntry:
    """A tool call that the model asked for."""

    call: ToolCall
    turn: int
    """How many replies the model had given the agent before the one with this call."""
    result: Json = MISSING
    requests: list[RequestEntry] = field(default_factory=list)
    """Those that it made, or may have made."""
    user_turn: int = 1
    result_in: ModelEntry | None = None
    """The model call that was told the result."""
    is_steering: bool = False
    """The agent's framework took it as a handoff, or as the final answer."""
    was_held: bool = False
    """The agent's framework paused for approval before this call had run."""


@dataclass(slots=True, eq=False)
class ModelEntry:
    """A request to a model, and its reply."""

    speaker: Speaker
    step: ModelStep | None = None
    """None until the answer is in."""
    reply: ModelReply = field(default_factory=ModelReply)
    calls: list[CallEntry] = field(default_factory=list)
    after_drift: bool = False
    """The answer was replayed although this request, or an earlier one, had changed."""
    user_turn: int = 1
    from_batch: bool = False
    """The reply came among a batch's results, so the cassette holds it in an `http` step."""

    @property
    def by_agent(self) -> bool:
        return self.speaker == "agent"


@dataclass(slots=True, eq=False)
class RequestEntry:
    """A request to a service or to another host, and its answer."""

    by_agent: bool
    callers: list[CallEntry]
    """The tool calls that may have made it; one if that is certain."""
    step: ServiceStep | HttpStep | None = None
    source: str = "live"
    applied: bool = False
    """This is a fault's answer to a request that the service also carried out."""
    behind_fault: bool = False
    """This is the service's own answer to such a request, which the agent never saw."""
    user_turn: int = 1
    own_headers: Mapping[str, str] = field(default_factory=dict)

    @property
    def is_read(self) -> bool:
        step = self.step
        return isinstance(step, ServiceStep) and step.is_read


class Ledger:
    def __init__(self) -> None:
        self.entries: list[ModelEntry | RequestEntry] = []
        self.problems: list[Problem] = []
        self.strays: dict[str, None] = {}
        """Why requests from threads of earlier cases were refused during this run."""
        self.agent_is_running = False
        self.agent_requests: list[tuple[Api, JsonObject]] = []
        self.later: LaterReplies[ModelEntry] = LaterReplies()
        self._open_calls: list[CallEntry] = []
        self._result_ids: set[str] = set()
        self._turns = 0
        self._user_turn = 1
        self._is_turns_first_request = True

    def start_turn(self, number: int) -> None:
        """Note that the user has spoken. A call that is still open will never get its result."""
        self._user_turn, self._is_turns_first_request = number, True
        self._open_calls = []

    def end_turn(
        self, steering_tools: Set[str], ran_before_pause: Mapping[str, str] | None
    ) -> None:
        """Note what the agent's framework says of this turn's calls; see `FrameworkReply`."""
        for answer in self.entries:
            if isinstance(answer, ModelEntry) and answer.user_turn == self._user_turn:
                for entry in answer.calls:
                    entry.is_steering = entry.call.name in steering_tools
        if ran_before_pause is None:
            return
        for entry in self._open_calls:
            if entry.call.id:
                has_run = entry.call.id in ran_before_pause
            else:
                # Where the provider gave no id, the framework knows the call by one of its own.
                has_run = entry.call.name in ran_before_pause.values()
            entry.was_held = not (has_run or entry.is_steering)

    def steps(self) -> list[Step]:
        """Return all that has been answered, with who sent each request and with which headers."""
        steps: list[Step] = []
        for entry in self.entries:
            if isinstance(entry, RequestEntry) and entry.step:
                by_hook = not entry.by_agent
                steps.append(replace(entry.step, own_headers=entry.own_headers, by_hook=by_hook))
            elif isinstance(entry, ModelEntry) and entry.step and not entry.from_batch:
                steps.append(entry.step)
        return steps

    def problem(
        self, verdict: Literal["error", "stale", "unknown"], message: str, *details: str
    ) -> None:
        problem = Problem(verdict, message, list(details))
        # An agent in a loop can cause thousands, so only the first are searched for a repeat.
        if problem not in self.problems[:50]:
            self.problems.append(problem)

    def model_asked(self, api: Api, body: JsonObject) -> ModelEntry:
        """Note a model request. The tool results in it close their calls."""
        speaker: Speaker = "agent" if self.agent_is_running else "judge"
        if _is_simulated_user.get():
            speaker = "user"
        entry = ModelEntry(speaker, user_turn=self._user_turn)
        self.entries.append(entry)
        if entry.by_agent:
            self.agent_requests.append((api, body))
            if self._open_calls or self._is_turns_first_request:
                self._take_results(tool_results(api, body), entry)
            self._is_turns_first_request = False
        return entry

    def model_answered(self, entry: ModelEntry, step: ModelStep) -> None:
        entry.step = step
        self._take_reply(entry, step.call)
        if entry.by_agent:
            self.later.note_call(entry, step.call)

    def answered_by_other_host(self, entry: RequestEntry, step: HttpStep) -> None:
        """Note an answer from outside the services, which may bring replies of the model's."""
        entry.step = step
        if not (entry.by_agent and isinstance(step.response, Response)):
            return
        for asker, call in self.later.replies_in(step.request, step.response):
            if asker is None:
                asker = ModelEntry(
                    "agent", ModelStep(call), user_turn=self._user_turn, from_batch=True
                )
                self.entries.append(asker)
            elif asker.step:
                # What was measured is the wait for the ticket, so the model's time is unknown.
                asker.step = replace(asker.step, seconds=0)
            self._take_reply(asker, call)

    def _take_reply(self, entry: ModelEntry, call: ModelCall) -> None:
        entry.reply = read_reply(call)
        if entry.by_agent:
            still_open = [each for each in self._open_calls if each not in entry.calls]
            calls = (*entry.reply.tool_calls, *entry.reply.other_calls)
            entry.calls = [
                CallEntry(made, self._turns, user_turn=entry.user_turn) for made in calls
            ]
            self._open_calls = [*still_open, *entry.calls]
            self._turns += 1

    def request_made(self, own_headers: Mapping[str, str]) -> RequestEntry:
        callers = self._callers() if self.agent_is_running else []
        entry = RequestEntry(self.agent_is_running, callers, user_turn=self._user_turn)
        entry.own_headers = own_headers
        self.entries.append(entry)
        for caller in entry.callers:
            caller.requests.append(entry)
        return entry

    @staticmethod
    @contextmanager
    def calling(call: ToolCall) -> Iterator[None]:
        """Mark the requests inside as this call's. The built-in loop knows which call it runs."""
        token = _running_call.set(call)
        try:
            yield
        finally:
            _running_call.reset(token)

    @staticmethod
    @contextmanager
    def as_simulated_user() -> Iterator[None]:
        """Mark the model calls inside. What the agent's own threads send meanwhile stays theirs."""
        token = _is_simulated_user.set(True)
        try:
            yield
        finally:
            _is_simulated_user.reset(token)

    def _take_results(self, outputs: list[CallOutput], told: ModelEntry) -> None:
        # The last result with an id counts, because some providers use ids again.
        by_id = {output.call_id: output for output in outputs if output.call_id}
        # Where a provider gives no ids, the agent makes up its own or sends none.
        known_ids = self._result_ids | {entry.call.id for entry in self._open_calls}
        unpaired = [output for output in by_id.values() if output.call_id not in known_ids]
        if not unpaired:
            without_id = [output for output in outputs if not output.call_id]
            unpaired = without_id[-len(self._open_calls) :]
        for entry in self._open_calls:
            if output := by_id.get(entry.call.id) or _pop_output_of(entry.call, unpaired):
                entry.result, entry.result_in = output.content, told
        self._open_calls = [entry for entry in self._open_calls if entry.result is MISSING]
        self._result_ids.update(by_id)

    def _callers(self) -> list[CallEntry]:
        """Return the open calls that may be making the present request."""
        candidates = self._open_calls
        if len(candidates) < 2:
            return candidates
        if running := _running_call.get():
            return [entry for entry in candidates if entry.call == running] or candidates
        # Parallel calls of an agent that is not ours. A tool is usually a function of its name.
        frame: FrameType | None = sys._getframe()
        names = set()
        while frame:
            if not frame.f_globals.get("__name__", "").startswith(_NOT_TOOLS):
                names.add(frame.f_code.co_name)
            frame = frame.f_back
        return [entry for entry in candidates if entry.call.name in names] or candidates


def _pop_output_of(call: ToolCall, outputs: list[CallOutput]) -> CallOutput | None:
    """Take the first output that may be this call's, going by the tool's name where it is given."""
    for index, output in enumerate(outputs):
        if not (call.id and output.call_id) and output.name in ("", call.name):
            return outputs.pop(index)
    return None


# Their functions are called get, delete, run and so on, as tools may be.
_NOT_TOOLS = (
    *("replayeval.", "httpx", "requests", "urllib", "aiohttp"),
    *("asyncio", "threading", "concurrent.", "anyio"),
)
