"""Conventions that the learner must find in a simulated service that speaks them."""

import importlib
import json
import re
from dataclasses import replace

import pytest

from replayeval.core.http import Request
from replayeval.learning.files.har import read_har
from replayeval.learning.learner import learn
from replayeval.service.description import ServiceDescription
from replayeval.service.formats import at_position, position_of
from replayeval.service.mock import Mock
from tests.support.shared import ROOT

PROJECT = {"name": "Web-Shop", "owner": "eli"}
FLAG = {"name": "tour", "owner": "fay", "project_id": 1}


@pytest.fixture
def learned(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks" / "fidelity")
    names = ("dialects", "later_dialects", "histories")
    dialects, later, histories = map(importlib.import_module, names)

    def sender(dialect):
        histories.record((dialects.DIALECTS | later.DIALECTS)[dialect](), tmp_path)
        found = {}
        for path in tmp_path.glob("learn/*.har"):
            path.write_text(path.read_text().replace(dialects.BASE, "http://service.invalid"))
            found[path.name] = [relative(each) for each in read_har(path)]
        mock = Mock(ServiceDescription.model_validate(learn(found, ServiceDescription()).settings))

        def send(line, body=None):
            request = Request.of_json(*line.split(), body) if body else Request(*line.split())
            response = mock.answer(request).response
            send.invented = response.headers.get("replayeval-invented")
            return response.status, json.loads(response.body or "null")

        return send

    return sender


def relative(exchange):
    url = exchange.request.url.removeprefix("http://service.invalid")
    return replace(exchange, request=replace(exchange.request, url=url))


@pytest.mark.parametrize("dialect", ["embedding", "expanding"])
def test_an_embedded_parent_is_shown_as_it_is_now(learned, dialect):
    send = learned(dialect)
    send("POST /api/projects", PROJECT)
    send("POST /api/flags", FLAG)
    send("PATCH /api/projects/1", {"owner": "gus"})

    flag = send("GET /api/flags/1")[1]

    assert (flag["owner"], flag["project"]["owner"]) == ("fay", "gus")


def test_a_count_follows_the_children(learned):
    send = learned("counting")
    counts = [send("POST /api/projects", PROJECT)[1]["flag_count"]]
    for change in (("POST /api/flags", FLAG), ("DELETE /api/flags/1",)):
        send(*change)
        counts.append(send("GET /api/projects")[1][0]["flag_count"])

    assert counts == [0, 1, 0]


def test_a_parent_shows_some_fields_of_its_children(learned):
    send = learned("children")
    send("POST /api/projects", PROJECT)
    send("POST /api/flags", FLAG)

    assert send("GET /api/projects/1")[1]["flags"] == [{"id": 1, "name": "tour"}]


def test_a_number_that_starts_anew_for_each_project_is_not_taken_for_a_sequence(learned):
    send = learned("numbered")
    send("POST /api/projects", PROJECT)

    assert send("POST /api/flags", FLAG)[0] == 201
    assert send.invented == "/number"


def test_an_id_at_the_end_of_a_resource_name(learned):
    send = learned("resourcenames")

    assert send("POST /api/projects", PROJECT)[1]["path"] == "projects/1"


def test_a_text_that_is_shown_as_an_object(learned):
    send = learned("reshaping")

    assert send("POST /api/projects", PROJECT)[1]["owner"]["login"] == "eli"


def test_an_unexplained_field_is_named_in_the_answers_that_show_it(learned):
    send = learned("unexplained")

    assert send("POST /api/projects", PROJECT)[0] == 201
    assert send("GET /api/projects")[1][0]["name"] == "Web-Shop"
    assert send.invented is None
    assert isinstance(send("GET /api/projects/1")[1]["shard"], str)
    assert send.invented == "/shard"


def test_made_up_values_keep_their_form(learned):
    send = learned("hashing")
    first, second = (send("POST /api/projects", {**PROJECT, "name": n})[1] for n in "ab")

    assert re.fullmatch(r"sha256:[0-9a-f]{64}", first["checksum"])
    assert re.fullmatch(r"https://img\.test/[0-9a-f]{32}\?d=identicon", first["avatar"])
    assert first["secret"] != second["secret"]


def test_paths_with_a_suffix(learned):
    send = learned("suffixed")
    send("POST /api/projects.json", {"project": PROJECT})

    assert send("GET /api/projects/1.json")[1]["project"]["owner"] == "eli"


def test_an_array_of_one_is_an_item_and_a_longer_one_is_refused(learned):
    send = learned("byquery")

    assert send("POST /api/projects", [PROJECT, PROJECT])[0] == 501
    assert send("POST /api/projects", [PROJECT])[0] == 201
    assert send("PATCH /api/projects?id=eq.1", {"owner": "gus"})[1][0]["owner"] == "gus"


def test_a_failure_with_status_200_is_no_item(learned):
    send = learned("alwaysok")

    assert send("POST /api/projects", PROJECT)[1]["data"]["id"] == 1
    assert send("GET /api/projects/1")[1]["success"] is True
    assert send("GET /api/projects/7")[1]["success"] is False


@pytest.mark.parametrize(
    "time",
    [
        *("2025-03-01", "2025/03/01 10:20:30 +0000", "Sat, 01 Mar 2025 10:20:30 GMT"),
        *("20250301T102030Z", "01.03.2025 10:20:30", "2025-03-01T10:20"),
    ],
)
def test_a_time_is_written_as_it_was_read(time):
    assert at_position(time, position_of(time)) == time
