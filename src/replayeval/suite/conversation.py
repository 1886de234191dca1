"""One long conversation, with cases cut from it as it goes."""

from __future__ import annotations

import copy
from typing import Any, Self

from replayeval.core.errors import InvalidValue, suggestion
from replayeval.core.jsontext import Json, JsonObject
from replayeval.core.validation import validate
from replayeval.suite import messages
from replayeval.suite.case import Case


class Conversation:
    """Write the messages in order, and call `case` wherever the agent should take over.

    A case keeps the conversation as it was when the case was made. As with `after` in a suite
    file, it starts from the state that the case before it is given and expects.
    """

    def __init__(self) -> None:
        self._messages: list[JsonObject] = []
        self._cuts: list[tuple[int, Case]] = []
        self._unanswered: list[str] = []

    @property
    def cases(self) -> list[Case]:
        """The cases made so far, for `Suite(cases=...)`."""
        return [case for _, case in self._cuts]

    def user(self, content: str | list[JsonObject]) -> Self:
        """Add the user's message."""
        return self._say({"role": "user", "content": content})

    def assistant(self, text: str) -> Self:
        """Add the model's message."""
        return self._say({"role": "assistant", "content": text})

    def tool_call(
        self, name: str, args: JsonObject | None = None, *, id: str | None = None
    ) -> Self:
        """Add a call by the model. Calls with no result between them are parallel."""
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
        """Make a case in which the agent answers the conversation so far.

        Takes the keys of a case (`given`, `description`, `metadata`, ...) and, directly, those of
        its `expect` (`calls`, `state`, `reply`, ...).
        """
        self._require_results()
        expect_keys = Case.model_fields["expect"].annotation.model_fields  # type: ignore[union-attr]
        if expect := {key: declared.pop(key) for key in expect_keys if key in declared}:
            declared["expect"] = {**declared.get("expect", {}), **expect}
        history = copy.deepcopy(self._messages)
        user = history.pop()["content"] if history and history[-1]["role"] == "user" else None
        earlier = [case.name for length, case in self._cuts if length < len(self._messages)]
        after = earlier[-1] if earlier else None
        made = {"name": name, "user": user, "history": history, "after": after}
        case = validate(Case, {**made, **declared})
        self._cuts.append((len(self._messages), case))
        return case

    def _say(self, message: JsonObject) -> Self:
        self._require_results()
        self._messages.append(message)
        return self

    def _require_results(self) -> None:
        if self._unanswered:
            raise InvalidValue(f'the tool call "{self._unanswered[0]}" needs a tool_result() first')
