"""What was on the service before, and was not lent, is never written."""

import pytest

from replayeval.core.errors import UsageError
from replayeval.core.http import FORM_TYPE, Request
from replayeval.live.errors import SeedFailed
from tests.live.harness import at, send, session_on


@pytest.fixture
def colleagues(rest):
    """A service that is as eager to overwrite as any."""
    rest.post_upserts = rest.ignores_case = True
    rest.add("/configs", name="prod", timeout=10)
    rest.add("/routes", name="Checkout EU", weight=1)
    rest.add("/projects", project="shop")
    rest.add("/projects/shop/flags", key="dark")
    return rest


@pytest.mark.parametrize(
    ("line", "body", "headers", "reason"),
    [
        ("PUT /configs/prod", {}, {}, "borrow: [configs/prod]"),
        ("PATCH /configs/prod/", {}, {}, "borrow: [configs/prod]"),
        ("POST /configs/prod", {}, {}, "borrow: [configs/prod]"),
        ("DELETE /routes/1", None, {}, 'borrow: ["routes/Checkout EU"]'),
        ("DELETE /projects/shop/flags/dark", None, {}, "borrow: [flags/shop/dark]"),
        ("DELETE /configs/%70rod", None, {}, "configs/prod"),
        ("DELETE /configs/PROD", None, {}, "configs/prod"),
        ("DELETE /CONFIGS/prod", None, {}, "configs/prod"),
        ("DELETE /configs", None, {}, "configs/prod"),
        ("DELETE /configs?name=ours", None, {}, "configs/prod"),
        ("PATCH /configs", {"timeout": 1}, {}, "configs/prod"),
        ("POST /configs", {"name": "prod"}, {}, "configs/prod"),
        ("POST /configs", {"name": " Prod"}, {}, "configs/prod"),
        ("POST /configs", [{"name": "new"}, {"name": "prod"}], {}, "configs/prod"),
        ("POST /configs", {"items": [{"name": "prod"}]}, {}, "configs/prod"),
        ("POST /configs?name=prod", {}, {}, "configs/prod"),
        ("POST /routes", {"name": "checkout-eu", "weight": 2}, {}, "routes/Checkout EU"),
        ("POST /routes", {"id": 1, "name": "new", "weight": 2}, {}, "routes/Checkout EU"),
        ("PATCH /configs/ours", {"name": "prod"}, {}, "configs/prod"),
        ("PUT /configs/new", {"name": "prod"}, {}, "configs/prod"),
        ("PATCH /configs/ours", [{"op": "add", "path": "/name", "value": "prod"}], {}, "/prod"),
        ("DELETE /configs/ours?name=prod", None, {}, "configs/prod"),
        ("DELETE /configs/ours/../prod", None, {}, "plain path"),
        ("DELETE /configs/ours/%2e%2E/prod", None, {}, "plain path"),
        ("DELETE /configs/..%2Fconfigs%2Fprod", None, {}, "plain path"),
        ("DELETE //configs/prod", None, {}, "plain path"),
        ("DELETE /configs/prod;v=1", None, {}, "plain path"),
        ("DELETE /configs/prod#x", None, {}, "plain path"),
        ("GET /configs/prod", None, {"x-http-method-override": "DELETE"}, "overrides"),
        ("GET /configs/prod?_method=delete", None, {}, "overrides"),
        ("POST /configs", {"name": "new", "_method": "DELETE"}, {}, "overrides"),
        ("PUT /configs/ours", {}, {"x-original-url": "/configs/prod"}, "elsewhere"),
        ("PUT /configs/ours", {"password": "redacted-0123abcd"}, {}, "never sent live"),
        ("GET /configs", None, {"authorization": "Bearer redacted-var-TOKEN"}, "never sent live"),
    ],
)
def test_refused_unsent(colleagues, tmp_path, line, body, headers, reason):
    with session_on(colleagues, tmp_path, allow_live=["/*"]) as session:
        case = session.case("config")
        case.seed(at("configs/ours"), "exists")
        writes = len(colleagues.writes)
        answer = send(case, line, body, headers)
        assert answer.source == "refused"
        assert reason in answer.reason
        assert colleagues.writes[writes:] == []


