"""Node-RED's admin API, with a colleague's flow.

Needs `node-red` on the PATH: `npm install node-red`.
"""

import json
import shutil

SETTINGS = {
    "uiHost": "127.0.0.1",
    "flowFile": "flows.json",
    "credentialSecret": False,
    "telemetry": {"enabled": False, "updateNotification": False},
    "externalModules": {"palette": {"allowInstall": False}},
}


def start(host):
    port, settings = host.port(), host.dir / "settings.js"
    settings.write_text(f"module.exports = {json.dumps(SETTINGS)};")
    node = host.conda("nodejs=22.22.3") / "bin/node"
    host.spawn(node, shutil.which("node-red"), "-u", host.dir, "-s", settings, "-p", port)
    url = f"http://127.0.0.1:{port}"
    host.wait_for(f"{url}/flows", seconds=60)
    host.send("POST", f"{url}/flow", json={"label": "legacy", "nodes": []})
    return {"NODE_RED_URL": url}
