"""A correct agent records and replays on a service that finishes its work after answering."""

import pytest

from example.scripted_model import Call
from replayeval.live import undo, wire
from tests.support.model import in_turn
from tests.support.projects import CONFIGURE, rest_suite

PATCH = 'return request("PATCH", f"/configs/{name}", {"timeout": timeout})'
WRITE = PATCH.removeprefix("return ")
POLL = 'while get(name)["body"]["status"] != "ready": pass'
READY = {"configs/billing": {"timeout": 60, "status": "ready"}}


class Slow:
    """Writes to `billing` are finished by the time that it has been read a few more times."""

    def __init__(self, rest):
        self._rest, self._answer = rest, rest.answer
        self._steps = []
        rest.defaults = {"configs": {"timeout": 30, "status": "ready"}}
        rest.answer = self.answer

    def answer(self, method, target, body):
        item = self._rest.items.get("/configs/billing")
        if target == "/job":
            self._advance()
            return 200, {"done": not self._steps}
        if method == "GET" and target == "/configs/billing":
            self._advance()
        if method == "PATCH" and target == "/configs/billing":
            item["status"] = "updating"
            self._steps = [{}, {}, {}, {**body, "status": "ready"}]
            return 202, {}
        status, *rest = self._answer(method, target, body)
        if status == 201 and item is None and body.get("name") == "billing":
            self._rest.items["/configs/billing"] |= {"status": "pending", "url": None}
            self._steps = [{}, {}, {}, {"status": "ready", "url": "https://billing.example"}]
        return status, *rest

    def _advance(self):
        if self._steps and (item := self._rest.items.get("/configs/billing")):
            item |= self._steps.pop(0)


@pytest.fixture
def project(rest_project, rest, model_server, monkeypatch):
    monkeypatch.setattr(undo, "LATE_WRITE_SECONDS", 0.01)
    monkeypatch.setattr(wire, "LONGEST_PAUSE", 0.001)
    Slow(rest)
    model_server.script = in_turn(Call("configure", {"name": "billing", "timeout": 60}), "Done.")
    return rest_project


def assert_records_and_replays(project, rest, case, *lines, **service):
    project.write("replayeval.yaml", rest_suite(case, service=service))
    project.edit("tools.py", PATCH, "\n    ".join([*lines, 'return "ok"']))
    before = rest.snapshot()
    for outcome in (project.record(), project.run()):
        assert outcome.code == 0, outcome.output
    assert rest.snapshot() == before


WAITS = {
    "the item": POLL,
    "the list": 'while request("GET", "/configs")["body"][0]["status"] != "ready": pass',
    "a job": 'while not request("GET", "/job")["body"]["done"]: pass',
}


@pytest.mark.parametrize("wait", [*WAITS.values(), "pass"], ids=[*WAITS, "nothing"])
def test_an_update_that_is_accepted_for_later(project, rest, wait):
    assert_records_and_replays(project, rest, CONFIGURE, WRITE, wait)


@pytest.mark.parametrize("wait", [POLL, WAITS["a job"]], ids=["the item", "a job"])
def test_a_new_item_that_settles(project, rest, wait):
    case = {**CONFIGURE, "given": {}, "expect": {"state": READY}}
    create = 'request("POST", "/configs", {"name": name, "timeout": timeout})'
    assert_records_and_replays(project, rest, case, create, wait)


def test_a_service_that_accepts_every_write_for_later(project, rest):
    at_once, waiting = type(rest).answer, []

    def answer(method, target, body):
        if method != "GET":
            waiting.extend([None, None, (method, target, body)])
            return 202, {}
        if waiting and (write := waiting.pop(0)):
            at_once(rest, *write)
        return at_once(rest, method, target, body)

    rest.answer = answer
    generated = {"updated_at": "time"}
    assert_records_and_replays(project, rest, CONFIGURE, WRITE, generated=generated)


def test_a_loan_is_put_back_and_given_time_to_settle(project, rest):
    rest.add("/configs", name="billing", timeout=30, owner="ops")
    assert_records_and_replays(project, rest, CONFIGURE, WRITE, POLL, borrow=["configs/billing"])


def test_a_tool_that_stops_short_of_the_write_does_not_pass(project, rest):
    assert_records_and_replays(project, rest, CONFIGURE, WRITE, POLL)
    project.edit("tools.py", f"{WRITE}\n", "\n")
    assert project.run().code != 0
