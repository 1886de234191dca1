"""Whatever its quirks, `record` leaves a service as it was, or exits 4 and names what differs."""

import copy
import json
import os
from dataclasses import dataclass, field
from random import Random

import pytest

from tests.support.rest import RestService

AGENT = """
import json, os, httpx

def run(messages):
    with httpx.Client(base_url=os.environ["CONFIG_URL"], follow_redirects=True) as client:
        for method, path, body in json.loads(messages[-1]["content"]):
            client.request(method, path, json=body)
    return "Done."
"""
QUIRKS = ("one_default", "drafts", "renames", "lag", "expiry", "counts", "hidden_drafts")


@dataclass
class QuirkyService(RestService):
    quirks: frozenset = frozenset()
    lagging_reads: int = 0
    """How many reads after a write still show what was there before it."""
    writes_until_expiry: int = 0
    _stale: dict = field(default_factory=dict)
    _stale_reads: int = 0

    def answer(self, method, target, body):
        with self._lock:
            if "expiry" in self.quirks and self.writes_until_expiry <= 0:
                return 404, {"error": "not found"}
            if method == "GET":
                return self._read(target)
            self.writes_until_expiry -= 1
            earlier = copy.deepcopy(self.items)
            answer = self._write(method, target, body)
            if "lag" in self.quirks and answer[0] < 300:
                self._stale, self._stale_reads = earlier, self.lagging_reads
            return answer

    def _read(self, target):
        if not self._stale_reads:
            return super().answer("GET", target, {})
        self._stale_reads -= 1
        current, self.items = self.items, self._stale
        try:
            return super().answer("GET", target, {})
        finally:
            self.items = current

    def _write(self, method, target, body):
        if "renames" in self.quirks and "new_name" in body:
            body = {"name": body["new_name"]}
        answer = super().answer(method, target, body)
        if answer[0] >= 300 or method == "DELETE" or "name" not in answer[1]:
            return answer
        name = answer[1]["name"]
        if "one_default" in self.quirks and body.get("default"):
            for item in self.items.values():
                item["default"] = item["name"] == name
        if "drafts" in self.quirks and method == "POST" and "replayeval" not in name:
            self.add("/configs", name=f"{name}-draft")
        if "hidden_drafts" in self.quirks and method == "POST":
            self.add("/routes", name=f"for-{name}", weight=1)
        if "counts" in self.quirks and "/configs/totals" in self.items:
            self.items["/configs/totals"]["writes"] += 1
        return answer


def random_requests(random):
    def one():
        name = random.choice(["billing", "lent", "fresh"])
        fields = random.choice(
            [{"timeout": 7}, {"default": True}, {"new_name": "moved"}, {"retry_count": 9}]
        )
        return random.choice(
            [
                ["PATCH", f"/configs/{name}", fields],
                ["PUT", f"/configs/{name}", fields],
                ["POST", "/configs", {"name": name, **fields}],
                ["DELETE", f"/configs/{name}", {}],
            ]
        )

    return [one() for _ in range(random.randint(1, 4))]


def recorded(workspace, service, requests, **settings):
    workspace.live = {"CONFIG_URL": service.url}
    workspace.write("agent.py", AGENT)
    resources = {
        "configs": "/configs/{name}",
        "routes": {"path": "/routes/{id}", "key": "name", "example": {"weight": 1}},
    }
    config = {"url": "${CONFIG_URL}", "resources": resources, "borrow": ["configs/lent"]}
    case = {"name": "it", "given": {"configs/billing": "exists"}, "user": json.dumps(requests)}
    case["expect"] = {"reply": {"$contains": "Done"}}
    suite = {"name": "quirks", "agent": "agent.py:run", "cases": [case]}
    workspace.write("replayeval.yaml", {**suite, "services": {"config": config | settings}})
    return workspace.record()


def staging(quirks=(), **habits):
    service = QuirkyService(quirks=frozenset(quirks), **habits)
    service.defaults = {"configs": {"timeout": 30, "retry_count": 3}}
    return service


def fill(service):
    service.add("/configs", name="prod", default=True)
    service.add("/configs", name="lent", retry_count=5, modified_by="ana")
    service.add("/configs", name="totals", writes=0)
    service.add("/routes", name="theirs", weight=1)
    return service.snapshot()


def differing(before, after):
    names = {path: item["name"] for path, item in (before | after).items()}
    return {name for path, name in names.items() if before.get(path) != after.get(path)}


