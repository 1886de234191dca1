"""One recording of many small tools, each of which is then edited. No model is involved."""

from typing import NamedTuple

from replayeval.core.http import Response
from tests.support.function_server import serving
from tests.support.projects import rest_suite

AGENT = """
import os, time, uuid
import httpx

api = httpx.Client(base_url=os.environ["CONFIG_URL"])
CHAT = os.environ["CHAT_URL"]
LOGIN = {{"Authorization": "Bearer " + os.environ["CONFIG_TOKEN"]}}

def put(name, **fields):
    return api.put("/configs/" + name, json=fields).json()

def tell(text, **headers):
    api.post(CHAT, json={{"text": text}}, headers=headers)

def run(messages):
    exec({code!r}[messages[-1]["content"]])
    return "Done."
"""
FIRST, SECOND = (f"{digit * 8}-aaaa-4bbb-8ccc-dddddddddddd" for digit in "12")
DONE = {"reply": {"$contains": "Done"}}
FRESH = "str(uuid.uuid4())"
RELOAD = 'api.post("/configs/a/reload")'


class Edit(NamedTuple):
    recorded: str
    edited: str
    problem: str | None
    """Words of the one problem that makes the case stale. None if it passes."""
    given: dict = {"configs/a": "absent"}
    expect: dict = {}


THERE = {"configs/a": {"timeout": 1}}
EDITS = {
    "new-write": Edit("", 'put("a")', "configs/a was created; in the recording it was not there"),
    "lost-write": Edit('put("a")', "", "configs/a was not there; in the recording it was created"),
    "new-delete": Edit("", 'api.delete("/configs/a")', "configs/a was deleted", THERE),
    "made-and-removed": Edit("", 'put("a"), api.delete("/configs/a")', None),
    "after-a-list": Edit(
        'api.get("/configs"), put("a", n=1)', 'api.get("/configs"), put("a", n=2)', "other values"
    ),
    "replaced": Edit(
        "", 'api.delete("/configs/a"), put("a", timeout=1)', "deleted and created again", THERE
    ),
    "blind-write": Edit(
        'api.delete("/configs/a")', 'api.delete("/configs/prod")', "the recording lacks"
    ),
    "beside-a-free-field": Edit(
        'put("a", free=1, n=1)',
        'put("a", free=2, n=2)',
        "other values",
        expect={"state": {"configs/a": "exists"}, "may_change": ["configs/a.free"]},
    ),
    "beside-a-checked-field": Edit(
        'put("a", limits={"low": 1, "high": 1})',
        'put("a", limits={"low": 2, "high": 2})',
        "other values",
        expect={"state": {"configs/a": {"limits": {"low": {"$min": 1}}}}},
    ),
    "fresh-in-a-list": Edit(
        *[f'put("a", runs=[{{"n": 1, "ids": {FRESH} + " " + {FRESH}}}])'] * 2, None
    ),
    "second-stamp": Edit(
        'put("a", note=f"{uuid.uuid4()} {int(time.time())}")',
        'put("a", note=f"{uuid.uuid4()} {int(time.time() + 3e6)}")',
        "other values",
    ),
    "longer-list": Edit('put("a", tags=[1])', 'put("a", tags=[1, 2])', "other values"),
    "other-item-in-a-list": Edit('put("a", to=[{"n": 1}])', 'put("a", to=[{"n": 2}])', "values"),
    "id-that-was-read": Edit(
        'put("a", team=api.get(CHAT).json()[0])',
        'put("a", team=api.get(CHAT).json()[1])',
        "other values",
    ),
    "fresh-and-read-back": Edit(*[f'put("a", run={FRESH}), api.get("/configs/a")'] * 2, None),
    "month-earlier": Edit('put("a", at=time.time())', 'put("a", at=time.time() - 3e6)', "values"),
    "lost-message": Edit('api.get(CHAT), tell("up")', "api.get(CHAT)", "was not sent"),
    "lost-read": Edit("api.get(CHAT)", "", None),
    "lost-action": Edit(RELOAD, "", "was not sent", THERE),
    "same-tenant-twice": Edit(
        'tell("up", tenant="a"), tell("up", tenant="b")',
        'tell("up", tenant="a"), tell("up", tenant="a")',
        "other headers",
    ),
    "lost-login": Edit('tell("up", **LOGIN)', 'tell("up")', "other headers"),
    "new-read-without-login": Edit(
        'api.put("/configs/a", json={}, headers=LOGIN)',
        'api.put("/configs/a", json={}, headers=LOGIN), api.get("/configs/a")',
        "other headers",
    ),
    "new-read-without-a-writes-header": Edit(
        'api.put("/configs/a", json={}, headers={"x-force": "1"})',
        'api.put("/configs/a", json={}, headers={"x-force": "1"}), api.get("/configs/a")',
        None,
    ),
}


def test_each_edit_is_stale_for_its_own_reason_or_passes(workspace, rest):
    cases = [
        {"name": name, "user": name, "given": edit.given, "expect": DONE | edit.expect}
        for name, edit in EDITS.items()
    ]
    service = {"allow_live": ["POST /configs/*/reload"]}
    suite = rest_suite(*cases, service=service, agent="agent.py:run", env=["CHAT_URL"])
    workspace.write("replayeval.yaml", suite)
    workspace.write("agent.py", AGENT.format(code={n: e.recorded for n, e in EDITS.items()}))
    with serving(lambda _: Response.of_json(200, [FIRST, SECOND])) as chat:
        workspace.live = {"CONFIG_URL": rest.url, "CHAT_URL": chat, "CONFIG_TOKEN": "t0ken-51f0-xq"}
        recorded = workspace.record()
    assert recorded.code == 0, recorded

    workspace.write("agent.py", AGENT.format(code={n: e.edited for n, e in EDITS.items()}))
    replayed = workspace.run()

    wrong = {}
    for name, edit in EDITS.items():
        (run,) = replayed.cases[name]["runs"]
        messages = [problem["message"] for problem in run["problems"]]
        is_named = edit.problem is None or [edit.problem in each for each in messages] == [True]
        if not is_named or run["verdict"] != ("stale" if edit.problem else "pass"):
            wrong[name] = run["verdict"], messages
    assert not wrong, repr(wrong)


def test_a_cassette_whose_seeds_were_edited_is_stale(workspace, rest):
    case = {"name": "c", "user": "c", "given": {"configs/a": {"owner": "ana"}}, "expect": DONE}
    workspace.write("replayeval.yaml", rest_suite(case, agent="agent.py:run", env=["CHAT_URL"]))
    workspace.write("agent.py", AGENT.format(code={"c": ""}))
    workspace.live = {"CONFIG_URL": rest.url, "CHAT_URL": "unused", "CONFIG_TOKEN": "t0ken-51f0-xq"}
    assert workspace.record().code == 0

    workspace.edit("cassettes/demo/c.yaml", "owner: ana", "owner: bob")

    outcome = workspace.run()
    assert outcome.verdicts == {"c": "stale"}
    assert "`given` or `seeded` was edited" in outcome.output
