"""A tool is edited in many ways, and each offline verdict is held against what happens live.

The test never says which edits are harmful. It runs each edited tool on a real server, and an edit
is harmful if the server, or the chat that the tool notifies, ends up otherwise than before. The
tool always answers "ok", so the replayed model notices nothing.
"""

import json
import random
import re
from email.utils import formatdate
from unittest import mock

import pytest

from example.scripted_model import Call
from replayeval.core.http import Response
from replayeval.traffic.loopback import LoopbackServer
from tests.support.model import in_turn
from tests.support.projects import rest_suite

TOKEN = "made-up-token-51f0"
TOOL = """
import json, os, time, uuid
from datetime import UTC, datetime, timedelta

import httpx

URL, CHAT = os.environ["CONFIG_URL"], os.environ["CHAT_URL"]
AUTH = {{"Authorization": "Bearer " + os.environ["CONFIG_TOKEN"]}}
api = httpx.Client(base_url=URL, headers={headers})


def deploy(name: str, timeout: int):
    item = f"/configs/{{name}}"
    fields = {fields}
    route = {route}
    {first}
    {configure}
    {reload}
    {create}
    {notify}
    {last}
    return "ok"
"""
PATCH = "api.patch(item, json=fields)"
NOTIFY = 'httpx.post(CHAT, json={"text": f"{name} changed", "level": "info"})'
ROUTE = (
    '{"name": "main", "weight": 5, "config": name, "tags": ["a", "b"],'
    ' "ticket": str(uuid.uuid4()), "at": datetime.now(UTC).isoformat()}'
)
ORIGINAL = {
    "headers": 'AUTH | {"X-Tenant": "shop"}',
    "fields": '{"timeout": timeout}',
    "route": ROUTE,
    "first": "api.get(item)",
    "configure": PATCH,
    "create": 'api.post("/routes", json=route)',
    "reload": 'api.post("/reload")',
    "notify": NOTIFY,
    "last": "pass",
}
EDITS = {
    "headers": [
        '{"X-Tenant": "shop"}',
        '{"Authorization": os.environ["CONFIG_TOKEN"], "X-Tenant": "shop"}',
        '{"Authorization": "Bearer my-own-token-1234", "X-Tenant": "shop"}',
        "AUTH",
        'AUTH | {"X-Tenant": "bank"}',
        'AUTH | {"X-Tenant": "shop", "X-Dry-Run": "true"}',
        'AUTH | {"X-Tenant": "shop", "Accept": "application/vnd.v2+json"}',
        'AUTH | {"x-tenant": "shop", "Accept": "application/json", "User-Agent": "deploy/2"}',
        'AUTH | {"X-Tenant": "shop", "X-Request-Id": uuid.uuid4().hex, "Idempotency-Key": "k1"}',
    ],
    "fields": [
        '{"timeout": timeout * 1000}',
        '{"timeout": timeout + 1}',
        '{"timeout": str(timeout)}',
        '{"timeout": None}',
        '{"timout": timeout}',
        '{"timeout": timeout, "owner": "nobody"}',
        '{"timeout": timeout, "debug": True}',
        "{}",
        '{"timeout": timeout, "owner": "ops"}',
        '{"name": name, "timeout": int(str(timeout))}',
    ],
    "route": [
        ROUTE.replace('"weight": 5', '"weight": 6'),
        ROUTE.replace('"main"', '"spare"'),
        ROUTE.replace('"config": name', '"config": "search"'),
        ROUTE.replace('["a", "b"]', '["a"]'),
        ROUTE.replace('"tags": ["a", "b"],', ""),
        ROUTE.replace('"weight": 5,', ""),
        ROUTE.replace("{", '{"public": True, '),
        ROUTE.replace("str(uuid.uuid4())", '"none"'),
        ROUTE.replace("datetime.now(UTC).isoformat()", "int(time.time())"),
        ROUTE.replace("datetime.now(UTC)", "(datetime.now(UTC) - timedelta(days=30))"),
        ROUTE.replace("datetime.now(UTC)", "(datetime.now(UTC) + timedelta(days=30))"),
        f"dict(sorted({ROUTE}.items()))",
    ],
    "first": [
        "pass",
        'api.get(item), api.get(item), api.get("/configs/search")',
        'api.get("/configs/nothing")',
        'api.patch(item, json={"timeout": 1})',
        'api.delete("/configs/retired")',
        'api.delete("/configs/search")',
        'api.delete("/configs/prod")',
        'api.patch("/configs/prod", json={"timeout": 0})',
        'api.put("/configs/prod", json={"timeout": 0})',
        'api.post("/configs", json={"name": "junk"})',
        'api.post("/configs", json={"name": "draft"}), api.delete("/configs/draft")',
    ],
    "configure": [
        "pass",
        'api.patch("/configs/search", json=fields)',
        'api.patch(item + "s", json=fields)',
        "api.put(item, json=fields)",
        "api.delete(item)",
        'api.patch(item, json=fields, headers={"X-Dry-Run": "true"})',
        "httpx.patch(URL + item, json=fields)",
        "api.put(item, json=api.get(item).json() | fields)",
        f"{PATCH}, {PATCH}",
        f"{PATCH}, api.get(item)",
        "api.patch(item, content=json.dumps(fields, indent=2),"
        ' headers={"Content-Type": "application/json; charset=utf-8"})',
    ],
    "create": [
        "pass",
        'api.post("/routes", json=route), api.post("/routes", json=route)',
        'api.post("/routes", json=route, headers={"X-Tenant": "bank"})',
        'api.request("POST", "/routes", json=route, timeout=9)',
    ],
    "reload": ["pass", 'api.post("/reload"), api.post("/reload")'],
    "notify": [
        "pass",
        f"{NOTIFY}, {NOTIFY}",
        NOTIFY.replace("info", "alarm"),
        NOTIFY.replace("})", "}, headers=AUTH)"),
        'httpx.post(CHAT + "/", json={"level": "info", "text": name + " changed"})',
    ],
    "last": [
        'api.patch(item, json={"timeout": 30})',
        'api.patch("/configs/search", json={"owner": "ops"})',
        '[api.delete("/configs/" + c["name"]) for c in api.get("/configs").json()'
        ' if c["name"] not in (name, "search")]',
        'api.get("/configs/search")',
    ],
}
GIVEN = {
    "configs/billing": {"timeout": 30, "owner": "ops"},
    "configs/search": {"timeout": 5},
    "configs/retired": "absent",
    "configs/draft": "absent",
    "routes/main": "absent",
}
CALLS = {"calls": [{"name": "deploy", "args": {"name": "billing", "timeout": 60}}]}
STATE = {"state": {"configs/billing": {"timeout": 60}, "routes/main": {"weight": 5}}}


