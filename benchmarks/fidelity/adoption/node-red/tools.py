"""Configs and routes are flows. A config has the variable TIMEOUT, and a route has CONFIG."""

import os

import httpx

client = httpx.Client(base_url=os.environ["NODE_RED_URL"])


def api(method, path, **options):
    response = client.request(method, path, **options)
    if response.status_code == 404:
        return "not found"
    if response.is_error:
        raise RuntimeError(f"{response.status_code} {response.text.strip()}")
    return response.json() if response.content else "ok"


def flows():
    return [node for node in api("GET", "/flows") if node["type"] == "tab"]


def is_route(flow):
    return any(variable["name"] == "CONFIG" for variable in flow.get("env", []))


def find(name):
    return next((flow for flow in flows() if flow["label"] == name), None)


def variables(timeout):
    return [{"name": "TIMEOUT", "type": "num", "value": str(timeout)}]


def on_config(name, method, **options):
    config = find(name)
    return api(method, f"/flow/{config['id']}", **options) if config else "not found"


def get(name: str):
    """Read a config."""
    return on_config(name, "GET")


def list_all():
    """List the configs."""
    return [flow["label"] for flow in flows() if not is_route(flow)]


def create(name: str, timeout: int):
    """Create a config."""
    return api("POST", "/flow", json={"label": name, "nodes": [], "env": variables(timeout)})


def configure(name: str, timeout: int):
    """Set a config's timeout."""
    flow = get(name)
    if flow == "not found":
        return flow
    return api("PUT", f"/flow/{flow['id']}", json=flow | {"env": variables(timeout)})


def delete(name: str):
    """Delete a config."""
    return on_config(name, "DELETE")


def link(name: str, config: str):
    """Add a route that uses a config."""
    env = [{"name": "CONFIG", "type": "str", "value": config}]
    return api("POST", "/flow", json={"label": name, "nodes": [], "env": env})


def list_links():
    """List the routes."""
    return [flow for flow in flows() if is_route(flow)]


TOOLS = [get, list_all, create, configure, delete, link, list_links]


def reset():
    for path, row in dump().items():
        if row["label"] != "legacy":
            api("DELETE", path)


def dump():
    return {f"/flow/{flow['id']}": flow for flow in flows()}
