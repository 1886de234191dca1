"""One long conversation, with cases cut from it as it goes."""

from __future__ import annotations

import copy
from typing import Any, Self

from replayeval.core.errors import InvalidValue, suggestion
from replayeval.core.jsontext import Json, JsonObject
from replayeval.core.validation import validate
from replayeval.scoring.expect import Expect
from replayeval.suite import messages
from replayeval.suite.case import Case
from replayeval.suite.inheriting import history_after
from replayeval.suite.planned_case import PlannedCase


class Conversation:
    """Write the messages in order, and call `case` wherever the agent should take over.

    A case keeps the conversation as it was when the case was made. As with `after` in a suite
    file, it starts from the state that the case before it is given and expects.

    For one case in which the agent answers several messages, add them with `turn`.
    """

    def __init__(self) -> None:
        self._messages: list[JsonObject] = []
        self._cuts: list[tuple[int, Case]] = []
        self._unanswered: list[str] = []
        self._turns: list[JsonObject] = []
        """Those that wait for the next `case`."""
        self._played: Case | None = None
        """The latest case of turns, until its conversation has joined the messages."""

    @property
    def cases(self) -> list[Case]:
        """The cases made so far, for `Suite(cases=...)`."""
        return [case for _, case in self._cuts]

    def user(self, content: str | list[JsonObject]) -> Self:
        """Add the user's message."""
        return self._say({"role": "user", "content": content})

    def turn(self, user: str | list[JsonObject], **declared: Any) -> Self:
        """Add a message that the agent itself answers, as a turn of the next case.

        Takes the keys of an `expect` (`calls`, `reply`, ...), which then cover this turn alone.
        """
        self._require_results()
        is_first = not self._turns and not self._played
        if is_first and self._messages and self._messages[-1]["role"] == "user":
            raise InvalidValue("the last user() has no answer; add that message with turn() too")
        self._turns.append({"user": copy.deepcopy(user), **_with_expect(declared)})
        return self

    def assistant(self, text: str) -> Self:
        """Add the model's message."""
        return self._say({"role": "assistant", "content": text})

    def tool_call(
        self, name: str, args: JsonObject | None = None, *, id: str | None = None
    ) -> Self:
        """Add a call by the model. Calls with no result between them are parallel."""
        self._catch_up()
        id = id or messages.next_call_id(self._messages)
        message = messages.tool_call(id, name, copy.deepcopy(args or {}))
        if self._unanswered and "tool_calls" in self._messages[-1]:
            self._messages[-1]["tool_calls"] += message["tool_calls"]
        else:
            self._say(message)
        self._unanswered.append(id)
        return self

    def tool_result(self, result: Json, *, id: str | None = None) -> Self:
        """Add a tool's response: to the call with this id, or else to the oldest open one."""
        if not self._unanswered:
            raise InvalidValue("no tool call is waiting for a result; add one with tool_call()")
        if (id := id or self._unanswered[0]) not in self._unanswered:
            raise InvalidValue(f'no open tool call "{id}"{suggestion(id, self._unanswered)}')
        self._unanswered.remove(id)
        self._messages.append(messages.tool_result(id, copy.deepcopy(result)))
        return self

    def case(self, name: str, **declared: Any) -> Case:
        """Make a case in which the agent answers the conversation so far, or the added turns.

        Takes the keys of a case (`given`, `description`, `metadata`, ...) and, directly, those of
        its `expect` (`calls`, `state`, `reply`, ...).
        """
        self._require_results()
        self._catch_up()
        history, turns = copy.deepcopy(self._messages), self._turns
        asks = not turns and bool(history) and history[-1]["role"] == "user"
        user = history.pop()["content"] if asks else None
        earlier = [case.name for length, case in self._cuts if length < len(self._messages)]
        after = earlier[-1] if earlier else None
        made = {"name": name, "user": user, "turns": turns or None, "history": history}
        case = validate(Case, {**made, "after": after, **_with_expect(declared)})
        self._cuts.append((len(self._messages), case))
        self._turns, self._played = [], case if case.turns else None
        return case

    def _say(self, message: JsonObject) -> Self:
        self._require_results()
        if self._turns:
            raise InvalidValue("the agent answers a turn() itself; call case() before adding more")
        self._catch_up()
        self._messages.append(message)
        return self

    def _catch_up(self) -> None:
        """Go on from what a case of turns expects. Only then must its matchers have examples."""
        if case := self._played:
            self._messages = history_after(PlannedCase(case, 0, None, self._messages, {}, {}))
            self._played = None

    def _require_results(self) -> None:
        if self._unanswered:
            raise InvalidValue(f'the tool call "{self._unanswered[0]}" needs a tool_result() first')


def _with_expect(declared: dict[str, Any]) -> dict[str, Any]:
    """Return some keywords with those that belong under `expect` moved there."""
    expect = {key: value for key, value in declared.items() if key in Expect.model_fields}
    rest = {key: value for key, value in declared.items() if key not in expect}
    return {**rest, "expect": {**rest.get("expect", {}), **expect}} if expect else rest
