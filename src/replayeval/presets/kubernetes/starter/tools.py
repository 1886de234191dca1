"""The agent's tools: ordinary functions, whose hints and docstrings the model is shown."""

import os

import httpx

cluster = httpx.Client(base_url=os.environ["KUBE_URL"])
CONFIGMAPS = "/api/v1/namespaces/default/configmaps"
PREFIX = "replayeval-demo-"


def get_config(name: str) -> object:
    """Look up a config."""
    return _answer(cluster.get(f"{CONFIGMAPS}/{PREFIX}{name}"))


def create_config(name: str) -> object:
    """Create a config with the default settings."""
    configmap = {"metadata": {"name": PREFIX + name}, "data": {"timeout": "30"}}
    return _answer(cluster.post(CONFIGMAPS, json=configmap))


def set_timeout(name: str, seconds: int) -> object:
    """Set a config's timeout."""
    patch = {"data": {"timeout": str(seconds)}}
    headers = {"Content-Type": "application/merge-patch+json"}
    return _answer(cluster.patch(f"{CONFIGMAPS}/{PREFIX}{name}", json=patch, headers=headers))


def _answer(response: httpx.Response) -> object:
    return response.json()["data"] if response.is_success else f"error {response.status_code}"


TOOLS = [get_config, create_config, set_timeout]
