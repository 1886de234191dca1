"""Configs are work pools, and routes are variables. Both are listed by POST."""

import os

import httpx

client = httpx.Client(base_url=os.environ["PREFECT_URL"])


def api(method, path, **options):
    response = client.request(method, path, **options)
    if response.status_code == 404:
        return "not found"
    if response.is_error:
        raise RuntimeError(f"{response.status_code} {response.text.strip()}")
    return response.json() if response.content else "ok"


def get(name: str):
    """Read a config."""
    return api("GET", f"/work_pools/{name}")


def list_all():
    """List the configs."""
    return [pool["name"] for pool in api("POST", "/work_pools/filter", json={})]


def create(name: str, timeout: int):
    """Create a config."""
    return api("POST", "/work_pools/", json={"name": name, "concurrency_limit": timeout})


def configure(name: str, timeout: int):
    """Set a config's timeout."""
    return api("PATCH", f"/work_pools/{name}", json={"concurrency_limit": timeout})


def delete(name: str):
    """Delete a config."""
    return api("DELETE", f"/work_pools/{name}")


def link(name: str, config: str):
    """Add a route that uses a config."""
    return api("POST", "/variables/", json={"name": name, "value": config})


def list_links():
    """List the routes."""
    return api("POST", "/variables/filter", json={})


TOOLS = [get, list_all, create, configure, delete, link, list_links]


def reset():
    for path in dump().keys() - {"/work_pools/legacy"}:
        api("DELETE", path)


def dump():
    pools = api("POST", "/work_pools/filter", json={})
    held = {f"/work_pools/{pool['name']}": pool for pool in pools}
    return held | {f"/variables/{variable['id']}": variable for variable in list_links()}
