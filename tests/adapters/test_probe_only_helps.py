"""Services on which `probe`'s own requests, or their answers, could mislead the mock."""

import zlib

import pytest

from replayeval.core.http import Request, Response
from replayeval.service.file import load_service_file
from replayeval.service.mock import Mock
from tests.adapters.ordinary import Ordinary
from tests.adapters.test_probing import BY_ID, CREATE, PATH, probed, send
from tests.support import function_server
from tests.support.small_services import sending, serving, small_suite

REFUSED = 501


def made_up(mock, url):
    return mock.answer(Request("GET", url)).response.headers.get("replayeval-invented")


def test_an_odd_number_does_not_spoil_the_rule_for_a_derived_field(workspace):
    def left(item):
        return {"left": "unlimited" if item["timeout"] == -1 else item["timeout"]}

    kind = {"path": PATH, "example": {"timeout": 2}}
    mock = probed(workspace, Ordinary(derive=left, required=("timeout",)), kind, CREATE)

    made = send(mock, "POST", "/configs", {"name": "a", "timeout": 5000})
    assert made == (201, {"name": "a", "timeout": 5000, "left": 5000})
    assert made_up(mock, "/configs/a") is None
    assert send(mock, "POST", "/configs", {"name": "b", "timeout": -1})[0] == REFUSED


def test_a_name_that_the_service_respells_does_not_spoil_the_others(workspace):
    mock = probed(workspace, Ordinary(normalise=str.lower), PATH, CREATE)

    assert send(mock, *CREATE) == (201, CREATE[2])
    assert send(mock, "GET", "/configs/new") == (200, CREATE[2])
    assert send(mock, "GET", "/configs/New")[0] == REFUSED
    assert send(mock, "POST", "/configs", {"name": "Other", "timeout": 2})[0] == REFUSED


def test_an_id_that_is_made_from_the_name(workspace):
    service = Ordinary(id="ref")

    def with_ids(request):
        if (request.method, request.path) == ("POST", "/configs"):
            body = request.json()
            if not isinstance(body.get("name"), str):
                return 422, {"error": "name is required"}
            ref = body["name"].replace("_", "=5F") + ".cfg"
            request = Request.of_json("POST", "/configs", {**body, "ref": ref})
        return service(request)

    mock = probed(workspace, with_ids, {**BY_ID, "id": "ref"}, CREATE)

    assert send(mock, "POST", "/configs", {"name": "edge", "timeout": 2})[1]["ref"] == "edge.cfg"
    assert send(mock, "POST", "/configs", {"name": "a_b", "timeout": 2})[0] == REFUSED


def test_updates_carry_what_the_tools_send_where_no_less_will_do(workspace):
    service, seen = Ordinary(), []

    def strict(request):
        seen.append(request)
        if request.method != "PATCH":
            return service(request)
        body = request.json()
        if body.pop("config", None) != request.path.removeprefix("/configs/"):
            return 400, {"error": "bad request"}
        if type(body.get("timeout")) is int and body["timeout"] < 0:
            return 422, {"error": "timeout is negative"}
        return service(Request.of_json("PATCH", request.path, body))

    update = ["PATCH", "/configs/new", {"config": "new", "timeout": 3}]

    mock = probed(workspace, strict, PATH, CREATE, update)

    assert send(mock, *update) == (404, {"error": "not found"})
    send(mock, *CREATE)
    assert send(mock, "PATCH", "/configs/new", {"config": "new", "timeout": 900})[0] == 200
    assert send(mock, "PATCH", "/configs/new", {"config": "new", "timeout": -4})[0] == 422
    assert send(mock, "POST", "/configs", {"name": "other", "timeout": -4})[0] == 201
    assert send(mock, "PATCH", "/configs/new", {"timeout": 3})[0] == REFUSED
    assert sum(b'"new"' in request.body for request in seen) == 2


def test_a_fault_is_not_worded_for_one_method_as_it_was_for_another(workspace):
    service = Ordinary(verbs={"POST collection": "create", "PATCH item": "merge"})

    def wordy(request):
        timeout = request.json().get("timeout", 1) if request.body else 1
        if request.method in ("POST", "PATCH") and (type(timeout) is not int or timeout < 0):
            return 422, {"error": f"cannot {request.method.lower()} this timeout"}
        if request.method == "PATCH" and "note" in request.json():
            return 422, {"error": "cannot patch note"}
        return service(request)

    mock = probed(workspace, wordy, PATH, CREATE)

    bad = {"name": "new", "timeout": -5}
    assert send(mock, "POST", "/configs", bad) == (422, {"error": "cannot post this timeout"})
    send(mock, *CREATE)
    assert send(mock, "PATCH", "/configs/new", bad) == (422, {"error": "cannot patch this timeout"})


