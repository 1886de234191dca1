"""The application on Flask-Restless-NG, which must be installed, with a colleague's project."""

import sys
from pathlib import Path

APP = Path(__file__).parents[2] / "servers" / "restless_app.py"


def start(host):
    port = host.port()
    host.spawn(sys.executable, "-B", APP, port)
    url = f"http://127.0.0.1:{port}/api"
    headers = dict.fromkeys(("Accept", "Content-Type"), "application/vnd.api+json")
    host.wait_for(f"{url}/projects", headers=headers)
    data = {"type": "projects", "attributes": {"name": "legacy", "owner": "them"}}
    host.send("POST", f"{url}/projects", json={"data": data}, headers=headers)
    return {"API_URL": url}
