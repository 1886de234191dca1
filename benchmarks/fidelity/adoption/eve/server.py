"""Eve on MongoDB, with a colleague's config.

Needs a `waitress-serve` on the PATH whose Python has Eve: `pip install eve waitress`.
"""

APP = """\
from eve import Eve

app = Eve(settings={settings!r})
"""
NAME = {"type": "string", "required": True, "unique": True}
TIMEOUT = {"type": "integer", "required": True, "min": 0}
CONFIG = {"type": "objectid", "required": True, "data_relation": {"resource": "configs"}}
SETTINGS = {
    "DOMAIN": {
        "configs": {"schema": {"name": NAME, "timeout": TIMEOUT}},
        "routes": {"schema": {"name": NAME, "config": CONFIG}},
    },
    "RESOURCE_METHODS": ["GET", "POST"],
    "ITEM_METHODS": ["GET", "PATCH", "PUT", "DELETE"],
}


def start(host):
    port, mongo_port = host.port(), host.port()
    (host.dir / "data").mkdir()
    host.spawn(
        *(host.conda("mongodb=8.3.7") / "bin/mongod", "--dbpath=data", "--nounixsocket"),
        *("--bind_ip=127.0.0.1", f"--port={mongo_port}"),
    )
    settings = SETTINGS | {"MONGO_URI": f"mongodb://127.0.0.1:{mongo_port}/shop"}
    (host.dir / "shop.py").write_text(APP.format(settings=settings))
    host.spawn("waitress-serve", f"--listen=127.0.0.1:{port}", "shop:app")

    url = f"http://127.0.0.1:{port}"
    host.wait_for(f"{url}/configs")
    host.send("POST", f"{url}/configs", json={"name": "legacy", "timeout": 1})
    return {"EVE_URL": url}
