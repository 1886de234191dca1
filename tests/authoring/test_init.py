import json
import re
import subprocess
import sys

import pytest


def test_a_new_project_passes_offline_and_has_no_weak_case(workspace):
    outcome = workspace.cli("init", "my evals")
    assert outcome.code == 0 and "next: replayeval run 'my evals'" in outcome.output
    assert workspace.run("my evals").verdicts == dict.fromkeys(
        ("create", "configure", "missing"), "pass"
    )
    assert workspace.cli("check", "my evals", "--strict").code == 0


def test_the_editor_comments_lead_to_schemas(workspace):
    workspace.cli("init")
    for name, title in (("replayeval.yaml", "Suite"), ("fixtures/billing-exists.yaml", "Fixture")):
        target = re.match(r"# yaml-language-server: \$schema=(\S+)", workspace.read(name))[1]
        assert json.loads(((workspace.path / name).parent / target).read_text())["title"] == title


@pytest.mark.parametrize("taken", ["tools.py", "replayeval.yml", "fixtures"])
def test_nothing_is_written_if_anything_is_in_the_way(workspace, taken):
    workspace.write(taken, "mine")
    outcome = workspace.cli("init")
    assert outcome.code == 2 and taken in outcome.output
    assert workspace.files() == {taken: b"mine"}


def test_the_things_to_try_go_as_the_suite_says(workspace):
    workspace.cli("init")
    workspace.edit("tools.py", '{"timeout": seconds}', '{"timout": seconds}')
    outcome = workspace.run()
    assert outcome.verdicts["configure"] == "fail" and "timout" in outcome.output
    workspace.edit("tools.py", "timout", "timeout")

    workspace.edit("replayeval.yaml", "You manage", "You run")
    assert set(workspace.run().verdicts.values()) == {"stale"}
    new_case = "  - name: search\n    user: Create search\n"
    workspace.write("replayeval.yaml", workspace.read("replayeval.yaml") + new_case)
    record = [sys.executable, "-B", "stand_ins.py", sys.executable, "-m", "replayeval", "record"]
    subprocess.run(record, cwd=workspace.path, check=True, timeout=240)
    assert workspace.cli("accept").code == 0
    assert workspace.run().code == 0


def test_the_scripted_model_says_which_api_it_speaks(workspace):
    workspace.cli("init")
    record = [sys.executable, "-m", "replayeval", "record", "--service", "mock", "--case", "create"]
    recorded = subprocess.run(
        [sys.executable, "-B", "stand_ins.py", *record, "--model", "openai-responses:any"],
        cwd=workspace.path,
        capture_output=True,
        text=True,
        timeout=240,
    )
    assert recorded.returncode == 1
    assert "speaks only Chat Completions" in recorded.stdout
