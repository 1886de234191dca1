"""The application on Django REST framework JSON:API, with a colleague's config.

Needs a virtual environment on the PATH: `pip install djangorestframework-jsonapi django-filter`.
"""

import os
from pathlib import Path

HEADERS = {"Content-Type": "application/vnd.api+json"}


def python():
    """The Python of the first environment on the PATH that has the package."""
    for folder in map(Path, os.get_exec_path()):
        if any(folder.parent.glob("lib/python*/site-packages/rest_framework_json_api")):
            return folder / "python"
    raise FileNotFoundError("no environment on the PATH has djangorestframework-jsonapi")


def start(host):
    port = host.port()
    host.spawn(python(), Path(__file__).with_name("app.py"), env={"PORT": str(port)})
    url = f"http://127.0.0.1:{port}"
    host.wait_for(f"{url}/configs/", seconds=60)
    legacy = {"type": "Config", "attributes": {"name": "legacy", "timeout": 1}}
    host.send("POST", f"{url}/configs/", json={"data": legacy}, headers=HEADERS)
    return {"JSONAPI_URL": url}
