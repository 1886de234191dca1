"""Unleash on PostgreSQL, with a colleague's context field.

Needs npm's unleash-server in a folder on the NODE_PATH.
"""

import os
import shutil
import time

SERVE = 'require("unleash-server").start()'
TOKEN = "*:*.throwaway-token-1"


def start_database(host):
    port, data = host.port(), host.dir / "data"
    programs = host.conda("postgresql=18.6") / "bin"
    data.mkdir()
    owner = {}
    if os.geteuid() == 0:  # PostgreSQL does not run as root.
        owner = {"user": "nobody"}
        host.dir.chmod(0o711)
        shutil.chown(data, "nobody")
    host.run(
        programs / "initdb", "-D", data, "-U", "lab", "-E", "UTF8", "--no-sync", cwd=data, **owner
    )
    host.spawn(
        programs / "postgres", "-D", data, "-h", "127.0.0.1", "-p", port, "-k", "", "-F", **owner
    )
    deadline = time.monotonic() + 60
    while not ready(data) and time.monotonic() < deadline:
        time.sleep(0.2)
    return f"postgres://lab@127.0.0.1:{port}/postgres"


def ready(data):
    status = data / "postmaster.pid"
    return status.exists() and "ready" in status.read_text()


def start(host):
    port = host.port()
    env = {
        "NODE_PATH": os.environ["NODE_PATH"],
        "TZ": "UTC",
        "DATABASE_URL": start_database(host),
        "DATABASE_SSL": "false",
        "HTTP_HOST": "127.0.0.1",
        "HTTP_PORT": str(port),
        "CHECK_VERSION": "false",
        "SEND_TELEMETRY": "false",
        "INIT_ADMIN_API_TOKENS": TOKEN,
    }
    host.spawn(host.conda("nodejs=22.22.3") / "bin/node", "-e", SERVE, env=env)
    url, headers = f"http://127.0.0.1:{port}/api/admin", {"Authorization": TOKEN}
    host.wait_for(f"{url}/context", headers=headers)
    host.send("POST", f"{url}/context", json={"name": "legacy"}, headers=headers)
    return {"UNLEASH_URL": url, "UNLEASH_TOKEN": TOKEN}
