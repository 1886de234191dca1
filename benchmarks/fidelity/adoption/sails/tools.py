"""Configs and routes are Sails models."""

import os

import httpx

client = httpx.Client(base_url=os.environ["SAILS_URL"])


def api(method, path, **options):
    response = client.request(method, path, **options)
    if response.status_code == 404:
        return "not found"
    if response.is_error:
        raise RuntimeError(f"{response.status_code} {response.text.strip()}")
    return response.json() if response.content else "ok"


def find(name):
    return next(iter(api("GET", "/config", params={"name": name})), None)


def on_config(name, method, **options):
    config = find(name)
    return api(method, f"/config/{config['id']}", **options) if config else "not found"


def get(name: str):
    """Read a config."""
    return find(name) or "not found"


def list_all():
    """List the configs."""
    return [config["name"] for config in api("GET", "/config")]


def create(name: str, timeout: int):
    """Create a config."""
    return api("POST", "/config", json={"name": name, "timeout": timeout})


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
    return api("POST", "/route", json={"name": name, "config": target["id"]})


def list_links():
    """List the routes."""
    return api("GET", "/route")


TOOLS = [get, list_all, create, configure, delete, link, list_links]


def reset():
    for path, row in dump().items():
        if row["name"] != "legacy":
            api("DELETE", path)


def dump():
    return {
        f"/{kind}/{row['id']}": row
        for kind in ("route", "config")
        for row in api("GET", f"/{kind}", params={"limit": 1000})
    }
