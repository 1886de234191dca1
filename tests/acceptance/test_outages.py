"""`record` on a service or a disk that gives out in mid-case."""

import errno
import os

import pytest

from example.scripted_model import Call
from tests.support.model import in_turn
from tests.support.projects import CONFIGURE, rest_suite


@pytest.fixture
def project(rest_project, model_server):
    model_server.script = in_turn(Call("configure", {"name": "billing", "timeout": 60}), "Done.")
    rest_project.write("replayeval.yaml", rest_suite(CONFIGURE, service={"timeout": 2}))
    return rest_project


@pytest.mark.parametrize(("effect", "applied"), [("drop", True), (500, True), (429, False)])
def test_seeding_and_undo_get_past_trouble(project, rest, effect, applied):
    for pattern in ("POST /configs", "GET /configs/billing", "DELETE /configs/billing"):
        rest.fail(pattern, effect, applied=applied)
    assert project.record().code == 0
    assert not any(fault.times for fault in rest.faults)
    assert rest.items == {}
    assert project.run().code == 0


@pytest.mark.parametrize("effect", ["drop", 500, 2.2], ids=["drop", "500", "timeout"])
def test_a_write_whose_answer_is_lost_is_replayed_with_its_effect(project, rest, effect):
    rest.fail("PATCH /configs/billing", effect, applied=True)
    assert project.record().code == 0
    assert rest.items == {}
    assert project.run().cases["configure"]["runs"][0]["after"]["configs/billing"]["timeout"] == 60


def test_a_full_disk_stops_the_command_and_leaves_nothing(project, rest, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    rest.fail("PATCH /configs/billing", lambda: monkeypatch.setattr(os, "fsync", full))
    outcome = project.cli("record", env=project.live)
    assert (outcome.code, "No space left on device" in outcome.output) == (2, True)
    assert rest.items == {}
    assert not [name for name in project.files() if name.startswith("cassettes")]
