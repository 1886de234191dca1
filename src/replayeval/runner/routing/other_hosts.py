"""A run's requests that are for neither the model nor a declared service.

Live, they are sent and stored. On replay, each gets the recorded answers to its like, in their
order. A `neighbour` is a service on the same server as such a request. A write there could change
that service behind the guard's back, so it is refused unless it is under `allow_live`.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import pairwise
from urllib.parse import urljoin, urlsplit

from replayeval.cassette.recording import HttpStep, ServiceStep, Step
from replayeval.core.http import READ_METHODS, NoResponse, Request, Response
from replayeval.core.http_format import kept_request
from replayeval.core.secrets.replacing import PLACEHOLDER
from replayeval.core.sign_ins import asks_for_token
from replayeval.providers.base_urls import provider_endpoint
from replayeval.runner.case.ledger import Ledger
from replayeval.runner.loading.endpoints import Endpoint
from replayeval.runner.loading.project import Project
from replayeval.runner.routing.own_headers import own_headers
from replayeval.runner.routing.side_traffic import traffic_key
from replayeval.runner.routing.translating import Translator
from replayeval.runner.scrubbing.scrubber import Scrubber
from replayeval.traffic.outcomes import Forward, Outcome


class OtherHosts:
    def __init__(
        self,
        project: Project,
        steps: Sequence[Step],
        ledger: Ledger,
        scrubber: Scrubber,
        translator: Translator,
    ):
        self._translator = translator
        self._project, self._steps, self._ledger, self._scrubber = project, steps, ledger, scrubber
        self._redirect_targets: set[str] = set()
        """The URLs that replayed answers have redirected to."""
        self._redirected_by: dict[str, Endpoint] = {}
        """The hosts that a live service has sent its client on to, such as its leader's."""
        self._answers: dict[str, list[Response | NoResponse]] = {}
        """The recorded answers to each request, with the next one last."""
        for step in reversed(steps):
            if isinstance(step, HttpStep):
                self._answers.setdefault(traffic_key(step.request), []).append(step.response)

    def note_redirect(self, service: Endpoint, url: str, response: Response) -> None:
        """Count a host that a service redirects to as that service's, so its writes are guarded."""
        if location := _redirect_location(response):
            self._redirected_by[_host(urljoin(url, location))] = service

    def forward(self, request: Request, neighbour: Endpoint | None) -> Outcome:
        """Have a request sent live and its answer stored, or refuse it."""
        neighbour = neighbour or self._redirected_by.get(_host(request.url))
        stored = kept_request(request)
        if reason := self._reason_not_to_send(request, neighbour):
            self._ledger.problem("error", f"refused {stored}", *reason.splitlines())
            return refusal(reason)
        entry = self._ledger.request_made(own_headers(request.headers, self._scrubber))

        def done(response: Response | NoResponse) -> None:
            step = HttpStep(stored, self._scrubber.replayable(response))
            self._ledger.answered_by_other_host(entry, step)

        return Forward(done)

    def _reason_not_to_send(self, request: Request, neighbour: Endpoint | None) -> str:
        """Return why a request must not be sent live, or "" if it may be."""
        texts = (request.url, *request.headers.values(), request.body.decode("latin-1"))
        if any(map(PLACEHOLDER.search, texts)):
            return "It holds a placeholder for a secret, and those are never sent live."
        if neighbour is None or request.method in READ_METHODS or asks_for_token(request):
            return ""
        route = f"{request.method} //{request.path.lstrip('/')}"
        allowed = self._project.suite.services[neighbour.name].allow_live
        if any(fnmatchcase(route, pattern) for pattern in allowed):
            return ""
        return (
            f"It writes to a server of {neighbour.name}, outside that service's URL.\n"
            "If the service redirects there, make that its `url`.\n"
            f'If it is safe and needs no undo, add to the service: allow_live: ["{route}"]'
        )

    def replay(self, request: Request) -> Response | NoResponse:
        """Answer from this case's recording, or else from another case's, or else refuse."""
        entry = self._ledger.request_made(own_headers(request.headers, self._scrubber))
        sent = kept_request(request)
        stored = self._at_recorded_url(self._translator.request("", sent), request.url)
        response: Response | NoResponse
        if answers := self._answers.get(traffic_key(stored)):
            # A read's last answer can be given again. A write is answered as often as it was sent.
            is_reusable = len(answers) == 1 and request.method in READ_METHODS
            entry.source = "recorded"
            response = answers[0] if is_reusable else answers.pop()
        elif shared := self._project.shared_answers.answer(stored):
            entry.source = "recorded"
            response = shared
        else:
            advice = self._advice_on_unrecorded(stored)
            self._ledger.problem("unknown", f"there is no recording of {stored}", advice)
            entry.source = "unknown"
            response = refusal("this request was not recorded")
        step = HttpStep(stored, response)
        self._ledger.answered_by_other_host(entry, step)
        answer = self._translator.response(step, sent)
        if location := _redirect_location(answer):
            self._redirect_targets.add(urljoin(request.url, location))
        return answer

    def _at_recorded_url(self, stored: Request, url: str) -> Request:
        """Return a request under the URL that it had in the recording, where that may differ."""
        if traffic_key(stored) in self._answers:
            return stored
        steps = [step for step in self._steps if isinstance(step, HttpStep)]
        urls: list[str] = []
        if url in self._redirect_targets:
            # A variable's stand-in has no path, so a relative redirect leads to another URL now.
            for step, next_step in pairwise(steps):
                if _redirect_location(step.response):
                    urls.append(next_step.request.url)
        if endpoint := provider_endpoint(url, os.environ):
            # A provider's other endpoints, such as embeddings, replay under any base URL.
            urls += [step.request.url for step in steps if step.request.url.endswith(endpoint)]
        for recorded_url in urls:
            moved = replace(stored, url=recorded_url)
            if traffic_key(moved) in self._answers:
                return moved
        return stored

    def _advice_on_unrecorded(self, request: Request) -> str:
        for step in self._steps:
            if isinstance(step, ServiceStep) and request.url.endswith(step.request.url):
                return (
                    f"If it is meant for the service {step.service}, take its address from the "
                    "same variable as the suite's `url`, which has a stand-in offline."
                )
        ignoring = "If it does not matter to the case, add its host to the suite's `ignore`."
        return next(self._translator.fresh.advice("", request), ignoring)


def _host(url: str) -> str:
    return urlsplit(url).netloc.rpartition("@")[2].lower().removesuffix(":443").removesuffix(":80")


def _redirect_location(response: Response | NoResponse) -> str:
    if isinstance(response, NoResponse) or not 300 <= response.status < 400:
        return ""
    return response.headers.get("location", "")


def refusal(reason: str) -> Response:
    """Return the answer to a request that replayeval will not serve. The SDKs do not retry it."""
    return Response.of_json(501, {"replayeval": reason}, {"x-should-retry": "false"})
