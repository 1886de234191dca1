"""The application on Piccolo API, with a colleague's config.

Needs `piccolo` on the PATH: `pip install piccolo-api "piccolo[sqlite]" uvicorn`.
"""

import shutil
from pathlib import Path


def start(host):
    port, python = host.port(), Path(shutil.which("piccolo")).with_name("python")
    host.spawn(python, Path(__file__).with_name("app.py"), env={"PORT": str(port)})
    url = f"http://127.0.0.1:{port}"
    host.wait_for(f"{url}/configs/")
    host.send("POST", f"{url}/configs/", json={"name": "legacy", "timeout": 1})
    return {"PICCOLO_URL": url}
