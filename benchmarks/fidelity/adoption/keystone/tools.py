"""Configs are projects, with the timeout as their description, and routes are groups."""

import os
import re

import httpx

client = httpx.Client(
    base_url=os.environ["KEYSTONE_URL"], headers={"X-Auth-Token": os.environ["KEYSTONE_TOKEN"]}
)


def api(method, path, **options):
    response = client.request(method, path, **options)
    if response.status_code == 404:
        return "not found"
    if response.is_error:
        # A conflict quotes the random id of the new project, so no two runs would agree on it.
        text = re.sub(r"project id \w+", "project id *", response.text.strip())
        raise RuntimeError(f"{response.status_code} {text}")
    return response.json() if response.content else "ok"


def find(name):
    return next(iter(api("GET", "/projects", params={"name": name})["projects"]), None)


def on_config(name, method, **options):
    config = find(name)
    return api(method, f"/projects/{config['id']}", **options) if config else "not found"


def get(name: str):
    """Read a config."""
    return find(name) or "not found"


def list_all():
    """List the configs."""
    # The service lists them in the order of their random ids, which differs from run to run.
    return sorted(each["name"] for each in api("GET", "/projects")["projects"])


def create(name: str, timeout: int):
    """Create a config."""
    project = {"name": name, "domain_id": "default", "description": str(timeout)}
    return api("POST", "/projects", json={"project": project})


def configure(name: str, timeout: int):
    """Set a config's timeout."""
    return on_config(name, "PATCH", json={"project": {"description": str(timeout)}})


def delete(name: str):
    """Delete a config."""
    return on_config(name, "DELETE")


def link(name: str, config: str):
    """Add a route that uses a config."""
    group = {"name": name, "domain_id": "default", "description": config}
    return api("POST", "/groups", json={"group": group})


def list_links():
    """List the routes."""
    return sorted(api("GET", "/groups")["groups"], key=lambda group: group["name"])


TOOLS = [get, list_all, create, configure, delete, link, list_links]


def reset():
    for path, row in dump().items():
        if row["name"] != "legacy":
            api("DELETE", path)


def dump():
    kinds = ("projects", "groups")
    return {f"/{kind}/{row['id']}": row for kind in kinds for row in api("GET", f"/{kind}")[kind]}
