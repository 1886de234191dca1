"""Conventions that the learner must find, each in a few exchanges."""

import pytest

from replayeval.core.http import Exchange, Request, Response
from replayeval.core.jsontext import loads
from replayeval.learning.learner import learn
from replayeval.service.description import ServiceDescription
from replayeval.service.mock import Mock
from replayeval.service.state import Address

REFUSED = 501


def request(line, body=None):
    return Request(*line.split()) if body is None else Request.of_json(*line.split(), body)


def seen(line, body, status, reply=None):
    response = Response(status) if reply is None else Response.of_json(status, reply)
    return Exchange(request(line, body), response)


def learned(*exchanges, declared=None):
    description = ServiceDescription.model_validate({"resources": declared or {}})
    lesson = learn({"history": exchanges}, description, in_suite=bool(declared))
    return Mock(ServiceDescription.model_validate(lesson.settings))


def send(mock, line, body=None):
    response = mock.answer(request(line, body)).response
    return response.status, loads(response.body) if response.body else None


def team(number, name, **fields):
    """Return the exchanges that create a team and read it."""
    item = {"id": number, "name": name, "slug": name.lower(), "url": f"/teams/{number}", **fields}
    return [
        seen("POST /teams", {"name": name, **fields}, 201, item),
        seen(f"GET /teams/{number}", None, 200, item),
    ]


TEAMS = [*team(1, "Ops", size=3), *team(2, "Web"), *team(3, "Data", size=9)]


def test_counters_and_derived_fields():
    made = send(learned(*TEAMS), "POST /teams", {"name": "Mobile"})

    assert made == (201, {"id": 1, "name": "Mobile", "slug": "mobile", "url": "/teams/1"})


@pytest.mark.parametrize(
    ("line", "body"),
    [
        ("GET /teams/9", None),
        ("POST /teams", {"size": 1}),
        ("POST /teams", {"name": "Mobile"}),
        ("POST /teams", {"name": "New", "size": "large"}),
        ("DELETE /teams/1", None),
        ("GET /teams", None),
    ],
)
def test_what_successes_cannot_show_is_refused(line, body):
    mock = learned(*TEAMS)
    send(mock, "POST /teams", {"name": "Mobile"})

    assert send(mock, line, body)[0] == REFUSED


def test_each_rejection_is_tied_to_its_cause():
    mock = learned(
        *TEAMS,
        seen("POST /teams", {"size": 4}, 422, {"name": "is required"}),
        seen("POST /teams", {"name": "Web"}, 409, {"error": "Web is taken"}),
        seen("POST /teams", {"name": "Big", "size": 500}, 422, {"size": "at most 100"}),
    )
    assert send(mock, "POST /teams", {"name": "Mobile", "size": 60})[0] == 201

    assert send(mock, "POST /teams", {}) == (422, {"name": "is required"})
    assert send(mock, "POST /teams", {"name": "Mobile"}) == (409, {"error": "Mobile is taken"})
    assert send(mock, "POST /teams", {"name": "A", "size": 101}) == (422, {"size": "at most 100"})


@pytest.mark.parametrize(("failures", "status"), [(2, 201), (3, REFUSED)])
def test_a_rule_that_is_wrong_in_over_a_fifth_of_its_uses_is_withdrawn(failures, status):
    names = [f"Team{letter}" for letter in "abcdefghijk"]
    made = [exchange for number in range(8) for exchange in team(number + 1, names[number])]
    failed = [seen("POST /teams", {"name": name}, 500, {"error": "no"}) for name in names[8:]]
    missing = seen("GET /teams/99", None, 404, {"error": "no team"})
    mock = learned(*made, *failed[:failures], missing)

    assert send(mock, "POST /teams", {"name": "New"})[0] == status
    assert send(mock, "GET /teams/50")[0] == 404  # The other rules stay.


def test_an_outage_teaches_nothing():
    outage = [seen("POST /teams", {"name": "Abc"}, 503, {"error": "later"})] * 5

    assert send(learned(*TEAMS, *outage), "POST /teams", {"name": "New"})[0] == 201