def test_errors_are_learned_in_the_form_that_the_tools_get(workspace):
    service = Ordinary(verbs={"POST collection": "create"})

    def negotiating(request):
        status, body = service(request)
        if status >= 400 and "json" not in request.headers["accept"]:
            return Response(status, {"content-type": "text/plain"}, b'"plain"')
        return Response(status) if body is None else Response.of_json(status, body)

    case = sending(["GET", "/configs/new"], CREATE, expect={"state": {"configs/new": "exists"}})
    file = workspace.path / "cassettes/demo/_services/api.yaml"
    with function_server.serving(negotiating) as url:
        small_suite(workspace, url, {"resources": {"configs": PATH}}, case)
        assert workspace.cli("record", env=workspace.live).code == 0
        assert send(Mock(load_service_file(file)), "GET", "/configs/other") == (404, "plain")
        for command in ("probe", "verify"):
            outcome = workspace.cli(command, env=workspace.live)
            assert outcome.code == 0, outcome

    mock = Mock(load_service_file(file))
    assert [send(mock, *CREATE) for _ in range(2)] == [(201, CREATE[2]), (409, "plain")]


def test_the_request_after_which_a_service_fell_silent_is_named(workspace):
    service, is_down = Ordinary(), []

    def fragile(request):
        if b'"timeout":-1' in request.body or is_down:
            is_down.append(request)
            raise ConnectionResetError
        return service(request)

    case = sending(CREATE, expect={"state": {"configs/new": "exists"}})
    with serving(fragile) as url:
        small_suite(workspace, url, {"resources": {"configs": PATH}}, case)
        workspace.record()
        outcome = workspace.cli("probe", env=workspace.live)

    assert outcome.code == 4, outcome
    assert "stopped answering at POST /configs" in outcome.output, outcome
    assert [request.method for request in is_down if request.body] == ["POST"]


@pytest.mark.parametrize(("sent", "verdict"), [({}, "pass"), ({"copy": 60}, "fail")])
def test_a_field_that_follows_another_is_no_change_unless_the_agent_sets_it(
    workspace, sent, verdict
):
    case = sending(
        ["PATCH", "/configs/a", {"timeout": 60, **sent}],
        given={"configs/a": {"timeout": 30}},
        expect={"state": {"configs/a": {"timeout": 60}}},
    )
    with serving(Ordinary(derive=lambda item: {"copy": item.get("timeout")})) as url:
        kind = {"path": PATH, "example": {"timeout": 1}}
        small_suite(workspace, url, {"resources": {"configs": kind}}, case)
        recorded = workspace.record()

    assert recorded.verdicts == workspace.run().verdicts == {"case": verdict}, recorded


def test_an_example_with_a_name_seeds_items_of_other_names(workspace):
    state = {"configs/a": {"timeout": 30}}
    case = sending(["GET", "/configs/a"], given=state, expect={"state": state})
    kind = {"path": PATH, "example": {"name": "sample", "timeout": 1}}
    with serving(Ordinary()) as url:
        small_suite(workspace, url, {"resources": {"configs": kind}}, case)
        workspace.record()
        state["configs/a"]["timeout"] = 45
        small_suite(workspace, url, {"resources": {"configs": kind}}, case)

    assert workspace.run().verdicts == {"case": "pass"}


@pytest.mark.parametrize("example", [{"timeout": 1}, {"timeout": "invalid"}])
def test_no_field_is_posted_to_a_collection_whose_items_are_put(workspace, example):
    service, posted = Ordinary(verbs={"PUT item": "upsert"}), []

    def with_bulk_update(request):
        if (request.method, request.path) == ("POST", "/configs"):
            posted.extend(request.json())
            return 200, {"updated": len(service.items)}
        return (400, None) if b"invalid" in request.body else service(request)

    case = sending(["PUT", "/configs/new", {"timeout": 2}], expect={"state": {"configs/new": {}}})
    kind = {"path": PATH, "create": "PUT", "example": example}
    with serving(with_bulk_update) as url:
        small_suite(workspace, url, {"resources": {"configs": kind}}, case)
        recorded = workspace.record()
        for command in ("probe", "verify"):
            workspace.cli(command, env=workspace.live)

    assert (recorded.verdicts, posted) == ({"case": "pass"}, [])


