"""Configs and routes are Parse objects, and a route holds a pointer to its config."""

import json
import os

import httpx

client = httpx.Client(
    base_url=os.environ["PARSE_URL"],
    headers={
        "X-Parse-Application-Id": "shop",
        "X-Parse-Master-Key": os.environ["PARSE_MASTER_KEY"],
    },
)


def api(method, path, **options):
    response = client.request(method, path, **options)
    if response.status_code == 404:
        return "not found"
    if response.is_error:
        raise RuntimeError(f"{response.status_code} {response.text.strip()}")
    return response.json() if response.content else "ok"


def find(name):
    found = api("GET", "/classes/Config", params={"where": json.dumps({"name": name})})
    return next(iter(found["results"]), None)


def on_config(name, method, **options):
    config = find(name)
    return (
        api(method, f"/classes/Config/{config['objectId']}", **options) if config else "not found"
    )


def get(name: str):
    """Read a config."""
    return find(name) or "not found"


def list_all():
    """List the configs."""
    return [config["name"] for config in api("GET", "/classes/Config")["results"]]


def create(name: str, timeout: int):
    """Create a config."""
    return api("POST", "/classes/Config", json={"name": name, "timeout": timeout})


def configure(name: str, timeout: int):
    """Set a config's timeout."""
    return on_config(name, "PUT", json={"timeout": timeout})


def delete(name: str):
    """Delete a config."""
    return on_config(name, "DELETE")


def link(name: str, config: str):
    """Add a route that uses a config."""
    target = find(config)
    if not target:
        return "not found"
    pointer = {"__type": "Pointer", "className": "Config", "objectId": target["objectId"]}
    return api("POST", "/classes/Route", json={"name": name, "config": pointer})


def list_links():
    """List the routes."""
    return api("GET", "/classes/Route")


TOOLS = [get, list_all, create, configure, delete, link, list_links]


def reset():
    for path, row in dump().items():
        if row["name"] != "legacy":
            api("DELETE", path)


def dump():
    return {
        f"/classes/{kind}/{row['objectId']}": row
        for kind in ("Route", "Config")
        for row in api("GET", f"/classes/{kind}")["results"]
    }
