"""The example's pydantic-ai agent, unchanged, on Kinto: recorded, then replayed with no server."""

import pytest

from example.live import prepare_bucket
from example.script import script
from tests.support.kinto import PASSWORD
from tests.support.shared import ROOT

ASKING = """
    from agent import agent

    async def plain(question):
        return (await agent.run(question)).output

    async def streamed(question):
        async with agent.run_stream(question) as stream:
            return await stream.get_output()
"""
TESTS = """
    import pytest
    from asking import plain, streamed

    @pytest.fixture(scope="session")
    def anyio_backend():
        return "asyncio"

    @pytest.fixture(scope="session", autouse=True)
    async def one_event_loop(anyio_backend):
        yield

    @pytest.mark.anyio
    @pytest.mark.parametrize("ask", [plain, streamed])
    @pytest.mark.replayeval(given={"configs/billing": {"timeout": 30}})
    async def test_configure(ask, replayeval):
        assert "60" in await ask("Set billing's timeout to 60")
        assert replayeval.state["configs/billing"]["timeout"] == 60
"""
EVALS = """
    import sys
    from pydantic_evals import Case, Dataset
    from replayeval.integrations.pydantic_evals import Replay

    def was_set(ctx):
        timeout = ctx.attributes["state_after"]["configs/billing"]["timeout"]
        return timeout == ctx.expected_output and str(timeout) in ctx.output

    cases = [
        Case(
            name=f"set-{timeout}",
            inputs=f"Set billing's timeout to {timeout}",
            expected_output=timeout,
            metadata={"given": {"configs/billing": {"timeout": 30}}},
        )
        for timeout in range(60, 65)
    ]
    with Replay(record="--record" in sys.argv) as replay:
        from asking import plain, streamed

        for task in (plain, streamed):
            dataset = Dataset(name=task.__name__, cases=cases, evaluators=[was_set])
            replay.evaluate_sync(dataset, task).assert_passed()
"""


@pytest.fixture
def example(workspace, kinto, model_server):
    for name in ("agent.py", "replayeval.yaml"):
        workspace.write(name, (ROOT / "example/pydantic_ai" / name).read_text())
    workspace.write("asking.py", ASKING)
    model_server.script = script
    bucket = prepare_bucket(kinto.bucket_url, kinto.headers["Authorization"])
    workspace.live = {**model_server.env, **bucket}
    before = kinto.snapshot()
    yield workspace
    assert kinto.snapshot() == before
    assert PASSWORD.encode() not in b"".join(workspace.files().values())
    assert {bool(body.get("stream")) for body in model_server.requests} == {True, False}


@pytest.mark.slow
def test_through_pytest_with_two_workers(example, processes):
    example.write("test_agent.py", TESTS)
    arguments = ("-n", "2", "-p", "anyio")
    recorded = processes.pytest_process(*arguments, "--replayeval-record", env=example.live)
    assert list(recorded.outcomes.values()) == ["passed"] * 4
    assert processes.pytest_process(*arguments).outcomes == recorded.outcomes


@pytest.mark.slow
def test_through_a_dataset_at_its_default_concurrency(example, processes):
    example.write("evals.py", EVALS)
    assert processes.python("evals.py", "--record", env=example.live).code == 0
    assert len(list(example.path.glob("cassettes/*/_datasets/*/*.yaml"))) == 10
    assert processes.python("evals.py").code == 0
