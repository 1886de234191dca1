"""The application on Django Tastypie, which must be installed, with a colleague's project."""

import sys
from pathlib import Path

APP = Path(__file__).parents[2] / "servers" / "tastypie_app.py"


def start(host):
    port = host.port()
    host.spawn(sys.executable, "-B", APP, port)
    url = f"http://127.0.0.1:{port}/api/v1"
    host.wait_for(f"{url}/project/")
    host.send("POST", f"{url}/project/", json={"name": "legacy", "owner": "them"})
    return {"API_URL": url}
