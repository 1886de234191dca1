"""`diff` on real recordings in a real git repository."""

import itertools
import subprocess

import pytest

from example.scripted_model import Call
from tests.support.conversations import ASKS_FIRST, careful, hasty
from tests.support.model import in_turn
from tests.support.projects import CONFIGURE, rest_suite

PROMPT = "You manage the configuration service for a bank. Look a config up before you change it."


def git(project, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    subprocess.run(
        ["git", *identity, *arguments], cwd=project.path, check=True, capture_output=True
    )


def commit(project):
    git(project, "init", "-q")
    git(project, "add", "-A")
    git(project, "commit", "-qm", "Record")


def setting(timeout, reply="Done."):
    return in_turn(Call("configure", {"name": "billing", "timeout": timeout}), reply)


@pytest.fixture
def project(rest_project, model_server):
    rest_project.write("replayeval.yaml", rest_suite(CONFIGURE, system=PROMPT))
    model_server.script = setting(60)
    return rest_project


@pytest.fixture
def after(project, model_server):
    """Record and commit with one script, record with another, and return the diff."""

    def diff(old_script, new_script, *flags):
        model_server.script = old_script
        project.record(*flags)
        commit(project)
        model_server.script = new_script
        project.record("--force", *flags)
        return project.cli("diff")

    return diff


def test_a_prompt_change_across_20_cases_fits_a_screen_and_names_the_argument(
    project, model_server
):
    cases = [{**CONFIGURE, "name": f"Case {n}", "user": f"Set it to 60, {n}"} for n in range(20)]
    project.write("replayeval.yaml", rest_suite(*cases, system=PROMPT))
    project.record()
    commit(project)
    project.edit("replayeval.yaml", "for a bank", "for a shop")
    assert project.run().output.count("for a shop") == 1
    model_server.script = lambda chat: setting(6 if chat.user[-3:] == " 13" else 60, "OK.")(chat)
    project.record("--service", "mock")
    outcome = project.cli("diff", "--markdown", "diff.md")
    lines = outcome.output.splitlines()
    assert outcome.code == 1 and len(lines) <= 24 and max(map(len, lines)) <= 120
    assert lines[:8] == [
        "Changed for 20 cases (Case 0, Case 1, Case 2, Case 3 and 16 more)",
        '  system prompt: was "...service for a bank. Look a config...",'
        ' now "...service for a shop. Look a config..."',
        "",
        "Acts differently: Case 13",
        "  call configure: timeout: was 60, now 6",
        "  state configs/billing: timeout: was 60, now 6",
        '  reply: was "Done.", now "OK."',
        "",
    ]
    assert lines[-1] == "Calls or effects differ from HEAD in 1 of 20 cases"
    assert "call configure: timeout: was 60, now 6" in project.read("diff.md")
    assert project.cli("diff", "-v").output.count('reply: was "Done."') == 20


def test_generated_ids_and_the_order_of_parallel_calls_are_no_difference(after):
    def creating(reply, order):
        post = Call(
            "request", {"method": "POST", "path": "/routes", "body": {"name": "r", "weight": 1}}
        )

        def patch(chat):
            (route,) = (result["body"] for result in chat.results if result["status"] == 201)
            path = f"/routes/{route['id']}"
            return Call("request", {"method": "PATCH", "path": path, "body": {"weight": 2}})

        return in_turn([post, Call("get", {"name": "billing"})][::order], patch, reply)

    outcome = after(creating("Done.", 1), creating("Made it.", -1))
    assert outcome.code == 0 and 'reply: was "Done.", now "Made it."' in outcome.output


def test_calls_that_come_go_or_move(after):
    get, notify = Call("get", {"name": "billing"}), Call("notify", {"text": "hi"})
    create = Call("create", {"name": "search"})
    configure = Call("configure", {"name": "billing", "timeout": 60})
    outcome = after(in_turn(notify, get, configure, "Done."), in_turn(get, create, notify, "Done."))
    assert outcome.code == 1
    for part in (
        "is now made in another order",
        'call configure is no longer made: {"name":"billing","timeout":60}',
        'call create is new: {"name":"search"}',
        "state configs/billing: was changed (timeout: 60), now left alone",
        'state configs/search: was left alone, now created (timeout: 30, name: "search")',
    ):
        assert part in outcome.output


def test_a_tool_that_writes_something_else_differs_though_its_calls_do_not(project):
    project.record()
    commit(project)
    project.edit("tools.py", '{"timeout": timeout}', '{"timout": timeout}')
    project.record()
    outcome = project.cli("diff")
    assert outcome.code == 1 and "call " not in outcome.output
    assert "timeout: was 60, now left alone" in outcome.output
    assert "timout: was left alone, now 60" in outcome.output


def test_repeats_have_no_order(after):
    def cycling(*timeouts):
        values = itertools.cycle(timeouts)
        return lambda chat: "Done." if chat.results else setting(next(values))(chat)

    outcome = after(cycling(60, 6, 60), cycling(6, 60, 7), "--repeat", "3")
    calls = [line for line in outcome.output.splitlines() if "call" in line.split()]
    assert calls == ["  call configure: timeout: was 60, now 7 (in 1 of 3 runs)"]


def test_a_conversations_differences_name_their_turn(after, project):
    project.write("replayeval.yaml", rest_suite(ASKS_FIRST))
    outcome = after(careful, hasty)
    assert outcome.code == 1
    assert 'turn 1: call get is no longer made: {"name":"billing"}' in outcome.output
    assert 'turn 1: call configure is new: {"name":"billing","timeout":60}' in outcome.output
    assert 'turn 1: reply: was "It is 30. To how many seconds?", now "Done."' in outcome.output
    assert "turn 2" not in outcome.output


def test_new_and_removed_cassettes_and_another_commit(project):
    project.record()
    commit(project)
    assert "No cassette has changed since HEAD" in project.cli("diff").output
    (project.path / "cassettes/demo/configure.yaml").unlink()
    project.write("replayeval.yaml", rest_suite({**CONFIGURE, "name": "Another one"}))
    project.record()
    commit(project)
    outcome = project.cli("diff", "--against", "HEAD~1")
    assert outcome.code == 0
    assert "New since HEAD~1: Another one" in outcome.output
    assert "Removed since HEAD~1: configure" in outcome.output


def test_the_cassettes_of_pytest_tests_count_too(project):
    project.record()
    cassette = "cassettes/demo/_tests/test_agent/test_timeout.yaml"
    project.write(cassette, project.read("cassettes/demo/configure.yaml"))
    commit(project)
    project.edit(cassette, "{name: billing, timeout: 60}", "{name: search, timeout: 60}")
    outcome = project.cli("diff")
    assert outcome.code == 1
    assert "Acts differently: _tests/test_agent/test_timeout" in outcome.output


def test_a_suite_in_a_subfolder_that_was_never_recorded(project):
    project.write("evals [1]/replayeval.yaml", rest_suite(CONFIGURE))
    commit(project)
    assert project.cli("diff", "evals [1]").code == 0


def test_what_git_cannot_show_is_a_clear_error(project):
    project.record()
    assert "not a git repository" in project.cli("diff").output
    cassette = project.read("cassettes/demo/configure.yaml")
    project.write("cassettes/demo/configure.yaml", "format: 1\nruns: 3\n")
    commit(project)
    project.write("cassettes/demo/configure.yaml", cassette)
    for flags, cause in {
        ("--against", "--output=x"): 'git has no commit "--output=x"',
        (): "HEAD:cassettes/demo/configure.yaml:2: runs must be a list",
    }.items():
        outcome = project.cli("diff", *flags)
        assert outcome.code == 2 and cause in outcome.output
