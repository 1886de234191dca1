"""Carrying out a handler's decision, whichever client asked."""

from __future__ import annotations

from collections.abc import Awaitable, Callable

from replayeval.traffic.messages import WireRequest
from replayeval.traffic.outcomes import Forward, Guarded, Outcome
from replayeval.traffic.relay import relay, relay_async
from replayeval.traffic.reply import ClientReply, stored_reply
from replayeval.traffic.scope import Scope
from replayeval.traffic.sending import Sender
from replayeval.traffic.upstream import AsyncTransport, AsyncUpstream, Overrides, Transport


def deliver(outcome: Outcome, sent: WireRequest, scope: Scope, transport: Transport) -> ClientReply:
    """Return what the client is to see. Raises `Unanswered`."""
    if isinstance(outcome, Forward):
        return relay(outcome, sent.plain, scope, lambda: transport(sent.outgoing(), Overrides()))
    if not isinstance(outcome, Guarded):
        return stored_reply(sent.plain, outcome)

    sender = Sender(sent, transport, outcome.overrides)
    answer = outcome.answer(sender.send)
    if isinstance(answer, Forward):
        # The answer was cut. Either it is a stream that the client reads on, or it broke off.
        if stream := sender.open_stream:
            return relay(answer, sent.plain, scope, lambda: stream)
        answer.done(sender.response)
        answer = sender.response
    sender.close()
    return stored_reply(sent.plain, answer, cause=sender.failure)


async def deliver_async(
    outcome: Outcome,
    sent: WireRequest,
    scope: Scope,
    forward: Callable[[], Awaitable[AsyncUpstream]],
    transport: AsyncTransport,
) -> ClientReply:
    """As `deliver`, for an async client.

    `forward` sends the request on the client's own event loop. `transport` must work on another,
    for the reasons in side_loop.py.
    """
    if isinstance(outcome, Forward):
        return await relay_async(outcome, sent.plain, scope, forward)
    if isinstance(outcome, Guarded):
        from replayeval.traffic.side_loop import blocking

        return deliver(outcome, sent, scope, blocking(transport))
    return stored_reply(sent.plain, outcome)
