"""What the answer to a write says about its effect, and how long to wait for that to show.

An answer is only a hint, so every write is read back. The hint decides what it means if that read
shows nothing new:

    400, 404, 409     rejected     nothing happened
    200, 201, 204     accepted     reads may be lagging, so they are repeated for a moment
    202, 504, none    in doubt     the effect may still come, so the write stays pending
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from replayeval.adapters.adapter import Adapter
from replayeval.adapters.client import LAG_PAUSES
from replayeval.core.http import NoResponse, Request, Response
from replayeval.live.journal import Entry
from replayeval.live.ownership import shows
from replayeval.live.settling import is_busy
from replayeval.live.wire import Reply, is_transient
from replayeval.service.state import Document

_DOUBTFUL_STATUSES = (202, 408, 502, 504)


@dataclass(frozen=True, slots=True)
class WriteOutcome:
    """What the service said to a request, or to all the requests of one operation."""

    response: Reply
    """The last answer."""
    accepted: bool
    """It said yes to at least one."""
    in_doubt: bool
    """An effect may have come without a yes, or may come later."""
    is_awaited: bool = False
    """It is a write of our own that got 202, and what we do next builds on it."""

    @classmethod
    def of(cls, adapter: Adapter, writes: Sequence[tuple[Request, Reply]]) -> WriteOutcome:
        accepted = in_doubt = False
        response: Reply = Response(400)  # An operation that sent nothing is like a rejected one.
        for request, response in writes:
            if isinstance(response, NoResponse) or response.status in _DOUBTFUL_STATUSES:
                in_doubt = True
            if isinstance(response, Response) and adapter.succeeded(request, response):
                accepted = True
        return cls(response, accepted, in_doubt)

    @property
    def is_rejection(self) -> bool:
        """Whether the service clearly said no. A redirect up to 303 may follow a success."""
        if self.accepted or self.in_doubt or isinstance(self.response, NoResponse):
            return False
        return 304 <= self.response.status < 500 and not is_transient(self.response)


def lag_pauses(entry: Entry, fields: Document | None, *, has_lagged: bool) -> Sequence[float]:
    """Return the pause before each read that waits for an accepted write to show.

    A create or a delete must show. An update may well have changed nothing, so it is waited for
    only briefly, unless this service's reads have been seen to lag.
    """
    if has_lagged or entry.holds is None or fields is None:
        return LAG_PAUSES
    return LAG_PAUSES[:1] if entry.scratch else LAG_PAUSES[:4]


def is_under_way(entry: Entry, sent: Sequence[Document | None]) -> bool:
    """Return whether a resource's status says "busy", and these writes do not show in it yet."""
    if not sent or not is_busy(entry.holds):
        return False
    return not any(fields == {} or shows(fields, entry.holds) for fields in sent)
