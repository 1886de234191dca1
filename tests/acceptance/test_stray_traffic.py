"""Tools that send from bare threads, or through a client that is not intercepted."""

import pytest

from example.scripted_model import Call
from tests.support.model import in_turn
from tests.support.projects import CONFIGURE, rest_suite

CASES = [CONFIGURE, {**CONFIGURE, "name": "again"}]
PATCH = 'return request("PATCH", f"/configs/{name}", {"timeout": timeout})'


@pytest.fixture
def project(rest_project, model_server):
    model_server.script = in_turn(Call("configure", {"name": "billing", "timeout": 60}), "Done.")
    rest_project.write("replayeval.yaml", rest_suite(*CASES))
    rest_project.edit("tools.py", "import os", "import contextlib, http.client, os, threading")
    rest_project.edit("tools.py", "def get(", "threads = []\n\n\ndef get(")
    return rest_project


def configure_by(project, *lines):
    project.edit("tools.py", PATCH, "\n    ".join([*lines, 'return "ok"']))


def test_a_bare_thread_records_and_replays_one_case_at_a_time(project):
    configure_by(
        project,
        'args = ("PATCH", f"/configs/{name}", {"timeout": timeout})',
        "thread = threading.Thread(target=request, args=args)",
        "thread.start(), thread.join()",
    )
    assert project.record().code == 0
    assert project.run("--jobs", 1).code == 0


def test_a_late_delete_from_an_earlier_case_reaches_neither_service_nor_mock(project):
    configure_by(
        project,
        PATCH.removeprefix("return "),
        "for go, thread in threads:",
        "    go.set(), thread.join()",
        "def late(go):",
        "    with contextlib.suppress(OSError):",
        '        go.wait(), request("DELETE", f"/configs/{name}")',
        "if not threads:",
        "    go = threading.Event()",
        "    threads.append((go, threading.Thread(target=late, args=(go,), daemon=True)))",
        "    threads[0][1].start()",
    )
    assert project.record().verdicts == {"configure": "pass", "again": "pass"}
    outcome = project.run("--jobs", 1)
    assert outcome.verdicts == {"configure": "pass", "again": "pass"}
    assert "DELETE http://config.invalid/configs/billing was not sent" in outcome.output


def test_another_client_cannot_write_past_the_guard(project, rest):
    configure_by(
        project,
        "with contextlib.suppress(OSError):",
        "    connection = http.client.HTTPConnection(api.base_url.host, api.base_url.port)",
        '    connection.request("DELETE", "/configs/prod", headers=api.headers)',
    )
    rest.add("/configs", name="prod")
    before = rest.snapshot()
    outcome = project.record()
    assert set(outcome.verdicts.values()) == {"error"}
    assert "past the write guard" in outcome.output
    assert rest.snapshot() == before
