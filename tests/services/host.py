"""Installs server programs from conda-forge, and runs them in a scratch folder on loopback."""

import contextlib
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import httpx
from filelock import FileLock

USER_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
CACHE = Path(os.environ.get("REPLAYEVAL_SERVICES_CACHE") or USER_CACHE / "replayeval-services")
START_SECONDS = 180


def installed(package, version):
    """Return the folder of a conda-forge package's programs, which is filled on first use."""
    prefix = CACHE / f"{package}-{version}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / "install.lock"):
        if not any(prefix.glob(f"conda-meta/{package}-{version}-*.json")):
            if shutil.which("micromamba") is None:
                raise RuntimeError(f"put micromamba on PATH, so that it can install {package}")
            options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
            command = ["micromamba", "create", *options, "--prefix", prefix, f"{package}={version}"]
            subprocess.run(command, check=True)
    return prefix / "bin"


class Host(contextlib.ExitStack):
    """On exit it stops the servers that it started, newest first, and removes their folder."""

    def __init__(self):
        super().__init__()
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self._processes = []
        self._ports = set()

    def free_port(self):
        while True:
            with socket.create_server(("127.0.0.1", 0)) as listener:
                port = listener.getsockname()[1]
            if port not in self._ports:
                self._ports.add(port)
                return port

    def start(self, *command, env=None):
        """Start a server. It sees none of this process's keys, proxies or settings."""
        with (self.folder / "servers.log").open("ab") as log:
            process = subprocess.Popen(
                [str(part) for part in command],
                cwd=self.folder,
                env={"PATH": os.environ["PATH"], "HOME": str(self.folder), **(env or {})},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        self._processes.append(process)
        # The data is thrown away, so there is no need to wait for an orderly shutdown.
        self.callback(process.wait)
        self.callback(process.kill)

    def wait_for(self, http, path, method="GET", **options):
        """Send a request until it succeeds, or fail with the end of the servers' output."""
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline and all(p.poll() is None for p in self._processes):
            with contextlib.suppress(httpx.TransportError):
                if http.request(method, path, **options).is_success:
                    return
            time.sleep(0.2)
        output = (self.folder / "servers.log").read_text(errors="replace")
        raise RuntimeError(f"{http.base_url} did not start:\n{output[-2000:]}")

    def http(self, url, headers=None):
        """Return a client for a server here. Their certificates are self-signed."""
        options = {"headers": headers, "verify": False, "trust_env": False, "timeout": 60}
        return self.enter_context(httpx.Client(base_url=url, **options))