def test_a_word_beside_the_ids_is_not_an_item():
    missing = seen("GET /teams/7", None, 404, {"error": "no team"})
    mock = learned(*TEAMS, missing, seen("GET /teams/stats", None, 200, {"busiest": "a"}))

    assert send(mock, "GET /teams/8")[0] == 404
    assert send(mock, "GET /teams/stats")[0] == REFUSED


def test_a_read_that_never_changes_with_state_is_fixed():
    health = seen("GET /health", None, 200, {"up": True})

    assert send(learned(health, *TEAMS, health), "GET /health") == (200, {"up": True})
    assert send(learned(health, *TEAMS), "GET /health")[0] == REFUSED


def test_a_page_links_to_the_next_even_if_the_service_used_an_opaque_cursor():
    rows = [loads(exchange.response.body) for exchange in TEAMS[::2]]
    link = {"link": '<http://service.invalid/teams?after=bm8gcGVlaw>; rel="next"'}
    mock = learned(*TEAMS, Exchange(request("GET /teams"), Response.of_json(200, rows[:2], link)))
    for name in ("A", "B", "C"):
        send(mock, "POST /teams", {"name": name})

    link = mock.answer(request("GET /teams")).response.headers["link"]

    assert link == '<http://service.invalid/teams?after=2>; rel="next"'
    assert [row["name"] for row in send(mock, "GET /teams?after=2")[1]] == ["C"]


def test_an_id_that_only_a_link_shows():
    def item(number, name):
        return {"name": name, "_links": {"self": f"http://service.invalid/teams/{number}"}}

    def creation(number, name):
        made = Response.of_json(201, item(number, name), {"location": f"/teams/{number}"})
        return Exchange(request("POST /teams", {"name": name}), made)

    rows = [item(1, "web"), item(2, "ops"), item(3, "sec")]
    mock = learned(
        *(creation(number, row["name"]) for number, row in enumerate(rows, 1)),
        *(seen(f"GET /teams/{number}", None, 200, row) for number, row in enumerate(rows, 1)),
        seen("GET /teams", None, 200, {"_embedded": {"teams": rows}}),
    )
    for name in ("b", "a"):
        send(mock, "POST /teams", {"name": name})

    assert send(mock, "GET /teams")[1] == {"_embedded": {"teams": [item(1, "b"), item(2, "a")]}}


def test_a_parent_that_lives_under_another_path():
    def queue(host, name):
        document = {"vhost": host, "name": name, "size": 1}
        return [
            seen(f"PUT /queues/{host}/{name}", {"size": 1}, 201),
            seen(f"GET /queues/{host}/{name}", None, 200, document),
            seen(f"GET /queues/{host}", None, 200, [document]),
        ]

    mock = learned(
        *(seen(f"PUT /hosts/{host}", {}, 201) for host in ("east", "west", "north")),
        *queue("east", "mail"),
        *queue("west", "jobs"),
        seen("PUT /queues/north/logs", {"size": 1}, 201),
        seen("PUT /queues/south/mail", {"size": 1}, 400, {"error": "no host south"}),
    )

    assert send(mock, "PUT /queues/moon/logs", {"size": 2}) == (400, {"error": "no host moon"})
    send(mock, "PUT /hosts/moon", {})
    send(mock, "PUT /queues/moon/logs", {"size": 2})
    assert send(mock, "GET /queues/moon") == (200, [{"vhost": "moon", "name": "logs", "size": 2}])


def test_items_that_a_query_picks():
    rows = [{"id": number, "name": name} for number, name in enumerate(("ops", "web"), 1)]
    mock = learned(
        *(seen("POST /teams", {"name": row["name"]}, 201, [row]) for row in rows),
        seen("GET /teams?id=eq.2", None, 200, rows[1:]),
        seen("DELETE /teams?id=eq.1", None, 204),
        seen("GET /teams?id=eq.1", None, 200, []),
    )

    assert send(mock, "POST /teams", {"name": "data"}) == (201, [{"id": 1, "name": "data"}])
    assert send(mock, "GET /teams?id=eq.1") == (200, [{"id": 1, "name": "data"}])
    assert send(mock, "GET /teams?id=eq.2") == (200, [])


