"""What the mock does where the evidence runs out: stand-ins, unfamiliar values, and searches."""

import hashlib

import pytest

from replayeval.core.jsontext import loads
from replayeval.service.state import Address
from tests.learning.test_learner import REFUSED, learned, request, seen, send


def invented(mock, line, body=None):
    response = mock.answer(request(line, body)).response
    return loads(response.body), response.headers.get("replayeval-invented")


def history(shown, sent=lambda name: {}, names=("alpha", "bravo", "charlie")):
    """Return creates, reads and a list. `shown` gives what the service makes of a name."""
    exchanges, items = [], []
    for number, name in enumerate(names, 1):
        items.append({"id": number, "name": name, **sent(name), **shown(name)})
        exchanges.append(seen("POST /apps", {"name": name, **sent(name)}, 201, items[-1]))
        exchanges.append(seen(f"GET /apps/{number}", None, 200, items[-1]))
    return [*exchanges, seen("GET /apps", None, 200, {"items": items})]


def checksum(name):
    return {"checksum": hashlib.sha1(name.encode()).hexdigest()}


@pytest.mark.parametrize("declared", [None, {"apps": {"path": "/apps/{id}", "key": "name"}}])
def test_a_checksum_is_a_stand_in_wherever_it_is_shown(declared):
    mock = learned(*history(checksum), declared=declared)

    made, named = invented(mock, "POST /apps", {"name": "delta"})

    assert (named, len(made["checksum"])) == ("/checksum", 40)
    assert invented(mock, "GET /apps") == ({"items": [made]}, "/items/*/checksum")
    assert mock.stand_ins() == {Address.parse("apps/delta"): {"checksum"}}


def test_a_recorded_value_is_no_stand_in_until_the_item_is_written():
    renamed = {"id": 1, "name": "omega", **checksum("omega")}
    mock = learned(*history(checksum), seen("PATCH /apps/1", {"name": "omega"}, 200, renamed))
    mock.apply({Address.parse("apps/real"): {"id": 7, "name": "real", **checksum("real")}})

    assert invented(mock, "GET /apps/7")[1] is None
    assert invented(mock, "PATCH /apps/7", {"name": "other"})[1] == "/checksum"


def test_a_field_that_the_service_reshapes_is_a_stand_in_only_when_it_is_given():
    exchanges = history(lambda name: {"every": len(name) * 60}, lambda name: {"every": f"{name}m"})
    plain = {"id": 4, "name": "delta"}
    mock = learned(*exchanges, seen("POST /apps", {"name": "delta"}, 201, plain))

    assert invented(mock, "POST /apps", {"name": "a", "every": "5m"})[1] == "/every"
    assert invented(mock, "POST /apps", {"name": "b"})[1] is None


def test_only_the_part_of_a_row_that_varies_is_a_stand_in():
    mock = learned(*history(lambda name: {"owners": [{"by": "api", "of": {name[::-1]: {}}}]}))

    made, named = invented(mock, "POST /apps", {"name": "delta"})

    assert (made["owners"][0]["by"], named) == ("api", "/owners/*/of")


def test_a_list_is_not_filtered_by_a_stand_in():
    exchanges = history(checksum)
    first = loads(exchanges[0].response.body)
    filtered = seen(f"GET /apps?checksum={first['checksum']}", None, 200, {"items": [first]})
    mock = learned(*exchanges, filtered)
    made = send(mock, "POST /apps", {"name": "delta"})[1]

    status, refusal = send(mock, f"GET /apps?checksum={made['checksum']}")

    assert status == REFUSED
    assert "depends on checksum" in refusal["reason"]


def test_defaults_inside_a_list():
    mock = learned(
        *history(
            lambda name: {"ports": [{"port": len(name), "protocol": "TCP"}]},
            lambda name: {"ports": [{"port": len(name)}]},
        )
    )
    ports = [{"port": 80}, {"port": 53, "protocol": "UDP"}]

    made, named = invented(mock, "POST /apps", {"name": "delta", "ports": ports})

    assert (made["ports"], named) == ([{"port": 80, "protocol": "TCP"}, ports[1]], None)


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"timeout": 45}, 201),
        *(({"timeout": odd}, REFUSED) for odd in (-1, 0, 1.5, 9000, "45", None)),
        *(({"name": odd}, REFUSED) for odd in ("Bad Name!", "", "x" * 300)),
    ],
)
def test_a_value_of_a_sort_that_a_field_never_held_is_unknown(fields, status):
    mock = learned(*history(lambda name: {}, lambda name: {"timeout": len(name) * 10}))

    assert send(mock, "POST /apps", {"name": "delta", "timeout": 30, **fields})[0] == status


