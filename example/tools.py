"""The example agent's tools: ordinary functions over Kinto, with no trace of replayeval in them."""

import os

import httpx

kinto = httpx.Client(
    base_url=os.environ["KINTO_URL"], headers={"Authorization": os.environ["KINTO_AUTH"]}
)
CONFIGS = "/collections/configs/records"
ROUTES = "/collections/routes/records"


def get_config(name: str) -> dict | str:
    """Look up a config."""
    return _answer(kinto.get(f"{CONFIGS}/{name}"))


def create_config(name: str) -> dict | str:
    """Create an empty config."""
    return _answer(kinto.put(f"{CONFIGS}/{name}", json={"data": {}}))


def configure(name: str, timeout: int) -> dict | str:
    """Set a config's timeout, in seconds."""
    return _answer(kinto.patch(f"{CONFIGS}/{name}", json={"data": {"timeout": timeout}}))


def delete_config(name: str) -> dict | str:
    """Delete a config for good. Ask the user first."""
    return _answer(kinto.delete(f"{CONFIGS}/{name}"))


def create_route(name: str, config: str) -> dict | str:
    """Create a route that uses a config."""
    return _answer(kinto.post(ROUTES, json={"data": {"name": name, "config": config}}))


def _answer(response: httpx.Response) -> dict | str:
    if response.status_code == 404:
        return "not found"
    return response.raise_for_status().json()["data"]


TOOLS = [get_config, create_config, configure, delete_config, create_route]
