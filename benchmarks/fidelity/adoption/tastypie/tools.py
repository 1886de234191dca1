"""Configs are projects, with the timeout as their tier, and routes are their flags."""

import os

import httpx

client = httpx.Client(base_url=os.environ["API_URL"])


def api(method, path, **options):
    response = client.request(method, path, **options)
    if response.status_code == 404:
        return "not found"
    if response.is_error:
        raise RuntimeError(f"{response.status_code} {response.text.strip()}")
    return response.json() if response.content else "ok"


def rows(kind):
    return api("GET", f"/{kind}/")["objects"]


def find(name):
    return next((each for each in rows("project") if each["name"] == name), None)


def on_config(name, method, **options):
    config = find(name)
    return api(method, f"/project/{config['id']}/", **options) if config else "not found"


def get(name: str):
    """Read a config."""
    return on_config(name, "GET")


def list_all():
    """List the configs."""
    return [each["name"] for each in rows("project")]


def create(name: str, timeout: int):
    """Create a config."""
    return api("POST", "/project/", json={"name": name, "owner": "ops", "tier": str(timeout)})


def configure(name: str, timeout: int):
    """Set a config's timeout."""
    return on_config(name, "PATCH", json={"tier": str(timeout)})


def delete(name: str):
    """Delete a config."""
    return on_config(name, "DELETE")


def link(name: str, config: str):
    """Add a route that uses a config."""
    if (project := find(config)) is None:
        return "not found"
    flag = {"name": name, "owner": config, "project": project["resource_uri"]}
    return api("POST", "/flag/", json=flag)


def list_links():
    """List the routes."""
    return rows("flag")


TOOLS = [get, list_all, create, configure, delete, link, list_links]


def reset():
    for path, row in dump().items():
        if row["name"] != "legacy":
            api("DELETE", path)


def dump():
    return {f"/{kind}/{row['id']}/": row for kind in ("flag", "project") for row in rows(kind)}
