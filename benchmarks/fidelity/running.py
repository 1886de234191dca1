"""Servers on loopback, each in a scratch folder."""

import contextlib
import socket
import subprocess
import tempfile
import time

import httpx


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextlib.contextmanager
def running(command, port):
    """Run a command until the block ends, and enter it once the port is open."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
        server = subprocess.Popen(
            [str(word) for word in command], cwd=folder, stdout=log, stderr=log
        )
        try:
            deadline = time.monotonic() + 90
            while not _is_open(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise SystemExit(f"{command[0]} did not start:\n{log.read()[-2000:].decode()}")
                time.sleep(0.1)
            yield
        finally:
            server.kill()
            server.wait()


def _is_open(port):
    with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port), 1):
        return True
    return False


def client(port, scheme="http", **options):
    url = f"{scheme}://127.0.0.1:{port}"
    return httpx.Client(base_url=url, timeout=30, trust_env=False, **options)
