"""Configs and routes are Eve resources. An update or a delete needs the item's ETag."""

import json
import os

import httpx

client = httpx.Client(base_url=os.environ["EVE_URL"])


def api(method, path, **options):
    response = client.request(method, path, **options)
    if response.status_code == 404:
        return "not found"
    if response.is_error:
        raise RuntimeError(f"{response.status_code} {response.text.strip()}")
    return response.json() if response.content else "ok"


def find(name):
    found = api("GET", "/configs", params={"where": json.dumps({"name": name})})
    return next(iter(found["_items"]), None)


def on_config(name, method, **options):
    config = find(name)
    if not config:
        return "not found"
    headers = {"If-Match": config["_etag"]}
    return api(method, f"/configs/{config['_id']}", headers=headers, **options)


def get(name: str):
    """Read a config."""
    return find(name) or "not found"


def list_all():
    """List the configs."""
    return [config["name"] for config in api("GET", "/configs")["_items"]]


def create(name: str, timeout: int):
    """Create a config."""
    return api("POST", "/configs", json={"name": name, "timeout": timeout})


def configure(name: str, timeout: int):
    """Set a config's timeout."""
    return on_config(name, "PATCH", json={"timeout": timeout})


def delete(name: str):
    """Delete a config."""
    return on_config(name, "DELETE")


def link(name: str, config: str):
    """Add a route that uses a config."""
    target = find(config)
    if not target:
        return "not found"
    return api("POST", "/routes", json={"name": name, "config": target["_id"]})


def list_links():
    """List the routes."""
    return api("GET", "/routes")


TOOLS = [get, list_all, create, configure, delete, link, list_links]


def reset():
    for path, row in dump().items():
        if row["name"] != "legacy":
            api("DELETE", path, headers={"If-Match": row["_etag"]})


def dump():
    return {
        f"/{kind}/{row['_id']}": row
        for kind in ("configs", "routes")
        for row in api("GET", f"/{kind}")["_items"]
    }