@pytest.mark.parametrize("seed", range(int(os.environ.get("REPLAYEVAL_FUZZ", 24))))
def test_a_service_is_left_as_it_was_or_the_difference_is_named(workspace, seed):
    random = Random(seed)
    habits = {"lagging_reads": random.randint(1, 6), "writes_until_expiry": random.randint(1, 14)}
    with staging(random.sample(QUIRKS, random.randint(1, 2)), **habits) as service:
        before = fill(service)
        outcome = recorded(workspace, service, random_requests(random))
        left = differing(before, service.snapshot())
    if left:
        assert outcome.code == 4, (left, outcome)
        # Once nothing can be read, all that can be named is the list that was lost.
        is_blind = "can no longer be listed" in outcome.output
        assert is_blind or all(name in outcome.output for name in left), (left, outcome)


@pytest.mark.parametrize("lagging_reads", [0, 1, 5])
@pytest.mark.parametrize(
    "write",
    [
        ["PATCH", "/configs/lent", {"note": "new"}],
        ["PUT", "/configs/lent", {}],
        ["DELETE", "/configs/lent", {}],
    ],
    ids=lambda write: write[0],
)
def test_a_loan_is_put_back_exactly(workspace, write, lagging_reads):
    """Its `retry_count` and `modified_by` are settings, although they look like stamps."""
    with staging(["lag"], lagging_reads=lagging_reads) as service:
        before = fill(service)
        outcome = recorded(workspace, service, [write])
        assert service.snapshot() == before, outcome
    assert outcome.code == 0, outcome


def test_a_404_after_credentials_expire_leaves_the_undo_to_restore(workspace):
    with staging(["expiry"], writes_until_expiry=10) as service:
        before = fill(service)
        outcome = recorded(workspace, service, [["PATCH", "/configs/billing", {"timeout": 1}]])
        assert outcome.code == 4 and "configs/billing" in outcome.output, outcome
        service.writes_until_expiry = 99
        assert workspace.cli("restore", env=workspace.live).code == 0
        assert service.snapshot() == before


def test_a_difference_loses_no_recording_and_blocks_no_later_command(workspace):
    with staging(["drafts"]) as service:
        fill(service)
        outcome = recorded(workspace, service, [])
        assert outcome.code == 4
        assert "census: config: configs/billing-draft: it is new" in outcome.output
        assert "others_write: true" in outcome.output and "replayeval restore" not in outcome.output
        assert workspace.run().code == 0
        assert workspace.record("--force").code == 0


@pytest.mark.parametrize(("quirk", "code"), [("counts", 0), ("drafts", 4)])
def test_others_write_excuses_only_what_no_request_of_ours_explains(workspace, quirk, code):
    with staging([quirk]) as service:
        fill(service)
        outcome = recorded(workspace, service, [], others_write=True)
    assert outcome.code == code, outcome
    assert ("note: census: config: configs/totals: writes" in outcome.output) == (code == 0)


def test_what_may_follow_from_an_allowed_write_is_a_note(workspace):
    with staging() as service:
        fill(service)
        service.fail("POST /reload", lambda: service.add("/configs", name="reloaded"))
        outcome = recorded(workspace, service, [["POST", "/reload", {}]], allow_live="POST /reload")
    assert outcome.code == 0
    assert "configs/reloaded: it is new, perhaps by POST /reload" in outcome.output
    assert "configs/reloaded" in outcome.cases["it"]["runs"][0]["after"]


def test_a_census_that_reaches_its_limit_says_so(workspace, monkeypatch):
    monkeypatch.setattr("replayeval.live.census.MOST_REQUESTS", 1)
    with staging() as service:
        fill(service)
        outcome = recorded(workspace, service, [])
    assert outcome.code == 0
    assert "the census of configs/* was partial" in outcome.output


def test_a_write_that_is_redirected_to_another_host_is_not_sent_there(workspace, rest):
    rest.add("/configs", name="billing")
    with staging() as standby:
        fill(standby)
        usual = standby.answer
        moved = (307, None, {"Location": f"{rest.url}/configs/billing"})
        standby.answer = lambda method, *more: moved if method == "PATCH" else usual(method, *more)
        outcome = recorded(workspace, standby, [["PATCH", "/configs/billing", {"timeout": 1}]])
    assert outcome.code == 1 and "If the service redirects there" in outcome.output, outcome
    assert rest.writes == []
