"""A surprise names the declaration to add, and leaves nothing behind."""

import textwrap

import pytest
import yaml

from replayeval.adapters.errors import Surprise
from replayeval.live.errors import SeedFailed
from tests.live.harness import at, journal_in, send, session_on


def surprise_of(server, folder, resources, address):
    with session_on(server, folder, resources) as session, pytest.raises(Surprise) as caught:
        session.case("config").seed(at(address), "exists")
    return str(caught.value)


def declaration_in(message):
    return yaml.safe_load(textwrap.dedent(message.partition(".resources:\n")[2]))


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("/collections/{name}", {"envelope": "data"}),
        ("/collections/{id}", {"envelope": "data"}),
        ({"path": "/collections/{name}", "create": "PUT"}, {"envelope": "data"}),
        ({"path": "/collections/{id}", "envelope": "item"}, {"envelope": "data"}),
    ],
    ids=str,
)
def test_the_printed_declaration_makes_kinto_work(kinto, tmp_path, kind, expected):
    before = kinto.snapshot()
    declaration = declaration_in(surprise_of(kinto, tmp_path, {"things": kind}, "things/a"))
    assert declaration["things"].items() >= expected.items()
    assert kinto.snapshot() == before
    with session_on(kinto, tmp_path, declaration) as session:
        session.case("config").seed(at("things/a"), {"size": 1})
        assert kinto.client.get("/collections/a").json()["data"]["size"] == 1


def test_a_service_that_hides_missing_items_behind_403(kinto, tmp_path):
    kinto.bucket_url, bucket_url = kinto.url, kinto.bucket_url
    try:
        buckets = {"path": "/buckets/{id}", "envelope": "data"}
        records = {"path": "/buckets/{bucket}/collections/{id}", "envelope": "data"}
        before = kinto.snapshot()
        with session_on(kinto, tmp_path, {"buckets": buckets, "collections": records}) as session:
            session.check_given("config", {at("collections/new/a"): "exists"})
            case = session.case("config")
            case.seed(at("buckets/new"), "exists", implied=True)
            case.seed(at("collections/new/a"), "exists")
            assert "/buckets/new/collections/a" in kinto.snapshot()
            assert session.undo() == []
        assert kinto.snapshot() == before
    finally:
        kinto.bucket_url = bucket_url


@pytest.mark.parametrize(
    ("kind", "line"),
    [
        ({"path": "/routes/{id}", "example": {"name": "x", "weight": 1}}, "key: name"),
        ({"path": "/routes/{id}", "key": "name"}, "example: {weight: VALUE}"),
        ("/rutes/{id}", "path: THE PATH"),
    ],
    ids=str,
)
def test_surprises_on_plain_rest(rest, tmp_path, kind, line):
    assert line in surprise_of(rest, tmp_path, {"routes": kind}, "routes/a")
    assert rest.items == {}
    assert not journal_in(tmp_path).exists()


def test_the_fields_about_to_be_written_stand_in_for_an_example(rest, tmp_path):
    with session_on(rest, tmp_path, {"routes": {"path": "/routes/{id}", "key": "name"}}) as session:
        session.case("config").seed(at("routes/a"), {"weight": 3})
        assert [route["name"] for route in rest.items.values()] == ["a"]


def test_put_creates_where_post_is_not_offered(rest, tmp_path):
    rest.fail("POST", 405, times=99)
    with session_on(rest, tmp_path) as session:
        session.case("config").seed(at("configs/a"), "exists")
        assert rest.items.keys() == {"/configs/a"}


def test_what_cannot_be_deleted_is_not_written_again_and_is_named(rest, tmp_path):
    rest.fail("DELETE", 405, times=99)
    with session_on(rest, tmp_path) as session:
        case = session.case("config")
        answer = send(case, "PUT /configs/a", {})
        assert answer.source == "refused"
        assert "answered 405" in str(case.surprise)
        [left] = session.undo()
    [path] = rest.items
    assert path in left


def test_the_check_runs_once_and_is_kept_apart_as_evidence(rest, tmp_path):
    with session_on(rest, tmp_path) as session:
        for name in "ab":
            case = session.case("config")
            send(case, f"PUT /configs/{name}", {})
            session.undo()
        check = session.checks("config")["check configs"]
    steps = [(each.request.method, each.response.status) for each in check]
    assert steps[0] == ("GET", 200)
    assert steps.index(("GET", 404)) < steps.index(("POST", 201)) < steps.index(("DELETE", 204))
    assert steps[-1] == ("GET", 404)
    assert rest.requests.count("POST /configs") == steps.count(("POST", 201))
    assert not any("replayeval-" in each.request.url for each in case.history)


def test_a_wrong_login_is_explained_without_showing_it(rest, tmp_path):
    rest.token = "right-token-123456"
    headers = {"Authorization": "Bearer wrong-token-123456"}
    with (
        session_on(rest, tmp_path, headers=headers) as session,
        pytest.raises(SeedFailed) as caught,
    ):
        session.case("config").seed(at("configs/a"), "exists")
    assert "`headers` under services.config" in str(caught.value)
    assert "token-123456" not in str(caught.value)
