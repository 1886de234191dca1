"""Large suites, which `run` spreads over forked workers."""

import json
import os
import signal
import sys
import time

import pytest

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs fork and two cores"
)

CASES = 210
AGENT = """
    import os
    import pathlib
    import time


    def run(messages):
        pathlib.Path(f"{os.getpid()}.pid").touch()
        message = messages[-1]["content"]
        if message == "die":
            os._exit(9)
        if message == "hang":
            pathlib.Path("hanging").touch()
            time.sleep(200)
        time.sleep(0.002)  # So that every worker gets a share.
        return message
"""


def write_suite(workspace, **messages):
    cases = [
        {"name": name, "user": messages.get(name, "ok"), "expect": {"reply": {"$equals": "ok"}}}
        for name in map("c{}".format, range(CASES))
    ]
    workspace.write("agent.py", AGENT)
    workspace.write("replayeval.yaml", {"name": "big", "agent": "agent.py:run", "cases": cases})
    for case in cases:
        workspace.write(f"cassettes/big/{case['name']}.yaml", "format: 1\nruns: [{steps: []}]\n")


def processes_used(workspace):
    return [int(path.stem) for path in workspace.path.glob("*.pid")]


def wait_for(path):
    for _ in range(6000):
        if path.exists():
            return
        time.sleep(0.01)
    pytest.fail(f"{path.name} never appeared")


def test_workers_give_the_same_result_as_one_job(workspace):
    write_suite(workspace, c7="wrong", c205="wrong")
    (workspace.path / "cassettes/big/c150.yaml").unlink()
    spread = workspace.process("run", "--json", "spread.json")
    assert len(processes_used(workspace)) == 2
    single = workspace.cli("run", "--jobs", "1", "--json", "single.json")
    assert spread.code == single.code == 1
    cases = json.loads(workspace.read("spread.json"))["cases"]
    assert cases == json.loads(workspace.read("single.json"))["cases"]
    others = {case["name"]: case["verdict"] for case in cases if case["verdict"] != "pass"}
    assert (len(cases), others) == (CASES, {"c7": "fail", "c150": "stale", "c205": "fail"})


def test_a_broken_cassette_is_reported_as_with_one_job(workspace):
    write_suite(workspace)
    workspace.write("cassettes/big/c33.yaml", "format: 1\nruns: [{stpes: []}]\n")
    spread, single = workspace.process("run"), workspace.cli("run", "--jobs", "1")
    assert spread.code == single.code != 0
    for outcome in (spread, single):
        assert 'cassettes/big/c33.yaml:2: unknown key "stpes"' in outcome.output
        assert "Traceback" not in outcome.output


def test_a_worker_that_dies_stops_the_command(workspace):
    write_suite(workspace, c33="die")
    outcome = workspace.process("run")
    assert outcome.code == 2
    assert "a worker process died" in outcome.output


def test_an_interrupt_keeps_the_finished_cases_and_leaves_no_worker(workspace):
    write_suite(workspace, c5="hang")
    with workspace.start("run", "--json", "result.json") as process:
        wait_for(workspace.path / "hanging")
        process.send_signal(signal.SIGINT)
        output = process.communicate(timeout=60)[0]
    assert process.returncode != 0
    assert "Interrupted" in output
    names = {case["name"] for case in json.loads(workspace.read("result.json"))["cases"]}
    assert "c4" in names
    assert "c5" not in names
    for pid in processes_used(workspace):
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)
