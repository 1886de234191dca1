"""Tools that send from bare threads, or through a client that is not intercepted."""

import subprocess
import sys

import pytest

from example.scripted_model import Call
from replayeval.traffic import threads
from tests.support.model import in_turn
from tests.support.projects import CONFIGURE, rest_suite
from tests.support.workspace import BASICS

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


def test_a_late_delete_from_an_earlier_case_counts_against_that_case(project, monkeypatch):
    monkeypatch.setattr(threads, "BRIEF_SECONDS", 0.01)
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
    assert project.record().verdicts == {"configure": "error", "again": "pass"}
    outcome = project.run("--jobs", 1)
    assert outcome.verdicts == {"configure": "error", "again": "pass"}
    assert "DELETE http://config.invalid/configs/billing was not sent" in outcome.output


LATER = {
    "timer": "threading.Timer(0.8, work).start()",
    "daemon": "threading.Thread(target=lambda: (time.sleep(0.8), work()), daemon=True).start()",
    "executor": "futures.ThreadPoolExecutor().submit(lambda: (time.sleep(0.8), work()))",
}


def leave_running(project, start, *lines):
    project.edit(
        "tools.py", "import contextlib", "from concurrent import futures\nimport time, contextlib"
    )
    body = [
        "def work():",
        "    with contextlib.suppress(OSError):",
        *(f"        {x}" for x in lines),
    ]
    configure_by(project, PATCH.removeprefix("return "), *body, start)


@pytest.mark.parametrize("start", LATER.values(), ids=LATER)
def test_a_case_whose_thread_writes_after_the_reply_does_not_pass(project, start):
    leave_running(
        project,
        start,
        'request("GET", f"/configs/{name}")',
        'request("DELETE", f"/configs/{name}")',
    )
    outcome = project.record("--case", "configure")
    assert outcome.verdicts == {"configure": "error"}
    assert "/configs/billing was not sent: it came from a thread or task after" in outcome.output


def test_a_thread_that_only_reads_after_the_reply_does_no_harm(project):
    leave_running(project, LATER["timer"], 'request("GET", f"/configs/{name}")')
    assert project.record("--case", "configure").code == 0
    assert project.run("--case", "configure").code == 0


@pytest.mark.parametrize("command", [["run"], ["record", "--force"]], ids=" ".join)
def test_nothing_is_written_as_the_process_ends(project, command):
    assert project.record("--case", "configure").code == 0
    at_the_end = """
import atexit
def write():
    try:
        request("POST", "/configs", {"name": "left"})
    except OSError as error:
        print("refused:", error)
atexit.register(write)
threading.Thread(target=lambda: (threading.main_thread().join(), write())).start()
"""
    read_on_import = 'request("GET", "/configs")\n' if "record" in command else ""
    project.write("tools.py", project.read("tools.py") + read_on_import + at_the_end)
    outcome = project.process(*command, "--case", "configure", env=project.live)
    assert (outcome.code, outcome.output.count("refused:")) == (0, 2)


def test_a_program_gets_its_process_back_unpatched(project):
    assert project.record().code == 0
    program = """
        import httpx, queue, replayeval, socket, sys, threading

        def patched_places():
            client = httpx.HTTPTransport.handle_request
            return client, socket.socket.connect, threading.Thread.start, queue.SimpleQueue

        before = patched_places(), list(sys.meta_path)
        assert replayeval.run().exit_code == 0
        assert (patched_places(), sys.meta_path) == before
    """
    project.write("program.py", program)
    subprocess.run([sys.executable, "-B", "program.py"], cwd=project.path, env=BASICS, check=True)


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
