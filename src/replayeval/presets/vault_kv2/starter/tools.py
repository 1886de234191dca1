"""The agent's tools: ordinary functions, whose hints and docstrings the model is shown."""

import os

import httpx

vault = httpx.Client(
    base_url=os.environ["VAULT_ADDR"], headers={"X-Vault-Token": os.environ["VAULT_TOKEN"]}
)
FOLDER = "/v1/secret/data/replayeval-demo"


def get_config(name: str) -> object:
    """Look up a config."""
    response = vault.get(f"{FOLDER}/{name}")
    if not response.is_success:
        return f"error {response.status_code}"
    return response.json()["data"]["data"]


def create_config(name: str) -> object:
    """Create a config with the default settings."""
    return _write(name, {"timeout": 30}, version=0)


def set_timeout(name: str, seconds: int) -> object:
    """Set a config's timeout."""
    response = vault.get(f"{FOLDER}/{name}")
    if not response.is_success:
        return f"error {response.status_code}"
    secret = response.json()["data"]
    return _write(name, secret["data"] | {"timeout": seconds}, secret["metadata"]["version"])


def _write(name: str, config: object, version: int) -> object:
    response = vault.post(f"{FOLDER}/{name}", json={"data": config, "options": {"cas": version}})
    return config if response.is_success else f"error {response.status_code}"


TOOLS = [get_config, create_config, set_timeout]