def test_a_revision_in_the_body_and_tombstones():
    first, second = (f"{n}-{str(n) * 4}abcdef012345" for n in (1, 2))
    mock = learned(
        seen("PUT /docs/alpha", {"n": 1}, 201, {"id": "alpha", "rev": first}),
        seen("GET /docs/alpha", None, 200, {"_id": "alpha", "_rev": first, "n": 1}),
        seen("PUT /docs/alpha", {"n": 2, "_rev": first}, 201, {"id": "alpha", "rev": second}),
        seen("GET /docs/alpha", None, 200, {"_id": "alpha", "_rev": second, "n": 2}),
        seen("PUT /docs/alpha", {"n": 3, "_rev": first}, 409, {"error": "conflict"}),
        seen(f"DELETE /docs/alpha?rev={second}", None, 200, {"ok": True}),
        seen("GET /docs/alpha", None, 404, {"reason": "deleted"}),
        seen("GET /docs/other", None, 404, {"reason": "missing"}),
    )
    old = send(mock, "PUT /docs/beta", {"n": 5})[1]["rev"]
    new = send(mock, "PUT /docs/beta", {"n": 6, "_rev": old})[1]["rev"]

    assert send(mock, "PUT /docs/beta", {"n": 7, "_rev": old}) == (409, {"error": "conflict"})
    assert send(mock, f"DELETE /docs/beta?rev={new}")[0] == 200
    assert send(mock, "GET /docs/beta") == (404, {"reason": "deleted"})
    assert send(mock, "GET /docs/alpha") == (404, {"reason": "missing"})


class TestFromASuite:
    """Little evidence, declared kinds, and a service that held other things."""

    def mock(self, *more):
        prod, scratch = {"name": "prod", "timeout": 5}, {"name": "scratch", "timeout": 30}
        mock = learned(
            seen("GET /configs", None, 200, [prod]),
            seen("GET /configs/scratch", None, 404, {"error": "scratch?"}),
            seen("POST /configs", {"name": "scratch"}, 201, scratch),
            seen("GET /configs/scratch", None, 200, scratch),
            seen("PATCH /configs/scratch", {"timeout": 60}, 200, {**scratch, "timeout": 60}),
            *more,
            declared={"configs": "/configs/{name}"},
        )
        mock.seed(Address.parse("configs/billing"), {"owner": "ops"})
        return mock

    def test_ordinary_edits_are_answered(self):
        mock, billing = self.mock(), {"name": "billing", "owner": "ops", "timeout": 30}

        assert send(mock, "GET /configs") == (200, [billing])
        assert send(mock, "GET /configs/search") == (404, {"error": "search?"})
        assert send(mock, "PATCH /configs/search", {"timeout": 1})[0] == 404
        assert send(mock, "PATCH /configs/billing", {"timeuot": 9})[1] == {**billing, "timeuot": 9}

    def test_an_unknown_field_is_dropped_if_the_service_drops_it(self):
        reply = {"name": "scratch", "timeout": 60}
        mock = self.mock(seen("PATCH /configs/scratch", {"colour": "red"}, 200, reply))

        assert "timeuot" not in send(mock, "PATCH /configs/billing", {"timeuot": 9})[1]

    def test_an_unknown_field_is_rejected_if_the_service_rejects_it(self):
        mock = self.mock(seen("PATCH /configs/scratch", {"colour": 1}, 400, {"unknown": "colour"}))

        assert send(mock, "PATCH /configs/billing", {"timeuot": 9}) == (400, {"unknown": "timeuot"})


def test_numbers_count_on_though_the_evidence_skips_one():
    mock = learned(*team(1, "Ops"), *team(2, "Web"), *team(4, "Data"))

    made = [send(mock, "POST /teams", {"name": name})[1]["id"] for name in ("A", "B")]

    assert made == [1, 2]
