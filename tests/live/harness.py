"""Short ways to open a session and act as an agent."""

from replayeval.adapters.declared.adapter import DeclaredAdapter
from replayeval.core.http import Request
from replayeval.live.connection import Connection
from replayeval.live.restore import restore
from replayeval.live.session import LiveSession
from replayeval.service.description import ServiceDescription
from replayeval.service.state import Address
from tests.support.rest import RESOURCES

at = Address.parse

KINTO_RESOURCES = {
    "collections": {"path": "/collections/{name}", "create": "PUT", "envelope": "data"},
    "records": {"path": "/collections/{name}/records/{id}", "key": "name", "envelope": "data"},
}


def connection_to(server, **options):
    if hasattr(server, "bucket_url"):
        return Connection("config", server.bucket_url, server.headers, **options)
    return Connection("config", server.url, **options)


def session_on(server, folder, resources=None, **options):
    resources = resources or (KINTO_RESOURCES if hasattr(server, "bucket_url") else RESOURCES)
    adapter = DeclaredAdapter(ServiceDescription.model_validate({"resources": resources}))
    services = {"config": (connection_to(server, **options), adapter)}
    return LiveSession(folder / ".replayeval", "suite", services)


def restore_on(server, folder, **options):
    """The suite is empty by now, so undo has only the journal to go by."""
    services = {"config": (connection_to(server), DeclaredAdapter(ServiceDescription()))}
    return restore(folder / ".replayeval", "suite", services, **options)


def journal_in(folder):
    return folder / ".replayeval" / "suite.journal"


def send(case, line, value=None, headers=None):
    method, url = line.split(" ", 1)
    request = Request(method, url) if value is None else Request.of_json(method, url, value)
    return case.answer(Request(method, url, {**request.headers, **(headers or {})}, request.body))


def abandon(session):
    """Leave a session as a kill would: with nothing undone."""
    session._needs_undo = False
