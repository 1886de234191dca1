"""Undo never says that a service is as it was unless it has seen that."""

import time

import pytest

from replayeval.live import undo
from tests.live.harness import at, journal_in, restore_on, send, session_on


@pytest.fixture
def lent(rest, tmp_path):
    """A session that may borrow the service's one config."""
    rest.timestamps = False
    rest.add("/configs", name="lent", timeout=1)
    with session_on(rest, tmp_path, borrow=["configs/lent"]) as session:
        yield session


@pytest.mark.parametrize(
    ("method", "body", "reason"),
    [("PATCH", {"timeout": 2}, "timeout could not be put back"), ("DELETE", None, "answered 422")],
)
def test_a_loan_that_the_service_will_not_take_back_is_named_and_kept_for_later(
    rest, lent, tmp_path, method, body, reason
):
    before = rest.snapshot()
    send(lent.case("config"), f"{method} /configs/lent", body)
    rest.fail("^(?!GET)", 422, times=99)

    [left] = lent.undo()

    assert left.startswith("config: configs/lent: ") and reason in left
    rest.faults.clear()
    assert lent.undo() == []
    assert rest.snapshot() == before
    assert not journal_in(tmp_path).exists()


@pytest.mark.parametrize(
    ("method", "body", "change"),
    [("PATCH", {"timeout": 3}, "timeout changed"), ("DELETE", {}, "it was deleted")],
)
def test_a_loan_that_a_colleague_has_changed_is_left_and_named(rest, lent, method, body, change):
    send(lent.case("config"), "PATCH /configs/lent", {"timeout": 2})
    rest.answer(method, "/configs/lent", body)
    theirs = rest.snapshot()

    [left] = lent.undo()

    assert left.endswith(change)
    assert rest.snapshot() == theirs


def test_a_loan_that_a_colleague_has_put_back_is_not_written_again(rest, lent):
    send(lent.case("config"), "PATCH /configs/lent", {"timeout": 2})
    rest.answer("PATCH", "/configs/lent", {"timeout": 1})
    rest.requests.clear()

    assert lent.undo() == []
    assert rest.writes == []


def test_an_accepted_write_that_shows_only_during_undo_is_put_back(rest, lent):
    before, case = rest.snapshot(), lent.case("config")
    send(case, "PATCH /configs/lent", {"timeout": 1})
    rest.fail("PATCH /configs/lent", 200)
    send(case, "PATCH /configs/lent", {"note": "late"})
    rest.fail(
        "GET /configs/lent", lambda: rest.answer("PATCH", "/configs/lent", {"note": "late"}), skip=3
    )

    assert lent.undo() == []
    assert not rest.faults[-1].times
    assert rest.snapshot() == before


def test_an_unanswered_write_is_given_time_to_show(rest, lent, monkeypatch):
    def apply_meanwhile(seconds):
        if seconds == undo.LATE_WRITE_SECONDS:
            rest.add("/configs", name="late")

    before = rest.snapshot()
    rest.fail("PUT /configs/late", "drop")
    send(lent.case("config"), "PUT /configs/late", {})
    monkeypatch.setattr(time, "sleep", apply_meanwhile)
    rest.requests.clear()

    assert lent.undo() == []
    assert rest.writes == ["DELETE /configs/late"]
    assert rest.snapshot() == before


@pytest.mark.parametrize(
    ("line", "effect", "reason"),
    [
        ("PUT /configs/new", 201, "said that it was created, but it cannot be found"),
        ("POST /routes", 201, "said that it was created, but it cannot be found"),
        ("POST /routes", "drop", None),
    ],
)
def test_a_create_that_cannot_be_found_is_named_if_the_service_confirmed_it(
    rest, tmp_path, line, effect, reason
):
    with session_on(rest, tmp_path) as session:
        case = session.case("config")
        case.seed(at("routes/first"), "exists")
        rest.fail(line, effect)
        send(case, line, {"name": "new", "weight": 1})
        left = session.undo()
    assert [reason in each for each in left] == ([True] if reason else [])


@pytest.mark.parametrize("address", ["routes/ours", "flags/shop/ours"])
def test_what_is_hidden_from_us_is_not_taken_for_gone(rest, tmp_path, address):
    with session_on(rest, tmp_path) as session:
        case = session.case("config")
        rest.add("/projects", project="shop")
        before = rest.snapshot()
        case.seed(at(address), "exists")
        rest.fail("", 404, times=999)
        assert any(address in left and "credentials" in left for left in session.undo())
    rest.faults.clear()

    assert restore_on(rest, tmp_path).left == []
    assert rest.snapshot() == before


@pytest.mark.parametrize("address", ["routes/ours", "flags/shop/ours"])
def test_what_a_colleague_deleted_is_proved_gone_under_its_own_name(rest, tmp_path, address):
    rest.add("/projects", project="shop")
    before, created = rest.snapshot(), []
    with session_on(rest, tmp_path) as session:
        session.case("config").seed(at(address), {"weight": 7})
        [path] = rest.items.keys() - before.keys()
        rest.answer("DELETE", path, {})
        rest.fail("DELETE", lambda: created.append(list(rest.items.values())[-1]))
        assert session.undo() == []

    assert [(item.get("name") or item["key"], item["weight"]) for item in created] == [("ours", 7)]
    assert rest.snapshot() == before


def test_an_accepted_write_that_could_never_be_read_back_is_not_taken_for_lost(rest, lent):
    case = lent.case("config")
    send(case, "PATCH /configs/lent", {"timeout": 1})
    rest.fail("PUT /configs/new", 200, applied=True)
    rest.fail("GET /configs/new", 404, times=999)
    send(case, "PUT /configs/new", {})
    rest.fail("", 404, times=999)

    assert "/configs/new" in rest.items
    assert any("configs/new" in left and "credentials" in left for left in lent.undo())


def test_what_a_colleague_makes_beside_a_scratch_item_is_not_taken_for_it(rest, tmp_path):
    rest.create_answer = "nothing"
    rest.fail("POST /routes", lambda: rest.add("/routes", name="theirs", weight=1))
    with session_on(rest, tmp_path) as session:
        session.case("config").seed(at("routes/ours"), "exists")
    assert [item["name"] for item in rest.items.values()] == ["theirs"]