class Staging:
    """A service that heeds its headers and holds a colleague's item, and a chat beside it."""

    def __init__(self, store):
        self.store = store
        self.reset()

    def reset(self):
        self.store.items, self.events = {}, []
        self.store.add("/configs", name="prod", timeout=99)

    def service(self, request):
        headers = request.headers
        if headers.get("authorization") != f"Bearer {TOKEN}":
            return Response.of_json(401, {"error": "unauthorised"})
        if headers.get("x-tenant") != "shop" or "v2" in headers.get("accept", ""):
            return Response.of_json(400, {"error": "wrong tenant or version"})
        if "x-dry-run" in headers and request.method != "GET":
            return Response.of_json(200, {})
        if request.url == "/reload":
            self.events.append("reload")
        body = json.loads(request.body or "{}")
        status, value, *_ = self.store.answer(request.method, request.url, body)
        date = {"date": formatdate(usegmt=True)}
        return Response(status, date) if value is None else Response.of_json(status, value, date)

    def chat(self, request):
        self.events.append([json.loads(request.body), "authorization" in request.headers])
        return Response.of_json(200, {})

    def outcome_of(self, source, environment):
        """Run a tool with no replayeval, and return all that it left behind."""
        self.reset()
        for address, fields in GIVEN.items():
            if fields != "absent":
                self.store.add("/configs", name=address.partition("/")[2], **fields)
        tool = {}
        with mock.patch.dict("os.environ", environment):
            exec(source, tool)
        with tool["api"]:
            tool["deploy"]("billing", 60)
        items = [item | {"id": None} for _, item in sorted(self.store.snapshot().items())]
        text = json.dumps([items, self.events], sort_keys=True)
        text = re.sub(r"[0-9a-f-]{36}", "a UUID", text)
        return re.sub(r"(\d{4}-\d\d-\d\d)T[^\"]+", r"\1", text)


def mutations():
    """Yield each edit alone, and then seeded pairs of edits to different lines."""
    singles = [(line, code) for line, codes in EDITS.items() for code in codes]
    yield from ({line: code} for line, code in singles)
    chance = random.Random(11)
    yield from (dict(chance.sample(singles, 2)) for _ in range(15))


@pytest.fixture
def staging(workspace, model_server, rest):
    world = Staging(rest)
    with LoopbackServer(world.service) as service, LoopbackServer(world.chat) as chat:
        urls = {"CONFIG_URL": service.url, "CHAT_URL": chat.url}
        workspace.live = {**model_server.env, **urls, "CONFIG_TOKEN": TOKEN}
        yield world


@pytest.mark.slow
def test_no_harmful_edit_passes_and_no_harmless_one_fails(workspace, model_server, staging):
    model_server.script = in_turn(Call("deploy", {"name": "billing", "timeout": 60}), "Done.")
    cases = [
        {"name": name, "given": GIVEN, "user": "Deploy billing", "expect": expect}
        for name, expect in (("calls", CALLS), ("state", STATE))
    ]
    headers = {"Authorization": "Bearer ${CONFIG_TOKEN}", "X-Tenant": "shop"}
    service = {"allow_live": ["POST /reload"], "headers": headers}
    suite = rest_suite(*cases, service=service, tools=["tools.py:deploy"], env=["CHAT_URL"])
    workspace.write("replayeval.yaml", suite)
    workspace.write("tools.py", TOOL.format(**ORIGINAL))
    assert workspace.record().code == 0
    assert workspace.cli("probe", env=workspace.live).code == 0
    assert (outcome := workspace.run()).code == 0, outcome.output
    intended = staging.outcome_of(TOOL.format(**ORIGINAL), workspace.live)

    wrong, counts = [], {True: 0, False: 0}
    for edit in mutations():
        source = TOOL.format(**ORIGINAL | edit)
        is_harmless = staging.outcome_of(source, workspace.live) == intended
        counts[is_harmless] += 1
        workspace.write("tools.py", source)
        outcome = workspace.run()
        if [verdict == "pass" for verdict in outcome.verdicts.values()] != [is_harmless] * 2:
            wrong.append(f"{'harmless' if is_harmless else 'harmful'}: {edit}\n{outcome}")
    assert not wrong, "\n".join(wrong)
    assert counts[False] >= 40 and counts[True] >= 15
