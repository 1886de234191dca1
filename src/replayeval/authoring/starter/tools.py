"""The agent's tools: ordinary functions, whose hints and docstrings the model is shown."""

import os

import httpx

service = httpx.Client(
    base_url=os.environ["CONFIG_URL"],
    headers={"Authorization": f"Bearer {os.environ['CONFIG_TOKEN']}"},
)


def get_config(name: str) -> object:
    """Look up a config."""
    return _answer(service.get(f"/configs/{name}"))


def create_config(name: str) -> object:
    """Create a config with the default settings."""
    return _answer(service.post("/configs", json={"name": name}))


def set_timeout(name: str, seconds: int) -> object:
    """Set a config's timeout."""
    return _answer(service.patch(f"/configs/{name}", json={"timeout": seconds}))


def _answer(response: httpx.Response) -> object:
    return response.json() if response.is_success else f"error {response.status_code}"


TOOLS = [get_config, create_config, set_timeout]
