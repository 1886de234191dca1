"""`after`: a case starts from what the case before it is given and expects.

It comes from declarations alone, and never from a run, so cases stay independent of each other.
Mistakes are raised as `InvalidValue`, with their place in the suite.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from replayeval.core.diff import FieldPath
from replayeval.core.errors import InvalidValue
from replayeval.core.jsontext import Json, JsonObject
from replayeval.scoring.expect import Expect, ExpectedCall
from replayeval.scoring.matchers import concrete, must_be_absent
from replayeval.service.state import Given
from replayeval.suite import messages
from replayeval.suite.catalog import Catalog
from replayeval.suite.planned_case import PlannedCase
from replayeval.suite.seeding import stacked


def state_after(earlier: PlannedCase, catalog: Catalog) -> Given:
    """Return a case's `given`, with each turn's expected state and then its own on top."""
    state = earlier.given
    for where, expect in earlier.expects:
        patterns = expect.resources
        expected = {at: concrete(v, (*where, "state", str(at))) for at, v in patterns.items()}
        state = stacked(catalog, state, expected)
        state = {at: _without_absent(value, patterns.get(at)) for at, value in state.items()}
    return state


def history_after(earlier: PlannedCase) -> list[JsonObject]:
    """Return a case's conversation, with the calls and replies that it expects."""
    if earlier.case.simulate:
        cause = "a simulated user's messages, which are not known beforehand; script them with "
        cause += "`replayeval accept --freeze`, or give the later case a `history` of its own"
        raise InvalidValue(cause, ("cases", earlier.index, "simulate"))
    history, turns = list(earlier.history), earlier.turns
    for turn in turns:
        calls = list(_calls_in(turn.expect, turn.expect_path))
        reply, reply_path = turn.expect.reply, turn.expect_path
        if turn is turns[-1]:
            calls += _calls_of_no_turn(earlier)
            if earlier.expect.reply is not None:
                reply, reply_path = earlier.expect.reply, earlier.expect_path
        if turn.user is not None:
            history.append({"role": "user", "content": turn.user})
        for where, call in calls:
            history += _call_and_result(call, call.id or messages.next_call_id(history), where)
        if reply is not None:
            said = concrete(reply, (*reply_path, "reply"))
            history.append({"role": "assistant", "content": said})
    return history


def _calls_in(expect: Expect, where: FieldPath) -> Iterator[tuple[FieldPath, ExpectedCall]]:
    for number, call in enumerate(expect.calls or ()):
        yield (*where, "calls", number), call


def _calls_of_no_turn(planned: PlannedCase) -> Iterator[tuple[FieldPath, ExpectedCall]]:
    """Yield the case's own calls, except for those that a turn lists too."""
    in_turns: Counter[str] = Counter()
    for turn in planned.turns:
        in_turns.update(call.name for call in turn.expect.calls or ())
    for where, call in _calls_in(planned.expect, planned.expect_path):
        in_turns[call.name] -= 1
        if in_turns[call.name] < 0:
            yield where, call


def _call_and_result(call: ExpectedCall, id: str, where: FieldPath) -> list[JsonObject]:
    """Return an expected call as two messages. With no `result` or `returns`, it gave `ok`."""
    args = concrete(call.args, (*where, "args"))
    part = next((key for key in ("result", "returns") if key in call.model_fields_set), None)
    result = concrete(getattr(call, part), (*where, part)) if part else "ok"
    return [messages.tool_call(id, call.name, args), messages.tool_result(id, result)]


def _without_absent(value: Json, pattern: Json) -> Json:
    """Drop the fields that the earlier case was given, and expects to be gone."""
    if not isinstance(value, dict) or not isinstance(pattern, dict):
        return value
    return {
        name: _without_absent(item, pattern.get(name))
        for name, item in value.items()
        if not must_be_absent(pattern.get(name))
    }
