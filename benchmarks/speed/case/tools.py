"""Two tools that make four service requests between them."""

import os

import httpx

api = httpx.Client(base_url=os.environ["CONFIG_URL"])


def inspect_config(name: str) -> dict:
    """Look up a config, and name the routes that use it."""
    config = api.get(f"/configs/{name}").json()
    routes = [route["name"] for route in api.get("/routes").json() if route["config"] == name]
    return {"config": config, "routes": routes}


def configure(name: str, timeout: int) -> dict:
    """Set a config's timeout in seconds, and return the config."""
    api.patch(f"/configs/{name}", json={"timeout": timeout}).raise_for_status()
    return api.get(f"/configs/{name}").json()


TOOLS = [inspect_config, configure]
