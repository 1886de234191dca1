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


def probed(workspace, service, kind, *requests, then=(), **other_kinds):
    """Record a case that sends some requests, probe, and return the mock."""
    made = {f"{name}/new": "exists" for name in ("configs", *other_kinds)}
    case = sending(*requests, expect={"state": made})
    with serving(service) as url:
        small_suite(workspace, url, {"resources": {"configs": kind, **other_kinds}}, case)
        for step in (["record"], ["probe"], *then):
            outcome = workspace.cli(*step, env=workspace.live)
            assert outcome.code == 0, f"{step}: {outcome}"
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


def test_updates_repeat_the_id_where_the_tools_always_did(workspace):
    service = Ordinary(id="id")

    def strict(request):
        if request.method == "PUT" and f"/configs/{request.json().get('id')}" != request.path:
            return 400, {"error": "bad request"}
        return service(request)

    # The first-write check uses up four ids.
    update = ["PUT", "/configs/{id}", {"id": 104, "name": "new", "timeout": 3}]

    mock = probed(workspace, strict, BY_ID, CREATE, update)

    made = send(mock, *CREATE)[1]
    path = f"/configs/{made['id']}"
    assert send(mock, "PUT", path, {**made, "timeout": 0}) == (200, {**made, "timeout": 0})
    assert send(mock, "PUT", path, {"name": "new", "timeout": 3})[0] == 501


def test_a_reference_by_link_inside_a_field_is_probed(workspace):
    configs, routes = Ordinary(), Ordinary(r"/routes/(?P<id>[^/]+)", "/routes")

    def both(request):
        if request.path.startswith("/configs"):
            return configs(request)
        spec = request.json().get("spec") if request.body else None
        link = spec.get("config") if isinstance(spec, dict) else None
        if link is not None and str(link).removeprefix("/configs/") not in configs.items:
            return 400, {"error": "no such config"}
        return routes(request)

    link = ["POST", "/routes", {"name": "new", "spec": {"config": "/configs/new"}}]

    mock = probed(workspace, both, PATH, CREATE, link, routes="/routes/{name}")

    assert send(mock, *link) == (400, {"error": "no such config"})
    send(mock, *CREATE)
    assert send(mock, *link)[0] == 201


def test_a_service_that_wants_its_own_dialect_of_json(workspace):
    service, dialect = Ordinary(), "application/vnd.api+json"

    def strict(request):
        if request.body and request.headers["content-type"] != dialect:
            return 415, {"error": "unsupported"}
        return service(request)

    case = sending(["GET", "/configs/new"], given={"configs/new": {"timeout": 2}})
    case["expect"] = {"state": {"configs/new": {"timeout": 2}}}
    with serving(strict, dialect) as url:
        small_suite(workspace, url, {"resources": {"configs": PATH}}, case)
        outcome = workspace.cli("record", env=workspace.live)

    assert (outcome.code, service.items) == (0, {}), outcome


def test_verify_allows_for_a_number_that_is_given_out_again(workspace):
    service = Ordinary(id="id")
    service._numbers = iter(lambda: max(map(int, service.items), default=0) + 1, None)

    probed(workspace, service, BY_ID, CREATE, then=[["verify", "--requests", 120]])

    assert service.items == {}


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
