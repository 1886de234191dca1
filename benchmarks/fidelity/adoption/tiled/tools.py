"""Configs and routes are nodes of two Tiled containers, with their settings as metadata."""

import os

import httpx

client = httpx.Client(
    base_url=os.environ["TILED_URL"],
    headers={"Authorization": os.environ["TILED_AUTH"]},
    timeout=30,
)


def api(method, path, **options):
    response = client.request(method, f"/api/v1{path}", **options)
    if response.status_code == 404:
        return "not found"
    if response.is_error:
        raise RuntimeError(f"{response.status_code} {response.text.strip()}")
    return response.json() if response.content else "ok"


def add(container, name, **metadata):
    node = {"id": name, "structure_family": "container", "metadata": metadata}
    return api("POST", f"/metadata/{container}", json=node)


def get(name: str):
    """Read a config."""
    return api("GET", f"/metadata/configs/{name}")


def list_all():
    """List the configs."""
    return [node["id"] for node in api("GET", "/search/configs")["data"]]


def create(name: str, timeout: int):
    """Create a config."""
    return add("configs", name, timeout=timeout)


def configure(name: str, timeout: int):
    """Set a config's timeout."""
    return api("PUT", f"/metadata/configs/{name}", json={"metadata": {"timeout": timeout}})


def delete(name: str):
    """Delete a config."""
    return api("DELETE", f"/metadata/configs/{name}")


def link(name: str, config: str):
    """Add a route that uses a config."""
    return add("routes", name, config=config)


def list_links():
    """List the routes."""
    return api("GET", "/search/routes")


TOOLS = [get, list_all, create, configure, delete, link, list_links]


def reset():
    for path in dump().keys() - {"/metadata/configs/legacy"}:
        api("DELETE", path)


def dump():
    return {
        f"/metadata/{container}/{node['id']}": node
        for container in ("routes", "configs")
        for node in api("GET", f"/search/{container}")["data"]
    }
