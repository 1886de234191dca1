"""A route that is written with a config's id, and shown with that config inside it."""

import pytest

from tests.adapters.ordinary import Ordinary
from tests.adapters.test_probing import BY_ID, CREATE, probed, send


def embedding(written_as, shown_fields):
    configs = Ordinary(id="id", required=("name",))
    routes = Ordinary(r"/routes/(?P<id>[^/]+)", "/routes", id="id", required=("name", written_as))

    def shown(route):
        if "id" not in route:
            return route
        config = configs.items[str(route[written_as])]
        others = {name: value for name, value in route.items() if name != written_as}
        return {**others, "config": {n: config[n] for n in shown_fields if n in config}}

    def service(request):
        if request.path.startswith("/configs"):
            used = {f"/configs/{route[written_as]}" for route in routes.items.values()}
            if request.method == "DELETE" and request.path in used:
                return 409, {"error": "in use"}
            return configs(request)
        sent = request.json() if request.body else {}
        if written_as in sent and str(sent[written_as]) not in configs.items:
            return 400, {"error": "no such config"}
        status, body = routes(request)
        if body and "items" in body:
            return status, {"items": [*map(shown, body["items"])]}
        return status, body and shown(body)

    return service


@pytest.mark.parametrize(
    ("written_as", "shown_fields", "references"),
    [
        ("config_id", ("id", "name"), {}),
        ("config", ("id", "name", "timeout"), {}),
        ("config", ("id", "name"), {"config": "configs"}),
    ],
)
def test_an_embedded_item_follows_its_reference(workspace, written_as, shown_fields, references):
    # The first-write check uses up four ids.
    link = ["POST", "/routes", {"name": "new", written_as: 104}]
    routes = {"path": "/routes/{id}", "key": "name", "references": references}

    mock = probed(
        workspace, embedding(written_as, shown_fields), BY_ID, CREATE, link, routes=routes
    )

    config = send(mock, "POST", "/configs", {"name": "other", "timeout": 9})[1]
    status, route = send(mock, "POST", "/routes", {"name": "edge", written_as: config["id"]})
    assert (status, route.get("config")) == (201, {n: config[n] for n in shown_fields}), route
    assert route.keys() == {"id", "name", "config"}
    renamed = send(mock, "PATCH", f"/configs/{config['id']}", {"name": "renamed"})[1]
    listed = send(mock, "GET", "/routes")[1]["items"]
    assert listed == [{**route, "config": {n: renamed[n] for n in shown_fields}}]
    assert send(mock, "DELETE", f"/configs/{config['id']}") == (409, {"error": "in use"})
    assert send(mock, "POST", "/routes", {"name": "x", written_as: 5})[0] == 400
