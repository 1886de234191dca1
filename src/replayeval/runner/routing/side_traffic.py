"""Requests that no resource accounts for: look-ups on other hosts, sign-ins and notifications."""

from __future__ import annotations

import contextlib
import re
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path

from replayeval.cassette.file import load_cassette
from replayeval.cassette.recording import HttpStep, ServiceStep, Step
from replayeval.core.errors import ReplayEvalError
from replayeval.core.http import READ_METHODS, NoResponse, Request, Response
from replayeval.core.http_format import request_key
from replayeval.core.sign_ins import issues_token


def traffic_key(request: Request) -> str:
    """Return what two requests must share for one to get the other's answer, origin included."""
    origin = "/".join(request.url.split("/")[:3])
    return origin + request_key(request)


def service_of(step: HttpStep | ServiceStep) -> str:
    """Return the name of the service that a step went to, or "" for another host."""
    return step.service if isinstance(step, ServiceStep) else ""


def fetched_token(step: HttpStep | ServiceStep) -> bool:
    """Return whether all that a step did was to fetch a token, or a session's cookie."""
    changed = isinstance(step, ServiceStep) and step.changes
    return not changed and issues_token(step.request, step.response)


def is_sign_in(step: Step | None) -> bool:
    """Return whether a step is a POST that only fetched a token, and so is no write."""
    if not isinstance(step, HttpStep | ServiceStep):
        return False
    return step.request.method == "POST" and fetched_token(step)


class SharedAnswers:
    """The look-ups and sign-ins in all of a suite's cassettes.

    Code that caches one sends it in whichever case runs first, so any case may need the answer.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._shared: dict[tuple[str, str], HttpStep | ServiceStep] | None = None
        self._lock = threading.Lock()

    def answer(self, request: Request, service: str = "") -> Response | NoResponse | None:
        step = self._by_request().get((service, traffic_key(request)))
        return step.response if step else None

    def steps(self) -> list[HttpStep | ServiceStep]:
        return list(self._by_request().values())

    def requests(self, service: str) -> list[Request]:
        return [step.request for step in self.steps() if service_of(step) == service]

    def _by_request(self) -> dict[tuple[str, str], HttpStep | ServiceStep]:
        with self._lock:
            if self._shared is None:
                steps = filter(_is_shared, self._all_steps())
                self._shared = {
                    (service_of(step), traffic_key(step.request)): step for step in steps
                }
            return self._shared

    def _all_steps(self) -> Iterator[HttpStep | ServiceStep]:
        for path in sorted(self._folder.glob("*.y*ml")):
            with contextlib.suppress(ReplayEvalError):  # Its own case reports a broken file.
                for run in load_cassette(path).runs:
                    for step in run.steps:
                        if isinstance(step, HttpStep | ServiceStep):
                            yield step


def without_base_path(url: str, service: str, recorded: Iterable[Step]) -> tuple[str, bool]:
    """Return the recorded URL that this one ends in, or itself, and whether an answer linked to it.

    Say that the service's URL ended in `/api/v2` when it was recorded. Its stand-in has no path, so
    a client that follows the link `/api/v2/configs` now asks for that, and not for `/configs`.
    """
    steps = [step for step in recorded if isinstance(step, ServiceStep) and step.service == service]
    endings = [step.request.url for step in steps if url.endswith(step.request.url)]
    ending = max(endings, key=len, default=url)
    return ending, ending != url and any(_links_to(step.response, url) for step in steps)


def _links_to(response: Response | NoResponse, url: str) -> bool:
    if isinstance(response, NoResponse):
        return False
    # A link is a whole header, or stands in quotes or angle brackets.
    link = re.compile(rf'(?:^|["<]){re.escape(url)}(?:$|[">])')
    return any(map(link.search, [response.body.decode("latin-1"), *response.headers.values()]))


def _is_shared(step: HttpStep | ServiceStep) -> bool:
    if not isinstance(step.response, Response):
        return False
    if fetched_token(step):
        return step.response.status < 400  # A form that signs in answers with a redirect.
    is_look_up = isinstance(step, HttpStep) and step.request.method in READ_METHODS
    return is_look_up and step.response.ok
