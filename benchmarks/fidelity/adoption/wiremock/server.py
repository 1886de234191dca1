"""WireMock's admin API, with a colleague's stub.

Needs Java, and `wiremock` (npm's wiremock) on the PATH.
"""

import shutil
from pathlib import Path


def start(host):
    port = host.port()
    jar = next(Path(shutil.which("wiremock")).resolve().parent.glob("build/*.jar"))
    host.spawn("java", "-jar", jar, "--bind-address=127.0.0.1", f"--port={port}")
    url = f"http://127.0.0.1:{port}/__admin"
    host.wait_for(f"{url}/mappings")
    legacy = {
        "name": "legacy",
        "request": {"method": "GET", "url": "/legacy"},
        "response": {"status": 200},
    }
    host.send("POST", f"{url}/mappings", json=legacy)
    return {"WIREMOCK_URL": url}
