"""A suite's cases as tests."""

import pytest

from tests.support.projects import CONFIGURE, rest_suite
from tests.support.shared import ROOT

GREET = {"name": "greet", "user": "Hey", "expect": {"calls": []}}

UNRELATED = """
    import os
    import socket

    def test_unrelated():
        assert not {"CONFIG_URL", "CONFIG_TOKEN", "OPENAI_API_KEY"} & set(os.environ)
        with socket.create_server(("127.0.0.1", 0)) as server:
            socket.create_connection(server.getsockname()).close()
"""


def write_suite(project, *cases, name="replayeval.yaml", **keys):
    project.write(name, rest_suite(*cases, agent="agent.py:reply", **keys))


def test_a_project_that_does_not_use_the_plugin_imports_nothing_for_it(workspace, processes):
    workspace.write(
        "test_plain.py",
        """
        import sys

        def test_imports(request):
            assert request.fixturenames == ["request"]
            assert not {"pydantic", "yaml", "httpx", "filelock"} & set(sys.modules)
            ours = [name for name in sys.modules if name.startswith("replay" + "eval.")]
            assert [name.rpartition(".")[2] for name in ours] == [
                "integrations", "pytest_plugin", "hooks"
            ]
        """,
    )
    session = processes.pytest_process()
    assert session.outcomes == {"test_imports": "passed"}


def test_this_repository_does_not_collect_its_example_suites(pytestconfig):
    ignored = pytestconfig.hook.pytest_ignore_collect
    assert ignored(collection_path=ROOT / "replayeval.yaml", config=pytestconfig)


def test_cases_are_recorded_replayed_and_found_stale(project, processes, rest, model_server):
    write_suite(project, GREET, CONFIGURE)
    project.write("test_unrelated.py", UNRELATED)
    missing = processes.pytest("-k", "greet")
    assert missing.outcomes == {"greet": "failure"}
    assert "record it: pytest replayeval.yaml::greet --replayeval-record" in missing.output

    recorded = processes.pytest("replayeval.yaml", "--replayeval-record", env=project.live)
    assert recorded.code == 0
    assert "recorded cassettes/demo/configure.yaml (new)" in recorded.output
    assert rest.snapshot() == {}
    assert project.run().verdicts == {"greet": "pass", "configure": "pass"}

    asked, files = len(model_server.requests), project.files()
    replayed = processes.pytest()
    assert replayed.outcomes == dict.fromkeys(["greet", "configure", "test_unrelated"], "passed")
    assert (len(model_server.requests), project.files()) == (asked, files)

    project.edit("replayeval.yaml", "user: Hey", "user: Hi")
    stale = processes.pytest("replayeval.yaml")
    assert stale.outcomes == {"greet": "failure", "configure": "passed"}
    assert 'recorded "Hey", sent "Hi"' in stale.output
    assert ".py" not in stale.output
    allowed = processes.pytest("replayeval.yaml", "--replayeval-allow-stale")
    assert allowed.code == 0 and "the recording is stale" in allowed.output

    touched, flags = len(rest.requests), ("--replayeval-record", "--replayeval-service=mock")
    assert processes.pytest("replayeval.yaml", *flags, env=model_server.env).code == 0
    assert (len(model_server.requests), len(rest.requests)) == (asked + 1, touched)
    flags = ("--replayeval-force", "--replayeval-service=mock")
    forced = processes.pytest("replayeval.yaml::greet", *flags, env=model_server.env)
    assert "greet.yaml (unchanged)" in forced.output


def test_ids_have_track_and_model_and_tags_are_markers(project, processes):
    cases = [{**GREET, "tags": ["smoke", "skip", "a: b"]}, {**GREET, "name": "x::y"}]
    tracks = {"short": {"system": "Be short."}, "long": {}}
    project.write("evals/bot.replayeval.yml", rest_suite(*cases, tracks=tracks, tools=None))
    models = ("--replayeval-model=openai:gpt-5-mini", "--replayeval-model=anthropic:claude")
    tagged = processes.pytest("-m", "smoke and a__b", "-k", "short", *models)
    assert tagged.outcomes == dict.fromkeys(
        ["greet[short]", "greet[short-anthropic:claude]"], "failure"
    )
    assert processes.pytest("evals/bot.replayeval.yml::x:y[long]").outcomes == {
        "x:y[long]": "failure"
    }


def test_mistakes_are_collection_errors_with_no_traceback(project, processes):
    write_suite(project, {**GREET, "expect": {"sate": {}}})
    project.write("a.replayeval.yaml", {**rest_suite({"name": "n", "user": "u"}), "name": "a"})
    project.write("b.replayeval.yaml", {**rest_suite(GREET), "name": "a"})
    project.write("c.replayeval.yaml", {**rest_suite(GREET, agent="gone.py:x"), "name": "c"})
    session = processes.pytest()
    assert session.code == pytest.ExitCode.INTERRUPTED
    for cause in (
        'unknown key "sate"',
        "checks nothing",
        "b.replayeval.yaml:1: another suite here has this name",
        "there is no file gone.py",
    ):
        assert cause in session.output
    assert "Error" not in session.output


def test_a_suite_in_a_test_module_is_collected(project, processes):
    project.write(
        "test_evals.py",
        f"""
        from agent import reply
        from replayeval import Suite

        suite = Suite(
            name="built", agent=reply, services={rest_suite()["services"]!r}, cases=[{CONFIGURE!r}]
        )
        _private = Suite(name="private", agent=reply, cases=[{GREET!r}])
        """,
    )
    project.write("test_unrelated.py", UNRELATED)
    recorded = processes.pytest("test_evals.py", "--replayeval-record", env=project.live)
    assert recorded.outcomes == {"configure": "passed"}
    replayed = processes.pytest("-v")
    assert replayed.outcomes == {"configure": "passed", "test_unrelated": "passed"}
    assert "test_evals.py::suite::configure PASSED" in replayed.output


def test_a_signal_undoes_the_case_in_progress(project, processes, rest, stop_signal):
    write_suite(project, CONFIGURE, GREET)
    project.edit("agent.py", "    return answer(", "    create('x'); time.sleep(200); answer(")
    project.edit("agent.py", "import os", "import os, time")
    session = processes.interrupted(
        *processes.pytest_arguments("--replayeval-record"),
        when=lambda: "/configs/x" in rest.snapshot(),
        by=stop_signal,
        env=project.live,
    )
    assert session.code == pytest.ExitCode.INTERRUPTED
    assert rest.snapshot() == {}
    assert not (project.path / "cassettes/demo/configure.yaml").exists()


def test_an_incomplete_undo_stops_the_session(project, processes, rest):
    write_suite(project, CONFIGURE, GREET)
    rest.fail("DELETE /configs/billing", 403, times=99)
    session = processes.pytest("--replayeval-record", env=project.live)
    assert session.outcomes == {"configure": "failure"}
    assert "configs/billing" in session.output and "replayeval restore" in session.output
