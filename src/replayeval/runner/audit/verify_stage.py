"""Live services for a replayed model, which knows only the recording's ids.

Requests are translated on the way out. On the way back, generated values are changed to the
recorded ones, so the agent stays in the recording's world and every id has one meaning.
"""

from __future__ import annotations

import contextlib
import functools
import operator
import threading
from dataclasses import dataclass, field, replace

from replayeval.adapters.bodies import json_in
from replayeval.adapters.errors import Refused
from replayeval.cassette.recording import Cassette, Recording, ServiceStep
from replayeval.core.diff import Difference, same
from replayeval.core.http import Request, Response, Send, status_of
from replayeval.core.http_format import kept_request, request_key
from replayeval.core.jsontext import Json, dump_bytes
from replayeval.core.pairing import Pairing
from replayeval.core.secrets.replacing import PLACEHOLDER
from replayeval.live.audit.comparison import Comparison
from replayeval.live.audit.translation import Translation
from replayeval.live.case import not_sent
from replayeval.live.session import LiveSession
from replayeval.runner.loading.project import Job
from replayeval.runner.routing.fresh_values import FreshValues
from replayeval.runner.scrubbing.scrubber import Scrubber
from replayeval.runner.services.live_stage import LiveStage
from replayeval.service.state import Answer, Changes


@dataclass(slots=True)
class CassetteFindings:
    compared: int = 0
    differences: list[tuple[str, list[Difference]]] = field(default_factory=list)
    """Each with what showed it: a request, or the seeding."""
    unrecorded: list[str] = field(default_factory=list)


class VerifyStage(LiveStage):
    def __init__(
        self, job: Job, cassette: Cassette, run: Recording, session: LiveSession, scrubber: Scrubber
    ) -> None:
        super().__init__(job, cassette.state, session)
        self.findings = CassetteFindings()
        self._run, self._scrubber, self._lock = run, scrubber, threading.Lock()
        self._waiting = [s for s in run.steps if isinstance(s, ServiceStep) and s.source != "fault"]
        self._found = {at: value for at, value in cassette.found.items() if isinstance(value, dict)}
        self._expected: Changes = {**self._found, **run.seeded}
        self._fresh = FreshValues(job.project.volatile, run.steps, lambda: str(self._expected))
        shared = Pairing()
        self._translations = {
            service: Translation(backend.adapter, shared)
            for service, backend in self.backends.items()
        }

    def seed(self) -> None:
        super().seed()
        for service, backend in self.backends.items():
            translation = self._translations[service]
            for address in self.catalog.share_of(service, self._found):
                if (kind := backend.adapter.kind(address.kind)) and kind.named_by:
                    with contextlib.suppress(KeyError):
                        backend.id_of(address)
            for documents in (self._expected, *(step.changes for step in self._waiting)):
                translation.expect(self.catalog.share_of(service, documents))
            translation.pair(self.catalog.share_of(service, self._expected), backend.snapshot())
        given = self._scrubber.state(self.given)
        as_recorded: Changes = {
            address: document
            for address, document in self._run.seeded.items()
            if not self._run.edited and same(given.get(address), self._run.given.get(address))
        }
        for service in self.backends:
            self._note("seeding", self._compare_state(service, as_recorded, {}))

    def answer(self, service: str, request: Request, send: Send | None = None) -> Answer:
        with self._lock:
            sent = kept_request(request, self._job.project.endpoints.by_name[service].keep_headers)
            stored = self._scrubber.request(sent)
            if self._job.project.volatile:
                stored = self._fresh.recorded_request(service, stored, sent) or stored
                self._translations[service].pair_fresh(self._fresh.pairing)
            step = self._recorded(service, stored)
            missing = getattr(step and step.response, "status", 0) in (400, 403, 404, 410, 422)
            try:
                request = self._translations[service].request(request, expects_missing=missing)
            except Refused as refusal:
                return not_sent(refusal)
            answer = super().answer(service, request, send)
            if step is None or step.edited:
                self.findings.unrecorded.append(str(stored))
            if step is None or answer.source != "live":
                return answer
            answer = self._compared(service, step, answer)
            if isinstance(answer.response, Response):
                return replace(answer, response=self._fresh.response(answer.response, sent, stored))
            return answer

    def _recorded(self, service: str, stored: Request) -> ServiceStep | None:
        """Take the first unused step with this request, or failing that, this method and URL."""
        for key in (request_key, str):
            wanted = key(stored)
            for index, step in enumerate(self._waiting):
                if step.service == service and key(step.request) == wanted:
                    return self._waiting.pop(index)
        return None

    def _compared(self, service: str, step: ServiceStep, answer: Answer) -> Answer:
        translation = self._translations[service]
        translation.pair(self.catalog.share_of(service, step.changes), answer.changes)
        self._expected |= step.changes
        live = self._scrubber.response(answer.response)
        if isinstance(live, Response) and isinstance(step.response, Response) and live.cut:
            # It is a stream that is still open, so only its beginning can be compared.
            live = replace(live, body=step.response.body, cut=step.response.cut)
        compared = Comparison(translation).responses(step.request, step.response, live)
        # An undo may leave a tombstone, so what was missing may since have become gone.
        is_absent = {status_of(step.response), status_of(live)} <= {404, 410}
        if not step.edited:
            self.findings.compared += 1
            found = [] if is_absent else compared.differences
            found = found or self._compare_state(service, step.changes, answer.changes)
            self._note(str(step.request), found)
        if not (isinstance(step.response, Response) and isinstance(answer.response, Response)):
            return answer
        if is_absent:
            return replace(answer, response=self._scrubber.revealed(step.response))
        assert isinstance(live, Response)
        generated = Comparison(translation).values(json_in(step.response), json_in(live)).generated
        response = _as_recorded(answer.response, step.response, generated)
        return replace(answer, response=self._scrubber.revealed(response))

    def _compare_state(self, service: str, recorded: Changes, live: Changes) -> list[Difference]:
        translation, share = self._translations[service], self.catalog.share_of
        addresses = list(share(service, recorded))
        paired = set(map(translation.counterpart, addresses))
        addresses += [address for address in live if address not in paired]
        state = self._scrubber.state(self.backends[service].snapshot())
        return Comparison(translation).states(share(service, self._expected), state, addresses)

    def _note(self, cause: str, differences: list[Difference]) -> None:
        if differences:
            self.findings.differences.append((cause, differences))


def _as_recorded(live: Response, recorded: Response, generated: list[Difference]) -> Response:
    if live.status != recorded.status:
        return live
    shared = live.headers.keys() & recorded.headers.keys() & {"etag", "location"}
    headers = {**live.headers, **{name: recorded.headers[name] for name in shared}}
    holder: Json = [json_in(live)]
    for difference in generated:
        if not PLACEHOLDER.search(str(difference.old)):
            *outer, last = 0, *difference.path
            with contextlib.suppress(LookupError):  # The name itself was a secret.
                functools.reduce(operator.getitem, outer, holder)[last] = difference.old
    is_json = live.headers.get("content-type", "").count("json") > 0
    return replace(
        live, headers=headers, body=dump_bytes(holder[0]) if generated and is_json else live.body
    )
