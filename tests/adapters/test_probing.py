"""What `probe` learns of services whose habits are not the plain ones."""

import itertools
import uuid

from replayeval.core.http import Request
from replayeval.core.jsontext import loads
from replayeval.service.file import load_service_file
from replayeval.service.mock import Mock
from tests.adapters.ordinary import Ordinary
from tests.support.small_services import sending, serving, small_suite

PATH = "/configs/{name}"
BY_ID = {"path": "/configs/{id}", "key": "name"}
CREATE = ["POST", "/configs", {"name": "new", "timeout": 2}]


def probed(workspace, service, kind, *requests, then=()):
    """Record a case that sends some requests, probe, and return the mock."""
    case = sending(*requests, expect={"state": {"configs/new": "exists"}})
    with serving(service) as url:
        small_suite(workspace, url, {"resources": {"configs": kind}}, case)
        for step in (["record"], ["probe"], *then):
            outcome = workspace.cli(*step, env=workspace.live)
            assert outcome.code == 0, (step, outcome)
    return Mock(load_service_file(workspace.path / "cassettes/demo/_services/api.yaml"))


def send(mock, method, url, body=None):
    request = Request(method, url) if body is None else Request.of_json(method, url, body)
    response = mock.answer(request).response
    return response.status, loads(response.body) if response.body else None


def test_the_routes_that_tools_use_are_asked_about(workspace):
    service = Ordinary(verbs={"POST collection": "create", "POST item": "merge"})
    update = ["POST", "/configs/new", {"timeout": 3}]
    delete = ["DELETE", "/configs/new?force=true"]

    mock = probed(workspace, service, PATH, CREATE, delete, CREATE, update)

    assert send(mock, *update) == send(mock, *delete) == (404, {"error": "not found"})
    send(mock, *CREATE)
    assert send(mock, "POST", "/configs/new", {}) == (200, {"name": "new", "timeout": 2})
    assert service.items == {}


def test_a_500_is_learned_only_if_it_comes_again(workspace):
    service, numbers = Ordinary(), itertools.count()

    def grumpy(request):
        status, body = service(request)
        if (request.method, status) == ("DELETE", 404):
            return 500, {"error": "no such config"}
        if (request.method, status) == ("POST", 409) and next(numbers) % 2 == 0:
            return 500, {"error": "try again"}
        return status, body

    mock = probed(workspace, grumpy, PATH, CREATE)

    assert send(mock, "DELETE", "/configs/other") == (500, {"error": "no such config"})
    assert [send(mock, *CREATE)[0] for _ in range(2)] == [201, 409]


class Directory:
    """Makes UUIDs, fails on other ids, creates at a path of its own, and lists by a hidden hash."""

    def __init__(self):
        self.items = {}

    def __call__(self, request):
        place, id = (request.method, request.path), request.path.removeprefix("/configs/")
        if place == ("GET", "/configs"):
            return 200, self._list(dict(request.query).get("filter", ""))
        if place == ("PUT", "/new-config"):
            return self._create(request.json())
        if request.method not in ("GET", "DELETE"):
            return 405, {"error": "method not allowed"}
        if len(id) != 36:
            return 500, {"error": "an id must be a UUID"}
        if id not in self.items:
            return 404, {"error": "not found"}
        return 200, self.items[id] if request.method == "GET" else self.items.pop(id)

    def _create(self, fields):
        if any(item["name"] == fields["name"] for item in self.items.values()):
            return 409, {"error": "the name is taken"}
        id = str(uuid.uuid4())
        self.items[id] = {**fields, "id": id}
        return 200, self.items[id]

    def _list(self, wanted):
        rows = [self.items[id] for id in sorted(self.items, key=lambda id: id[::-1])]
        rows = [row for row in rows if wanted in ("", f'name eq "{row["name"]}"')]
        about = {"schemas": ["urn:list"], "totalResults": len(rows)}
        return {**about, "Resources": rows} if rows else about


def test_a_directory_with_uuids_in_no_order(workspace):
    service, find = Directory(), ["GET", "/configs?filter=name+eq+%22new%22"]
    kind = {**BY_ID, "routes": {"PUT /new-config": {"created": 200}}}
    create = ["PUT", "/new-config", {"name": "new", "timeout": 2}]

    mock = probed(workspace, service, kind, create, find, then=[["verify", "--requests", 80]])

    send(mock, "PUT", "/new-config", {"name": "other", "timeout": 2})
    assert send(mock, *find) == (200, {"schemas": ["urn:list"], "totalResults": 0})
    made = send(mock, *create)[1]
    assert send(mock, *find)[1]["Resources"] == [made]
    assert service.items == {}
