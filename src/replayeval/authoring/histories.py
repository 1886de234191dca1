"""Histories to learn from, out of HAR files and cassettes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import urlsplit

from replayeval.cassette.file import load_cassette
from replayeval.cassette.importing import read_exchanges
from replayeval.cassette.recording import Cassette, HttpStep, ServiceStep
from replayeval.core.aliases import reserved_url
from replayeval.core.errors import UsageError, suggestion
from replayeval.core.files import portable_name, read_text
from replayeval.core.http import Exchange, Response, media_type
from replayeval.core.http_format import kept_request, kept_response
from replayeval.core.secrets.redaction import Redactor
from replayeval.learning.files.evidence import History
from replayeval.learning.files.service_file import rebased, stored_in
from replayeval.providers.detect import model_request
from replayeval.service.description import ServiceDescription, combined
from replayeval.traffic.messages import plain_url

Warn = Callable[[str], None]

_ASSET = re.compile(r"^(?:image|font|audio|video)/|css$|script$|wasm$|event-stream$")


@dataclass(slots=True)
class Sources:
    histories: dict[str, History] = field(default_factory=dict)
    kinds: ServiceDescription = field(default_factory=ServiceDescription)
    """The kinds in the service file that lies beside the cassettes, if there is one."""


def read_sources(
    paths: Sequence[Path], *, url: str | None, service: str | None, redactor: Redactor, warn: Warn
) -> Sources:
    """Return scrubbed histories of one service: a HAR file is one, and so is a cassette's run."""
    labels = _labels(paths)
    captures = {labels[p]: read_exchanges(p, warn) for p in paths if _is_capture(p)}
    cassettes = {path: load_cassette(path) for path in paths if labels[path] not in captures}
    sources = _from_cassettes(cassettes, service, warn)
    if not sources.histories:
        # `import` stores a service's traffic as plain HTTP steps, so those are tried instead.
        for path, cassette in cassettes.items():
            captures[labels[path]] = _other_traffic(cassette)
    if any(captures.values()):
        sources.histories.update(_from_captures(captures, url, redactor, warn))
    if not sources.histories:
        raise UsageError("these files hold no live exchange with a service")
    return sources


def _is_capture(path: Path) -> bool:
    """Return whether a file is another tool's: a HAR file, or a cassette of vcrpy's."""
    if path.suffix.lower() in (".har", ".json"):
        return True
    return bool(re.search(r"\A\s*\{|^interactions:", read_text(path), re.MULTILINE))


def _labels(paths: Sequence[Path]) -> dict[Path, str]:
    """Return each file's name or, where two share one, the end of its path."""
    names = Counter(path.name for path in set(paths))
    return {
        path: path.name if names[path.name] == 1 else "/".join(path.resolve().parts[-3:])
        for path in paths
    }


def _from_cassettes(cassettes: dict[Path, Cassette], service: str | None, warn: Warn) -> Sources:
    sources = Sources()
    name = _chosen_service(cassettes.values(), service)
    if not name:
        return sources
    for path, cassette in cassettes.items():
        for number, run in enumerate(cassette.runs, 1):
            own = [s for s in run.steps if isinstance(s, ServiceStep) and s.service == name]
            if exchanges := _live_start(own, path, warn):
                label = f"cassette {path.stem}" + (f" {number}" if number > 1 else "")
                exchanges = rebased(exchanges, reserved_url(name))
                sources.histories[label] = History(exchanges, from_suite=True)
    # The suite's own service file has the kinds, and the seeds and checks that cassettes omit.
    for folder in dict.fromkeys(path.parent for path in cassettes):
        if (beside := folder / "_services" / f"{portable_name(name)}.yaml").is_file():
            kinds, histories = stored_in(beside)
            sources.kinds = combined(sources.kinds, kinds)
            sources.histories.update(histories)
    return sources


