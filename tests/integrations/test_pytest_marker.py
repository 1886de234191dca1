"""Ordinary tests with the marker or the fixture."""

import textwrap

import pytest

from tests.support.projects import CONFIGURE, rest_suite

HEAD = """
import os
import pytest
from agent import answer
from tools import api

pytestmark = pytest.mark.replayeval(given={"configs/billing": {"timeout": 30}})
"""
SWALLOWING = """
    def test_swallowing():
        try:
            answer("Set billing's timeout to 60")
        except BaseException:
            pass
"""
CASSETTES = "cassettes/demo/_tests/test_it"


def write_tests(project, text):
    project.write("test_it.py", HEAD + textwrap.dedent(text))


def cassettes(project):
    return sorted(path.stem for path in (project.path / CASSETTES).rglob("*.yaml"))


def test_the_page(project, processes, write_examples, rest):
    write_examples("pytest.md")
    recorded = processes.pytest_process("--replayeval-record", env=project.live)
    assert list(recorded.outcomes.values()) == ["passed", "passed"]
    assert rest.snapshot() == {}
    assert rest.token.encode() not in b"".join(project.files().values())
    replayed = processes.pytest_process()
    assert replayed.outcomes == recorded.outcomes


def test_the_ledger_fails_a_test_that_swallows_errors(project, processes, model_server):
    write_tests(project, SWALLOWING)
    missing = processes.pytest()
    assert missing.outcomes == {"test_swallowing": "failure"}
    assert "record it: pytest test_it.py::test_swallowing --replayeval-record" in missing.output
    assert processes.pytest("--replayeval-record", env=project.live).code == 0

    asked = len(model_server.requests)
    assert processes.pytest("--replayeval-record", env=project.live).code == 0
    assert len(model_server.requests) == asked

    project.edit("agent.py", "Manage configs.", "Be brief.")
    stale = processes.pytest()
    assert stale.outcomes == {"test_swallowing": "failure"}
    assert 'recorded "Manage configs.", sent "Be brief."' in stale.output
    assert processes.pytest("--replayeval-allow-stale").code == 0

    again = processes.pytest("--replayeval-record", env=project.live)
    assert again.outcomes == {"test_swallowing": "passed"}
    assert "1 passed" in again.output and "(changed)" in again.output
    assert processes.pytest().code == 0


def test_each_way_for_an_unrecorded_test_to_end(project, processes, rest):
    write_tests(
        project,
        """
        import contextlib, socket, threading

        @pytest.fixture
        def late():
            yield
            api.post("/nowhere")

        @pytest.fixture
        def early():
            api.post("/nowhere").raise_for_status()

        @pytest.fixture
        def tidy():
            yield
            assert api.delete("/configs/billing").is_success

        def test_unknown():
            api.post("/nowhere")

        def test_unknown_then_skipped():
            api.post("/nowhere")
            pytest.skip()

        def test_raw_socket():
            host, port = os.environ["CONFIG_URL"][7:].split(":")
            with contextlib.suppress(OSError):
                socket.create_connection((host, int(port)))

        def test_unknown_in_cleanup(late): ...

        def test_unknown_in_setup(early): ...

        def test_cleanup_is_on_the_mock(tidy): ...

        def test_own_assertion(replayeval):
            assert not replayeval.state, "my own words"

        def test_skipped():
            pytest.skip()

        @pytest.mark.replayeval(given={"configs/billing": {"owner": "ops"}})
        def test_givens_add_up_and_state_is_a_copy(replayeval):
            replayeval.state["configs/billing"].clear()
            billing = replayeval.state["configs/billing"]
            assert (billing["timeout"], billing["owner"]) == (30, "ops")

        @pytest.mark.replayeval(faults=[{"request": "GET /configs/billing", "status": 503}])
        @pytest.mark.parametrize("name", ["billing", "other"])
        def test_fault(name):
            assert not api.get(f"/configs/{name}").is_success

        def test_thread(replayeval):
            thread = threading.Thread(target=api.delete, args=("/configs/billing",))
            thread.start()
            thread.join()
            assert replayeval.state == {}
        """,
    )
    session = processes.pytest(env={"CONFIG_URL": rest.url})
    assert session.outcomes == {
        "test_unknown": "failure",
        "test_unknown_then_skipped": "failure",
        "test_raw_socket": "failure",
        "test_unknown_in_cleanup": "error",
        "test_unknown_in_setup": "error",
        "test_cleanup_is_on_the_mock": "passed",
        "test_own_assertion": "failure",
        "test_skipped": "skipped",
        "test_givens_add_up_and_state_is_a_copy": "passed",
        "test_fault[billing]": "passed",
        "test_fault[other]": "failure",
        "test_thread": "passed",
    }
    assert "5 failed" in session.output and "2 errors" in session.output
    assert "AssertionError: my own words" in session.output
    assert "test_thread: rests on a derived write" in session.output
    assert rest.requests == []


