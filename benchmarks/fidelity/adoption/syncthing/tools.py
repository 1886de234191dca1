"""Configs are folders, with the timeout as their rescan interval. So are routes, if paused."""

import os

import httpx

client = httpx.Client(
    base_url=os.environ["SYNCTHING_URL"], headers={"X-API-Key": os.environ["SYNCTHING_KEY"]}
)


def api(method, path, **options):
    response = client.request(method, path, **options)
    if response.status_code == 404:
        return "not found"
    if response.is_error:
        raise RuntimeError(f"{response.status_code} {response.text.strip()}")
    return response.json() if response.content else "ok"


def get(name: str):
    """Read a config."""
    return api("GET", f"/folders/{name}")


def list_all():
    """List the configs."""
    return [folder["id"] for folder in api("GET", "/folders")]


def create(name: str, timeout: int):
    """Create a config."""
    return api(
        "POST", "/folders", json={"id": name, "path": "~/shared", "rescanIntervalS": timeout}
    )


def configure(name: str, timeout: int):
    """Set a config's timeout."""
    return api("PATCH", f"/folders/{name}", json={"rescanIntervalS": timeout})


def delete(name: str):
    """Delete a config."""
    return api("DELETE", f"/folders/{name}")


def link(name: str, config: str):
    """Add a route that uses a config."""
    return api(
        "POST", "/folders", json={"id": name, "path": "~/shared", "label": config, "paused": True}
    )


def list_links():
    """List the routes."""
    return [folder["label"] for folder in api("GET", "/folders") if folder["paused"]]


TOOLS = [get, list_all, create, configure, delete, link, list_links]


def reset():
    for path in dump().keys() - {"/folders/legacy"}:
        api("DELETE", path)


def dump():
    return {f"/folders/{folder['id']}": folder for folder in api("GET", "/folders")}
