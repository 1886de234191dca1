"""Answering an agent's model requests from one recorded run.

A request gets the first of these that exists:

- an unused step with the same request, which is usually simply the next one;
- a failed step with the same request, since clients retry;
- an unused step with the same user and assistant messages;
- the first unused step.

In the last two cases the differences are noted as drift. So if steps A and B were recorded and
the agent asks B and then A, each gets its own answer and nothing has drifted. If the system
prompt was edited, the recorded answers are still given, and the edit is reported as drift.
"""

from __future__ import annotations

import re
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

from replayeval.cassette.comparable import comparable
from replayeval.cassette.drift import Drift, each_once, plainly_same, request_differences
from replayeval.cassette.recording import ModelStep
from replayeval.cassette.steps import is_retried
from replayeval.core import jsontext
from replayeval.core.diff import Difference, show
from replayeval.core.http import NoResponse, Response
from replayeval.core.jsontext import Json, JsonObject
from replayeval.core.secrets.redaction import Redactor
from replayeval.providers.calls import Api, ModelCall
from replayeval.providers.replies import issued_ids
from replayeval.providers.requests import messages_of
from replayeval.providers.shapes import mapping
from replayeval.providers.streams import as_requested

_CONVERSING = ("user", "assistant", "model")
_RETRIES = 20  # More than any client makes, and few enough to end an agent that never gives up.
_NEIGHBOURS = 32  # The waiting steps that are searched for a secret's placeholder.


