import pytest

from replayeval.core.errors import InvalidValue
from replayeval.core.http import Request, Response
from replayeval.core.jsontext import loads
from replayeval.core.validation import validate
from replayeval.service.description import ServiceDescription, combined
from replayeval.service.mock import Mock
from replayeval.service.state import Address

RESOURCES = {
    "configs": "/configs/{name}",
    "flags": "/configs/{config}/flags/{key}",
    "routes": {"path": "/routes/{id}", "key": "name", "example": {"weight": 1}},
}
STAMPED = {"changed": {"style": "time", "when": "write"}}
at = Address.parse


def described(resources=RESOURCES, **settings):
    return validate(ServiceDescription, {"resources": resources, **settings})


def configs(**settings):
    return Mock(described({"configs": {"path": "/configs/{name}", **settings}}))


def ask(mock, method, url, body=None, **headers):
    request = Request(method, url) if body is None else Request.of_json(method, url, body)
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return mock.answer(Request(method, url, {**request.headers, **named}, request.body))


def send(*arguments, **headers):
    response = ask(*arguments, **headers).response
    return response.status, loads(response.body) if response.body else None


def test_a_path_alone_gives_conventional_rest():
    mock = Mock(described())
    billing = {"name": "billing", "timeout": 30}

    assert send(mock, "GET", "/configs/billing")[0] == 404
    assert send(mock, "POST", "/configs", billing) == (201, billing)
    assert send(mock, "POST", "/configs", billing)[0] == 409
    assert send(mock, "POST", "/configs", {"timeout": 1})[0] == 400
    assert send(mock, "POST", "/configs", [])[0] == 400
    assert send(mock, "PATCH", "/configs/billing", {"a": 1}) == (200, {**billing, "a": 1})
    assert send(mock, "PUT", "/configs/billing", {"b": 2}) == (200, {"name": "billing", "b": 2})
    assert send(mock, "PUT", "/configs/search", {"b": 3})[0] == 201
    assert send(mock, "GET", "/configs?b=3") == (200, [{"name": "search", "b": 3}])
    assert send(mock, "DELETE", "/configs/billing") == (204, None)
    assert send(mock, "DELETE", "/configs/billing")[0] == 404


def test_children_need_their_parent_and_go_with_it():
    mock = Mock(described())
    assert send(mock, "PUT", "/configs/shop/flags/dark", {})[0] == 404
    mock.seed(at("configs/shop"), "exists")
    assert send(mock, "PUT", "/configs/shop/flags/dark", {})[0] == 201

    changes = ask(mock, "DELETE", "/configs/shop").changes

    assert changes == {at("configs/shop"): None, at("flags/shop/dark"): None}


def test_an_address_follows_the_key_where_the_server_makes_ids():
    mock = Mock(described())
    mock.seed(at("routes/pay"), "exists")
    first = mock.id_of(at("routes/pay"))

    assert list(ask(mock, "POST", "/routes", {"name": "pay"}).changes) == [at("routes/pay#2")]
    changes = ask(mock, "PATCH", f"/routes/{first}", {"name": "bill"}).changes

    assert changes == {
        at("routes/bill"): {"id": first, "name": "bill", "weight": 1},
        at("routes/pay"): None,
    }


@pytest.mark.parametrize("style", ["uuid", "token", "number"])
def test_new_ids_follow_from_the_address_and_not_from_order(style):
    def ids(names):
        mock = Mock(described({"routes": {**RESOURCES["routes"], "generated": {"id": style}}}))
        return {name: send(mock, "POST", "/routes", {"name": name})[1]["id"] for name in names}

    assert ids("ab") == ids("ba")
    assert len(set(ids("abc").values())) == 3


def test_remembered_values_are_reused_in_any_order_and_new_ones_come_after():
    remembered = {
        at(f"routes/{name}"): [{"id": f"id-{name}", "changed": f"2030-01-0{day}T00:00:00Z"}]
        for day, name in enumerate("ab", 1)
    }
    kinds = {"routes": {**RESOURCES["routes"], "generated": STAMPED}}
    mock = Mock(described(kinds), remembered=remembered)

    for name in "ba":
        made = send(mock, "POST", "/routes", {"name": name})[1]
        assert made == {"name": name, **remembered[at(f"routes/{name}")][0]}
    assert send(mock, "PATCH", "/routes/id-a", {"x": 1})[1]["changed"] > "2030-01-02T00:00:00Z"


def test_an_item_that_is_made_anew_does_not_get_its_old_id():
    seen = [{"id": "old", "name": "a"}, {"id": "old", "name": "a", "weight": 2}]
    mock = Mock(described(), remembered={at("routes/a"): seen})
    mock.apply({at("routes/a"): seen[0]})

    send(mock, "DELETE", "/routes/old")
    send(mock, "POST", "/routes", {"name": "a"})

    assert send(mock, "PATCH", "/routes/old", {"weight": 2})[0] == 404


