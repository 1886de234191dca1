import asyncio
import os

import pytest

import replayeval
from example.scripted_model import Call
from tests.support.model import in_turn
from tests.support.projects import CONFIGURE, rest_suite


@pytest.fixture
def project(rest_project, model_server):
    rest_project.write("replayeval.yaml", rest_suite(CONFIGURE))
    model_server.script = in_turn(Call("configure", {"name": "billing", "timeout": 60}), "Done.")
    return rest_project


def built_in(project, **keys):
    """Return a Suite made as if by a file in the project's folder."""
    module = {"__file__": str(project.path / "evals.py"), "__name__": "evals", "keys": keys}
    exec("import replayeval; suite = replayeval.Suite(**keys)", module)
    return module["suite"]


def test_public_names_change_only_deliberately():
    assert set(replayeval.__all__) == {
        *(
            "Adapter",
            "Suite",
            "Case",
            "Context",
            "Conversation",
            "HookContext",
            "AgentRun",
            "Result",
            "ReplayEvalError",
        ),
        *("run", "record", "run_async", "record_async", "MockService"),
    }
    assert all(getattr(replayeval, name) for name in replayeval.__all__)


def test_a_suite_object_records_and_runs_from_any_folder(project, tmp_path):
    suite = built_in(project, **rest_suite(replayeval.Case(**CONFIGURE)))
    with project.entered(project.live):
        os.chdir(tmp_path)
        assert replayeval.record(suite).cases[0].recording == "new"
    with project.entered():
        result = replayeval.run(suite, cases="configure")
        assert "CONFIG_URL" not in os.environ
    assert (result.exit_code, result.cases[0].runs[0].reply) == (0, "Done.")
    assert project.run().code == 0


def test_async_calls_run_async_code_on_the_callers_loop(project):
    loops = []

    async def setup():
        loops.append(asyncio.get_running_loop())

    async def both():
        suite = built_in(project, **rest_suite(CONFIGURE, setup=setup))
        results = [await replayeval.record_async(suite), await replayeval.run_async(suite)]
        assert loops == [asyncio.get_running_loop()] * 2
        return [result.exit_code for result in results]

    with project.entered(project.live):
        assert asyncio.run(both()) == [0, 0]


def test_a_bad_call_raises(project):
    with project.entered(), pytest.raises(replayeval.ReplayEvalError, match='closest: "cases"'):
        replayeval.run(case="configure")
