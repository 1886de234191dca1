import json
import socket
import sys
import threading

import pytest

from replayeval.core import limits
from replayeval.runner.agents.command_agent import CommandFailed, run_command
from replayeval.traffic.outcomes import Halt

HEY = [{"role": "user", "content": "Héllo $HOME"}]


@pytest.fixture
def run(tmp_path):
    def run(command, messages=HEY, timeout=30, cancelled=None):
        return run_command(
            command,
            messages,
            environment={"CONFIG_URL": "there"},
            directory=tmp_path,
            timeout=timeout,
            cancelled=cancelled or threading.Event(),
        )

    return run


def python(program):
    return [sys.executable, "-SXutf8", "-c", f"import os, sys, time\n{program}"]


def test_a_long_conversation_goes_in_and_the_reply_comes_out(run):
    copy = python("while data := sys.stdin.read(100): sys.stdout.write(data)")
    assert json.loads(run(copy, HEY * 20_000)) == HEY * 20_000


def test_folder_and_environment_and_input_left_unread(run, tmp_path):
    show = python("print(os.environ['CONFIG_URL'], 'PATH' in os.environ, os.getcwd())")
    assert run(show, HEY * 20_000) == f"there True {tmp_path.resolve()}"


def test_a_string_is_split_but_meets_no_shell(run):
    command = f"'{sys.executable}' -Sc 'import sys; print(sys.argv[1:])' 'a b' $HOME ; *"
    assert run(command) == "['a b', '$HOME', ';', '*']"


def test_a_failure_shows_the_end_of_standard_error(run):
    with pytest.raises(CommandFailed, match="exited with status 3") as failure:
        run(python("for n in range(9999): print('line', n, file=sys.stderr)\nsys.exit(3)"))
    assert str(failure.value).endswith("\n  line 9997\n  line 9998")
    assert "line 9900" not in str(failure.value)


@pytest.mark.parametrize(
    ("command", "message"),
    [("./missing", "cannot start ./missing"), ("", "empty"), ("node 'a", "cannot read")],
)
def test_a_command_that_cannot_start(run, command, message):
    with pytest.raises(CommandFailed, match=message):
        run(command)


def test_endless_output_is_stopped(run, monkeypatch):
    monkeypatch.setattr(limits, "BODY_BYTES", 2**20)
    with pytest.raises(CommandFailed, match="printed more than 1 MB"):
        run(python("for _ in range(999): print('x' * 9999)\ntime.sleep(60)"))


def test_timeout(run):
    with pytest.raises(CommandFailed, match=r"did not finish in 0\.1 s"):
        run(python("time.sleep(60)"), timeout=0.1)


def test_cancelling_ends_the_processes_that_the_command_started(run):
    cancelled, connections = threading.Event(), []

    def cancel_once_connected():
        connections.append(listener.accept()[0])
        cancelled.set()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        child = python(
            f"import socket; s = socket.create_connection({listener.getsockname()}); time.sleep(60)"
        )
        threading.Thread(target=cancel_once_connected, daemon=True).start()
        with pytest.raises(Halt):
            run(python(f"import subprocess; subprocess.run({child!r})"), cancelled=cancelled)
    with connections[0] as connection:
        connection.settimeout(10)
        assert connection.recv(1) == b""
