"""PowerDNS, from Debian's pdns-server and pdns-backend-sqlite3, with a colleague's zone."""

import contextlib
import sqlite3
from pathlib import Path

SCHEMA = Path("/usr/share/pdns-backend-sqlite3/schema/schema.sqlite3.sql")


def start(host):
    port, key, database = host.port(), "throwaway-key-1", host.dir / "zones.db"
    with contextlib.closing(sqlite3.connect(database)) as connection:
        connection.executescript(SCHEMA.read_text())
    host.spawn(
        *("pdns_server", "--no-config", f"--socket-dir={host.dir}", "--security-poll-suffix="),
        *("--launch=gsqlite3", f"--gsqlite3-database={database}"),
        *("--local-address=127.0.0.1", f"--local-port={host.port()}"),
        *("--api", f"--api-key={key}", "--webserver-address=127.0.0.1", f"--webserver-port={port}"),
    )
    url, headers = f"http://127.0.0.1:{port}/api/v1/servers/localhost", {"X-API-Key": key}
    host.wait_for(url, headers=headers)
    host.send("POST", f"{url}/zones", json={"name": "legacy.", "kind": "Slave"}, headers=headers)
    return {"PDNS_URL": url, "PDNS_KEY": key}
