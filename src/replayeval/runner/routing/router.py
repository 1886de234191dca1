"""Where each request of a run goes: to a service, to the model, or to another host.

The model and the services are each live or not, and the other hosts follow from those two:

    command                   model       services    other hosts
    record                    live        live        live
    run --model-live          live        mock        live, but not on a service's server
    verify                    replayed    live        replayed, but a sign-in is sent
    run                       replayed    mock        replayed
"""

from __future__ import annotations

import time
from collections import Counter
from dataclasses import replace
from functools import partial
from typing import NoReturn

from replayeval.cassette.recording import ModelStep, Recording, ServiceStep, Speaker
from replayeval.cassette.replay import ModelReplay
from replayeval.core import limits
from replayeval.core.http import NoResponse, Request, Response, Send
from replayeval.core.http_format import kept_request, without_browser_headers
from replayeval.core.jsontext import JsonObject
from replayeval.core.sign_ins import asks_for_token, issues_token
from replayeval.providers.calls import Api, ModelCall
from replayeval.providers.detect import model_request, version_query
from replayeval.providers.prices import cost_of
from replayeval.runner.case.ledger import Ledger, RequestEntry
from replayeval.runner.loading.endpoints import Endpoint
from replayeval.runner.loading.project import Job
from replayeval.runner.routing.other_hosts import OtherHosts, refusal
from replayeval.runner.routing.own_headers import own_headers
from replayeval.runner.routing.own_transport import guarded
from replayeval.runner.routing.side_traffic import without_base_path
from replayeval.runner.routing.translating import Translator
from replayeval.runner.scrubbing.scrubber import Scrubber
from replayeval.runner.scrubbing.stored_secrets import StoredSecrets
from replayeval.runner.services.stage import Stage
from replayeval.service.state import Answer
from replayeval.suite.fault import Fault
from replayeval.traffic.outcomes import Escape, Forward, Halt, Outcome

_SPEAKER_NAMES: dict[Speaker, str] = {
    "agent": "the agent",
    "judge": "a check or hook",
    "user": "the simulated user",
}


