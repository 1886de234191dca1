"""The application on Sails, with a colleague's config.

Needs npm's sails and sails-hook-orm in a folder on the NODE_PATH.
"""

import os
from pathlib import Path


def start(host):
    port = host.port()
    env = {"NODE_PATH": os.environ["NODE_PATH"], "PORT": str(port)}
    host.spawn(
        host.conda("nodejs=22.22.3") / "bin/node", Path(__file__).with_name("app.js"), env=env
    )
    url = f"http://127.0.0.1:{port}"
    host.wait_for(f"{url}/config", seconds=60)
    host.send("POST", f"{url}/config", json={"name": "legacy", "timeout": 1})
    return {"SAILS_URL": url}
