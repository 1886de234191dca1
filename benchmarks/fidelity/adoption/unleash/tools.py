"""Configs are context fields, with the timeout as their description, and routes are segments."""

import os

import httpx

BUILT_IN = {"appName", "currentTime", "environment", "sessionId", "userId"}

client = httpx.Client(
    base_url=os.environ["UNLEASH_URL"], headers={"Authorization": os.environ["UNLEASH_TOKEN"]}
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
    return api("GET", f"/context/{name}")


def list_all():
    """List the configs."""
    return [field["name"] for field in api("GET", "/context") if field["name"] not in BUILT_IN]


def create(name: str, timeout: int):
    """Create a config."""
    return api("POST", "/context", json={"name": name, "description": str(timeout)})


def configure(name: str, timeout: int):
    """Set a config's timeout."""
    return api("PUT", f"/context/{name}", json={"description": str(timeout)})


def delete(name: str):
    """Delete a config."""
    return api("DELETE", f"/context/{name}")


def link(name: str, config: str):
    """Add a route that uses a config."""
    constraint = {"contextName": config, "operator": "IN", "values": ["on"]}
    return api("POST", "/segments", json={"name": name, "constraints": [constraint]})


def list_links():
    """List the routes."""
    return api("GET", "/segments")


TOOLS = [get, list_all, create, configure, delete, link, list_links]


def reset():
    for path, row in dump().items():
        if row["name"] not in {"legacy", *BUILT_IN}:
            api("DELETE", path)


def dump():
    segments = {f"/segments/{row['id']}": row for row in list_links()["segments"]}
    return segments | {f"/context/{row['name']}": row for row in api("GET", "/context")}
