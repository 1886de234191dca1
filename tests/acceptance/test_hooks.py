import signal
import sys
import time

import pytest

from example.scripted_model import Call
from tests.support.model import in_turn
from tests.support.projects import CONFIGURE, rest_suite

HOOKS = """
    import time

    def log(*words):
        with open("log", "a") as file:
            print(*words, file=file)

    def plain(context):
        log("plain", context.case.name, "live" if context.mode.service_live else "mock")
        context.client("config").post("/configs", json={"name": "hooked"}).raise_for_status()
        return "from plain"

    async def asynchronous(context):
        return plain(context)

    def generator(context):
        yield plain(context)
        log("after yield", context.result.verdict)

    async def async_generator(context):
        result = yield plain(context)
        log("after yield", result.verdict)

    def teardown(context):
        status = context.client("config").get("/configs/billing").status_code
        log("teardown", context.value, context.result.verdict, status)

    def check(run):
        return run.context == "from plain" and "configs/hooked" in run.before

    def broken():
        raise RuntimeError("the hook broke")

    def hang(messages):
        log("hanging")
        time.sleep(30)
"""


@pytest.fixture
def project(rest_project, model_server):
    rest_project.write("hooks.py", HOOKS)
    model_server.script = in_turn(Call("configure", {"name": "billing", "timeout": 60}), "Done.")
    return rest_project


@pytest.mark.parametrize("setup", ["plain", "asynchronous", "generator", "async_generator"])
def test_hooks_act_on_the_live_service_and_on_the_mock(project, rest, setup):
    expect = {**CONFIGURE["expect"], "checks": ["hooks.py:check"]}
    case = {**CONFIGURE, "setup": f"hooks.py:{setup}", "expect": expect}
    project.write("replayeval.yaml", rest_suite(case, teardown="hooks.py:teardown"))
    recorded = project.record()
    assert recorded.verdicts == {"configure": "pass"}, recorded
    sent = len(rest.requests)
    assert project.run().verdicts == {"configure": "pass"}
    assert (rest.snapshot(), len(rest.requests)) == ({}, sent)
    ending = ["after yield pass"] * setup.endswith("generator") + ["teardown from plain pass 200"]
    assert project.read("log").splitlines() == [
        "plain configure live",
        *ending,
        "plain configure mock",
        *ending,
    ]


def test_a_failed_teardown_hides_no_failed_check(project):
    wrong = {
        **CONFIGURE,
        "expect": {"state": {"configs/billing": {"timeout": 61}}},
        "teardown": "hooks.py:broken",
    }
    project.write("replayeval.yaml", rest_suite(wrong, teardown="hooks.py:teardown"))
    outcome = project.record()
    assert outcome.verdicts == {"configure": "error"}
    assert "the case's teardown crashed: RuntimeError: the hook broke" in outcome.output
    assert "expected 61, got 60" in outcome.output
    assert project.read("log").startswith("teardown")


def test_teardown_runs_after_a_failed_setup(project, model_server):
    project.write(
        "replayeval.yaml",
        rest_suite(CONFIGURE, setup="hooks.py:broken", teardown="hooks.py:teardown"),
    )
    assert project.record().verdicts == {"configure": "error"}
    assert project.read("log") == "teardown None error 200\n"
    assert model_server.requests == []


def test_teardown_runs_after_a_timeout(project):
    project.write(
        "hooks.py", HOOKS + "\n    def last(context): log(context.result.problems[0].message)\n"
    )
    project.write(
        "replayeval.yaml",
        rest_suite(CONFIGURE, agent="hooks.py:hang", teardown="hooks.py:last", timeout=1),
    )
    assert project.record().verdicts == {"configure": "error"}
    assert project.read("log") == "hanging\nthe agent timed out after 1 s\n"


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_teardown_runs_after_ctrl_c_and_before_the_undo(project, rest):
    project.write(
        "replayeval.yaml",
        rest_suite(CONFIGURE, agent="hooks.py:hang", teardown="hooks.py:teardown"),
    )
    with project.start("record", env=project.live) as process:
        while not (project.path / "log").exists() and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    assert project.read("log") == "hanging\nteardown None error 200\n"
    assert rest.snapshot() == {}
