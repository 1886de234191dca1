"""Seeding, reading back and undoing, on services with different habits."""

import pytest

from replayeval.live.errors import SeedFailed
from tests.live.harness import at, journal_in, send, session_on
from tests.support.rest import RESOURCES


@pytest.mark.parametrize(
    "habits",
    [
        {},
        {"listing": "next", "create_answer": "id"},
        {"listing": "link", "create_answer": "location"},
        {"listing": "cursor", "create_answer": "nothing"},
        {"listing": "total", "create_answer": "nothing", "put_merges": True},
    ],
    ids=str,
)
def test_a_case_is_seeded_read_back_and_undone(rest, tmp_path, habits):
    vars(rest).update(habits)
    for name in "abcde":
        rest.add("/routes", name=name, weight=9)
    before = rest.snapshot()
    with session_on(rest, tmp_path) as session:
        case = session.case("config")
        case.seed(at("configs/billing"), {"retries": 2})
        case.seed(at("configs/legacy"), "absent")
        case.seed(at("routes/checkout"), "exists")
        id = case.id_of(at("routes/checkout"))
        patched = send(case, f"PATCH /routes/{id}", {"weight": 5})
        created = send(case, "POST /routes", {"name": "cart", "weight": 2})

        assert rest.items[f"/routes/{id}"]["name"] == "checkout"
        assert patched.changes == {at("routes/checkout"): rest.items[f"/routes/{id}"]}
        assert created.changes == {at("routes/cart"): rest.items[f"/routes/{id + 1}"]}
        assert case.snapshot()[at("configs/billing")]["timeout"] == 30
        assert session.undo() == []
        assert at("routes/cart") in case.snapshot()
    assert rest.snapshot() == before
    assert not journal_in(tmp_path).exists()


def test_paths_may_end_in_a_slash(rest, tmp_path):
    rest.slash = True
    with session_on(rest, tmp_path, {"configs": "/configs/{name}/"}) as session:
        case = session.case("config")
        assert send(case, "POST /configs/", {"name": "a"}).changes.keys() == {at("configs/a")}
    assert rest.items == {}


def test_keys_that_need_escaping_survive(rest, tmp_path):
    with session_on(rest, tmp_path) as session:
        case = session.case("config")
        case.seed(at("configs/café #1?"), "exists")
        answer = send(case, "PATCH /configs/caf%C3%A9%20%231%3F", {"timeout": 1})
        assert answer.changes[at("configs/café #1?")]["timeout"] == 1
    assert rest.items == {}


def test_found_is_what_the_agent_met(rest, tmp_path):
    prod = rest.add("/configs", name="prod")
    rest.add("/configs", name="unseen")
    first, second = (rest.add("/routes", name="twin", weight=n) for n in (1, 2))
    shop = rest.add("/projects", project="shop")
    flag = rest.add("/projects/shop/flags", key="dark")
    with session_on(rest, tmp_path) as session:
        case = session.case("config")
        case.seed(at("routes/ours"), "exists")
        for path in ("/configs/prod", "/configs/nothing", "/routes", "/projects/shop/flags/dark"):
            send(case, f"GET {path}")
    assert case.found == {
        at("configs/prod"): prod,
        at("routes/twin"): first,
        at("routes/twin#2"): second,
        at("projects/shop"): shop,
        at("flags/shop/dark"): flag,
    }


def test_changes_include_cascades(rest, tmp_path):
    rest.cascades_to_routes = True
    with session_on(rest, tmp_path) as session:
        case = session.case("config")
        case.seed(at("configs/billing"), "exists")
        case.seed(at("routes/checkout"), {"config": "billing"})
        case.seed(at("projects/shop"), "exists", implied=True)
        case.seed(at("flags/shop/dark"), "exists")
        gone = [send(case, f"DELETE {p}").changes for p in ("/configs/billing", "/projects/shop")]
        assert session.undo() == []
    assert gone == [
        {at("configs/billing"): None, at("routes/checkout"): None},
        {at("projects/shop"): None, at("flags/shop/dark"): None},
    ]


def test_an_implied_parent_that_is_there_is_found_and_kept(rest, tmp_path):
    shop = rest.add("/projects", project="shop")
    with session_on(rest, tmp_path) as session:
        case = session.case("config")
        case.seed(at("projects/shop"), "exists", implied=True)
        case.seed(at("flags/shop/dark"), {"on": True})
        assert rest.items["/projects/shop/flags/dark"]["on"] is True
    assert case.found == {at("projects/shop"): shop}
    assert rest.items == {"/projects/shop": shop}


def test_renaming_our_own_moves_its_address(rest, tmp_path):
    with session_on(rest, tmp_path) as session:
        case = session.case("config")
        case.seed(at("configs/old"), "exists")
        case.seed(at("routes/old"), "exists")
        id = case.id_of(at("routes/old"))
        for kind, path in (("configs", "/configs/old"), ("routes", f"/routes/{id}")):
            changes = send(case, f"PATCH {path}", {"name": "new"}).changes
            assert changes[at(f"{kind}/old")] is None
            assert changes[at(f"{kind}/new")]["name"] == "new"
    assert rest.items == {}


def test_a_seed_that_the_service_rejects_fails_with_its_answer(rest, tmp_path):
    with session_on(rest, tmp_path, RESOURCES) as session:
        case = session.case("config")
        case.seed(at("configs/a"), "exists")
        rest.fail("POST /configs", 422)
        with pytest.raises(SeedFailed, match=r"configs/b .* POST /configs answered 422"):
            case.seed(at("configs/b"), "exists")
    assert rest.items == {}


def test_a_case_refuses_everything_after_undo(rest, tmp_path):
    with session_on(rest, tmp_path) as session:
        case = session.case("config")
        session.undo()
        assert send(case, "PUT /configs/late", {}).source == "refused"
        assert send(case, "GET /configs").source == "refused"
    assert rest.requests == []


def test_kinto_collections_and_records(kinto, tmp_path):
    kinto.put("/collections/prod", {"name": "Production"})
    before = kinto.snapshot(timestamps=True)
    login = {"authorization": kinto.headers["Authorization"]}
    with session_on(kinto, tmp_path) as session:
        case = session.case("config")
        send(case, "GET /collections", headers=login)
        case.seed(at("collections/billing"), {"timeout": 5})
        case.seed(at("records/billing/eu"), {"rate": 1.5})
        id = case.id_of(at("records/billing/eu"))
        path = f"/collections/billing/records/{id}"
        patched = send(case, f"PATCH {path}", {"data": {"rate": 2}}, login)
        ours = send(case, "POST /collections/prod/records", {"data": {"name": "x"}}, login)
        anonymous = send(case, "DELETE /collections/billing")

        assert patched.changes == {at("records/billing/eu"): kinto.client.get(path).json()["data"]}
        assert ours.changes.keys() == {at("records/prod/x")}
        assert (anonymous.response.status, anonymous.changes) == (401, {})
        assert case.found.keys() == {at("collections/prod")}
        assert session.undo() == []
        assert session.checks("config").keys() == {"check collections", "check records"}
    assert kinto.snapshot(timestamps=True) == before
    assert not any("authorization" in each.request.headers for each in case.history[-3:])
