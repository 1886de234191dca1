"""A ledger read back, scrubbed: for scoring, for reports and for the cassette.

    observed_calls()    the tool calls, as the checks see them
    turns()             the model's replies with their calls and requests, as reports show them
    steps()             every exchange, as the cassette stores it

A live run is searched for secrets as a whole before any of it is scrubbed, since a late answer may
show that a value in an early one was a secret.
"""

from __future__ import annotations

import copy
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from replayeval.cassette.recording import HttpStep, ModelStep, ServiceStep, Step
from replayeval.cassette.steps import collapse_retries, scrubbed_call
from replayeval.core.diff import MISSING
from replayeval.core.http import READ_METHODS, NoResponse, Request, Response, status_of
from replayeval.core.http_format import parse_body
from replayeval.core.jsontext import Json, parsed_if_text
from replayeval.providers.formats import FORMATS
from replayeval.providers.models import model_label
from replayeval.providers.prices import cost_of
from replayeval.providers.requests import tool_defaults
from replayeval.runner.case.ledger import CallEntry, Ledger, ModelEntry, RequestEntry
from replayeval.runner.result import CallResult, RequestResult, Turn
from replayeval.runner.routing.side_traffic import is_sign_in
from replayeval.runner.scrubbing.scrubber import Scrubber
from replayeval.scoring.outcome import ObservedCall
from replayeval.service.invented import stand_ins_in
from replayeval.service.state import Address


