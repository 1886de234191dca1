"""The user and the agent take turns.

A turn is one message from the user, and all that the agent does until it replies. The case's
scripted turns come first. If the case has `simulate`, a model then plays the user until it leaves
or reaches its limit. A case with a single `user` message is a dialogue of one turn.

Nothing is checked here, so a turn that goes wrong never ends the conversation. Only a crash does.
"""

from __future__ import annotations

import copy
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeVar

from replayeval.core.jsontext import Json, JsonObject
from replayeval.runner.agents.agent import Agent, AgentReply
from replayeval.runner.case.checkpoint import Checkpoint
from replayeval.runner.case.history import tool_messages
from replayeval.runner.case.ledger import Ledger
from replayeval.runner.result import Ending
from replayeval.runner.services.stage import Stage
from replayeval.suite import messages
from replayeval.suite.planned_case import PlannedCase
from replayeval.suite.turns import SimulatedUserSettings

T = TypeVar("T")


class RunStep(Protocol):
    def __call__(self, name: str, function: Callable[[], T], /) -> T:
        """Run users' code or a model call under the case's time limit. Raises if it fails."""


@dataclass(slots=True)
class PlayedTurn:
    number: int
    is_simulated: bool
    given: list[JsonObject]
    """The conversation up to and including the user's message."""
    start: Checkpoint
    reply: AgentReply | None = None
    """None if the agent did not finish the turn."""

    @property
    def user(self) -> Json:
        """The user's latest message, which is in the history if the case has no other."""
        said = (m.get("content") for m in reversed(self.given) if m["role"] == "user")
        return next(said, "")


class Dialogue:
    def __init__(
        self, planned: PlannedCase, agent: Agent, ledger: Ledger, stage: Stage, run_step: RunStep
    ) -> None:
        self._planned, self._agent, self._ledger = planned, agent, ledger
        self._stage, self._run_step = stage, run_step
        self._history: list[JsonObject] = []
        self.turns: list[PlayedTurn] = []
        self.ending: Ending | None = None
        """Why the simulated user stopped."""

    def hold(self) -> None:
        """Play every turn. Passes on what `run_step` raises, leaving the turns played so far."""
        self._history = messages.for_agent(self._planned.history, self._stage.id_for_history)
        for turn in self._planned.turns:
            self._play(turn.user, is_simulated=False)
        if simulation := self._planned.case.simulate:
            self.ending = self._simulate(simulation)
        self._agent.hang_up()

    @property
    def last_reply(self) -> str:
        reply = self.turns[-1].reply if self.turns else None
        return reply.text if reply else ""

    def _simulate(self, simulation: SimulatedUserSettings) -> Ending:
        turns_left = simulation.max_turns
        while True:
            move = self._run_step(
                "the simulated user", lambda: self._agent.ask_user(simulation, self._so_far())
            )
            if not move.farewell and not turns_left:
                return "max_turns"
            # A message that comes with the farewell is often the "yes" that the agent waits for.
            if move.message:
                self._play(move.message, is_simulated=True)
            if move.farewell:
                return move.farewell
            turns_left -= 1

    def _play(self, user: Json, *, is_simulated: bool) -> None:
        given = self._so_far()
        if user is not None:
            given = [*given, {"role": "user", "content": user}]
        turn = PlayedTurn(len(self.turns) + 1, is_simulated, given, Checkpoint.of(self._stage))
        self.turns.append(turn)
        self._ledger.start_turn(turn.number)
        in_turn = f" in turn {turn.number}" if self._planned.is_conversation else ""
        # The agent gets a copy, since most agents append to the list that they are given.
        turn.reply = self._run_step(
            f"the agent{in_turn}", lambda: self._agent.reply_to(copy.deepcopy(given))
        )

    def _so_far(self) -> list[JsonObject]:
        if not self.turns:
            return self._history
        last = self.turns[-1]
        assert last.reply is not None
        reply = [{"role": "assistant", "content": last.reply.text}] if last.reply.text else []
        return [*last.given, *tool_messages(self._ledger, last.number, last.given), *reply]
