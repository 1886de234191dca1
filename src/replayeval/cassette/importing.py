"""Making a cassette from another tool's recording, scrubbed on the way in."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from replayeval.cassette.masks import unmasked
from replayeval.cassette.recording import (
    Cassette,
    HttpStep,
    ModelStep,
    Recording,
    ServiceStep,
    Step,
)
from replayeval.cassette.steps import scrubbed_call
from replayeval.cassette.vcr_file import read_vcr
from replayeval.core import jsontext
from replayeval.core.aliases import Aliases, reserved_url
from replayeval.core.files import read_text
from replayeval.core.http import Exchange, Response
from replayeval.core.http_format import kept_request, kept_response
from replayeval.core.secrets.redaction import Redactor
from replayeval.learning.files.har import read_har
from replayeval.providers.calls import ModelCall
from replayeval.providers.detect import model_request, version_query
from replayeval.providers.prices import cost_of
from replayeval.providers.shapes import mapping
from replayeval.providers.streams import with_aliases

_USER_INFO = re.compile(r"(?<=://)[^/?#]*@")


def read_exchanges(path: Path, on_skip: Callable[[str], None]) -> list[Exchange]:
    """Return what a vcrpy cassette or a HAR file holds, unscrubbed. Nothing in it is executed."""
    text = read_text(path)
    if path.suffix.lower() == ".har" or "log" in mapping(jsontext.loads_container(text)):
        return read_har(path, on_skip)
    return read_vcr(path, text, on_skip)


def imported(
    exchanges: list[Exchange], redactor: Redactor, services: Mapping[str, str]
) -> Cassette:
    """Return a cassette of one run. `services` are base URLs by name."""
    for exchange in exchanges:
        redactor.notice_http(unmasked(exchange.request))
        redactor.notice_http(unmasked(exchange.response))
    aliases = Aliases({url.rstrip("/"): reserved_url(name) for name, url in services.items()})
    steps = [_step(exchange, aliases, services) for exchange in exchanges]
    for step in steps:
        if isinstance(step, ModelStep):  # A stream can spell a secret only once it is joined.
            scrubbed_call(step.call, redactor.scrub)
    return Cassette([Recording([_scrubbed(step, redactor) for step in steps])])


def _step(exchange: Exchange, aliases: Aliases, services: Iterable[str]) -> Step:
    request = replace(exchange.request, url=_USER_INFO.sub("", exchange.request.url, count=1))
    request, response = aliases.http(request), aliases.http(exchange.response)
    for name in services:
        rest = request.url.removeprefix(reserved_url(name))
        if rest != request.url:
            relative = replace(request, url=rest if rest.startswith("/") else f"/{rest}")
            return ServiceStep(name, kept_request(relative), kept_response(response))
    if found := model_request(request):
        api, body, deployment = found
        call = ModelCall(api, body, with_aliases(api, exchange.response, aliases), deployment)
        return ModelStep(call, cost=cost_of(call, request.url), query=version_query(request.url))
    return HttpStep(kept_request(request), kept_response(response))


def _scrubbed(step: Step, redactor: Redactor) -> Step:
    if isinstance(step, ModelStep):
        return replace(step, call=scrubbed_call(step.call, redactor.scrub))
    response = step.response
    if isinstance(response, Response):
        response = redactor.scrub_http(response)
    return replace(step, request=redactor.scrub_http(step.request), response=response)
