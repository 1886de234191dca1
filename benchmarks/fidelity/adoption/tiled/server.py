"""Tiled on SQLite, with two containers and a colleague's config.

Needs `tiled` on the PATH: `pip install "tiled[server]"`.
"""

KEY = "throwawaykey1"


def start(host):
    port = host.port()
    host.spawn(
        *("tiled", "serve", "catalog", host.dir / "catalog.db", "--init"),
        *("--write", host.dir / "data", "--api-key", KEY, "--host", "127.0.0.1", "--port", port),
    )
    url, headers = f"http://127.0.0.1:{port}", {"Authorization": f"Apikey {KEY}"}
    host.wait_for(f"{url}/api/v1/metadata/", headers=headers)
    for parent, name in (("", "configs"), ("", "routes"), ("configs", "legacy")):
        node = {"id": name, "structure_family": "container"}
        host.send("POST", f"{url}/api/v1/metadata/{parent}", json=node, headers=headers)
    return {"TILED_URL": url, "TILED_AUTH": headers["Authorization"]}