def test_other_tests_and_wide_fixtures_are_left_alone(project, processes, rest):
    project.write(
        "test_it.py",
        f"""
        import os, urllib.request
        import pytest

        def reach_the_service():
            return urllib.request.urlopen("{rest.url}/reload").status

        @pytest.fixture(scope="module")
        def wide():
            yield reach_the_service()
            reach_the_service()

        @pytest.fixture(scope="module")
        def anyio_backend():
            return "asyncio"

        def test_fixture_alone(replayeval, wide):
            assert (wide, os.environ["CONFIG_URL"]) == (200, "http://config.invalid")

        @pytest.mark.anyio
        @pytest.mark.replayeval(given={{"configs/a": "exists"}})
        async def test_async():
            import httpx
            async with httpx.AsyncClient(base_url=os.environ["CONFIG_URL"]) as client:
                assert (await client.get("/configs/a")).is_success

        def test_unrelated():
            assert reach_the_service() == 200
            assert not {{"CONFIG_URL", "OPENAI_API_KEY"}} & set(os.environ)

        def test_last(replayeval): ...
        """,
    )
    rest.token = None
    session = processes.pytest("-p", "anyio")
    assert list(session.outcomes.values()) == ["passed"] * 4
    assert rest.requests == ["GET /reload"] * 3


def test_mistakes_in_markers_are_clear(project, processes):
    project.write("hooks.py", "def broken():\n    raise OSError('no disk')")
    project.write("hooked.yaml", {"name": "hooked", "setup": "hooks.py:broken"})
    project.write(
        "test_it.py",
        """
        from pytest import mark

        @mark.replayeval(gvien={})
        def test_keyword(): ...

        @mark.replayeval(given={"confgs/a": "exists"})
        def test_kind(): ...

        @mark.replayeval("nothing.yaml")
        def test_suite(): ...

        @mark.replayeval("hooked.yaml")
        def test_hook(tmp_path): ...

        def test_after(tmp_path): ...

        @mark.replayeval("nothing.yaml")
        @mark.skip
        def test_skipped(): ...
        """,
    )
    session = processes.pytest()
    assert list(session.outcomes.values()) == ["error"] * 4 + ["passed", "skipped"]
    for cause in ('closest: "given"', 'closest: "configs"', "no suite", "OSError: no disk"):
        assert cause in session.output
    assert "replayeval/integrations" not in session.output


def test_only_tests_that_reach_a_verdict_are_recorded(project, processes, rest):
    rest.add("/configs", name="theirs")
    before = rest.snapshot()
    write_tests(
        project,
        """
        import unittest

        class TestGroup(unittest.TestCase):
            def test_fails(self):
                self.assertEqual(answer("Hey"), "Bye")

            def test_method_crashes(self):
                answer("Hey")[99]

        def test_crashes():
            answer("Hey")[99]

        def test_skips():
            pytest.skip()

        def test_writes_what_is_not_ours():
            api.delete("/configs/theirs")

        @pytest.mark.replayeval(given={"configs/theirs": "absent"})
        def test_is_given_what_is_not_ours(replayeval): ...
        """,
    )
    session = processes.pytest("--replayeval-record", env=project.live)
    assert list(session.outcomes.values()) == [*["failure"] * 3, "skipped", "failure", "error"]
    assert (cassettes(project), rest.snapshot()) == (["test_fails"], before)

    flags = ("-k", "not_ours", "--replayeval-record", "--replayeval-borrow=configs/theirs")
    lent = processes.pytest(*flags, env=project.live)
    assert (lent.code, rest.snapshot()) == (0, before)


@pytest.mark.slow
def test_workers_take_turns_on_the_live_service(project, processes, rest):
    cases = [{**CONFIGURE, "name": f"case-{number}"} for number in range(3)]
    project.write("b.replayeval.yaml", {**rest_suite(*cases, agent="agent.py:reply"), "name": "b"})
    write_tests(
        project,
        """
        @pytest.mark.parametrize("timeout", range(5))
        def test_same_resource(timeout, replayeval):
            answer(f"Set billing's timeout to {timeout}")
            assert replayeval.state["configs/billing"]["timeout"] == timeout
        """,
    )
    recorded = processes.pytest_process("-n", "2", "--replayeval-record", env=project.live)
    assert list(recorded.outcomes.values()) == ["passed"] * 8
    assert recorded.output.count("(new)") == 8
    assert [write.split()[0] for write in rest.writes if "billing" in write] == [
        "PATCH",
        "DELETE",
    ] * 8
    assert processes.pytest().code == 0


@pytest.mark.parametrize("workers", [(), ("-n", "2")], ids=["alone", "xdist"])
@pytest.mark.slow
def test_a_signal_undoes_the_test_in_progress(project, processes, rest, stop_signal, workers):
    write_tests(
        project,
        """
        import time

        def test_slow():
            api.post("/configs", json={"name": "x"})
            time.sleep(200)
        """,
    )
    session = processes.interrupted(
        *processes.pytest_arguments("--replayeval-record", *workers),
        when=lambda: "/configs/x" in rest.snapshot(),
        by=stop_signal,
        env=project.live,
    )
    assert session.code != 0 and rest.writes
    assert (rest.snapshot(), cassettes(project)) == ({}, [])


def test_calls_that_could_not_be_read_fail_only_a_test_that_looks_at_them(project, processes):
    write_tests(
        project,
        """
        def ask():
            api.post(os.environ["OPENAI_BASE_URL"] + "/generate", json={"prompt": "Hi"})

        def test_looking(replayeval):
            ask()
            assert replayeval.calls == []

        def test_not_looking():
            ask()
        """,
    )
    outcome = processes.pytest("--replayeval-record", env=project.live)
    assert outcome.outcomes == {"test_looking": "failure", "test_not_looking": "passed"}
    assert "no model call was read" in outcome.output
