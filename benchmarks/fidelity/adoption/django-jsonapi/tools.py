"""Configs and routes are JSON:API resources."""

import os

import httpx

MEDIA_TYPE = "application/vnd.api+json"
client = httpx.Client(
    base_url=os.environ["JSONAPI_URL"], headers={"Accept": MEDIA_TYPE, "Content-Type": MEDIA_TYPE}
)


def api(method, path, **options):
    response = client.request(method, path, **options)
    if response.status_code == 404:
        return "not found"
    if response.is_error:
        raise RuntimeError(f"{response.status_code} {response.text.strip()}")
    return response.json() if response.content else "ok"


def find(name):
    return next(iter(api("GET", "/configs/", params={"filter[name]": name})["data"]), None)


def on_config(name, method, **options):
    config = find(name)
    return api(method, f"/configs/{config['id']}/", **options) if config else "not found"


def get(name: str):
    """Read a config."""
    return on_config(name, "GET")


def list_all():
    """List the configs."""
    return [config["attributes"]["name"] for config in api("GET", "/configs/")["data"]]


def create(name: str, timeout: int):
    """Create a config."""
    config = {"type": "Config", "attributes": {"name": name, "timeout": timeout}}
    return api("POST", "/configs/", json={"data": config})


def configure(name: str, timeout: int):
    """Set a config's timeout."""
    config = find(name)
    if not config:
        return "not found"
    change = {"type": "Config", "id": config["id"], "attributes": {"timeout": timeout}}
    return api("PATCH", f"/configs/{config['id']}/", json={"data": change})


def delete(name: str):
    """Delete a config."""
    return on_config(name, "DELETE")


def link(name: str, config: str):
    """Add a route that uses a config."""
    target = find(config)
    if not target:
        return "not found"
    route = {
        "type": "Route",
        "attributes": {"name": name},
        "relationships": {"config": {"data": {"type": "Config", "id": target["id"]}}},
    }
    return api("POST", "/routes/", json={"data": route})


def list_links():
    """List the routes."""
    return api("GET", "/routes/")


TOOLS = [get, list_all, create, configure, delete, link, list_links]


def reset():
    for path, row in dump().items():
        if row["attributes"]["name"] != "legacy":
            api("DELETE", path)


def dump():
    return {
        f"/{kind}/{row['id']}/": row
        for kind in ("routes", "configs")
        for row in api("GET", f"/{kind}/", params={"page[size]": 100})["data"]
    }
