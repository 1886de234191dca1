"""Files as each released format wrote them keep opening. Never record or edit them again.

The cassettes were recorded against Kinto and a scripted model.
"""

import shutil
from pathlib import Path

import pytest

from replayeval import MockService


@pytest.fixture(params=sorted(Path(__file__).parent.glob("[0-9]*")), ids=lambda path: path.name)
def stored(request, workspace):
    shutil.copytree(request.param, workspace.path, dirs_exist_ok=True)
    return workspace


def test_the_suite_replays_from_its_recorded_answers(stored):
    outcome = stored.run()
    assert outcome.verdicts == {"create-route": "pass"}, outcome
    turns = outcome.cases["create-route"]["runs"][0]["turns"]
    requests = [made for turn in turns for call in turn["tool_calls"] for made in call["requests"]]
    assert [request["source"] for request in requests] == ["recorded", "recorded"]


def test_the_service_file_still_answers(stored):
    path = stored.path / "cassettes/config-agent/_services/kinto.yaml"
    client = MockService(path, given={"configs/a": {"timeout": 1}}).client()
    assert client.get("/collections/configs/records/a").json()["data"]["timeout"] == 1
    assert client.get("/collections/configs/records/b").json()["errno"] == 110


def test_the_result_is_redrawn(stored):
    outcome = stored.cli("report", "result.json", "--html", "page.html")
    assert outcome.code == 0
    assert "The route checkout now uses billing." in stored.read("page.html")
