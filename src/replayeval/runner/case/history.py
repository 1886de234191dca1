"""What the agent did in a turn, as the messages that it is given back in the next one.

An own agent returns only its reply, so its tool calls and their results are read off the wire:

    assistant: tool_calls [get_config]      from the model's answer
    tool:      {"timeout": 30}              from the agent's next request
    assistant: It is 30. Shall I raise it?  what the agent returned
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from replayeval.core.diff import MISSING
from replayeval.core.jsontext import JsonObject, dumps
from replayeval.runner.agents.loop_history import arguments_text
from replayeval.runner.case.ledger import CallEntry, Ledger, ModelEntry
from replayeval.suite import messages


def tool_messages(ledger: Ledger, user_turn: int, earlier: list[JsonObject]) -> list[JsonObject]:
    """Return a turn's tool calls and results. `earlier` is the conversation before them."""
    answers = [e for e in ledger.entries if isinstance(e, ModelEntry) and e.by_agent]
    answers = [answer for answer in answers if answer.user_turn == user_turn]
    added: list[JsonObject] = []
    for answer in _without_nested(answers):
        # Providers refuse a call that has no result. Such a call carried the reply, or a choice
        # that the agent's own code acted on, and the model never saw it again.
        if answered := [entry for entry in answer.calls if entry.result is not MISSING]:
            added += _exchange(answer.reply.text, answered, [*earlier, *added])
    return added


def _without_nested(answers: Sequence[ModelEntry]) -> Iterator[ModelEntry]:
    """Leave out the model calls that a tool made while it ran, such as those of a sub-agent."""
    position = 0
    while position < len(answers):
        answer = answers[position]
        yield answer
        resumed = [answers.index(call.result_in) for call in answer.calls if call.result_in]
        position = min(resumed, default=position + 1)


def _exchange(text: str, answered: list[CallEntry], earlier: list[JsonObject]) -> list[JsonObject]:
    calls: list[JsonObject] = []
    said = {"role": "assistant", "content": text or None, "tool_calls": calls}
    results = []
    for entry in answered:
        call, result = entry.call, entry.result
        call_id = call.id or messages.next_call_id([*earlier, said])
        calls += messages.tool_call(call_id, call.name, arguments_text(call))["tool_calls"]
        content = result if isinstance(result, str) else dumps(result)
        results.append(messages.tool_result(call_id, content))
    return [said, *results]
