"""Configs are namespaces, and routes are variables. A PUT creates or replaces either."""

import os

import httpx

client = httpx.Client(base_url=os.environ["NOMAD_URL"])


def api(method, path, **options):
    response = client.request(method, path, **options)
    if response.status_code == 404:
        return "not found"
    if response.is_error:
        raise RuntimeError(f"{response.status_code} {response.text.strip()}")
    return response.json() if response.content else "ok"


def get(name: str):
    """Read a config."""
    return api("GET", f"/namespace/{name}")


def list_all():
    """List the configs, but for the built-in one."""
    return [each["Name"] for each in api("GET", "/namespaces") if each["Name"] != "default"]


def create(name: str, timeout: int):
    """Create a config."""
    return api("PUT", f"/namespace/{name}", json={"Name": name, "Meta": {"timeout": str(timeout)}})


def configure(name: str, timeout: int):
    """Set a config's timeout."""
    config = get(name)
    if config == "not found":
        return config
    return api("PUT", f"/namespace/{name}", json={**config, "Meta": {"timeout": str(timeout)}})


def delete(name: str):
    """Delete a config."""
    return api("DELETE", f"/namespace/{name}")


def link(name: str, config: str):
    """Add a route that uses a config."""
    return api("PUT", f"/var/{name}", json={"Items": {"config": config}})


def list_links():
    """List the routes."""
    return api("GET", "/vars")


TOOLS = [get, list_all, create, configure, delete, link, list_links]


def reset():
    for path in dump().keys() - {"/namespace/legacy"}:
        api("DELETE", path)


def dump():
    paths = [f"/namespace/{name}" for name in list_all()]
    paths += [f"/var/{each['Path']}" for each in list_links()]
    return {path: api("GET", path) for path in paths}
