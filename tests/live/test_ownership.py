"""Whose a resource is, on an adapter that gives the guard only what the interface promises."""

import base64
import re

import pytest

from replayeval.adapters import Adapter, Group, Meaning, ResourceKind, Unknown, loads
from replayeval.live.session import LiveSession
from tests.live.harness import at, connection_to, send

ROUTE = {"name": "new", "weight": 1}


class Plain(Adapter):
    """It takes every request to mean `means`, and makes no scratch items."""

    kinds = {
        "configs": ResourceKind(generated=["updated_at"]),
        "routes": ResourceKind(named_by="name", generated=["id", "updated_at"]),
        "projects": ResourceKind(generated=["updated_at"]),
        "flags": ResourceKind(keys=("project", "key"), parent="projects"),
        "regions": ResourceKind(read_only=True),
    }
    reads_may_lag = False
    can_list = True
    means = None

    def meaning(self, request):
        return self.means

    def read(self, client, address):
        response = client.request("GET", path_of(address))
        return loads(response.body) if response.ok else None

    def list(self, client, group):
        if not self.can_list:
            return None
        response = client.request("GET", path_of(group))
        rows = loads(response.body) if response.ok else []
        key = {"configs": "name", "routes": "id", "projects": "project", "flags": "key"}
        return {group.item(str(row[key[group.kind]])): row for row in rows}

    def created(self, client, group, response):
        item = loads(response.body)
        return [group.item(str(item["id"]))] if "id" in item else []

    def put(self, client, address, fields, current):
        client.request("PUT", path_of(address), json=fields)

    def remove(self, client, address, current):
        client.request("DELETE", path_of(address))

    def moves_by_itself(self, address, difference):
        return difference.path[0] == "health"

    def check(self, bench, group, sample):
        pass

    def answer(self, request, state):
        raise Unknown("it has no mock")


def path_of(place):
    if place.kind == "flags":
        return "/".join(["/projects", place.keys[0], "flags", *place.keys[1:]])
    return "/".join(["", place.kind, *place.keys])


class Command:
    """A live command with one case, whose requests are each sent with what they mean."""

    def __init__(self, rest, folder, **options):
        self.adapter = Plain()
        services = {"config": (connection_to(rest, **options), self.adapter)}
        self.session = LiveSession(folder, "suite", services)

    def __enter__(self):
        self.case = self.session.__enter__().case("config")
        return self

    def __exit__(self, *failure):
        self.session.__exit__(*failure)

    def send(self, line, body=None, headers=None, **meaning):
        self.adapter.means = Meaning(**meaning)
        return send(self.case, line, body, headers)

    def put(self, address, **fields):
        return self.send(f"PUT {path_of(at(address))}", fields, writes={at(address): fields})

    def create_route(self):
        return self.send("POST /routes", ROUTE, creates=[(Group("routes"), ROUTE)])


@pytest.fixture
def live(rest, tmp_path):
    rest.timestamps = False
    return lambda name="first", **options: Command(rest, tmp_path / name, **options)


def test_a_group_that_cannot_be_listed_is_never_cleared(rest, live):
    rest.add("/configs", name="prod")
    with live(allow_live=["/*"]) as command:
        command.adapter.can_list = False
        answer = command.send("DELETE /configs", deletes=[Group("configs")])
    assert "cannot be listed" in answer.reason
    assert rest.writes == []


@pytest.mark.parametrize(
    "meaning", [{"writes": {at("regions/eu"): {}}}, {"creates": [(Group("regions"), {})]}]
)
def test_a_read_only_kind_is_never_written(rest, live, meaning):
    with live(borrow=["*"]) as command:
        command.adapter.can_list = False
        assert "read_only" in command.send("POST /regions", {}, **meaning).reason
    assert rest.writes == []


def test_a_parent_that_the_service_makes_on_the_way_is_removed(rest, live):
    rest.fail("PUT /projects/new/flags/a", lambda: rest.add("/projects", project="new"))
    with live() as command:
        assert command.put("flags/new/a").changes.keys() == {at("projects/new"), at("flags/new/a")}
    assert rest.items == {}


def test_an_allowed_action_is_still_undone_as_far_as_it_is_known(rest, live):
    with live(allow_live=["PUT /configs/a"]) as command:
        answer = command.send("PUT /configs/a", {}, writes={at("configs/a"): {}}, action=True)
        assert answer.response.status == 201
    assert rest.items == {}


def test_what_a_write_depends_on_is_kept_for_the_replay(rest, live):
    template = rest.add("/configs", name="template")
    with live() as command:
        meaning = {"reads": [at("configs/template")], "writes": {at("configs/copy"): {}}}
        command.send("PUT /configs/copy", {}, **meaning)
    assert command.case.found == {at("configs/template"): template}


def test_a_child_that_came_with_ours_does_not_hide_a_colleagues(rest, live):
    rest.fail(
        "PUT /projects/ours", lambda: rest.add("/projects/ours/flags", key="usual"), applied=True
    )
    with live() as command:
        command.put("projects/ours")
        rest.add("/projects/ours/flags", key="theirs")
        answer = command.send("DELETE /projects/ours", deletes=[at("projects/ours")])
        assert "flags/ours/theirs was already" in answer.reason
        rest.answer("DELETE", "/projects/ours/flags/theirs", {})
    assert rest.items == {}


