"""Configs are nodes, with the timeout in their driver's settings; routes are their port groups."""

import os

import httpx

client = httpx.Client(
    base_url=os.environ["IRONIC_URL"],
    headers={"X-OpenStack-Ironic-API-Version": "1.96"},
    timeout=30,
)


def api(method, path, **options):
    response = client.request(method, path, **options)
    if response.status_code == 404:
        return "not found"
    if response.is_error:
        raise RuntimeError(f"{response.status_code} {response.text.strip()}")
    return response.json() if response.content else "ok"


def find(name):
    return next((node for node in api("GET", "/v1/nodes")["nodes"] if node["name"] == name), None)


def on_config(name, method, **options):
    node = find(name)
    return api(method, f"/v1/nodes/{node['uuid']}", **options) if node else "not found"


def get(name: str):
    """Read a config."""
    return on_config(name, "GET")


def list_all():
    """List the configs."""
    return [node["name"] for node in api("GET", "/v1/nodes")["nodes"]]


def create(name: str, timeout: int):
    """Create a config."""
    node = {"name": name, "driver": "fake-hardware", "driver_info": {"timeout": timeout}}
    return api("POST", "/v1/nodes", json=node)


def configure(name: str, timeout: int):
    """Set a config's timeout."""
    change = {"op": "replace", "path": "/driver_info/timeout", "value": timeout}
    return on_config(name, "PATCH", json=[change])


def delete(name: str):
    """Delete a config."""
    return on_config(name, "DELETE")


def link(name: str, config: str):
    """Add a route that uses a config."""
    node = find(config)
    if not node:
        return "not found"
    return api("POST", "/v1/portgroups", json={"name": name, "node_uuid": node["uuid"]})


def list_links():
    """List the routes."""
    return api("GET", "/v1/portgroups")


TOOLS = [get, list_all, create, configure, delete, link, list_links]


def reset():
    for path, row in dump().items():
        if row["name"] != "legacy":
            api("DELETE", path)


def dump():
    return {
        f"/v1/{kind}/{row['uuid']}": row
        for kind in ("portgroups", "nodes")
        for row in api("GET", f"/v1/{kind}/detail")[kind]
    }
