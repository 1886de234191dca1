"""Keeping count of the replies that one run's agent has asked for, and has yet to fetch."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Generic, TypeVar

from replayeval.core import jsontext
from replayeval.core.http import Request, Response
from replayeval.providers.calls import ModelCall
from replayeval.providers.later import batch_replies, pending_id, polled, starts_batch
from replayeval.providers.replies import reply_body

Asker = TypeVar("Asker")


class LaterReplies(Generic[Asker]):
    """A background call or a batch is answered with an id, and its reply comes to a later GET.

    An `Asker` is whatever the caller files a call under, and gets back with its reply.
    """

    def __init__(self) -> None:
        self.waiting: dict[Asker, ModelCall] = {}
        """The background calls whose replies have not come, by what stands for each."""
        self._batches_started = 0
        self._fetched_results: set[str] = set()

    @property
    def has_unfetched_batch(self) -> bool:
        return self._batches_started > len(self._fetched_results)

    def note_call(self, asker: Asker, call: ModelCall) -> None:
        if pending_id(call):
            self.waiting[asker] = call

    def replies_in(
        self, request: Request, response: Response
    ) -> Iterator[tuple[Asker | None, ModelCall]]:
        """Yield each new reply in an exchange, after its asker. A batch's replies have none."""
        for asker, waiting in list(self.waiting.items()):
            if answered := polled(waiting, request, response):
                del self.waiting[asker]
                yield asker, answered
        if response.ok and starts_batch(request):
            self._batches_started += 1
        elif response.ok and request.method == "GET":
            for call in self._new_batch_replies(response):
                yield None, call

    def _new_batch_replies(self, response: Response) -> list[ModelCall]:
        calls = list(batch_replies(response))
        if not calls:
            return []
        # An agent may fetch the same results again, and they count once.
        results = jsontext.canonical([reply_body(call) for call in calls])
        if results in self._fetched_results:
            return []
        self._fetched_results.add(results)
        return calls
