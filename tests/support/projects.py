"""Ready projects: the shipped example on Kinto, and a small agent on a plain REST service."""

import shutil

import pytest

from example.live import prepare_bucket
from example.script import script
from tests.support.rest import RESOURCES
from tests.support.shared import ROOT

TOOLS = '''
    import os

    import httpx

    api = httpx.Client(
        base_url=os.environ["CONFIG_URL"],
        headers={"Authorization": f"Bearer {os.environ['CONFIG_TOKEN']}"},
    )


    def request(method: str, path: str, body: dict | None = None):
        """Send any request to the service."""
        response = api.request(method, path, json=body)
        return {"status": response.status_code, "body": response.json() if response.text else None}


    def get(name: str):
        return request("GET", f"/configs/{name}")


    def create(name: str):
        return request("POST", "/configs", {"name": name})


    def configure(name: str, timeout: int):
        return request("PATCH", f"/configs/{name}", {"timeout": timeout})


    def notify(text: str):
        return "sent"


    TOOLS = [request, get, create, configure, notify]
'''

CONFIGURE = {
    "name": "configure",
    "given": {"configs/billing": {"timeout": 30, "owner": "ops"}},
    "user": "Set billing's timeout to 60",
    "expect": {
        "calls": [{"name": "configure", "args": {"name": "billing", "timeout": 60}}],
        "state": {"configs/billing": {"timeout": 60}},
    },
}


def rest_suite(*cases, service=None, **keys):
    """Return a suite for `rest_project`; its cassettes go to cassettes/demo."""
    config = {
        "url": "${CONFIG_URL}",
        "headers": {"Authorization": "Bearer ${CONFIG_TOKEN}"},
        "resources": RESOURCES,
        **(service or {}),
    }
    loop = {"model": "openai:gpt-5-mini", "system": "Manage configs.", "tools": "tools.py:TOOLS"}
    agent = {} if "agent" in keys else loop
    return {"name": "demo", **agent, "services": {"config": config}, **keys, "cases": list(cases)}


@pytest.fixture
def rest_project(workspace, rest, model_server):
    """Has tools.py. Write a `rest_suite` to replayeval.yaml, and set the model's script."""
    rest.token = "planted-service-token-51f0"
    workspace.write("tools.py", TOOLS)
    workspace.live = {**model_server.env, "CONFIG_URL": rest.url, "CONFIG_TOKEN": rest.token}
    return workspace


@pytest.fixture
def kinto_project(workspace, kinto, model_server):
    """The shipped example without its cassettes, with Kinto and the scripted model up."""
    for name in ("replayeval.yaml", "example/conversation.py", "example/tools.py"):
        workspace.write(name, (ROOT / name).read_text())
    shutil.copytree(ROOT / "fixtures", workspace.path / "fixtures", dirs_exist_ok=True)
    model_server.script = script
    bucket = prepare_bucket(kinto.bucket_url, kinto.headers["Authorization"])
    workspace.live = {**model_server.env, **bucket}
    return workspace


@pytest.fixture
def shipped(workspace):
    """A copy of the shipped example with its cassettes, which `run` passes."""
    for name in ("replayeval.yaml", "example/conversation.py", "example/tools.py"):
        workspace.write(name, (ROOT / name).read_text(encoding="utf-8"))
    for name in ("fixtures", "cassettes", "example/cassettes"):
        shutil.copytree(ROOT / name, workspace.path / name)
    return workspace