class Router:
    """The handler of one run. Without a recording, the model and other traffic are live."""

    def __init__(self, job: Job, stage: Stage, recording: Recording | None, scrubber: Scrubber):
        self._project, self._faults = job.project, job.case.faults
        self._job, self._stage, self._scrubber = job, stage, scrubber
        self._is_model_live = recording is None
        self.ledger = Ledger()
        self.fault_matches: Counter[int] = Counter()
        """How many requests each of the case's faults has matched, by its position."""
        self.out_of_turns = False
        self._steps = steps = recording.steps if recording else []
        model_steps = [step for step in steps if isinstance(step, ModelStep)]
        redactor = scrubber.redactor
        self.replays: dict[Speaker, ModelReplay] = {}
        for speaker in _SPEAKER_NAMES:
            own_steps = [step for step in model_steps if step.speaker == speaker]
            self.replays[speaker] = ModelReplay(own_steps, redactor, self._project.volatile)
        self.stored_secrets = StoredSecrets(job, stage, self.ledger, redactor)
        self._translator = Translator(job, stage, steps, self.ledger, scrubber)
        self._other_hosts = OtherHosts(
            self._project, steps, self.ledger, scrubber, self._translator
        )

    def __call__(self, request: Request) -> Outcome:
        if len(self.ledger.entries) >= limits.REQUESTS_PER_RUN:
            self.ledger.problem(
                "error", f"more than {limits.REQUESTS_PER_RUN:,} requests in one run"
            )
            raise Halt
        if self._is_model_live or self._stage.live:
            self._scrubber.redactor.notice_http(request)

        if service := self._project.endpoints.service_of(request.url):
            endpoint, relative_url = service
            relative = replace(request, url=relative_url)
            if not self._stage.live:
                return self._service(endpoint, relative)
            answer = partial(self._live_service, endpoint, relative, request.url)
            return guarded(self._job, endpoint, request.url, answer)
        if asked := model_request(request):
            if self._is_model_live:
                return self._forward_model(request.url, *asked)
            return self.replay(*asked).response
        return self._other_host(request)

    def _other_host(self, request: Request) -> Outcome:
        endpoints = self._project.endpoints
        neighbour = endpoints.neighbour_of(request.url)
        # While a service is mocked, nothing may reach its real server.
        may_send = self._is_model_live and (self._stage.live or not neighbour)
        if endpoints.ignores(request.url):
            return Forward(lambda _: None) if may_send else Response.of_json(200, {})
        # With the model replayed, a live service still needs a real token.
        if may_send or (self._stage.live and self._is_sign_in(request)):
            return self._other_hosts.forward(request, neighbour)
        return self._other_hosts.replay(request)

    def await_accepted_writes(self) -> None:
        """Store what late writes changed with the last request, so that a replay gets there too."""
        waiting = self._stage.await_accepted_writes()
        for entry in reversed(self.ledger.entries):
            step = entry.step
            if not (isinstance(entry, RequestEntry) and isinstance(step, ServiceStep)):
                continue
            if step.source == "live" and (changes := waiting.pop(step.service, None)):
                entry.step = replace(step, changes=step.changes | changes)

    def _live_service(
        self, endpoint: Endpoint, request: Request, url: str, send: Send
    ) -> Response | NoResponse | Forward:
        response = self._service(endpoint, request, send)
        if isinstance(response, Response):
            self._other_hosts.note_redirect(endpoint, url, response)
        return response

    def _is_sign_in(self, request: Request) -> bool:
        """Return whether a request asks for a token, by its form or by what it got before."""
        if asks_for_token(request):
            return True
        stored = self._translator.request("", kept_request(request))
        answer = self._project.shared_answers.answer(stored)
        return answer is not None and issues_token(stored, answer)

    def escaped(self, escape: Escape) -> None:
        if not self._ignores(escape):
            self.ledger.problem("error" if self._stage.live else "unknown", escape.message)

    def strayed(self, escape: Escape) -> None:
        if not self._ignores(escape):
            self.ledger.strays[escape.message] = None

    def _ignores(self, escape: Escape) -> bool:
        endpoints = self._project.endpoints
        if endpoints.ignores(escape.url or ""):
            return True
        return endpoints.ignores_host(escape.host, escape.port)

    def replay(self, api: Api, body: JsonObject, deployment: str = "") -> ModelCall:
        """Return the recorded call that answers a model request."""
        entry = self.ledger.model_asked(api, body)
        replay = self.replays[entry.speaker]
        as_recorded = self._translator.fresh.without_renewals(self._scrubber.hide.value(body))
        step = replay.answer(api, as_recorded, deployment)
        if step is None:
            self._run_out_of_turns(_SPEAKER_NAMES[entry.speaker])
        entry.after_drift = replay.has_drifted
        self.ledger.model_answered(entry, step)
        return self._scrubber.revealed_call(step.call)

    def _run_out_of_turns(self, who: str) -> NoReturn:
        self.out_of_turns = True
        self.ledger.problem("stale", f"{who} asked for more model turns than the cassette holds")
        raise Halt

    def _forward_model(self, url: str, api: Api, body: JsonObject, deployment: str) -> Forward:
        entry = self.ledger.model_asked(api, body)
        started = time.monotonic()

        def done(response: Response | NoResponse) -> None:
            call = ModelCall(api, body, self._scrubber.kept(response), deployment)
            # No time at all means that the time is unknown, as it is after an import.
            seconds = max(round(time.monotonic() - started, 2), 0.01)
            step = ModelStep(call, seconds, entry.speaker, cost_of(call, url), version_query(url))
            self.ledger.model_answered(entry, step)

        return Forward(done)

    def _service(
        self, endpoint: Endpoint, request: Request, send: Send | None = None
    ) -> Response | NoResponse | Forward:
        """Answer a request to a service, by a fault of the case's or else from the stage."""
        self.stored_secrets.in_request(endpoint.name, request)
        headers = own_headers(request.headers, self._scrubber)
        stored = kept_request(request, endpoint.keep_headers)
        if not self._stage.live:
            request = stored
            stored = self._translator.request(endpoint.name, request)

        fault = self._fault_for(endpoint, stored)
        if fault is None:
            return self._answer(endpoint, request, stored, send, self.ledger.request_made(headers))
        if fault.applied:
            # The service does the work, and the client gets the fault in place of its answer.
            unseen = self.ledger.request_made(headers)
            unseen.behind_fault = True
            self._answer(endpoint, request, stored, send, unseen)
        entry = self.ledger.request_made(headers)
        response = fault.response()
        step = self._step(endpoint, stored, response)
        entry.step = replace(step, source="fault", applied=fault.applied)
        entry.source, entry.applied = "fault", fault.applied
        return response

    def _fault_for(self, endpoint: Endpoint, request: Request) -> Fault | None:
        """Return the first fault that strikes a request. Every fault that matches counts it."""
        if not self.ledger.agent_is_running:
            return None
        striking = None
        for number, fault in enumerate(self._faults):
            if fault.matches(endpoint.name, request):
                self.fault_matches[number] += 1
                if striking is None and fault.strikes(self.fault_matches[number]):
                    striking = fault
        return striking

    def _answer(
        self,
        endpoint: Endpoint,
        request: Request,
        stored: Request,
        send: Send | None,
        entry: RequestEntry,
    ) -> Response | NoResponse | Forward:
        """Have the stage answer a request, and note that in the ledger's `entry`.

        `request` is what the client sent, and `stored` is that as a cassette holds it.
        """
        is_live = self._stage.live
        try:
            answer = self._stage.answer(endpoint.name, request if is_live else stored, send)
        except Exception as error:
            # If it were raised, a tool would take it for the service's failure, and carry on.
            reason = f"{type(error).__name__}: {error}"
            answer = Answer(refusal(str(error)), "refused", reason=reason)
        if answer.source == "unknown" and not is_live:
            answer = self._reconsidered(endpoint, stored, answer)
        if answer.source in ("unknown", "refused"):
            self._report_unanswered(endpoint, stored, answer)

        response = self._for_storing(endpoint, answer.response) if is_live else answer.response
        changes = self._stage.catalog.qualified(endpoint.name, answer.changes)
        is_evidence = answer.source in ("live", "recorded")
        entry.source = answer.source
        step = self._step(endpoint, stored, response)
        entry.step = replace(step, changes=changes, source="live" if is_evidence else "derived")

        if not is_live:
            return self._translator.response(entry.step, request)
        is_open_stream = isinstance(response, Response) and response.cut and answer.source == "live"
        if send and is_open_stream:
            return Forward(partial(self._stream_ended, endpoint, entry))
        return response

    def _report_unanswered(self, endpoint: Endpoint, request: Request, answer: Answer) -> None:
        details = answer.reason.splitlines()
        details += self._translator.fresh.advice(endpoint.name, request)
        if answer.source == "unknown":
            message = f"{endpoint.name}: the mock cannot answer {request}"
            self.ledger.problem("unknown", message, *details)
        else:
            self.ledger.problem("error", f"{endpoint.name}: refused {request}", *details)

    def _step(
        self, endpoint: Endpoint, stored: Request, response: Response | NoResponse
    ) -> ServiceStep:
        step = ServiceStep(endpoint.name, stored, response)
        if step.is_read:
            return step
        # A POST may be a search, which only the adapter can tell.
        meaning = self._stage.catalog.adapters[endpoint.name].meaning(stored)
        return replace(step, only_reads=meaning is not None and meaning.is_read)

    def _stream_ended(
        self, endpoint: Endpoint, entry: RequestEntry, response: Response | NoResponse
    ) -> None:
        """The client has read on after the guard let go, so store all that it got."""
        assert entry.step is not None
        entry.step = replace(entry.step, response=self._for_storing(endpoint, response))

    def _for_storing(
        self, endpoint: Endpoint, response: Response | NoResponse
    ) -> Response | NoResponse:
        if isinstance(response, Response):
            response = without_browser_headers(response, endpoint.keep_headers)
        return self._scrubber.replayable(response)

    def _reconsidered(self, endpoint: Endpoint, request: Request, refused: Answer) -> Answer:
        """Answer what the mock refused only for want of another case's sign-in, or a base path."""
        shared = self._project.shared_answers
        if sign_in := shared.answer(request, endpoint.name):
            return Answer(sign_in, "recorded")
        # Where the suite spells the base path out, the stand-in has it too.
        if endpoint.path:
            return refused
        url, was_linked = without_base_path(request.url, endpoint.name, self._steps)
        if was_linked:
            return self._stage.answer(endpoint.name, replace(request, url=url))
        if base := request.url.removesuffix(url):
            advice = f"If {base} is the service's base path, spell it out: url: ${{HOST}}{base}"
            return replace(refused, reason=f"{refused.reason}\n{advice}")
        return refused
