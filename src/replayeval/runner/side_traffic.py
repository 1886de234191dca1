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
from replayeval.core.http import READ_METHODS, Request, Response
from replayeval.core.http_format import request_key

_ISSUED_TOKEN = re.compile(rb'(?i)"(?:(?:access|auth|id|session)_?)?(?:token|jwt)"\s*:\s*"')


def traffic_key(request: Request) -> str:
    return "/".join(request.url.split("/")[:3]) + request_key(request)


def is_sign_in(step: Step | None) -> bool:
    """Whether a step only fetched a token."""
    return (
        isinstance(step, HttpStep | ServiceStep)
        and step.request.method == "POST"
        and not (isinstance(step, ServiceStep) and step.changes)
        and isinstance(step.response, Response)
        and bool(_ISSUED_TOKEN.search(step.response.body))
    )


class SharedAnswers:
    """The look-ups and sign-ins in all of a suite's cassettes.

    Code that caches one sends it in whichever case runs first, so any case may need the answer.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._answers: dict[tuple[str, str], Response] | None = None
        self._lock = threading.Lock()

    def answer(self, request: Request, service: str = "") -> Response | None:
        with self._lock:
            if self._answers is None:
                self._answers = dict(self._read())
        return self._answers.get((service, traffic_key(request)))

    def _read(self) -> Iterator[tuple[tuple[str, str], Response]]:
        for step in self._steps():
            is_look_up = isinstance(step, HttpStep) and step.request.method in READ_METHODS
            if (is_look_up or is_sign_in(step)) and _was_accepted(step):
                assert isinstance(step.response, Response)
                yield (_place(step), traffic_key(step.request)), step.response

    def _steps(self) -> Iterator[HttpStep | ServiceStep]:
        for path in sorted(self._folder.glob("*.y*ml")):
            with contextlib.suppress(ReplayEvalError):  # Its own case reports a broken file.
                steps = (step for run in load_cassette(path).runs for step in run.steps)
                yield from (step for step in steps if isinstance(step, HttpStep | ServiceStep))


def unsent_writes(
    recorded: Iterable[Step], sent: Iterable[Step | None]
) -> Iterator[tuple[int, HttpStep | ServiceStep]]:
    """Yield, by index, the recorded writes that changed no resource and that a run left out."""
    routes = {_route(step) for step in sent if isinstance(step, HttpStep | ServiceStep)}
    for index, step in enumerate(recorded):
        if isinstance(step, HttpStep) or (isinstance(step, ServiceStep) and not step.changes):
            is_write = step.request.method not in READ_METHODS and _was_accepted(step)
            if is_write and _route(step) not in routes and not is_sign_in(step):
                yield index, step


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


def _was_accepted(step: HttpStep | ServiceStep) -> bool:
    return isinstance(step.response, Response) and step.response.ok


def _place(step: HttpStep | ServiceStep) -> str:
    return step.service if isinstance(step, ServiceStep) else ""


def _route(step: HttpStep | ServiceStep) -> tuple[str, str, str]:
    # A stored URL may be a bare origin, to which clients add a slash.
    return _place(step), step.request.method, step.request.url.partition("?")[0].rstrip("/")