def test_a_value_that_the_service_altered_costs_only_values_of_its_sort():
    exchanges = history(lambda name: {}, lambda name: {"timeout": len(name) * 10})
    clamped = {"id": 4, "name": "delta", "timeout": 0}
    mock = learned(*exchanges, seen("POST /apps", {"name": "delta", "timeout": -1}, 201, clamped))

    assert invented(mock, "POST /apps", {"name": "a", "timeout": 45})[1] is None
    assert send(mock, "POST /apps", {"name": "b", "timeout": -5})[0] == REFUSED


def test_uniqueness_over_several_fields():
    records = [{"type": t, "host": h, "to": to} for t in "AB" for h in "xy" for to in "pq"]
    mock = learned(
        *(seen("POST /records", r, 201, {"id": n, **r}) for n, r in enumerate(records, 1)),
        seen("GET /records/1", None, 200, {"id": 1, **records[0]}),
        seen("POST /records", records[0], 400, {"message": "It is there already"}),
    )

    statuses = [send(mock, "POST /records", record)[0] for record in (*records[:2], records[1])]

    assert statuses == [201, 201, 400]


def test_a_post_that_lists_is_a_read():
    exchanges = history(lambda name: {})
    items = loads(exchanges[-1].response.body)["items"]
    mock = learned(
        *exchanges[:-1],
        seen("POST /apps/search", {}, 200, items),
        seen("POST /apps/search", {"where": {"name": "bravo"}}, 200, items[1:2]),
    )
    for name in ("delta", "echo"):
        send(mock, "POST /apps", {"name": name})

    found = send(mock, "POST /apps/search", {"where": {"name": "echo"}})

    assert found == (200, [{"id": 2, "name": "echo"}])
    assert send(mock, "POST /apps/search", {"where": {"name": {"$gt": "d"}}})[0] == REFUSED
    assert len(mock.snapshot()) == 2


def test_collections_that_look_alike_are_kinds_of_their_own():
    exchanges = []
    for number, kind in enumerate(("groups", "folders", "networks"), 1):
        item = {"id": number * 100, "name": kind.title()}
        exchanges.append(seen(f"POST /{kind}", {"name": item["name"]}, 201, item))
        exchanges.append(seen(f"DELETE /{kind}/{item['id']}", None, 204))

    assert learned(*exchanges).world.kinds.keys() == {"groups", "folders", "networks"}


def test_what_the_service_was_seen_to_make_of_a_value_is_no_stand_in():
    exchanges = history(lambda name: {"colour": "teal"}, lambda name: {"colour": "#00aabb"})
    mock = learned(*exchanges)

    made, named = invented(mock, "POST /apps", {"name": "a", "colour": "#00aabb"})

    assert (made["colour"], named) == ("teal", None)
    assert invented(mock, "POST /apps", {"name": "b", "colour": "#112233"})[1] == "/colour"


def test_a_null_that_a_create_turns_into_a_default_costs_no_other_value():
    exchanges = history(lambda name: {}, lambda name: {"note": name})
    first = loads(exchanges[0].response.body)
    mock = learned(
        *exchanges,
        seen("POST /apps", {"name": "d", "note": None}, 201, {"id": 4, "name": "d", "note": ""}),
        seen("PATCH /apps/1", {"note": None}, 200, first),
    )

    assert invented(mock, "POST /apps", {"name": "a", "note": "new"})[1] is None
    assert send(mock, "POST /apps", {"name": "b", "note": None})[0] == REFUSED


def test_one_name_that_is_turned_down_leaves_the_plain_ones_free():
    rejection = seen("POST /apps", {"name": "a_b"}, 422, {"name": "has a wrong form"})
    mock = learned(*history(lambda name: {}), rejection)

    statuses = [send(mock, "POST /apps", {"name": name})[0] for name in ("new-1", "c_d", "Upper")]

    assert statuses == [201, 422, REFUSED]


def test_a_field_that_cannot_be_patched_costs_only_the_patches_that_give_it():
    exchanges = history(lambda name: {}, lambda name: {"type": "web", "size": 5})
    resized = {**loads(exchanges[0].response.body), "size": 6}
    mock = learned(
        *exchanges,
        seen("PATCH /apps/1", {"size": 6}, 200, resized),
        *[seen("PATCH /apps/1", {"type": "web"}, 422, {"error": "not permitted"})] * 3,
    )
    send(mock, "POST /apps", {"name": "a", "type": "web", "size": 5})

    assert send(mock, "PATCH /apps/1", {"size": 9})[0] == 200
    assert send(mock, "PATCH /apps/1", {"type": "job"})[0] == REFUSED


