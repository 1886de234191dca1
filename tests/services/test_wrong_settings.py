"""A service that is declared wrongly stops `record` with the cause, and nothing is left on it."""

import json
import re
import time

import pytest

pytestmark = pytest.mark.usefixtures("unchanged")


def record(server, workspace, address, **settings):
    workspace.write("agent.py", "def run(messages):\n    return 'Done.'\n")
    case = {"name": "one", "user": "Hello", "given": {address: "exists"}, "expect": {"state": {}}}
    suite = {"name": "wrong", "agent": "agent.py:run", **server.suite(**settings), "cases": [case]}
    workspace.write("replayeval.yaml", suite)
    workspace.live = server.env
    return workspace.record()


@pytest.mark.preset("consul-kv", "etcd3", "vault-kv2")
def test_a_url_with_the_api_version_in_it(server, workspace):
    kind = "secret" if server.preset == "vault-kv2" else "kv"
    version = "/v3" if server.preset == "etcd3" else "/v1"
    outcome = record(server, workspace, f"{kind}/t/a", url="${SERVICE_URL}" + version)
    assert outcome.code != 0
    assert f"without {version}" in outcome.output, outcome


@pytest.mark.preset("vault-kv2")
def test_a_mount_of_version_1(server, workspace):
    server.http.post("/v1/sys/mounts/old", json={"type": "kv"}).raise_for_status()
    outcome = record(server, workspace, "old/t/a", mounts=["old"])
    assert outcome.code == 2
    assert "not a key-value engine of version 2" in outcome.output, outcome
    assert server.http.get("/v1/old/?list=true").status_code == 404


@pytest.mark.preset("vault-kv2")
def test_the_declaration_that_is_printed_for_a_configured_mount_works(server, workspace):
    engine = {"type": "kv", "options": {"version": "2"}}
    server.http.post("/v1/sys/mounts/team/kv", json=engine).raise_for_status()
    # A new engine turns requests down for a moment.
    for _ in range(50):
        if server.http.post("/v1/team/kv/config", json={"cas_required": True}).is_success:
            break
        time.sleep(0.1)
    outcome = record(server, workspace, "team-kv/t/a", mounts=["team/kv"])
    printed = re.search(r"`mounts: (.*)`", outcome.output)
    assert printed, outcome
    outcome = record(server, workspace, "team-kv/t/a", mounts=json.loads(printed[1]))
    assert outcome.verdicts == {"one": "pass"}, outcome
