"""Directus on PostgreSQL, with two collections and a colleague's config.

Needs `directus` on the PATH: `npm install directus@11 pg`, under Node 22. That may compile
isolated-vm, which needs the headers of Node and libuv.
"""

import os
import shutil
import time
from pathlib import Path

TOKEN = "throwaway-token-1"
ID = {
    "field": "id",
    "type": "integer",
    "schema": {"is_primary_key": True, "has_auto_increment": True},
}
NAME = {
    "field": "name",
    "type": "string",
    "meta": {"required": True},
    "schema": {"is_unique": True, "is_nullable": False},
}
COLLECTIONS = {
    "configs": [ID, NAME, {"field": "timeout", "type": "integer", "meta": {}, "schema": {}}],
    "routes": [ID, NAME, {"field": "config", "type": "integer", "meta": {}, "schema": {}}],
}
RELATION = {
    "collection": "routes",
    "field": "config",
    "related_collection": "configs",
    "schema": {"on_delete": "SET NULL"},
}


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
    url = f"http://127.0.0.1:{port}"
    env = {
        "HOME": str(host.dir),
        "HOST": "127.0.0.1",
        "PORT": str(port),
        "PUBLIC_URL": url,
        "SECRET": "throwaway-secret-for-a-server-on-loopback",
        "DB_CLIENT": "pg",
        "DB_CONNECTION_STRING": start_database(host),
        "ADMIN_EMAIL": "admin@example.com",
        "ADMIN_PASSWORD": "throwaway-password-1",
        "ADMIN_TOKEN": TOKEN,
        "TELEMETRY": "false",
        "SERVE_APP": "false",
        "PRESSURE_LIMITER_ENABLED": "false",
    }
    for folder in ("uploads", "extensions"):
        (host.dir / folder).mkdir()
    # The `directus` command looks for updates, and then runs this one.
    modules = Path(shutil.which("directus")).parents[1]
    command = [host.conda("nodejs=22.22.3") / "bin/node", modules / "@directus/api/dist/cli/run.js"]
    host.run(*command, "bootstrap", env=env, cwd=host.dir)
    host.spawn(*command, "start", env=env)
    host.wait_for(f"{url}/server/ping")

    headers = {"Authorization": f"Bearer {TOKEN}"}
    for name, fields in COLLECTIONS.items():
        collection = {"collection": name, "meta": {}, "schema": {}, "fields": fields}
        host.send("POST", f"{url}/collections", json=collection, headers=headers)
    host.send("POST", f"{url}/relations", json=RELATION, headers=headers)
    host.send(
        "POST", f"{url}/items/configs", json={"name": "legacy", "timeout": 1}, headers=headers
    )
    return {"DIRECTUS_URL": url, "DIRECTUS_AUTH": headers["Authorization"]}
