"""Requests that no resource accounts for: look-ups elsewhere, sign-ins and notifications."""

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
    return "/".join(request.url.split("/")[:3]) + request_key(request)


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
        return [step.request for step in self.steps() if _place(step) == service]

    def _by_request(self) -> dict[tuple[str, str], HttpStep | ServiceStep]:
        with self._lock:
            if self._shared is None:
                steps = filter(_is_shared, self._all_steps())
                self._shared = {(_place(step), traffic_key(step.request)): step for step in steps}
            return self._shared

    def _all_steps(self) -> Iterator[HttpStep | ServiceStep]:
        for path in sorted(self._folder.glob("*.y*ml")):
            with contextlib.suppress(ReplayEvalError):  # Its own case reports a broken file.
                steps = (step for run in load_cassette(path).runs for step in run.steps)
                yield from (step for step in steps if isinstance(step, HttpStep | ServiceStep))


def without_base_path(url: str, service: str, recorded: Iterable[Step]) -> tuple[str, bool]:
    """Return the recorded URL that this one ends in, or itself, and whether an answer linked to it.

    A URL's stand-in has no path, so a link such as /api/v2/configs seems to lead outside the kinds.
    """
    steps = [s for s in recorded if isinstance(s, ServiceStep) and s.service == service]
    endings = (step.request.url for step in steps if url.endswith(step.request.url))
    ending = max(endings, key=len, default=url)
    answers = (step.response for step in steps if isinstance(step.response, Response))
    texts = (text for a in answers for text in (a.body.decode("latin-1"), *a.headers.values()))
    link = re.compile(rf'(?:^|["<]){re.escape(url)}(?:$|[">])')
    return ending, ending != url and any(map(link.search, texts))


def _is_shared(step: HttpStep | ServiceStep) -> bool:
    if fetched_token(step):
        # A form that signs in answers with a redirect.
        return isinstance(step.response, Response) and step.response.status < 400
    is_look_up = isinstance(step, HttpStep) and step.request.method in READ_METHODS
    return is_look_up and _was_accepted(step)


def _was_accepted(step: HttpStep | ServiceStep) -> bool:
    return isinstance(step.response, Response) and step.response.ok


def _place(step: HttpStep | ServiceStep) -> str:
    return step.service if isinstance(step, ServiceStep) else ""