@pytest.mark.parametrize(
    ("media", "body"),
    [(FORM_TYPE, b"name=prod"), ("text/yaml", b"name: prod"), ("", b'{"name":"prod"}')],
)
def test_bodies_are_understood_whatever_their_type(colleagues, tmp_path, media, body):
    with session_on(colleagues, tmp_path) as session:
        answer = session.case("config").answer(
            Request("POST", "/configs", {"content-type": media}, body)
        )
    assert "configs/prod was already" in answer.reason
    assert colleagues.writes == []


def test_a_name_on_a_later_page_is_protected(rest, tmp_path):
    rest.listing = "total"
    for name in "abcde":
        rest.add("/routes", name=name, weight=1)
    with session_on(rest, tmp_path) as session:
        answer = send(session.case("config"), "POST /routes", {"name": "e", "weight": 1})
    assert "routes/e was already" in answer.reason


def test_our_parent_is_not_deleted_from_over_a_colleagues_child(rest, tmp_path):
    with session_on(rest, tmp_path) as session:
        case = session.case("config")
        case.seed(at("projects/ours"), "exists")
        rest.add("/projects/ours/flags", key="theirs")
        assert "flags/ours/theirs was already" in send(case, "DELETE /projects/ours").reason
        [left] = session.undo()
    assert "projects/ours" in left
    assert "flags/ours/theirs" in left
    assert "/projects/ours/flags/theirs" in rest.items


def test_an_undeclared_write_prints_the_line_that_allows_it(rest, tmp_path):
    with session_on(rest, tmp_path) as session:
        answer = send(session.case("config"), "POST /configs/a/reload")
    assert 'allow_live: ["POST /configs/a/reload"]' in answer.reason
    assert rest.requests == []
    with session_on(rest, tmp_path, allow_live=["POST /configs/{name}/reload"]) as session:
        case = session.case("config")
        assert send(case, "POST /configs/a/reload").response.status == 200
        assert send(case, "PUT /configs/a/reload").source == "refused"


def test_a_collection_that_is_all_ours_may_be_cleared(rest, tmp_path):
    with session_on(rest, tmp_path) as session:
        case = session.case("config")
        case.seed(at("projects/ours"), "exists")
        case.seed(at("flags/ours/a"), "exists")
        assert send(case, "DELETE /projects/ours/flags").changes == {at("flags/ours/a"): None}
        assert "allow_live" in send(case, "DELETE /configs").reason


@pytest.mark.parametrize("declared", ["absent", "exists", {"timeout": 1}])
@pytest.mark.parametrize("address", ["configs/prod", "routes/Checkout EU", "flags/shop/dark"])
def test_a_given_that_names_what_is_there_writes_nothing(colleagues, tmp_path, address, declared):
    with session_on(colleagues, tmp_path) as session:
        with pytest.raises(UsageError, match=f"{address} was already on the live service"):
            session.check_given("config", {at("configs/new"): "exists", at(address): declared})
        with pytest.raises(SeedFailed, match="was already"):
            session.case("config").seed(at(address), declared)
    assert all(line.startswith("GET") for line in colleagues.requests)


def test_a_placeholder_is_never_seeded_or_used_to_log_in(rest, tmp_path):
    with session_on(rest, tmp_path) as session, pytest.raises(UsageError, match="never sent live"):
        session.check_given("config", {at("configs/a"): {"password": "redacted-0123abcd"}})
    with pytest.raises(UsageError, match="redacted-var-TOKEN"):
        session_on(rest, tmp_path, headers={"Authorization": "Bearer redacted-var-TOKEN"})


def test_a_write_is_not_sent_when_the_guard_cannot_read(rest, tmp_path):
    rest.add("/configs", name="prod")
    rest.fail("GET /configs/prod", 500, times=99)
    with session_on(rest, tmp_path) as session:
        assert "answered 500" in send(session.case("config"), "DELETE /configs/prod").reason
    assert rest.writes == []
