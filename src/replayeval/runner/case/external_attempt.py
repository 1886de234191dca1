"""One run whose agent is external: it is code that the caller runs, in its own thread or task."""

from __future__ import annotations

import copy

from replayeval.core.http import Request
from replayeval.core.jsontext import JsonObject
from replayeval.runner.case.attempt import Attempt
from replayeval.runner.case.context import Context
from replayeval.runner.case.crashes import crash_lines
from replayeval.runner.routing.other_hosts import refusal
from replayeval.runner.verdicts.unseen import unseen_calls
from replayeval.scoring.outcome import Scored
from replayeval.service.state import State
from replayeval.traffic.outcomes import Halt, Outcome
from replayeval.traffic.scope import Scope


class ExternalAttempt(Attempt):
    """The caller takes the steps that `run` would take:

    `set_up`; then within `scope()`, `start_acting`, the agent's work, `stop_acting`, and whatever
    the caller does to check and clean up; and last `finish`.
    """

    checks_calls = False
    """Set this if the caller has looked at the tool calls, so that unseen ones count."""

    def scope(self) -> Scope:
        return self._scope(self._answer)

    def start_acting(self) -> None:
        self._start_acting()

    @property
    def is_acting(self) -> bool:
        return self._ledger.agent_is_running

    def stop_acting(self, reply: str | None, *, passed: bool = True) -> None:
        """Bring `result` up to date. `reply` is None if the agent did not get to its end."""
        self.result.reply = reply
        self._stop_acting()
        if reply is not None:
            self._ledger.problems += unseen_calls(self._ledger) if self.checks_calls else ()
            self._scored = Scored(passed, float(passed), [])
            self._check_faults()
        self._conclude()

    def crashed(self, name: str, error: BaseException | str) -> None:
        """Note a crash, which keeps a live run out of the cassette."""
        if self._router.out_of_turns:
            return  # It is only the client's way of saying so.
        if isinstance(error, str):
            self._ledger.problem("error", *f"{name} crashed: {error}".splitlines())
        else:
            self._ledger.problem("error", *crash_lines(name, error))

    @property
    def context(self) -> Context:
        return self._context

    def state_before(self) -> dict[str, JsonObject]:
        return self._for_guest(self._start.state(self.stage.found()))

    def state_now(self) -> dict[str, JsonObject]:
        return self._for_guest(self.stage.snapshot())

    def tool_calls(self) -> list[JsonObject]:
        """Return the name, arguments and result of each call that the model has made so far."""
        calls = (call for turn in self._transcript().turns() for call in turn.tool_calls)
        return copy.deepcopy([{"name": c.name, "args": c.args, "result": c.result} for c in calls])

    def _for_guest(self, state: State) -> dict[str, JsonObject]:
        # Scrubbed, so that a check sees the same live and offline. Copied, since cases share it.
        scrubbed = self.scrubber.state(state) if self.stage.live else state
        return {str(address): copy.deepcopy(document) for address, document in scrubbed.items()}

    def _answer(self, request: Request) -> Outcome:
        try:
            return self._router(request)
        except Halt:
            # It would take down the caller's task group, and the other cases in it.
            return refusal("this request was not recorded")