def test_a_list_of_references_is_probed(workspace):
    configs, routes = Ordinary(), Ordinary(r"/routes/(?P<id>[^/]+)", "/routes")

    def both(request):
        if request.path.startswith("/routes"):
            used = request.json().get("configs") if request.body else None
            if isinstance(used, list) and not configs.items.keys() >= set(used):
                return 400, {"error": "no such config"}
            return routes(request)
        answer = configs(request)
        for route in routes.items.values():
            if isinstance(route.get("configs"), list):
                route["configs"] = [name for name in route["configs"] if name in configs.items]
        return answer

    link = ["POST", "/routes", {"name": "new", "configs": ["new"]}]

    mock = probed(workspace, both, PATH, CREATE, link, routes="/routes/{name}")

    send(mock, *CREATE)
    wide = ["POST", "/routes", {"name": "wide", "configs": ["new", "other"]}]
    assert send(mock, *wide) == (400, {"error": "no such config"})
    send(mock, "POST", "/configs", {"name": "other", "timeout": 2})
    assert send(mock, *wide)[0] == 201
    send(mock, "DELETE", "/configs/new")
    assert send(mock, "GET", "/routes/wide") == (200, {"name": "wide", "configs": ["other"]})


@pytest.mark.parametrize(("key", "names"), [(str, ["Zulu", "new"]), (str.lower, ["new", "Zulu"])])
def test_whether_capitals_matter_to_the_order_is_probed(workspace, key, names):
    service = Ordinary()

    def sorting(request):
        service.items = {name: service.items[name] for name in sorted(service.items, key=key)}
        return service(request)

    mock = probed(workspace, sorting, PATH, CREATE)

    send(mock, *CREATE)
    send(mock, "POST", "/configs", {"name": "Zulu", "timeout": 2})
    assert [row["name"] for row in send(mock, "GET", "/configs")[1]["items"]] == names


def test_links_with_escaped_slashes_lead_to_no_machine(workspace):
    service = Ordinary(derive=lambda item: {"link": f"{url}/configs/{item['name']}"})

    def like_php(request):
        status, body = service(request)
        response = Response(status) if body is None else Response.of_json(status, body)
        return Response(status, response.headers, response.body.replace(b"/", b"\\/"))

    case = sending(CREATE, expect={"state": {"configs/new": "exists"}})
    with function_server.serving(like_php) as url:
        small_suite(workspace, url, {"resources": {"configs": PATH}}, case)
        workspace.record()

    assert not [path for path in workspace.path.rglob("*.yaml") if url in path.read_text()]
    mock = Mock(load_service_file(workspace.path / "cassettes/demo/_services/api.yaml"), "http://b")
    assert send(mock, *CREATE)[1]["link"] == "http://b/configs/new"


def test_verify_allows_for_stand_ins_in_a_list_with_other_peoples_items(workspace):
    def crc(item):
        number = zlib.crc32(repr(item).encode()) % 997
        return {"crc": str(number) if number % 2 else number}

    service = Ordinary(derive=crc)
    service.items["legacy"] = {"name": "legacy", "crc": 1}

    mock = probed(workspace, service, PATH, CREATE, then=[["verify", "--requests", 60]])

    send(mock, *CREATE)
    assert made_up(mock, "/configs") == "/items/*/crc"


def test_updates_leave_out_what_only_a_create_may_give(workspace):
    service = Ordinary(verbs={"POST collection": "create", "PUT item": "merge"}, required=("zone",))

    def strict(request):
        if request.method == "PUT" and "zone" in request.json():
            return 400, {"error": "read-only attribute"}
        return service(request)

    create = ["POST", "/configs", {"name": "new", "zone": "eu", "timeout": 2}]
    update = ["PUT", "/configs/new", {"timeout": 3}]

    mock = probed(workspace, strict, PATH, create, update, then=[["verify", "--requests", 60]])

    assert send(mock, *update) == (404, {"error": "not found"})
    send(mock, *create)
    assert send(mock, "PUT", "/configs/new", {"timeout": 900})[1] == {**create[2], "timeout": 900}
    assert send(mock, "PUT", "/configs/new", {"zone": "eu", "timeout": 3})[0] == REFUSED