class Transcript:
    def __init__(self, ledger: Ledger, scrubber: Scrubber, *, is_scrubbed: bool) -> None:
        """`is_scrubbed`: nothing was live, so the steps hold no real values."""
        self._ledger, self._scrubber, self._is_scrubbed = ledger, scrubber, is_scrubbed
        self._entries = [entry for entry in ledger.entries if entry.step is not None]
        self._turns = [e for e in self._entries if isinstance(e, ModelEntry) and e.by_agent]
        if not is_scrubbed:
            self._notice_secrets()
        self._results: dict[CallEntry, Json] = {}
        for turn in self._turns:
            for call in turn.calls:
                self._results[call] = self._result(call)

    def of_turn(self, number: int) -> Transcript:
        """Return the part that belongs to one turn of the conversation."""
        part = copy.copy(self)
        part._entries = [entry for entry in self._entries if entry.user_turn == number]
        part._turns = [entry for entry in self._turns if entry.user_turn == number]
        part._results = {c: result for c, result in self._results.items() if c.user_turn == number}
        return part

    @property
    def model_calls(self) -> int:
        """The number of answered calls. A failed try does not count, as a cassette omits it."""
        return sum(_was_answered(turn) for turn in self._turns)

    @property
    def tokens(self) -> tuple[int, int]:
        replies = [turn.reply for turn in self._turns]
        return sum(r.input_tokens for r in replies), sum(r.output_tokens for r in replies)

    @property
    def model_seconds(self) -> float:
        return round(sum(turn.step.seconds for turn in self._turns if turn.step), 2)

    def cost(self, *, price_anew: bool) -> float | None:
        """Return what the agent's model calls cost in US dollars, or None if one has no price.

        With `price_anew`, a call that was recorded without its cost gets today's price.
        """
        total = 0.0
        for step in (turn.step for turn in self._turns if turn.step and _was_answered(turn)):
            cost = cost_of(step.call) if step.cost is None and price_anew else step.cost
            if cost is None:
                return None
            total += cost
        return round(total, 8)

    @property
    def model_was_down(self) -> bool:
        """The last call of the agent or the simulated user failed in a way that may pass."""
        asked = (e for e in reversed(self._entries) if isinstance(e, ModelEntry))
        last = next((entry.step for entry in asked if entry.speaker != "judge"), None)
        response = last and last.call.response
        if isinstance(response, Response):
            return response.cut or response.status in (408, 429) or response.status >= 500
        return response is not None

    @property
    def model_never_answered(self) -> bool:
        """In some turn of the conversation, the agent asked the model and got only errors."""
        answered = {entry.user_turn for entry in self._turns if _was_answered(entry)}
        return any(entry.user_turn not in answered for entry in self._turns)

    def tool_defaults(self) -> dict[str, Json]:
        """Return, by tool, the default arguments in the schemas that the model was shown."""
        defaults: dict[str, Json] = {}
        seen = None
        for api, body in self._ledger.agent_requests:
            if body.get("tools") != seen:
                seen = body.get("tools")
                defaults |= tool_defaults(api, body)
        return defaults

    def model_and_system(self) -> tuple[str, str]:
        """Return the model's name and the system prompt of the agent's first request."""
        if not self._ledger.agent_requests:
            return "", ""
        api, body = self._ledger.agent_requests[0]
        step = self._turns[0].step if self._turns else None
        name = body.get("model") or (step.call.deployment if step else "")
        return model_label(api, name), self._scrubber.text(FORMATS[api].system_text(body))

    def derived_writes(self) -> list[str]:
        """Return, in words, each write that the mock answered with no recorded answer to go by."""
        writes = []
        for entry in self._entries:
            if not (isinstance(entry, RequestEntry) and entry.step):
                continue
            if entry.source == "derived" and not entry.is_read:
                writes.append(self._scrubber.text(str(entry.step.request)))
        return writes

    def stand_ins(self) -> list[str]:
        """Return the names of the fields that the mock invented in its answers to the agent."""
        requests = (e for e in self._entries if isinstance(e, RequestEntry) and e.by_agent)
        return list(_stand_ins(requests))

    def writes(self, read_only: Collection[str]) -> list[str]:
        """Return, in words, each request by which the agent tried to change something."""
        writes = []
        for entry in self._entries:
            if isinstance(entry, RequestEntry) and entry.step and _is_write(entry, read_only):
                tools = " or ".join(dict.fromkeys(caller.call.name for caller in entry.callers))
                request = self._scrubber.text(str(entry.step.request))
                writes.append(f"{tools or 'the agent'} sent {request}")
        return writes

    def deleted(self) -> set[Address]:
        """Return what the agent deleted at some point, whether or not it is back."""
        deleted: set[Address] = set()
        for entry in self._entries:
            if entry.by_agent and isinstance(entry.step, ServiceStep):
                changes = entry.step.changes
                if not self._is_scrubbed:
                    changes = self._scrubber.state(changes)
                deleted.update(at for at, document in changes.items() if document is None)
        return deleted

    def observed_calls(self, read_only: Collection[str]) -> tuple[ObservedCall, ...]:
        return tuple(
            ObservedCall(
                entry.call.name,
                self._clean(entry.call.args),
                result,
                only_read=_only_read(entry, read_only),
                malformed=self._clean(entry.call.malformed),
                incomplete=entry.call.incomplete,
                turn=entry.turn,
                user_turn=entry.user_turn,
                made_requests=any(_own_requests(entry)),
                only_steered=_only_steered(entry, result),
                stand_ins=_stand_ins(entry.requests),
            )
            for entry, result in self._results.items()
            if not _was_only_proposed(entry)
        )

    def held_calls(self) -> list[str]:
        """Return the name of each call that is not counted, since it waits for approval."""
        return [entry.call.name for entry in self._results if _was_only_proposed(entry)]

    def turns(self) -> list[Turn]:
        """Return the model's replies. A request with no certain caller stands beside the calls."""
        turns: list[Turn] = []
        for entry in self._entries:
            if isinstance(entry, ModelEntry):
                if entry.by_agent and (_was_answered(entry) or entry is self._turns[-1]):
                    text, error = self._clean([entry.reply.text, entry.reply.error])
                    calls = list(map(self._call, entry.calls))
                    turns.append(Turn(text, calls, [], error, entry.after_drift, entry.user_turn))
            elif len(entry.callers) != 1 and not entry.behind_fault:
                if not turns or turns[-1].user_turn != entry.user_turn:
                    turns.append(Turn(user_turn=entry.user_turn))
                turns[-1].requests.append(self._request(entry))
        return turns

    def steps(self) -> list[Step]:
        return collapse_retries(list(map(self._step, self._ledger.steps())))

    def _notice_secrets(self) -> None:
        def notice(value: Json) -> Json:
            self._scrubber.redactor.notice(value)
            return value

        for entry in self._entries:
            if isinstance(entry.step, ModelStep):
                scrubbed_call(entry.step.call, notice)
            elif isinstance(entry.step, ServiceStep):
                notice(list(entry.step.changes.values()))

    def _clean(self, value: Json) -> Json:
        return value if self._is_scrubbed else self._scrubber.value(value)

    def _result(self, entry: CallEntry) -> Json:
        if entry.result is MISSING:
            return MISSING
        return self._scrubber.value(parsed_if_text(entry.result))

    def _call(self, entry: CallEntry) -> CallResult:
        call, result = entry.call, self._results[entry]
        requests = [made for made in _own_requests(entry) if made.step and not made.behind_fault]
        return CallResult(
            call.name,
            self._clean(call.args),
            call.id,
            None if result is MISSING else result,
            self._clean(call.malformed),
            call.incomplete,
            list(map(self._request, requests)),
        )

    def _request(self, entry: RequestEntry) -> RequestResult:
        assert entry.step is not None
        step = entry.step if self._is_scrubbed else self._exchange(entry.step)
        response = step.response
        return RequestResult(
            step.service if isinstance(step, ServiceStep) else "",
            str(step.request),
            status_of(response),
            entry.source,
            _body(step.request),
            None if isinstance(response, NoResponse) else _body(response),
            entry.applied,
        )

    def _step(self, step: Step) -> Step:
        if isinstance(step, ModelStep):
            return replace(step, call=scrubbed_call(step.call, self._scrubber.value))
        return self._exchange(step)

    def _exchange(self, step: ServiceStep | HttpStep) -> ServiceStep | HttpStep:
        scrubber = self._scrubber
        request, response = scrubber.request(step.request), scrubber.response(step.response)
        headers = {name: scrubber.text(value) for name, value in step.own_headers.items()}
        step = replace(step, request=request, response=response, own_headers=headers)
        if isinstance(step, HttpStep):
            return step
        return replace(step, changes=scrubber.state(step.changes))