def test_a_seed_holds_nothing_left_over():
    mock = configs(defaults={"timeout": 30}, derived={"url": "{{base}}{{path}}"})
    mock.seed(at("configs/a"), {"old": 1})
    mock.seed(at("configs/a"), {"new": 2})

    url = "http://service.invalid/configs/a"
    assert mock.snapshot() == {at("configs/a"): {"name": "a", "new": 2, "timeout": 30, "url": url}}


@pytest.mark.parametrize(
    ("address", "fields", "cause"),
    [
        ("config/a", {}, 'closest: "configs"'),
        ("flags/a", {}, "flags/CONFIG/KEY"),
        ("configs/a", {"name": "b"}, "it is its key"),
    ],
)
def test_an_impossible_seed_says_why(address, fields, cause):
    with pytest.raises(InvalidValue, match=cause):
        Mock(described()).seed(at(address), fields)


def test_a_stale_revision_changes_nothing():
    mock = configs()
    tag = ask(mock, "PUT", "/configs/a", {"n": 1}).response.headers["etag"]

    assert send(mock, "PUT", "/configs/a", {"n": 2}, if_match=tag)[0] == 200
    assert send(mock, "PUT", "/configs/a", {"n": 3}, if_match=tag)[0] == 412
    assert send(mock, "PUT", "/configs/a", {"n": 4}, if_none_match="*")[0] == 412
    assert send(mock, "GET", "/configs/a")[1]["n"] == 2


def test_a_recorded_entity_tag_is_as_good_as_the_mocks_own():
    route = {"PUT item if-match={revision}": {"write": "replace", "ok": 204, "stale": 412}}
    mock = configs(assume="nothing", routes=route)
    mock.apply({at("configs/a"): {"name": "a"}})
    assert ask(mock, "PUT", "/configs/a", {"n": 1}, if_match='"v7"').source == "unknown"

    mock.heard(Request("GET", "/configs/a"), Response(200, {"etag": '"v7"'}))

    assert send(mock, "PUT", "/configs/a", {"n": 1}, if_match='"v7"')[0] == 204
    assert send(mock, "PUT", "/configs/a", {"n": 2}, if_match='"v7"')[0] == 412


def test_both_patch_formats():
    mock = configs()
    mock.seed(at("configs/a"), {"limits": {"rate": 1, "burst": 2}})
    merging, operations = "application/merge-patch+json", "application/json-patch+json"

    merged = send(mock, "PATCH", "/configs/a", {"limits": {"rate": None}}, content_type=merging)
    assert merged[1]["limits"] == {"burst": 2}
    removal = [{"op": "remove", "path": "/limits"}]
    assert send(mock, "PATCH", "/configs/a", removal, content_type=operations)[1] == {"name": "a"}
    assert send(mock, "PATCH", "/configs/a", removal, content_type=operations)[0] == 501


def test_declared_validation_is_enforced():
    mock = configs(
        required=["owner"],
        unique=["title"],
        accepts={"title": "string", "timeout": {"type": "integer", "max": 60}},
        extra_fields="reject",
    )
    assert send(mock, "PUT", "/configs/a", {"owner": "x", "title": "t"})[0] == 201

    def error(fields):
        return send(mock, "PUT", "/configs/b", fields)[1]["error"]

    assert error({}) == "owner is required"
    assert error({"owner": "x", "title": "t"}) == "title is taken"
    assert error({"owner": "x", "timeout": 61}) == "timeout is not valid"
    assert error({"owner": "x", "timeuot": 1}) == "timeuot is not a known field"
    assert list(mock.snapshot()) == [at("configs/a")]


@pytest.mark.parametrize(
    ("on_delete", "status", "left"),
    [("cascade", 204, []), ("restrict", 409, ["a"]), ("keep", 204, ["a"]), ("clear", 204, [None])],
)
def test_what_a_delete_does_to_references(on_delete, status, left):
    reference = {"config": {"kind": "configs", "on_delete": on_delete}}
    kinds = {**RESOURCES, "routes": {**RESOURCES["routes"], "references": reference}}
    mock = Mock(described(kinds))
    assert send(mock, "POST", "/routes", {"name": "r", "config": "a"})[0] == 400
    mock.seed(at("configs/a"), "exists")
    assert send(mock, "POST", "/routes", {"name": "r", "config": "a"})[0] == 201

    assert send(mock, "DELETE", "/configs/a")[0] == status
    assert [route["config"] for route in send(mock, "GET", "/routes")[1]] == left


