"""Where each request of a run goes: a service, the model, or elsewhere."""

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
from replayeval.traffic.outcomes import Escape, Forward, Halt, Outcome

_ASKERS: dict[Speaker, str] = {
    "agent": "the agent",
    "judge": "a check or hook",
    "user": "the simulated user",
}


class Router:
    """The handler of one run. Without a recording, the model and other traffic are live."""

    def __init__(self, job: Job, stage: Stage, recording: Recording | None, scrubber: Scrubber):
        self._project, self._faults = job.project, job.case.faults
        self._job, self._stage, self._scrubber = job, stage, scrubber
        self._live = recording is None
        self.ledger = Ledger()
        self.fault_matches: Counter[int] = Counter()
        self.out_of_turns = False
        self._steps = steps = recording.steps if recording else []
        turns = [step for step in steps if isinstance(step, ModelStep)]
        redactor, volatile = scrubber.redactor, self._project.volatile
        self.replays = {
            speaker: ModelReplay([s for s in turns if s.speaker == speaker], redactor, volatile)
            for speaker in _ASKERS
        }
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
        endpoints = self._project.endpoints
        if self._live or self._stage.live:
            self._scrubber.redactor.notice_http(request)
        if service := endpoints.service_of(request.url):
            endpoint, relative = service[0], replace(request, url=service[1])
            if not self._stage.live:
                return self._service(endpoint, relative)
            answer = partial(self._live_service, endpoint, relative, request.url)
            return guarded(self._job, endpoint, request.url, answer)
        if asked := model_request(request):
            if self._live:
                return self._forward_model(request.url, *asked)
            return self.replay(*asked).response
        neighbour = endpoints.neighbour_of(request.url)
        if endpoints.ignores(request.url):
            sent = self._live and (self._stage.live or not neighbour)
            return Forward(lambda _: None) if sent else Response.of_json(200, {})
        # With the model replayed, a live service still needs a real token.
        signs_in = self._stage.live and not self._live and self._is_sign_in(request)
        if signs_in or (self._live and (self._stage.live or not neighbour)):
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
        return endpoints.ignores(escape.url or "") or endpoints.ignores_host(
            escape.host, escape.port
        )

    def replay(self, api: Api, body: JsonObject, deployment: str = "") -> ModelCall:
        """Return the recorded call that answers a model request."""
        entry = self.ledger.model_asked(api, body)
        replay = self.replays[entry.speaker]
        as_recorded = self._translator.fresh.without_renewals(self._scrubber.hide.value(body))
        step = replay.answer(api, as_recorded, deployment)
        if step is None:
            self._run_out_of_turns(_ASKERS[entry.speaker])
        entry.after_drift = replay.has_drifted
        self.ledger.model_answered(entry, step)
        return self._scrubber.revealed_call(step.call)

    def _run_out_of_turns(self, who: str) -> NoReturn:
        self.out_of_turns = True
        self.ledger.problem("stale", f"{who} asked for more model turns than the cassette holds")
        raise Halt

    def _forward_model(self, url: str, api: Api, body: JsonObject, deployment: str) -> Forward:
        entry, started = self.ledger.model_asked(api, body), time.monotonic()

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
        self.stored_secrets.in_request(endpoint.name, request)
        new_entry = partial(self.ledger.request_made, own_headers(request.headers, self._scrubber))
        stored = kept_request(request, endpoint.keep_headers)
        if not self._stage.live:
            request, stored = stored, self._translator.request(endpoint.name, stored)
        fault = None
        for number, declared in enumerate(self._faults if self.ledger.agent_is_running else ()):
            if declared.matches(endpoint.name, stored):
                self.fault_matches[number] += 1
                fault = fault or (
                    declared if declared.strikes(self.fault_matches[number]) else None
                )
        if fault and fault.applied:
            unseen = new_entry()
            unseen.behind_fault = True
            self._answer(endpoint, request, stored, send, unseen)
        if not fault:
            return self._answer(endpoint, request, stored, send, new_entry())
        entry, response = new_entry(), fault.response()
        step = self._step(endpoint, stored, response)
        entry.step = replace(step, source="fault", applied=fault.applied)
        entry.source, entry.applied = "fault", fault.applied
        return response

    def _answer(
        self,
        endpoint: Endpoint,
        request: Request,
        stored: Request,
        send: Send | None,
        entry: RequestEntry,
    ) -> Response | NoResponse | Forward:
        """`request` is what the client sent, and `stored` is that as a cassette holds it."""
        try:
            answer = self._stage.answer(
                endpoint.name, request if self._stage.live else stored, send
            )
        except Exception as error:
            # A tool would take this for the service's failure, and carry on.
            answer = Answer(
                refusal(str(error)), "refused", reason=f"{type(error).__name__}: {error}"
            )
        if answer.source == "unknown" and not self._stage.live:
            answer = self._reconsidered(endpoint, stored, answer)
        response = answer.response
        if answer.source in ("unknown", "refused"):
            verb = "the mock cannot answer" if answer.source == "unknown" else "refused"
            self.ledger.problem(
                "unknown" if answer.source == "unknown" else "error",
                f"{endpoint.name}: {verb} {stored}",
                *answer.reason.splitlines(),
                *self._translator.fresh.advice(endpoint.name, stored),
            )
        if self._stage.live:
            response = self._for_storing(endpoint, response)
        changes = self._stage.catalog.qualified(endpoint.name, answer.changes)
        is_evidence = answer.source in ("live", "recorded")
        entry.source = answer.source
        step = self._step(endpoint, stored, response)
        entry.step = replace(step, changes=changes, source="live" if is_evidence else "derived")
        if not self._stage.live:
            return self._translator.response(entry.step, request)
        if send and isinstance(response, Response) and response.cut and answer.source == "live":
            return Forward(partial(self._stream_ended, endpoint, entry))
        return response

    def _step(
        self, endpoint: Endpoint, stored: Request, response: Response | NoResponse
    ) -> ServiceStep:
        step = ServiceStep(endpoint.name, stored, response)
        if step.is_read:
            return step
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
        if endpoint.path:
            return refused
        url, was_linked = without_base_path(request.url, endpoint.name, self._steps)
        if was_linked:
            return self._stage.answer(endpoint.name, replace(request, url=url))
        if base := request.url.removesuffix(url):
            advice = f"If {base} is the service's base path, spell it out: url: ${{HOST}}{base}"
            return replace(refused, reason=f"{refused.reason}\n{advice}")
        return refused