def _chosen_service(cassettes: Iterable[Cassette], asked_for: str | None) -> str | None:
    """Return the service to learn, or None if the cassettes use none."""
    used: set[str] = set()
    for cassette in cassettes:
        for run in cassette.runs:
            used.update(step.service for step in run.steps if isinstance(step, ServiceStep))
    names = sorted(used)
    if asked_for is None and len(names) > 1:
        raise UsageError(f"the cassettes use {', '.join(names)}; choose one with --service")
    if asked_for is not None and asked_for not in names:
        closest = suggestion(asked_for, names)
        raise UsageError(f'no cassette uses the service "{asked_for}"{closest}')
    return asked_for or next(iter(names), None)


def _live_start(steps: Iterable[ServiceStep], path: Path, warn: Warn) -> list[Exchange]:
    """Return the live steps, up to the first after which the real state is not known."""
    exchanges = []
    for step in steps:
        if step.edited or step.source == "derived":
            origin = "was edited" if step.edited else "was answered by the mock"
            warn(f"{path.name}: left out from {step.request} on, which {origin}")
            break
        if step.source == "live" and isinstance(step.response, Response):
            exchanges.append(Exchange(step.request, step.response))
    return exchanges


def _other_traffic(cassette: Cassette) -> list[Exchange]:
    """Return the first run's exchanges with hosts that are no declared service."""
    exchanges = []
    for run in cassette.runs[:1]:
        for step in run.steps:
            if isinstance(step, HttpStep) and isinstance(step.response, Response):
                exchanges.append(Exchange(step.request, step.response))
    return exchanges


def _from_captures(
    captures: dict[str, list[Exchange]], url: str | None, redactor: Redactor, warn: Warn
) -> dict[str, History]:
    everything = [exchange for exchanges in captures.values() for exchange in exchanges]
    # Every secret is noted first, so that it is also scrubbed where it came before its header.
    for exchange in everything:
        redactor.notice_http(exchange.request)
        redactor.notice_http(exchange.response)
    base = plain_url(url).rstrip("/") if url else _busiest_origin(everything, warn)
    histories = {}
    for label, exchanges in captures.items():
        relative = (_relative(exchange, base) for exchange in exchanges if _is_api(exchange))
        own = [exchange for exchange in relative if exchange]
        if own:
            stored = [_scrubbed(exchange, redactor) for exchange in rebased(own, base)]
            histories[label] = History(stored)
        else:
            warn(f"{label}: nothing in it is under {base}")
    return histories


def _is_api(exchange: Exchange) -> bool:
    kind, request = media_type(exchange.response.headers), exchange.request
    is_page = kind == "text/html" and request.method == "GET" and exchange.response.ok
    return not (is_page or _ASSET.search(kind) or model_request(request))


def _busiest_origin(exchanges: Sequence[Exchange], warn: Warn) -> str:
    """Return the origin with the most varied API traffic, which is likeliest to be the service."""
    counts: Counter[str] = Counter()
    situations: dict[str, set[tuple[str, int]]] = {}
    for each in filter(_is_api, exchanges):
        parts = urlsplit(plain_url(each.request.url))
        origin = f"{parts.scheme}://{parts.netloc}"
        counts[origin] += 1
        situations.setdefault(origin, set()).add((each.request.method, each.response.status))
    if not counts:
        raise UsageError("these files hold pages, assets and model calls, and no API traffic")
    # Telemetry may send more requests than the service, but with fewer methods and statuses.
    best = max(counts, key=lambda origin: (len(situations[origin]), counts[origin]))
    if others := [f"{origin} ({n})" for origin, n in counts.most_common(9) if origin != best]:
        warn(f"learning {best}, and not {', '.join(others)}; choose another with --url")
    return best


def _relative(exchange: Exchange, base: str) -> Exchange | None:
    url = plain_url(exchange.request.url)
    rest = url.removeprefix(base)
    if rest == url or rest[:1] not in ("", "/", "?"):
        return None
    return replace(exchange, request=replace(exchange.request, url="/" + rest.removeprefix("/")))


def _scrubbed(exchange: Exchange, redactor: Redactor) -> Exchange:
    request, response = kept_request(exchange.request), kept_response(exchange.response)
    return Exchange(redactor.scrub_http(request), redactor.scrub_http(response))
