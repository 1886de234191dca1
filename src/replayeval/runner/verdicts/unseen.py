"""What keeps "the model made no call" from being taken on trust.

A check such as `calls: []` passes on silence. So a run must not pass where the model's side was
not seen, or where the model did not get to finish what it was saying.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from replayeval.cassette.recording import HttpStep
from replayeval.providers.formats import FORMATS
from replayeval.runner.case.ledger import Ledger, ModelEntry, RequestEntry
from replayeval.runner.result import Problem
from replayeval.runner.routing.side_traffic import is_sign_in
from replayeval.scoring.expect import Expect


def unseen_problems(ledger: Ledger, expects: Sequence[Expect]) -> Iterator[Problem]:
    """Yield the problems of a run whose agent has returned its last reply."""
    last_of_each_turn = {entry.user_turn: entry for entry in _agents_model_calls(ledger)}
    for entry in last_of_each_turn.values():
        if entry.reply.unfinished:
            message = f"the model's last reply {entry.reply.unfinished}"
            yield Problem(
                "error", message, ["It is not known what the rest of it would have held."]
            )
    if any(map(_checks_calls, expects)):
        yield from unseen_calls(ledger)


def unseen_calls(ledger: Ledger) -> Iterator[Problem]:
    """Yield each reason to think that the model made calls which the ledger does not hold."""
    yield from _unfetched(ledger)
    if not has_model_calls(ledger):
        yield from _unread(ledger)


def has_model_calls(ledger: Ledger) -> bool:
    return bool(_agents_model_calls(ledger))


def _agents_model_calls(ledger: Ledger) -> list[ModelEntry]:
    return [e for e in ledger.entries if isinstance(e, ModelEntry) and e.by_agent and e.step]


def _checks_calls(expect: Expect) -> bool:
    limits_calls = expect.max_calls is not None or expect.max_model_calls is not None
    confirms_calls = expect.confirm is not None and expect.confirm.before != ["writes"]
    return expect.calls is not None or bool(expect.forbidden) or limits_calls or confirms_calls


def _unfetched(ledger: Ledger) -> Iterator[Problem]:
    advice = ["Its tool calls are scored once the agent fetches it."]
    for call in ledger.later.waiting.values():
        if FORMATS[call.api].may_call_tools(call.request):
            yield Problem("unknown", "the reply to a background call was never fetched", advice)
            break
    if ledger.later.has_unfetched_batch:
        yield Problem("unknown", "the result of a batch was never fetched", advice)


def _unread(ledger: Ledger) -> Iterator[Problem]:
    steps = (e.step for e in ledger.entries if isinstance(e, RequestEntry) and e.by_agent)
    for step in steps:
        if isinstance(step, HttpStep) and step.request.method == "POST" and not is_sign_in(step):
            url = step.request.url.partition("?")[0]
            details = [
                f"The agent posted to {url}, which may be a model's API.",
                f"These are read: {', '.join(FORMATS)}.",
                "Use one of them, or check `state` and `reply` in place of the calls.",
            ]
            yield Problem("unknown", "calls are checked, but no model call was read", details)
            return
