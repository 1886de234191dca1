"""Arize Phoenix on SQLite, with a colleague's annotation config.

Needs `phoenix` on the PATH: `pip install arize-phoenix "opentelemetry-sdk<1.45"`.
"""

import shutil
from pathlib import Path

# The collector's gRPC port would listen on every interface, so it is not opened.
SERVE = """\
import sys
from phoenix.server.grpc_server import GrpcServer

async def skip(*_):
    pass

GrpcServer.__aenter__ = GrpcServer.__aexit__ = skip

from phoenix.server.main import main

sys.argv = ["phoenix", "serve"]
main()
"""


def start(host):
    port, python = host.port(), Path(shutil.which("phoenix")).with_name("python")
    env = {
        "PHOENIX_HOST": "127.0.0.1",
        "PHOENIX_PORT": str(port),
        "PHOENIX_WORKING_DIR": str(host.dir),
        "PHOENIX_TELEMETRY_ENABLED": "false",
        "PHOENIX_ALLOW_EXTERNAL_RESOURCES": "false",
    }
    host.spawn(python, "-c", SERVE, env=env)
    url = f"http://127.0.0.1:{port}"
    host.wait_for(f"{url}/v1/projects")
    # Start without the sample config that a new server has.
    for config in host.send("GET", f"{url}/v1/annotation_configs").json()["data"]:
        host.send("DELETE", f"{url}/v1/annotation_configs/{config['id']}")
    legacy = {"name": "legacy", "type": "CONTINUOUS", "optimization_direction": "MINIMIZE"}
    host.send("POST", f"{url}/v1/annotation_configs", json=legacy)
    return {"PHOENIX_URL": url}
