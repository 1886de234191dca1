"""Configs are projects, with the timeout as their tier, and routes are flags. JSON:API."""

import os

import httpx

client = httpx.Client(
    base_url=os.environ["API_URL"],
    headers=dict.fromkeys(("Accept", "Content-Type"), "application/vnd.api+json"),
)


def api(method, path, **options):
    response = client.request(method, path, **options)
    if response.status_code == 404:
        return "not found"
    if response.is_error:
        raise RuntimeError(f"{response.status_code} {response.text.strip()}")
    return response.json() if response.content else "ok"


def rows(kind):
    return api("GET", f"/{kind}")["data"]


def find(name):
    return next((each for each in rows("projects") if each["attributes"]["name"] == name), None)


def post(kind, **attributes):
    return api("POST", f"/{kind}", json={"data": {"type": kind, "attributes": attributes}})


def get(name: str):
    """Read a config."""
    return find(name) or "not found"


def list_all():
    """List the configs."""
    return [each["attributes"]["name"] for each in rows("projects")]


def create(name: str, timeout: int):
    """Create a config."""
    return post("projects", name=name, owner="ops", tier=str(timeout))


def configure(name: str, timeout: int):
    """Set a config's timeout."""
    if (config := find(name)) is None:
        return "not found"
    data = {"type": "projects", "id": config["id"], "attributes": {"tier": str(timeout)}}
    return api("PATCH", f"/projects/{config['id']}", json={"data": data})


def delete(name: str):
    """Delete a config."""
    config = find(name)
    return api("DELETE", f"/projects/{config['id']}") if config else "not found"


def link(name: str, config: str):
    """Add a route that uses a config."""
    return post("flags", name=name, owner=config)


def list_links():
    """List the routes."""
    return rows("flags")


TOOLS = [get, list_all, create, configure, delete, link, list_links]


def reset():
    for path, row in dump().items():
        if row["attributes"]["name"] != "legacy":
            api("DELETE", path)


def dump():
    return {f"/{kind}/{row['id']}": row for kind in ("flags", "projects") for row in rows(kind)}
