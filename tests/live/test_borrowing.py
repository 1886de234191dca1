"""What is lent comes back whole, or borrowing stops with the reason."""

import pytest

from replayeval.core.errors import UsageError
from replayeval.live.errors import SeedFailed
from tests.live.harness import KINTO_RESOURCES, at, send, session_on


@pytest.mark.parametrize("put_merges", [False, True])
@pytest.mark.parametrize("declared", ["absent", "exists", {"retries": 3}])
def test_a_lent_resource_holds_only_what_is_given_and_comes_back(
    rest, tmp_path, declared, put_merges
):
    rest.put_merges = put_merges
    rest.add("/configs", name="billing", timeout=10, owner="ana", version="1.10")
    before = rest.snapshot()
    with session_on(rest, tmp_path, borrow=["configs/bill*"]) as session:
        session.check_given("config", {at("configs/billing"): declared})
        case = session.case("config")
        case.seed(at("configs/billing"), declared)
        fields = {
            "name": "billing",
            "timeout": 30,
            **(declared if isinstance(declared, dict) else {}),
        }
        assert rest.snapshot() == ({} if declared == "absent" else {"/configs/billing": fields})
        send(case, "PUT /configs/billing", {"added": True})
        assert session.undo() == []
    assert rest.snapshot() == before
    assert case.found == {}


def test_a_server_chosen_id_is_changed_in_place_and_never_deleted(rest, tmp_path):
    route = rest.add("/routes", name="checkout", weight=7, note="keep")
    before = rest.snapshot()
    with session_on(rest, tmp_path, borrow=["routes/*"]) as session:
        with pytest.raises(UsageError, match='would give a copy another "id"'):
            session.check_given("config", {at("routes/checkout"): "absent"})
        case = session.case("config")
        assert send(case, "PUT /routes/1", {"name": "other", "weight": 1}).source == "live"
        assert "could not be put back" in send(case, "DELETE /routes/1").reason
        assert case.found == {at("routes/checkout"): route}
        assert session.undo() == []
    assert rest.snapshot() == before


def test_a_masked_field_stops_borrowing(rest, tmp_path):
    rest.masked = ("dsn",)
    rest.add("/configs", name="billing", dsn="postgres://db")
    with (
        session_on(rest, tmp_path, borrow=["*"]) as session,
        pytest.raises(UsageError, match='hides the value of "dsn"'),
    ):
        session.check_given("config", {at("configs/billing"): "exists"})
    assert rest.writes == []


def test_a_secret_that_is_not_shown_is_not_overwritten(rest, tmp_path):
    rest.add("/configs", name="billing")
    with session_on(rest, tmp_path, borrow=["*"], secret=["pin"]) as session:
        answer = send(session.case("config"), "PATCH /configs/billing", {"pin": "1234"})
    assert 'hides the value of "pin"' in answer.reason


def test_children_must_be_lent_too_and_come_back(rest, tmp_path):
    rest.add("/projects", project="shop", tier=2)
    rest.add("/projects/shop/flags", key="dark", on=True)
    before, given = rest.snapshot(), {at("projects/shop"): "absent"}
    with (
        session_on(rest, tmp_path, borrow=["projects/shop"]) as session,
        pytest.raises(UsageError, match=r"borrow: \[flags/shop/dark\]"),
    ):
        session.check_given("config", given)
    with session_on(rest, tmp_path, borrow=["projects/shop", "flags/shop/*"]) as session:
        case = session.case("config")
        case.seed(at("projects/shop"), "absent")
        assert rest.items == {}
        send(case, "POST /projects", {"project": "shop"})
        send(case, "POST /projects/shop/flags", {"key": "new"})
        assert session.undo() == []
    assert rest.snapshot() == before


def test_what_points_to_a_lent_resource_is_not_lost_with_it(rest, tmp_path):
    rest.cascades_to_routes = True
    rest.add("/configs", name="billing")
    rest.add("/routes", name="checkout", weight=1, config="billing")
    with session_on(rest, tmp_path, borrow=["configs/billing"]) as session:
        assert "routes/checkout" in send(session.case("config"), "DELETE /configs/billing").reason
    assert rest.writes == []


def test_a_lent_resource_is_unhooked_from_ours_before_ours_goes(rest, tmp_path):
    rest.cascades_to_routes = True
    rest.add("/routes", name="checkout", weight=1)
    before = rest.snapshot()
    with session_on(rest, tmp_path, borrow=["routes/checkout"]) as session:
        case = session.case("config")
        send(case, "PATCH /routes/1", {"weight": 2})
        send(case, "PUT /configs/new", {})
        send(case, "PATCH /routes/1", {"config": "new"})
        assert session.undo() == []
    assert rest.snapshot() == before


def test_another_commands_seed_is_not_taken_for_the_original(rest, tmp_path):
    with (
        session_on(rest, tmp_path / "first") as first,
        session_on(rest, tmp_path / "second", borrow=["*"]) as second,
    ):
        first.case("config").seed(at("configs/billing"), "exists")
        with pytest.raises(SeedFailed, match="in use by another live command"):
            second.case("config").seed(at("configs/billing"), {"timeout": 1})
        second.case("config").seed(at("configs/other"), "exists")
    assert rest.items == {}


@pytest.mark.parametrize("declared", ["absent", {"timeout": 5}])
def test_kinto_permissions_come_back(kinto, tmp_path, declared):
    readers = {"read": ["system.Everyone", "account:ana"]}
    kinto.put("/collections/billing", {"timeout": 1.5, "owner": "ana"}, permissions=readers)
    before = kinto.snapshot()
    login = {"authorization": kinto.headers["Authorization"]}
    with session_on(kinto, tmp_path, borrow=["collections/billing"]) as session:
        case = session.case("config")
        case.seed(at("collections/billing"), declared)
        assert "owner" not in case.snapshot().get(at("collections/billing"), {})
        body = {"data": {"x": 1}, "permissions": {"record:create": ["system.Everyone"]}}
        assert send(case, "PUT /collections/billing", body, login).response.ok
        assert session.undo() == []
    assert _sorted(kinto.snapshot()) == _sorted(before)


@pytest.mark.parametrize(
    ("kinds", "reason"),
    [(["collections", "records"], 'another "id"'), (["collections"], "/billing/records would go")],
)
def test_kinto_records_are_not_lost_with_a_lent_collection(kinto, tmp_path, kinds, reason):
    kinto.put("/collections/billing")
    kinto.put("/collections/billing/records/r1", {"name": "eu"})
    resources = {name: KINTO_RESOURCES[name] for name in kinds}
    with (
        session_on(kinto, tmp_path, resources, borrow=["*"]) as session,
        pytest.raises(UsageError, match=reason),
    ):
        session.check_given("config", {at("collections/billing"): "absent"})


def _sorted(snapshot):
    return {
        path: (body["data"], {name: sorted(who) for name, who in body["permissions"].items()})
        for path, body in snapshot.items()
    }