def test_lists_sort_and_page():
    query = {"sort=-{field}": "sort_descending", "page={value}": "page"}
    body = {"rows": "{{items}}", "total": "{{total}}", "next": "{{next.path}}"}
    mock = configs(
        listing={"page_size": 2, "query": query}, replies={"list": {"status": 200, "body": body}}
    )
    for name in "bac":
        mock.seed(at(f"configs/{name}"), "exists")

    first = send(mock, "GET", "/configs?sort=-name")[1]

    assert [row["name"] for row in first["rows"]] == ["c", "b"]
    assert send(mock, "GET", first["next"])[1] == {
        "rows": [{"name": "a"}],
        "total": 3,
        "next": None,
    }


class TestOpenQuestions:
    ROUTES = {
        "GET item": {"ok": {"status": 200, "body": "{{item}}"}},
        "PUT item": {"write": ["replace", "merge"], "ok": 204},
    }

    def mock(self, **options):
        kind = {"path": "/configs/{name}", "assume": "nothing", "routes": self.ROUTES}
        mock = Mock(described({"configs": kind}), **options)
        mock.seed(at("configs/a"), {"x": 1, "y": 1})
        return mock

    def test_hypotheses_that_agree_answer(self):
        assert ask(self.mock(), "PUT", "/configs/a", {"x": 2, "y": 2}).source == "derived"

    def test_hypotheses_that_disagree_refuse_and_name_the_remedy(self):
        mock = self.mock()
        answer = ask(mock, "PUT", "/configs/a", {"x": 2})

        assert (answer.source, answer.response.status, answer.changes) == ("unknown", 501, {})
        assert "replayeval probe" in answer.reason
        assert "resources.configs: routes: {'PUT item': {write: replace}}" in answer.reason
        assert mock.snapshot()[at("configs/a")]["x"] == 1

    def test_a_field_in_dispute_is_a_stand_in_until_a_write_settles_it(self):
        mock = self.mock(defer_doubts=True)

        assert send(mock, "PUT", "/configs/a", {"x": 2})[0] == 204
        assert ask(mock, "GET", "/configs/a").response.headers["replayeval-invented"] == "/y"
        assert send(mock, "PUT", "/configs/a", {"x": 3, "y": 3})[0] == 204
        assert "replayeval-invented" not in ask(mock, "GET", "/configs/a").response.headers
        assert send(mock, "GET", "/configs/a") == (200, {"name": "a", "x": 3, "y": 3})

    @pytest.mark.parametrize(
        "request_", ["GET /configs/b", "DELETE /configs/a", "GET /configs/a?x=1", "GET /other"]
    )
    def test_what_was_never_seen_is_refused(self, request_):
        assert ask(self.mock(), *request_.split()).source == "unknown"


def test_a_declaration_beats_what_was_learned_and_its_names_win():
    routes = {"PUT item": {"write": ["replace", "merge"], "ok": 204}}
    learned = described(
        {
            "things": {"path": "/configs/{id}", "maybe_required": ["x"], "routes": routes},
            "routes": {"path": "/routes/{id}", "references": {"config": "things"}},
        },
        assume="nothing",
    )
    own = {"path": "/configs/{name}", "required": [], "routes": {"PUT item": {"write": "merge"}}}

    kinds = combined(described({"configs": own}), learned).resources

    assert set(kinds) == {"configs", "routes"}
    assert kinds["routes"].references["config"].kind == "configs"
    route = kinds["configs"].routes["PUT item"]
    assert (route.write, route.ok, kinds["configs"].maybe_required) == (["merge"], 204, [])


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"uniqe": []}, 'closest: "unique"'),
        ({"routes": {"get it": {}}}, "must read like"),
        ({"routes": {"GET item": {"mising": 404}}}, 'closest: "missing"'),
        ({"replies": {"ok": {"status": 200, "body": "{{itme}}"}}}, 'closest: "item"'),
        ({"listing": {"query": {"a={value}": "limt"}}}, 'closest: "limit"'),
        ({"id_pattern": "("}, "not a regular expression"),
    ],
)
def test_a_mistake_in_a_description_is_named(settings, cause):
    with pytest.raises(InvalidValue, match=cause):
        configs(**settings)


def test_a_routes_stand_in_is_made_up_only_by_a_write_that_leaves_it_out():
    mock = configs(routes={"PATCH item": {"stand_ins": ["timeout"]}})
    send(mock, "POST", "/configs", {"name": "billing", "timeout": 30})

    send(mock, "PATCH", "/configs/billing", {"timeout": 60})
    assert mock.stand_ins() == {}
    send(mock, "PATCH", "/configs/billing", {})
    assert mock.stand_ins() == {at("configs/billing"): {"timeout"}}
