"""Letting the agent's requests to a live service leave through the agent's own client."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import replace

from replayeval.core.http import NoResponse, Request, Response, Send
from replayeval.runner.loading.endpoints import Endpoint
from replayeval.runner.loading.project import Job, Project
from replayeval.suite.variables import expanded
from replayeval.traffic.outcomes import Forward, Guarded
from replayeval.traffic.upstream import Overrides, TlsFiles


def guarded(
    job: Job,
    endpoint: Endpoint,
    url: str,
    answer: Callable[[Send], Response | NoResponse | Forward],
) -> Guarded:
    """Have `answer` called with a `Send` that takes URLs relative to the service.

    `url` is the one that the agent asked for. Its spelling of the host is kept, since a signature
    or a certificate may depend on it.
    """
    base = "/".join(url.split("/")[:3]) + endpoint.path
    asked = url.removeprefix(base)

    def absolute(request: Request) -> Request:
        # Inside the service, its bare URL reads "/".
        is_as_asked = request.url in (asked, f"/{asked}")
        return replace(request, url=url if is_as_asked else base + request.url)

    def answer_through(send: Send) -> Response | NoResponse | Forward:
        return answer(lambda request: send(absolute(request)))

    return Guarded(answer_through, _overrides(job, endpoint.name))


def _overrides(job: Job, name: str) -> Overrides:
    """Return the suite's settings for a service that take the place of the client's own."""
    service, directory = job.project.suite.services[name], job.project.source.directory
    # Undo waits for a request in flight, so even a client that would wait for ever needs a limit.
    timeout = service.timeout if "timeout" in service.model_fields_set else job.timeout
    files = None
    if tls := service.tls:
        verify = str(directory / tls.verify) if isinstance(tls.verify, str) else tls.verify
        files = TlsFiles(verify, tls.cert and str(directory / tls.cert))
    return Overrides(files, timeout, socket_of(job.project, name))


def socket_of(project: Project, service: str) -> str | None:
    """Return the path of the Unix socket that a service listens on, if the suite gives one."""
    path = project.suite.services[service].socket
    if path is None:
        return None
    with project.source.at("services", service, "socket"):
        return str(project.source.directory / str(expanded(path, os.environ)))
