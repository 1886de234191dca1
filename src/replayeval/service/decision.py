"""What the service does about one request, worked out before anything changes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from replayeval.core.jsontext import JsonObject
from replayeval.service.calls import Call
from replayeval.service.checks import Violation
from replayeval.service.kind import Kind
from replayeval.service.refusal import Doubt, Refusal
from replayeval.service.route import UNKNOWN, Reply, Route, RouteKey
from replayeval.service.state import Address
from replayeval.service.store import Item

SITUATIONS = {
    "ok": "to succeed",
    "created": "to create an item",
    "missing": "on an item that is not there",
    "gone": "on an item that was deleted",
    "parent_missing": "under a parent that is not there",
    "ancestor_missing": "under a parent whose own parent is not there",
    "duplicate": "on an item that is there already",
    "stale": "with a stale revision",
    "in_use": "on an item that others depend on",
    "empty": "to find nothing",
    "more": "with a further page",
    "later": "on a later page",
    "past_end": "past the last page",
}


@dataclass(frozen=True, slots=True)
class Decision:
    outcome: str
    context: JsonObject = field(default_factory=dict)
    """Slots for the reply, beyond those of the request."""
    written: Sequence[Item] = ()
    removed: Sequence[Item] = ()
    violation: Violation | None = None
    listed: Sequence[Item] = ()
    doubts: Mapping[Address, Doubt] = field(default_factory=dict)
    """The items that the decision leaves in doubt."""

    @classmethod
    def rejecting(cls, violation: Violation, context: JsonObject | None = None) -> Decision:
        return cls("invalid", {**(context or {}), **violation.context()}, violation=violation)


def reply_for(call: Call, key: RouteKey, decision: Decision) -> Reply:
    """Return the reply that the description gives a decision, or refuse."""
    kind, outcome = call.kind, decision.outcome
    if found := decision.violation:
        names = [f"{key.method} {name}" for name in found.reply_names] + found.reply_names
        if name := next((name for name in names if name in kind.replies), None):
            return kind.replies[name]
        setting = f"replies: {{{found.reply or found.cause}: {{status: 400, body: ...}}}}"
        raise Refusal(f"the answer to {found.cause} {found.field} is not known", setting)
    route = kind.routes[str(key)]
    if outcome == "gone" and route.gone is None:
        outcome = "missing"
    if reply := _named_reply(kind, route, outcome):
        return reply
    setting = f"routes: {{'{key}': {{{outcome}: {{status: N, body: ...}}}}}}"
    if getattr(route, outcome) == UNKNOWN:
        gap = f"no rule explains how `{key}` answers {SITUATIONS[outcome]}"
        if kind.unexplained:
            gap += f", nor what goes in {', '.join(kind.unexplained)}"
            setting = f"generated: {{{kind.unexplained[0]}: token}}, and learn again"
        raise Refusal(gap, setting)
    raise Refusal(f"`{key}` was never seen {SITUATIONS[outcome]}", setting)


def _named_reply(kind: Kind, route: Route, outcome: str) -> Reply | None:
    """Return a route's reply for an outcome, which may be given as a name or a bare status."""
    reply: Reply | int | str | None = getattr(route, outcome)
    if isinstance(reply, str):
        return kind.replies.get(reply)
    return Reply(status=reply) if isinstance(reply, int) else reply
