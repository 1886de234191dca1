"""Start the example's live side on loopback: Kinto, and a scripted model if no key is set.

python -m example.live replayeval record --force    run a command against them, then stop
python -m example.live                              print the variables, and wait for Ctrl-C
"""

import base64
import contextlib
import os
import shlex
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import httpx

from example.script import script
from example.scripted_model import ScriptedModel

AUTH = "Basic " + base64.b64encode(b"example:example-password-1").decode()
# Plain HTTP to this machine: no proxy, and no certificates to load.
_LOOPBACK = {"trust_env": False, "verify": False}


@contextlib.contextmanager
def running_kinto():
    """Yield the root URL of a new, empty Kinto."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    kinto = [sys.executable, "-c", "from kinto.__main__ import main; main()"]
    ini = Path(__file__).with_name("kinto.ini")
    command = [*kinto, "start", "--ini", str(ini), "--port", str(port)]
    # In a session of its own, so that Ctrl-C leaves it up for the undo.
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, start_new_session=True, **quiet) as process:
        try:
            _wait_until_up(f"http://127.0.0.1:{port}/v1", process)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def _wait_until_up(url, process):
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(httpx.TransportError):
            return httpx.get(url + "/", **_LOOPBACK)
        time.sleep(0.1)
    raise SystemExit('Kinto did not start. Is it installed? pip install ".[example]"')


def prepare_bucket(bucket_url, auth):
    """Make the bucket and its two empty collections. Return the variables that lead there."""
    for path in ("", "/collections/configs", "/collections/routes"):
        response = httpx.put(bucket_url + path, headers={"Authorization": auth}, **_LOOPBACK)
        response.raise_for_status()
    return {"KINTO_URL": bucket_url, "KINTO_AUTH": auth}


def main(command):
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.ExitStack() as servers:
        variables = prepare_bucket(servers.enter_context(running_kinto()) + "/buckets/cfg", AUTH)
        if not (os.environ.get("OPENAI_API_KEY") or os.environ.get("ANTHROPIC_API_KEY")):
            print("# No key is set, so a scripted model stands in.", file=sys.stderr)
            variables |= servers.enter_context(ScriptedModel(script)).env
        if command:
            signal.signal(signal.SIGINT, lambda *_: None)  # The command gets it too, and undoes.
            path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
            return subprocess.call(command, env={**os.environ, **variables, "PATH": path})
        for name, value in variables.items():
            print(f"export {name}={shlex.quote(value)}", flush=True)
        with contextlib.suppress(KeyboardInterrupt):
            threading.Event().wait()
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
