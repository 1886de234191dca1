"""The agent's tools: ordinary functions, whose hints and docstrings the model is shown."""

import base64
import json
import os

import httpx

consul = httpx.Client(
    base_url=os.environ["CONSUL_URL"],
    headers={"X-Consul-Token": os.environ.get("CONSUL_HTTP_TOKEN", "")},
)
FOLDER = "/v1/kv/replayeval-demo"


def get_config(name: str) -> object:
    """Look up a config."""
    response = consul.get(f"{FOLDER}/{name}", params={"raw": ""})
    return response.json() if response.is_success else f"error {response.status_code}"


def create_config(name: str) -> object:
    """Create a config with the default settings."""
    return "created" if _put(name, {"timeout": 30}, index=0) else "error: it exists"


def set_timeout(name: str, seconds: int) -> object:
    """Set a config's timeout."""
    response = consul.get(f"{FOLDER}/{name}")
    if not response.is_success:
        return f"error {response.status_code}"
    (entry,) = response.json()
    config = json.loads(base64.b64decode(entry["Value"])) | {"timeout": seconds}
    return config if _put(name, config, entry["ModifyIndex"]) else "error: it has just changed"


def _put(name: str, config: object, index: int) -> bool:
    response = consul.put(f"{FOLDER}/{name}", params={"cas": index}, json=config)
    return bool(response.raise_for_status().json())


TOOLS = [get_config, create_config, set_timeout]
