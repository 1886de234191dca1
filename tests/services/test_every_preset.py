"""What holds for every preset, on its real server and through its vendor's client."""

import importlib
import re
from pathlib import Path

import pytest

from example.scripted_model import Call
from replayeval import MockService
from replayeval.adapters import Address
from tests.support.model import in_turn, told

pytestmark = pytest.mark.usefixtures("unchanged")

# By preset: where the tools keep configs, and the fields of one with a given timeout.
CONFIGS = {
    "consul-kv": ("kv/configs", lambda timeout: {"value": timeout}),
    "vault-kv2": ("secret/configs", lambda timeout: {"timeout": timeout}),
    "etcd3": ("kv/configs", lambda timeout: {"value": timeout}),
    "kubernetes": ("configmaps/default", lambda timeout: {"data": {"timeout": timeout}}),
    "aws-ssm": ("parameters/configs", lambda timeout: {"value": timeout}),
}
GET = Call("get_timeout", {"name": "billing"})
SET = Call("set_timeout", {"name": "billing", "timeout": "60"})
DELETE = Call("delete", {"name": "billing"})
SCRIPTS = {"create": [GET, SET, GET], "change": [GET, SET, GET], "delete": [DELETE, GET]}


class Store:
    """A preset's server, with the config `billing` and a project whose agent works on it."""

    def __init__(self, server, workspace):
        self.server, self.workspace = server, workspace
        self.adapter = server.adapter()
        self.client = server.client(self.adapter)
        folder, self.fields = CONFIGS[server.preset]
        self.billing = f"{folder}/billing"
        self.address = Address.parse(self.billing)
        self.tools = importlib.import_module(
            f"{__package__}.tools.{server.preset.replace('-', '_')}"
        )

    def read(self):
        return self.adapter.read(self.client, self.address)

    def put(self, timeout):
        self.adapter.put(self.client, self.address, self.fields(timeout), self.read())

    def remove(self):
        self.adapter.remove(self.client, self.address, self.read())

    def write_suite(self, *names, **settings):
        cases = {
            "create": ("absent", self.fields("60")),
            "change": (self.fields("30"), self.fields("60")),
            "delete": (self.fields("30"), "absent"),
        }
        suite = {"name": "configs", "model": "openai:scripted", "tools": "tools.py:TOOLS"}
        suite["cases"] = [
            {
                "name": name,
                "given": {self.billing: cases[name][0]},
                "user": name,
                "expect": {"state": {self.billing: cases[name][1]}},
            }
            for name in names or cases
        ]
        self.workspace.write("replayeval.yaml", suite | self.server.suite(**settings))
        self.workspace.write("tools.py", Path(self.tools.__file__).read_text())


@pytest.fixture
def store(server, workspace, model_server):
    model_server.script = lambda asked: in_turn(*SCRIPTS[asked.user], told)(asked)
    workspace.live = {**model_server.env, **server.env}
    return Store(server, workspace)


@pytest.fixture
def theirs(store):
    """A colleague has `billing` on the server."""
    store.put("5")
    yield
    store.remove()


def test_put_then_remove_leaves_nothing(store):
    assert store.read() is None
    store.put("30")
    store.put("45")
    assert store.adapter.explains(store.address, None, store.fields("45"), store.read())
    assert store.address in store.adapter.list(store.client, store.adapter.group_of(store.address))
    store.remove()
    assert store.read() is None


def test_the_mock_seeds_what_the_server_would_hold(store, theirs):
    service = MockService({"preset": store.server.preset}, given={store.billing: store.fields("5")})
    assert (
        store.adapter.differences(store.address, service.state[store.billing], store.read()) == []
    )


def test_records_through_the_vendors_client_and_replays_offline(store):
    store.write_suite()
    passed = dict.fromkeys(SCRIPTS, "pass")
    recorded = store.workspace.record()
    assert (recorded.code, recorded.verdicts) == (0, passed), recorded
    replayed = store.workspace.run()
    assert (replayed.code, replayed.verdicts) == (0, passed), replayed

    written = b"".join(store.workspace.files().values()).decode()
    credentials = [v for name, v in store.server.env.items() if re.search("TOKEN|KEY", name)]
    assert not any(value in written for value in credentials)


def test_a_colleagues_item_is_not_written(store, theirs):
    store.write_suite("change")
    before = store.read()
    outcome = store.workspace.record()
    assert outcome.code != 0 and f"borrow: [{store.billing}]" in outcome.output, outcome
    assert store.read() == before


def test_a_loan_comes_back(store, theirs):
    store.write_suite("change", borrow=[store.billing])
    before = store.server.dump()
    outcome = store.workspace.record()
    assert (outcome.code, outcome.verdicts) == (0, {"change": "pass"}), outcome
    assert store.server.dump() == before


def test_verify_finds_no_difference(store):
    store.write_suite()
    assert store.workspace.record().code == 0
    outcome = store.workspace.cli(
        "verify", "--requests", 150, "--seed", 1, env=store.workspace.live
    )
    assert outcome.code == 0, outcome


def test_serve_answers_the_vendors_client_with_nothing_recorded(store, monkeypatch):
    store.workspace.write("given.yaml", {"state": {store.billing: store.fields("30")}})
    options = ("--preset", store.server.preset, "--given", "given.yaml", "--port", 0, "--quiet")
    with store.workspace.start("serve", *options) as process:
        try:
            url = re.search(r"http://[\d.:]+\d", process.stdout.readline())[0]
            with monkeypatch.context() as patch:
                for name, value in {**store.server.env, "SERVICE_URL": url}.items():
                    patch.setenv(name, value)
                assert store.tools.get_timeout("billing") == "30"
                store.tools.set_timeout("search", "5")
                store.tools.delete("billing")
                assert [store.tools.get_timeout(n) for n in ("billing", "search")] == [None, "5"]
        finally:
            process.kill()
