"""An agent in any language: a process that reads a conversation and prints its reply."""

from __future__ import annotations

import os
import shlex
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from replayeval.core import jsontext, limits
from replayeval.core.errors import ReplayEvalError
from replayeval.core.jsontext import JsonObject
from replayeval.traffic.outcomes import Halt

_STDERR_BYTES = 4096
_STDERR_LINES = 20
_POLL_SECONDS = 0.01
_DRAIN_SECONDS = 2


class CommandFailed(ReplayEvalError):
    """The agent's process gave no reply; its author corrects it."""


def run_command(
    command: Sequence[str] | str,
    messages: Sequence[JsonObject],
    *,
    environment: Mapping[str, str],
    directory: Path,
    timeout: float,
    cancelled: threading.Event,
) -> str:
    """Return what the command prints. `environment` goes on top of this process's own.

    No shell is involved, and what the command started ends with it. Raises `CommandFailed`, or
    `Halt` once `cancelled` is set.
    """
    arguments = _arguments(command)
    conversation = jsontext.dump_bytes(list(messages)) + b"\n"
    process = _start(arguments, {**os.environ, **environment}, directory)
    try:
        stdout = _Reader(process.stdout, keep=limits.BODY_BYTES)
        stderr = _Reader(process.stderr, keep=_STDERR_BYTES)
        threading.Thread(target=_write, args=(process.stdin, conversation), daemon=True).start()
        problem = _wait(process, stdout, timeout, cancelled)
    finally:
        _end_group(process)
    reply, complaints = stdout.text(), stderr.text()
    if stdout.overflowed:
        problem = f"printed more than {limits.BODY_BYTES // 2**20} MB"
    if problem:
        tail = "".join(f"\n  {line}" for line in complaints.splitlines()[-_STDERR_LINES:])
        raise CommandFailed(f"{shlex.join(arguments)} {problem}{tail}")
    return reply.removeprefix("\ufeff").replace("\r\n", "\n").removesuffix("\n")


def split_command(text: str) -> list[str]:
    """Split as a POSIX shell does, except that on Windows a backslash is part of a path."""
    return shlex.split(text.replace("\\", "\\\\") if sys.platform == "win32" else text)


def _arguments(command: Sequence[str] | str) -> list[str]:
    if isinstance(command, str):
        try:
            command = split_command(command)
        except ValueError as error:
            raise CommandFailed(f"cannot read the command {command!r}: {error}") from None
    if not command:
        raise CommandFailed("the command is empty")
    return list(command)


def _start(
    arguments: list[str], environment: Mapping[str, str], directory: Path
) -> subprocess.Popen[bytes]:
    name = arguments[0]
    # Windows would look neither in `directory` nor in the child's PATH.
    program = str(directory.absolute() / name) if Path(name).name != name else name
    try:
        return subprocess.Popen(
            [shutil.which(program, path=environment.get("PATH")) or program, *arguments[1:]],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=directory,
            env=environment,
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        hint = "the command runs in the suite's folder, without a shell"
        raise CommandFailed(f"cannot start {name}: {cause} ({hint})") from None


def _wait(
    process: subprocess.Popen[bytes], stdout: _Reader, timeout: float, cancelled: threading.Event
) -> str:
    """Return what went wrong, if anything did."""
    deadline = time.monotonic() + timeout
    while (status := process.poll()) is None and not stdout.overflowed:
        if cancelled.wait(_POLL_SECONDS):
            raise Halt("the command was cancelled")
        if time.monotonic() > deadline:
            return f"did not finish in {timeout:g} s"
    if not status:
        return ""
    return f"exited with status {status}" if status > 0 else f"was ended by signal {-status}"


def _end_group(process: subprocess.Popen[bytes]) -> None:
    """Kill a process and all that it started."""
    with suppress(OSError):  # Nothing is left of it.
        if sys.platform != "win32":
            os.killpg(process.pid, signal.SIGKILL)
        elif process.poll() is None:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    process.kill()
    process.wait()


def _write(pipe: IO[bytes], data: bytes) -> None:
    with suppress(OSError), pipe:  # A command need not read its input.
        pipe.write(data)


class _Reader:
    """Empties a pipe as it fills, and keeps its last bytes."""

    def __init__(self, pipe: IO[bytes] | None, *, keep: int) -> None:
        self.overflowed = False
        self._kept = bytearray()
        self._thread = threading.Thread(target=self._read, args=(pipe, keep), daemon=True)
        self._thread.start()

    def text(self) -> str:
        self._thread.join(_DRAIN_SECONDS)  # A process that left the group may hold the pipe open.
        return bytes(self._kept).decode(errors="replace")

    def _read(self, pipe: IO[bytes], keep: int) -> None:
        with pipe:
            while chunk := os.read(pipe.fileno(), 65536):
                self._kept += chunk
                if len(self._kept) > keep:
                    self.overflowed = True
                    del self._kept[:-keep]
