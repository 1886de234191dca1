"""Configs are metadata namespaces, with the timeout as their description; routes, their objects."""

import os

import httpx

client = httpx.Client(base_url=os.environ["GLANCE_URL"])


def api(method, path, **options):
    response = client.request(method, path, **options)
    if response.status_code == 404:
        return "not found"
    if response.is_error:
        raise RuntimeError(f"{response.status_code} {response.text.strip()}")
    return response.json() if response.content else "ok"


def namespaces():
    return api("GET", "/namespaces")["namespaces"]


def get(name: str):
    """Read a config."""
    return api("GET", f"/namespaces/{name}")


def list_all():
    """List the configs."""
    return [each["namespace"] for each in namespaces()]


def create(name: str, timeout: int):
    """Create a config."""
    return api("POST", "/namespaces", json={"namespace": name, "description": str(timeout)})


def configure(name: str, timeout: int):
    """Set a config's timeout."""
    return api("PUT", f"/namespaces/{name}", json={"namespace": name, "description": str(timeout)})


def delete(name: str):
    """Delete a config."""
    return api("DELETE", f"/namespaces/{name}")


def link(name: str, config: str):
    """Add a route that uses a config."""
    return api("POST", f"/namespaces/{config}/objects", json={"name": name})


def list_links():
    """List the routes."""
    lists = [api("GET", f"/namespaces/{name}/objects") for name in list_all()]
    return [each for found in lists for each in found["objects"]]


TOOLS = [get, list_all, create, configure, delete, link, list_links]


def reset():
    for name in list_all():
        if name != "legacy":
            delete(name)


def dump():
    return {each["self"]: each for each in namespaces() + list_links()}
