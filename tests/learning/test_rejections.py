"""Rejections whose cause or wording is easy to misread."""

import uuid

import pytest

from tests.learning.test_learner import REFUSED, learned, seen, send, team
from tests.learning.test_unexplained import invented

CONFIGS = {"configs": "/configs/{name}"}
TEAMS = [*team(1, "Ops"), *team(2, "Web"), *team(3, "Data")]


def config(name, ttl, shows_name=True):
    """Return the exchanges that miss a config, create it by PUT, and read it."""
    shown = {"name": name, "ttl": ttl} if shows_name else {"ttl": ttl}
    return [
        missing(name),
        seen(f"PUT /configs/{name}", {"ttl": ttl}, 201),
        seen(f"GET /configs/{name}", None, 200, shown),
    ]


def missing(name):
    return seen(f"GET /configs/{name}", None, 404, {"error": "not found"})


def rejected(name, ttl, words):
    return [missing(name), seen(f"PUT /configs/{name}", {"ttl": ttl}, 400, {"error": words})]


def test_an_odd_id_that_was_only_missed_is_not_created():
    mock = learned(*config("billing", 30), *config("search", 5), missing("a!"), declared=CONFIGS)

    assert send(mock, "GET /configs/b!")[0] == 404
    assert send(mock, "PUT /configs/b!", {"ttl": 30})[0] == REFUSED
    assert send(mock, "PUT /configs/plain", {"ttl": 30})[0] == 201


@pytest.mark.parametrize("shows_name", [True, False])
def test_an_id_in_the_path_may_be_why_a_create_fails(shows_name):
    made = [*config("billing", 30, shows_name), *config("search", 5, shows_name)]
    mock = learned(*made, *rejected("bad!", 30, "bad! will not do"), declared=CONFIGS)

    assert send(mock, "PUT /configs/worse!", {"ttl": 5}) == (400, {"error": "worse! will not do"})
    assert send(mock, "PUT /configs/plain", {"ttl": 5})[0] == 201


def test_a_negative_number_is_at_fault_where_zero_is_taken():
    made = [*config("billing", 30), *config("search", 0)]
    mock = learned(*made, *rejected("alpha", -1, "-1 is out of range"), declared=CONFIGS)

    assert send(mock, "PUT /configs/bravo", {"ttl": -7}) == (400, {"error": "-7 is out of range"})


def test_an_error_whose_words_no_rule_gives_is_refused():
    made = [*config("billing", 30), *config("search", 5)]
    errors = [*rejected("a!", 5, "no marks, please"), *rejected("a%20b", 5, "one word, please")]
    mock = learned(*made, *errors, declared=CONFIGS)

    assert send(mock, "PUT /configs/b%20c", {"ttl": 5})[0] == REFUSED


def clash(name, words):
    return seen("POST /teams", {"name": name}, 409, {"status": 409, "error": words})


@pytest.mark.parametrize("names", [["Web"], ["Web", "Ops"]])
def test_an_error_that_quotes_an_unknown_id_is_labelled(names):
    ids = (uuid.uuid5(uuid.NAMESPACE_DNS, name).hex for name in names)
    mock = learned(*TEAMS, *(clash(name, f"{name} is taken, id {next(ids)}.") for name in names))
    send(mock, "POST /teams", {"name": "Mobile"})

    body, named = invented(mock, "POST /teams", {"name": "Mobile"})

    assert named == "/error"
    assert body["error"].startswith("Mobile is taken, id ")


def test_an_error_quotes_the_id_of_the_item_in_the_way():
    mock = learned(*TEAMS, clash("Web", "taken by the team with id 2"))
    send(mock, "POST /teams", {"name": "Mobile"})

    body, named = invented(mock, "POST /teams", {"name": "Mobile"})

    assert (body["error"], named) == ("taken by the team with id 1", None)


def test_an_error_that_quotes_a_scratch_item_is_refused():
    mock = learned(*TEAMS, clash("Web", "taken in replayeval-0a1b2c3d"))
    send(mock, "POST /teams", {"name": "Mobile"})

    assert send(mock, "POST /teams", {"name": "Mobile"})[0] == REFUSED


def test_a_patch_in_the_wrong_notation_blames_no_field():
    bodies = [{"ttl": -1}, {"ttl": 6}, {"ttl": 7}, {}]
    patches = [seen("PATCH /configs/search", body, 400, {"error": "no ops"}) for body in bodies]
    mock = learned(*config("billing", 30), *config("search", 5), *patches, declared=CONFIGS)

    assert send(mock, "PUT /configs/alpha", {"ttl": -1})[0] == REFUSED


def test_an_odd_value_is_not_blamed_for_what_a_usual_one_got_too():
    updates = [
        seen("PUT /configs/search", {"name": "search", "ttl": 6}, 200),
        seen("PUT /configs/search", {"ttl": 30}, 400, {"error": "empty id"}),
        seen("PUT /configs/search", {"ttl": -1}, 400, {"error": "empty id"}),
    ]
    mock = learned(*config("billing", 30), *config("search", 5), *updates, declared=CONFIGS)

    assert send(mock, "PUT /configs/alpha", {"ttl": -1})[0] == REFUSED


def test_a_name_without_the_usual_ending_says_nothing_of_its_characters():
    made = [*config("billing.", 30), *config("search.", 5)]
    mock = learned(*made, *rejected("a!", 5, "no final dot"), declared=CONFIGS)

    assert send(mock, "PUT /configs/b!.", {"ttl": 5})[0] == REFUSED
    assert send(mock, "PUT /configs/plain", {"ttl": 5})[0] == REFUSED
    assert send(mock, "PUT /configs/plain.", {"ttl": 5})[0] == 201


def test_an_error_with_a_new_code_each_time_is_still_one_error():
    codes = {"Web": "kqzhwmrt", "Ops": "Bvnxpelu", "Data": "ggyTdwoa"}
    mock = learned(*TEAMS, *(clash(name, f"taken, see log {codes[name]}") for name in codes))
    send(mock, "POST /teams", {"name": "Mobile"})

    status, body = send(mock, "POST /teams", {"name": "Mobile"})

    assert (status, body["error"][:-8]) == (409, "taken, see log ")


def test_that_empty_text_is_rejected_leaves_short_text_alone():
    mock = learned(*TEAMS, seen("POST /teams", {"name": ""}, 400, {"error": "name is empty"}))

    assert send(mock, "POST /teams", {"name": "Q"})[0] == 201
    assert send(mock, "POST /teams", {"name": ""})[0] == 400


def test_an_error_that_lists_other_items_is_refused():
    ids = ",".join(str(uuid.uuid5(uuid.NAMESPACE_DNS, name)) for name in "abc")
    mock = learned(*TEAMS, clash("Web", f"taken by {ids}"))
    send(mock, "POST /teams", {"name": "Mobile"})

    assert send(mock, "POST /teams", {"name": "Mobile"})[0] == REFUSED
