"""A cassette as the HTTP exchanges that it stands for, and those as a vcrpy cassette or as HAR.

A cassette holds no origins, so the caller gives them. Secrets stay placeholders.
"""

from __future__ import annotations

import base64
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from http.client import responses as reason_phrases
from importlib.metadata import version
from urllib.parse import urlsplit

from vcr.request import Request as VcrRequest
from vcr.serialize import serialize
from vcr.serializers import yamlserializer

from replayeval.cassette.recording import Cassette, ModelStep, ServiceStep, Step
from replayeval.core.aliases import Aliases, reserved_url
from replayeval.core.http import NoResponse, Request, Response
from replayeval.core.jsontext import JsonObject
from replayeval.providers.detect import http_request
from replayeval.providers.formats import FORMATS
from replayeval.providers.streams import with_aliases

_HAR_START = datetime(2000, 1, 1, tzinfo=UTC)  # HAR needs a date, and a cassette holds none.


@dataclass(frozen=True, slots=True)
class ExportedExchange:
    request: Request
    response: Response
    seconds: float
    is_the_agents: bool
    """False for a judge's, a hook's or a simulated user's, and for an answer that a fault hid."""


def exchanges_of(
    cassette: Cassette, urls: Mapping[str, str], model_url: str, warn: Callable[[str], None]
) -> list[ExportedExchange]:
    """Return the exchanges of all runs in order. `urls` are the services' base URLs by name."""
    real_urls = Aliases(dict(_real_urls(urls)))
    exchanges = []
    for run in cassette.runs:
        hidden = _hidden_by_faults(run.steps)
        for index, step in enumerate(run.steps):
            if isinstance(step, ModelStep):
                request, response = _model_request(step, model_url), step.call.response
                seconds, is_the_agents = step.seconds, step.speaker == "agent"
            else:
                base = reserved_url(step.service) if isinstance(step, ServiceStep) else ""
                request, response = (
                    replace(step.request, url=base + step.request.url),
                    step.response,
                )
                seconds, is_the_agents = 0.0, not step.by_hook and index not in hidden
            request = real_urls.http(request)
            if isinstance(response, NoResponse):
                warn(f"{request} is left out, since it got no answer ({response.reason})")
                continue
            if response.cut:
                warn(f"the answer to {request} broke off; in the export it simply ends")
            if isinstance(step, ModelStep):
                response = with_aliases(step.call.api, response, real_urls)
            else:
                response = real_urls.http(response)
            exchanges.append(ExportedExchange(request, response, seconds, is_the_agents))
    return exchanges


def _real_urls(urls: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    for name, url in urls.items():
        parts = urlsplit(url)
        yield reserved_url(f"{name}-origin"), f"{parts.scheme}://{parts.netloc}"
        yield reserved_url(name), url.rstrip("/")


def _hidden_by_faults(steps: list[Step]) -> set[int]:
    """Return the places of the service's own answers to requests that a fault then answered."""
    latest: dict[tuple[str, str, bytes], int] = {}
    hidden = set()
    for index, step in enumerate(steps):
        if isinstance(step, ServiceStep):
            key = step.service, str(step.request), step.request.body
            if not step.applied:
                latest[key] = index
            elif key in latest:
                hidden.add(latest[key])
    return hidden


def _model_request(step: ModelStep, model_url: str) -> Request:
    """Return a model call's request. `model_url` is an origin, a base URL or a whole endpoint."""
    request = http_request(step.call)
    usual = urlsplit(request.url)
    given = urlsplit(model_url) if model_url else usual._replace(path="", query="")
    base, wire = given.path.rstrip("/"), FORMATS[step.call.api]
    version_prefix, _, rest = usual.path[1:].partition("/")
    if base.endswith(wire.path_endings):
        path = base
    elif base.endswith(f"/{version_prefix}") or (base and wire.provider.startswith("openai")):
        # OpenAI's clients count the version as part of the base URL, whatever it is called there.
        path = f"{base}/{rest}"
    else:
        path = base + usual.path
    query = given.query or "&".join(filter(None, (usual.query, step.query)))
    return replace(request, url=given._replace(path=path, query=query).geturl())


def vcr_text(exchanges: list[ExportedExchange]) -> str:
    """Return a cassette as vcrpy itself writes one."""
    # vcrpy gives a request the first unused answer for its URL, so the agent's own must lead.
    exchanges = sorted(exchanges, key=lambda exchange: not exchange.is_the_agents)
    requests = [_vcr_request(exchange.request) for exchange in exchanges]
    responses = [_vcr_response(exchange.response) for exchange in exchanges]
    text: str = serialize({"requests": requests, "responses": responses}, yamlserializer)
    return text


def _vcr_request(request: Request) -> object:
    return VcrRequest(request.method, request.url, request.body or None, dict(request.headers))


def _vcr_response(response: Response) -> JsonObject:
    return {
        "status": {"code": response.status, "message": reason_phrases.get(response.status, "")},
        "headers": {name: [value] for name, value in response.headers.items()},
        "body": {"string": response.body},
    }


def har_text(exchanges: list[ExportedExchange]) -> str:
    """Return a file in HAR 1.2."""
    entries, started = [], _HAR_START
    for exchange in exchanges:
        entries.append(_har_entry(exchange, started))
        # Viewers sort by this, so no two entries may start together.
        started += timedelta(seconds=exchange.seconds, milliseconds=1)
    creator = {"name": "replayeval", "version": version("replayeval")}
    log = {"version": "1.2", "creator": creator, "entries": entries}
    return json.dumps({"log": log}, indent=2) + "\n"


def _har_entry(exchange: ExportedExchange, started: datetime) -> JsonObject:
    request, response = exchange.request, exchange.response
    milliseconds = round(exchange.seconds * 1000)
    sent = {"postData": _har_content(request)} if request.body else {}
    return {
        "startedDateTime": started.isoformat(timespec="milliseconds"),
        "time": milliseconds,
        "request": {
            "method": request.method,
            "url": request.url,
            "queryString": [{"name": name, "value": value} for name, value in request.query],
            **sent,
            **_har_message(request),
        },
        "response": {
            "status": response.status,
            "statusText": reason_phrases.get(response.status, ""),
            "redirectURL": response.headers.get("location", ""),
            "content": {"size": len(response.body), **_har_content(response)},
            **_har_message(response),
        },
        "cache": {},
        "timings": {"send": 0, "wait": milliseconds, "receive": 0},
    }


def _har_message(message: Request | Response) -> JsonObject:
    return {
        "httpVersion": "HTTP/1.1",
        "cookies": [],
        "headers": [{"name": name, "value": value} for name, value in message.headers.items()],
        "headersSize": -1,
        "bodySize": len(message.body),
    }


def _har_content(message: Request | Response) -> JsonObject:
    kind = {"mimeType": message.headers.get("content-type", "")}
    try:
        return {**kind, "text": message.body.decode()}
    except UnicodeDecodeError:
        return {**kind, "text": base64.b64encode(message.body).decode(), "encoding": "base64"}