def test_a_404_for_a_method_that_is_not_offered_is_no_missing_item(workspace):
    service = Ordinary()

    def without_patch(request):
        return (404, {"error": "Cannot PATCH"}) if request.method == "PATCH" else service(request)

    mock = probed(workspace, without_patch, PATH, CREATE)

    assert send(mock, "PUT", "/configs/new", {"timeout": 3}) == (404, {"error": "not found"})
    send(mock, *CREATE)
    assert send(mock, "PATCH", "/configs/new", {"timeout": 3}) == (404, {"error": "Cannot PATCH"})


def test_an_update_that_matches_nothing_and_says_so_with_204_makes_no_item(workspace):
    service = Ordinary()

    def careless(request):
        status, body = service(request)
        return (204, None) if request.method == "PUT" else (status, body)

    mock = probed(workspace, careless, PATH, CREATE)

    assert send(mock, "PUT", "/configs/new", {"timeout": 3}) == (204, None)
    assert send(mock, "GET", "/configs/new")[0] == 404


def test_numbers_inside_a_field_that_the_example_leaves_empty_are_probed(workspace):
    create = ["POST", "/configs", {"name": "new", "spec": {"timeout": 2}}]

    mock = probed(workspace, Ordinary(), {"path": PATH, "example": {"spec": {}}}, create)

    assert send(mock, "POST", "/configs", {"name": "a", "spec": {"timeout": -1}})[0] == 201


def test_a_declared_dialect_of_json_is_spoken_from_the_start(workspace):
    service, dialect = Ordinary(), "application/geo+json"

    def strict(request):
        is_spoken = not request.body or request.headers["content-type"] == dialect
        return service(request) if is_spoken else (400, {"error": "bad query"})

    state = {"configs/new": {"timeout": 2}}
    case = sending(["GET", "/configs/new"], given=state, expect={"state": state})
    declared = {"headers": {"Content-Type": dialect}, "resources": {"configs": PATH}}
    with serving(strict) as url:
        small_suite(workspace, url, declared, case)
        assert workspace.record().verdicts == {"case": "pass"}


def test_verify_translates_an_id_inside_a_field_that_is_named_after_its_kind(workspace):
    configs, routes = Ordinary(id="id"), Ordinary(r"/routes/(?P<id>[^/]+)", "/routes")

    def both(request):
        if request.path.startswith("/configs"):
            return configs(request)
        if request.body and str(request.json().get("config", {}).get("id")) not in configs.items:
            return 400, {"error": "no such config"}
        return routes(request)

    # The first-write check uses up four ids.
    link = ["POST", "/routes", {"name": "new", "config": {"id": 104}}]
    case = sending(CREATE, link, expect={"state": {"configs/new": {}, "routes/new": {}}})
    with serving(both) as url:
        small_suite(
            workspace, url, {"resources": {"configs": BY_ID, "routes": "/routes/{name}"}}, case
        )
        recorded = workspace.record()
        assert recorded.verdicts == {"case": "pass"}, recorded
        outcome = workspace.cli("verify", "--requests", 0, env=workspace.live)

    assert outcome.code == 0, outcome


def test_a_patch_that_takes_operations_and_a_name_that_may_be_left_out(workspace):
    service = Ordinary(id="id")

    def answer(request):
        body = request.json() if request.body else None
        if request.method == "PATCH":
            if not isinstance(body, list):
                return 400, {"error": "not an array"}
            fields = {each["path"][1:]: each["value"] for each in body}
            return service(Request.of_json("PATCH", request.path, fields))
        names = [item.get("name") for item in service.items.values()]
        if request.method == "POST" and body.get("name", "") in names:
            return 409, {"error": "taken"}
        return service(request)

    operations = [{"op": "replace", "path": "/timeout", "value": 3}]

    # The first-write check uses up four ids.
    mock = probed(workspace, answer, BY_ID, CREATE, ["PATCH", "/configs/104", operations])

    assert send(mock, "PATCH", "/configs/5", operations) == (404, {"error": "not found"})
    made = send(mock, *CREATE)[1]
    assert send(mock, *CREATE) == (409, {"error": "taken"})
    assert send(mock, "PATCH", f"/configs/{made['id']}", operations)[1] == {**made, "timeout": 3}
