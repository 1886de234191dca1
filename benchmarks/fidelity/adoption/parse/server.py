"""Parse Server on MongoDB, with a colleague's config.

Needs `parse-server` (npm's parse-server) on the PATH.
"""

import shutil


def start(host):
    port, mongo_port, key = host.port(), host.port(), "throwaway-key-1"
    (host.dir / "data").mkdir()
    host.spawn(
        *(host.conda("mongodb=8.3.7") / "bin/mongod", "--dbpath=data", "--nounixsocket"),
        *("--bind_ip=127.0.0.1", f"--port={mongo_port}"),
    )
    url = f"http://127.0.0.1:{port}/parse"
    host.spawn(
        *(host.conda("nodejs=22.22.3") / "bin/node", shutil.which("parse-server")),
        *("--appId", "shop", "--masterKey", key, "--serverURL", url),
        *("--databaseURI", f"mongodb://127.0.0.1:{mongo_port}/shop"),
        *("--host", "127.0.0.1", "--port", port),
    )
    headers = {"X-Parse-Application-Id": "shop", "X-Parse-Master-Key": key}
    host.wait_for(f"{url}/schemas", headers=headers)
    name = {"type": "String", "required": True}
    for kind, fields in {
        "Config": {"name": name, "timeout": {"type": "Number"}},
        "Route": {"name": name, "config": {"type": "Pointer", "targetClass": "Config"}},
    }.items():
        host.send("POST", f"{url}/schemas/{kind}", json={"fields": fields}, headers=headers)
    legacy = {"name": "legacy", "timeout": 1}
    host.send("POST", f"{url}/classes/Config", json=legacy, headers=headers)
    return {"PARSE_URL": url, "PARSE_MASTER_KEY": key}