class ModelReplay:
    """Each step answers once: the one with the same request, or else the first that is left.

    Safe to share between threads.
    """

    def __init__(
        self,
        steps: Sequence[ModelStep],
        redactor: Redactor,
        volatile: Sequence[re.Pattern[str]] = (),
    ) -> None:
        self._steps, self._redactor, self._volatile = steps, redactor, volatile
        self._used: set[int] = set()
        self._first_unused = 0
        self._retries: dict[int, int] = {}  # How often each failed step has been asked again.
        self._drift: list[Drift] = []
        self._lock = threading.Lock()

    @property
    def drift(self) -> list[Drift]:
        # Scrubbed again, since a later turn may have shown some text to be a secret.
        return each_once(self._drift, self._redactor.scrub)

    @property
    def has_drifted(self) -> bool:
        return any(drift.differences for drift in self._drift)

    @property
    def unused(self) -> int:
        return len(self._steps) - len(self._used)

    def answer(self, api: Api, body: JsonObject, deployment: str = "") -> ModelStep | None:
        """Return the step that answers an unscrubbed request, or None if none is left for it."""
        with self._lock:
            index = self._choose(ModelCall(api, body, Response(0), deployment))
            return None if index is None else self._take(index, body)

    def _choose(self, sent: ModelCall) -> int | None:
        waiting = self._first_unused
        if waiting < len(self._steps):
            call = self._steps[waiting].call
            same_place = call.api == sent.api and call.deployment == sent.deployment
            if same_place and plainly_same(sent.api, call.request, sent.request):
                return waiting
            if not self._differences(waiting, sent):
                return waiting
        found = self._with_same_request(sent)
        if found is None and self._recognises_secrets(sent):
            found = self._with_same_request(sent)
        return self._nearest(sent) if found is None else found

    def _with_same_request(self, sent: ModelCall) -> int | None:
        index = self._first_free(self._by_request, self._request_key(sent))
        if index is not None:
            return index
        # The cassette holds only the last try, so the client's retries all get that failure.
        for index, retries in self._retries.items():
            if retries < _RETRIES and not self._differences(index, sent):
                return index
        return None

    def _nearest(self, sent: ModelCall) -> int | None:
        """Return the step that stands in for a request with no match, and note the drift."""
        if not self.unused:
            return None
        index = self._first_free(self._by_conversation, self._conversation_key(sent))
        if index is None:
            index = self._first_unused
        self._drift.append(Drift(index + 1, self._differences(index, sent)))
        # Another API's reply would crash the agent, which would hide the true cause.
        return index if self._steps[index].call.api == sent.api else None

    def _take(self, index: int, body: JsonObject) -> ModelStep:
        """Mark a step as used, and return it with its response in the form that was asked for."""
        self._used.add(index)
        while self._first_unused in self._used:
            self._first_unused += 1
        step = self._steps[index]
        if is_retried(step.call):
            response = self._failure(index)
        elif (body.get("stream") or False) != (step.call.request.get("stream") or False):
            response = self._restreamed(index, body)
        else:
            return step
        return replace(step, call=replace(step.call, response=response))

    def _failure(self, index: int) -> Response | NoResponse:
        """Return a recorded failure, with a header that spares the SDKs their waiting."""
        self._retries[index] = self._retries.get(index, -1) + 1
        call = self._steps[index].call
        if isinstance(call.response, NoResponse):
            return call.response
        # An imported cassette keeps every try, so a retry may have a step of its own.
        goes_on = self._first_free(self._by_request, self._request_key(call)) is not None
        advice = {"retry-after-ms": "1"} if goes_on else {"x-should-retry": "false"}
        return replace(call.response, headers={**call.response.headers, **advice})

    def _restreamed(self, index: int, body: JsonObject) -> Response | NoResponse:
        """Convert a recorded response to a stream or from one, or note drift if it cannot be."""
        call, streams = self._steps[index].call, bool(body.get("stream"))
        converted = as_requested(call.api, call.response, body)
        if converted is None:
            self._drift.append(Drift(index + 1, [Difference(("stream",), not streams, streams)]))
        return converted or call.response

    def _differences(self, index: int, sent: ModelCall) -> list[Difference]:
        """Return how a request differs from a recorded one.

        A difference may only be a secret that stands where its placeholder was recorded. The
        redactor then learns that secret, and the two are compared again.
        """
        recorded = self._steps[index].call
        if recorded.api != sent.api:
            return [Difference(("api",), recorded.api, sent.api)]
        while True:
            found = list(request_differences(sent.api, self._form(recorded), self._form(sent)))
            # This is a list so that every difference is tried: each may reveal another secret.
            recognised = [self._recognise(change.old, change.new) for change in found]
            if not any(recognised):
                return found

    def _recognise(self, recorded: Json, sent: Json) -> bool:
        if not isinstance(recorded, str) or not isinstance(sent, str | int):
            return False
        return self._redactor.recognise(recorded, sent if isinstance(sent, str) else show(sent))

    def _recognises_secrets(self, sent: ModelCall) -> bool:
        """Whether another waiting step reveals a secret in this request."""
        before = self._request_key(sent)
        for index in islice(self._waiting(), 1, _NEIGHBOURS):
            if "redacted-" in jsontext.canonical(self._steps[index].call.request):
                self._differences(index, sent)
        return self._request_key(sent) != before

    def _waiting(self) -> Iterator[int]:
        return (i for i in range(self._first_unused, len(self._steps)) if i not in self._used)

    def _form(self, call: ModelCall) -> JsonObject:
        request = self._redactor.scrub(call.request)
        return comparable(call.api, request, call.deployment, self._issued_ids, self._volatile)

    def _request_key(self, call: ModelCall) -> str:
        return jsontext.canonical([call.api, self._form(call)])

    def _conversation_key(self, call: ModelCall) -> str:
        """Return a key that tells conversations apart even after a prompt or a tool changed."""
        messages = messages_of(call.api, self._form(call))
        spoken = [m for m in messages if mapping(m).get("role") in _CONVERSING]
        return jsontext.canonical([call.api, spoken])

    def _first_free(self, table: dict[str, deque[int]], key: str) -> int | None:
        indexes = table.get(key)
        while indexes and indexes[0] in self._used:
            indexes.popleft()
        return indexes[0] if indexes else None

    # These are built on demand, since requests that arrive as recorded need none of them.

    @cached_property
    def _issued_ids(self) -> set[str]:
        return {given for step in self._steps for given in issued_ids(step.call)}

    @cached_property
    def _by_request(self) -> dict[str, deque[int]]:
        return self._table(self._request_key)

    @cached_property
    def _by_conversation(self) -> dict[str, deque[int]]:
        return self._table(self._conversation_key)

    def _table(self, key_of: Callable[[ModelCall], str]) -> dict[str, deque[int]]:
        table: dict[str, deque[int]] = {}
        for index in self._waiting():
            table.setdefault(key_of(self._steps[index].call), deque()).append(index)
        return table