def test_a_lent_child_that_could_not_come_back_is_not_deleted_with_its_parent(rest, live):
    rest.add("/configs", name="lent")
    rest.add("/routes", name="child", weight=1)
    with live(borrow=["*"]) as command:
        command.adapter.dependents = lambda *_, lent: [at("routes/1")]
        answer = command.send("DELETE /configs/lent", deletes=[at("configs/lent")])
    assert "routes/child is lent, but could not be put back" in answer.reason
    assert rest.writes == []


def test_a_placeholder_is_not_sent_inside_basic_authentication(rest, live):
    login = base64.b64encode(b"ana:redacted-var-PASSWORD").decode()
    with live() as command:
        answer = command.send("GET /configs", headers={"authorization": f"Basic {login}"})
    assert "never sent live" in answer.reason
    assert rest.requests == []


def test_a_name_that_another_command_has_claimed_is_not_written_or_created(rest, live):
    rest.fail("^(?!GET)", 422, times=2)
    with live() as first, live("second") as second:
        first.put("configs/a")
        first.create_route()
        assert "in use by another" in second.put("configs/a").reason
        assert "in use by another" in second.create_route().reason
    assert rest.items == {}


def test_the_census_excuses_only_what_another_command_still_holds(rest, live):
    with live("finished") as finished:
        finished.put("configs/once-claimed")
    with live("running") as running:
        with live() as command:
            command.put("configs/ours")
            running.put("configs/claimed")
            rest.add("/configs", name="once-claimed")
            rest.add("/configs", name="never-claimed")
        named = " ".join(command.session.census.differences)
    assert sorted(re.findall(r"configs/([\w-]+)", named)) == ["never-claimed", "once-claimed"]


@pytest.mark.parametrize(
    ("written", "edit", "is_left"),
    [
        ({}, {"health": "bad"}, False),
        ({"health": "good"}, {"health": "bad"}, True),
        ({"updated_at": 1}, {"updated_at": 2}, True),
        ({}, {"owner": "ana"}, True),
    ],
)
def test_a_field_that_we_wrote_is_never_taken_to_move_by_itself(rest, live, written, edit, is_left):
    with live() as command:
        command.put("configs/a", **written)
        rest.answer("PATCH", "/configs/a", edit)
    assert bool(command.session.left) == ("/configs/a" in rest.items) == is_left


@pytest.mark.parametrize(
    ("theirs", "left"),
    [({"name": "other", "weight": 9}, None), ({"name": "new", "weight": 9}, "no telling")],
)
def test_what_a_colleague_made_during_a_lost_create_is_not_taken_for_ours(rest, live, theirs, left):
    rest.fail("POST /routes", "drop")
    with live() as command:
        command.create_route()
        route = rest.add("/routes", **theirs)
    assert [left in line for line in command.session.left] == ([True] if left else [])
    assert list(rest.items.values()) == [route]


def test_of_two_that_fit_a_lost_create_neither_is_removed(rest, live):
    rest.fail("POST /routes", "drop")
    with live() as command:
        command.put("configs/a")
        command.create_route()
        twins = [rest.add("/routes", **ROUTE) for _ in range(2)]
    assert "no telling" in command.session.left[0]
    assert list(rest.items.values()) == twins


def test_an_older_twin_is_not_taken_for_a_lost_create(rest, live):
    twin = rest.add("/routes", **ROUTE)
    rest.fail("POST /routes", "drop")
    with live() as command:
        command.create_route()
    assert list(rest.items.values()) == [twin]


def test_a_create_that_answers_with_an_older_item_is_named_and_that_is_kept(rest, live):
    old, usual = rest.add("/routes", name="old", weight=1), rest.answer
    rest.answer = lambda method, *more: (200, old) if method == "POST" else usual(method, *more)
    with live() as command:
        command.create_route()
    assert any("routes/1, which was there before" in line for line in command.session.left)
    assert list(rest.items.values()) == [old]


@pytest.mark.parametrize("is_answered", [True, False])
def test_without_a_list_a_create_is_undone_by_its_answer_or_named(rest, live, is_answered):
    rest.fail("POST /routes", "drop", applied=True, times=0 if is_answered else 1)
    with live() as command:
        command.adapter.can_list = False
        command.create_route()
    assert (rest.items == {}) == is_answered
    assert ["may have been created" in line for line in command.session.left] == [True] * (
        not is_answered
    )


def test_a_lost_create_that_sent_no_fields_fits_nothing(rest, live):
    rest.fail("POST /routes", "drop")
    with live() as command:
        command.send("POST /routes", {}, creates=[(Group("routes"), {})])
        theirs = rest.add("/routes", **ROUTE)
    assert list(rest.items.values()) == [theirs]


def test_without_a_list_a_plain_200_does_not_make_an_item_ours(rest, live):
    old, usual = rest.add("/routes", **ROUTE), rest.answer
    rest.answer = lambda method, *more: (200, old) if method == "POST" else usual(method, *more)
    with live() as command:
        command.adapter.can_list = False
        command.create_route()
    assert list(rest.items.values()) == [old]
