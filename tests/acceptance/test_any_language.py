"""The Node agent, through the command, against Kinto and a scripted model."""

import shutil

import pytest

from tests.support.shared import ROOT

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="needs Node")

EXAMPLE = ROOT / "example" / "node"
ALL_PASS = {"create": "pass", "configure": "pass"}


def test_it_records_against_kinto_and_replays_offline(kinto_project, kinto, model_server):
    project, before = kinto_project, kinto.snapshot()
    for name in ("agent.mjs", "replayeval.yaml"):
        shutil.copy(EXAMPLE / name, project.path)

    assert project.record().verdicts == ALL_PASS
    assert kinto.snapshot() == before
    recorded = b"".join(v for k, v in project.files().items() if k.startswith("cassettes")).decode()
    assert "PATCH /collections/configs/records/billing" in recorded
    assert "127.0.0.1" not in recorded
    assert project.live["KINTO_AUTH"].split()[1] not in recorded
    assert project.live["OPENAI_API_KEY"] not in recorded

    untouched = len(model_server.requests), kinto.snapshot(timestamps=True)
    assert project.run().verdicts == ALL_PASS
    assert project.run(env=project.live).verdicts == ALL_PASS
    assert (len(model_server.requests), kinto.snapshot(timestamps=True)) == untouched


def test_the_shipped_cassettes_catch_a_broken_tool(workspace):
    shutil.copytree(EXAMPLE, workspace.path, dirs_exist_ok=True)
    assert workspace.run().verdicts == ALL_PASS
    workspace.edit("agent.mjs", "{ timeout: args", "{ timeuot: args")
    assert workspace.run().verdicts == {"create": "pass", "configure": "fail"}
