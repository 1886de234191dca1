"""Configs are pools, with the timeout as their slots, and routes are variables."""

import os
import re

import httpx

client = httpx.Client(
    base_url=os.environ["AIRFLOW_URL"], headers={"Authorization": os.environ["AIRFLOW_AUTH"]}
)


def api(method, path, **options):
    response = client.request(method, path, **options)
    if response.status_code == 404:
        return "not found"
    if response.is_error:
        # A conflict quotes a random id for the log, so no two runs would agree on it.
        text = re.sub(r"for ID \w+", "for ID *", response.text.strip())
        raise RuntimeError(f"{response.status_code} {text}")
    return response.json() if response.content else "ok"


def get(name: str):
    """Read a config."""
    return api("GET", f"/pools/{name}")


def list_all():
    """List the configs, but for the built-in one."""
    names = [pool["name"] for pool in api("GET", "/pools")["pools"]]
    return [name for name in names if name != "default_pool"]


def create(name: str, timeout: int):
    """Create a config."""
    return api("POST", "/pools", json={"name": name, "slots": timeout})


def configure(name: str, timeout: int):
    """Set a config's timeout."""
    pool = {"pool": name, "slots": timeout, "include_deferred": False}
    return api("PATCH", f"/pools/{name}", json=pool)


def delete(name: str):
    """Delete a config."""
    return api("DELETE", f"/pools/{name}")


def link(name: str, config: str):
    """Add a route that uses a config."""
    return api("POST", "/variables", json={"key": name, "value": config})


def list_links():
    """List the routes."""
    return api("GET", "/variables")


TOOLS = [get, list_all, create, configure, delete, link, list_links]


def reset():
    for path in dump().keys() - {"/pools/default_pool", "/pools/legacy"}:
        api("DELETE", path)


def dump():
    pools = {f"/pools/{pool['name']}": pool for pool in api("GET", "/pools")["pools"]}
    return pools | {f"/variables/{each['key']}": each for each in list_links()["variables"]}
