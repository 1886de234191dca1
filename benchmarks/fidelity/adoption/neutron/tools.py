"""Configs are networks, with the timeout as their MTU, and routes are ports."""

import os
import re

import httpx

client = httpx.Client(base_url=os.environ["NEUTRON_URL"], timeout=30)


def api(method, path, **options):
    response = client.request(method, path, **options)
    if response.status_code == 404:
        return "not found"
    if response.is_error:
        # Errors quote random ids, so no two runs would agree on them.
        text = re.sub(r"[0-9a-f]{8}-[0-9a-f-]{27}", "*", response.text.strip())
        raise RuntimeError(f"{response.status_code} {text}")
    return response.json() if response.content else "ok"


def find(name):
    found = api("GET", "/v2.0/networks", params={"name": name})["networks"]
    # Networks that share a name come in the order of their random ids.
    return max(found, key=lambda network: network["mtu"], default=None)


def on_config(name, method, **options):
    config = find(name)
    return api(method, f"/v2.0/networks/{config['id']}", **options) if config else "not found"


def get(name: str):
    """Read a config."""
    return on_config(name, "GET")


def list_all():
    """List the configs."""
    # Sorted, since they come in the order of their random ids.
    return sorted(network["name"] for network in api("GET", "/v2.0/networks")["networks"])


def create(name: str, timeout: int):
    """Create a config."""
    network = {"name": name, "mtu": timeout, "project_id": "shop"}
    return api("POST", "/v2.0/networks", json={"network": network})


def configure(name: str, timeout: int):
    """Set a config's timeout."""
    return on_config(name, "PUT", json={"network": {"mtu": timeout}})


def delete(name: str):
    """Delete a config."""
    return on_config(name, "DELETE")


def link(name: str, config: str):
    """Add a route that uses a config."""
    target = find(config)
    if not target:
        return "not found"
    port = {"name": name, "network_id": target["id"], "project_id": "shop"}
    return api("POST", "/v2.0/ports", json={"port": port})


def list_links():
    """List the routes."""
    return api("GET", "/v2.0/ports")


TOOLS = [get, list_all, create, configure, delete, link, list_links]


def reset():
    for path, row in dump().items():
        if row["name"] != "legacy":
            api("DELETE", path)


def dump():
    return {
        f"/v2.0/{kind}/{row['id']}": row
        for kind in ("ports", "networks")
        for row in api("GET", f"/v2.0/{kind}")[kind]
    }