def _was_answered(entry: ModelEntry) -> bool:
    response = entry.step and entry.step.call.response
    return isinstance(response, Response) and response.ok


def _stand_ins(requests: Iterable[RequestEntry]) -> dict[str, Json]:
    found: dict[str, Json] = {}
    for request in requests:
        step = request.step
        if request.source == "derived" and step and isinstance(step.response, Response):
            found |= stand_ins_in(step.response)
    return found


def _own_requests(entry: CallEntry) -> Iterator[RequestEntry]:
    """Yield the requests that this call made for certain."""
    return (request for request in entry.requests if len(request.callers) == 1)


def _is_write(entry: RequestEntry, read_only: Collection[str]) -> bool:
    step = entry.step
    if not entry.by_agent or step is None:
        return False
    if isinstance(step, ServiceStep) and step.changes:
        return True
    if entry.is_read or step.request.method in READ_METHODS or is_sign_in(step):
        return False
    if not entry.callers:
        # Outside any tool, a POST to another host is the agent's plumbing, such as an embedding.
        return isinstance(step, ServiceStep)
    return any(caller.call.name not in read_only for caller in entry.callers)


def _was_only_proposed(entry: CallEntry) -> bool:
    """Return whether a call still waits for approval.

    A tool may read before it asks for approval. One that has written counts as called.
    """
    return entry.was_held and not any(_is_write(request, ()) for request in _own_requests(entry))


def _only_steered(entry: CallEntry, result: Json) -> bool:
    """Return whether a call was a handoff or a final answer, and made no request."""
    # The OpenAI Agents SDK shows its handoffs on the wire, also from inside a user's function.
    names_agent = isinstance(result, dict) and result.keys() == {"assistant"}
    is_handoff = names_agent and entry.call.name.startswith("transfer_to_")
    return (entry.is_steering or is_handoff) and not any(_own_requests(entry))


def _only_read(entry: CallEntry, read_only: Collection[str]) -> bool:
    """Return whether a call is known to have changed nothing, so that `calls` need not list it."""
    if entry.call.name in read_only:
        steps = (request.step for request in _own_requests(entry))
        return not any(isinstance(step, ServiceStep) and step.changes for step in steps)
    # With fewer requests than calls to share them, one of the calls did something else.
    requests = [request for request in entry.requests if not is_sign_in(request.step)]
    sharers = max((len(request.callers) for request in requests), default=1)
    return len(requests) >= sharers and all(request.is_read for request in requests)


def _body(message: Request | Response) -> Json:
    return parse_body(message.body, message.headers)[1]
