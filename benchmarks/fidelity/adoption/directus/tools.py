"""Configs and routes are items of two Directus collections."""

import os

import httpx

client = httpx.Client(
    base_url=os.environ["DIRECTUS_URL"],
    headers={"Authorization": os.environ["DIRECTUS_AUTH"]},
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
    found = api("GET", "/items/configs", params={"filter[name][_eq]": name})
    return next(iter(found["data"]), None)


def on_config(name, method, **options):
    config = find(name)
    return api(method, f"/items/configs/{config['id']}", **options) if config else "not found"


def get(name: str):
    """Read a config."""
    return on_config(name, "GET")


def list_all():
    """List the configs."""
    return [config["name"] for config in api("GET", "/items/configs")["data"]]


def create(name: str, timeout: int):
    """Create a config."""
    return api("POST", "/items/configs", json={"name": name, "timeout": timeout})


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
    return api("POST", "/items/routes", json={"name": name, "config": target["id"]})


def list_links():
    """List the routes."""
    return api("GET", "/items/routes")


TOOLS = [get, list_all, create, configure, delete, link, list_links]


def reset():
    for path, row in dump().items():
        if row["name"] != "legacy":
            api("DELETE", path)


def dump():
    return {
        f"/items/{kind}/{row['id']}": row
        for kind in ("routes", "configs")
        for row in api("GET", f"/items/{kind}")["data"]
    }
