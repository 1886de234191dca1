"""Configs are the milestones of a repository, and routes its labels."""

import os

import httpx

client = httpx.Client(
    base_url=os.environ["GITEA_URL"], headers={"Authorization": os.environ["GITEA_AUTH"]}
)


def api(method, path, **options):
    response = client.request(method, path, **options)
    if response.status_code == 404:
        return "not found"
    if response.is_error:
        raise RuntimeError(f"{response.status_code} {response.text.strip()}")
    return response.json() if response.content else "ok"


def find(name):
    return next((each for each in api("GET", "/milestones") if each["title"] == name), None)


def on_config(name, method, **options):
    config = find(name)
    return api(method, f"/milestones/{config['id']}", **options) if config else "not found"


def get(name: str):
    """Read a config."""
    return find(name) or "not found"


def list_all():
    """List the configs."""
    return [each["title"] for each in api("GET", "/milestones")]


def create(name: str, timeout: int):
    """Create a config."""
    return api("POST", "/milestones", json={"title": name, "description": str(timeout)})


def configure(name: str, timeout: int):
    """Set a config's timeout."""
    return on_config(name, "PATCH", json={"description": str(timeout)})


def delete(name: str):
    """Delete a config."""
    return on_config(name, "DELETE")


def link(name: str, config: str):
    """Add a route that uses a config."""
    return api("POST", "/labels", json={"name": name, "color": "#00aabb", "description": config})


def list_links():
    """List the routes."""
    return api("GET", "/labels")


TOOLS = [get, list_all, create, configure, delete, link, list_links]


def reset():
    for path, row in dump().items():
        if row.get("title") != "legacy":
            api("DELETE", path)


def dump():
    kinds = ("milestones", "labels")
    return {f"/{kind}/{row['id']}": row for kind in kinds for row in api("GET", f"/{kind}")}