def test_a_stand_in_follows_the_optional_field_that_it_went_with():
    def sent(name):
        return {"limit": len(name)} if name < "d" else {}

    names = ("alpha", "bravo", "delta", "echo", "golf")
    mock = learned(*history(lambda name: {"used": 0 if sent(name) else None}, sent, names))

    limited = invented(mock, "POST /apps", {"name": "a", "limit": 3})
    unlimited = invented(mock, "POST /apps", {"name": "b"})

    assert [(made["used"], named) for made, named in (limited, unlimited)] == [
        (0, "/used"),
        (None, "/used"),
    ]


def test_an_id_that_is_turned_down_is_no_example_of_a_missing_item():
    mock = learned(
        *history(lambda name: {}),
        seen("DELETE /apps/9", None, 404, {"error": "no such app"}),
        seen("DELETE /apps/a%20b", None, 400, {"error": "not an id"}),
    )

    assert send(mock, "DELETE /apps/8") == (404, {"error": "no such app"})


def test_a_method_that_is_not_offered_borrows_no_answer_for_a_missing_item():
    mock = learned(
        *history(lambda name: {}),
        seen("GET /apps/9", None, 404, {"error": "no such app"}),
        seen("PATCH /apps/1", {"name": "delta"}, 405, {"error": "method not allowed"}),
    )

    assert send(mock, "PATCH /apps/8", {"name": "delta"})[0] == REFUSED


def test_a_field_that_only_updates_set_is_real_until_one():
    edited = {"id": 1, "name": "omega", "editor": "admin"}
    patch = seen("PATCH /apps/1", {"name": "omega"}, 200, edited)
    mock = learned(*history(lambda name: {"editor": None}), patch)

    made, named = invented(mock, "POST /apps", {"name": "delta"})

    assert (made["editor"], named) == (None, None)
    assert invented(mock, "PATCH /apps/1", {"name": "omega"}) == (edited, "/editor")


def test_a_stand_in_follows_the_rule_that_most_items_keep():
    def link(name):
        return {"link": "/?draft" if name == "echo" else f"/apps/{name}.html"}

    mock = learned(*history(link, names=("alpha", "bravo", "charlie", "delta", "echo")))

    made, named = invented(mock, "POST /apps", {"name": "golf"})

    assert (made["link"], named) == ("/apps/golf.html", "/link")


def test_a_slug_inside_a_link():
    slugs = {"Night Shift!": "night-shift", "a_b": "a_b", "Web": "web"}
    mock = learned(*history(lambda name: {"link": f"/tag/{slugs[name]}/"}, names=slugs))

    made, named = invented(mock, "POST /apps", {"name": "Day_2 Shift"})

    assert (made["link"], named) == ("/tag/day_2-shift/", None)


def test_an_id_that_two_items_share_is_no_id_of_their_own():
    def zone(name):
        return {"zone_id": hashlib.md5(str(len(name)).encode()).hexdigest()}

    mock = learned(*history(zone))

    assert invented(mock, "POST /apps", {"name": "delta"})[1] == "/zone_id"


def test_a_whole_number_comes_back_as_the_float_that_the_service_makes_of_it():
    mock = learned(
        *history(lambda name: {"ttl": float(len(name))}, lambda name: {"ttl": len(name)})
    )

    answer = mock.answer(request("POST /apps", {"name": "delta", "ttl": 9}))

    assert b'"ttl":9.0' in answer.response.body


def test_ids_beside_the_rows_follow_them():
    exchanges = history(lambda name: {})
    rows = loads(exchanges.pop().response.body)["items"]
    mock = learned(*exchanges, seen("GET /apps", None, 200, {"ids": [1, 2, 3], "result": rows}))

    made = send(mock, "POST /apps", {"name": "delta"})[1]

    assert send(mock, "GET /apps") == (200, {"ids": [made["id"]], "result": [made]})


def test_a_204_for_an_unseen_item_does_not_show_that_the_service_had_others():
    mock = learned(seen("PATCH /apps/900", {"name": "x"}, 204), *history(lambda name: {}))

    assert send(mock, "POST /apps", {"name": "delta"})[1]["id"] == 1
