"""Configs are annotation configs, with the timeout as their upper bound; routes are projects."""

import os

import httpx

# The server drops the connection after a 500, so none is kept.
client = httpx.Client(
    base_url=os.environ["PHOENIX_URL"], timeout=30, limits=httpx.Limits(max_keepalive_connections=0)
)
CONFIGS, PROJECTS = "/v1/annotation_configs", "/v1/projects"


def api(method, path, **options):
    response = client.request(method, path, **options)
    if response.status_code == 404:
        return "not found"
    if response.is_error:
        raise RuntimeError(f"{response.status_code} {response.text.strip()}")
    return response.json() if response.content else "ok"


def body(name, timeout):
    return {
        "name": name,
        "type": "CONTINUOUS",
        "optimization_direction": "MINIMIZE",
        "lower_bound": 0,
        "upper_bound": timeout,
    }


def find(name):
    return next((config for config in api("GET", CONFIGS)["data"] if config["name"] == name), None)


def on_config(name, method, **options):
    config = find(name)
    return api(method, f"{CONFIGS}/{config['id']}", **options) if config else "not found"


def get(name: str):
    """Read a config."""
    return on_config(name, "GET")


def list_all():
    """List the configs."""
    return [config["name"] for config in api("GET", CONFIGS)["data"]]


def create(name: str, timeout: int):
    """Create a config."""
    return api("POST", CONFIGS, json=body(name, timeout))


def configure(name: str, timeout: int):
    """Set a config's timeout."""
    return on_config(name, "PUT", json=body(name, timeout))


def delete(name: str):
    """Delete a config."""
    return on_config(name, "DELETE")


def link(name: str, config: str):
    """Add a route that uses a config."""
    return api("POST", PROJECTS, json={"name": name, "description": config})


def list_links():
    """List the routes."""
    # The project "default" is built in, and is no route.
    return [project for project in api("GET", PROJECTS)["data"] if project["name"] != "default"]


TOOLS = [get, list_all, create, configure, delete, link, list_links]


def reset():
    for path, row in dump().items():
        if row["name"] not in ("legacy", "default"):
            api("DELETE", path)


def dump():
    return {
        f"{path}/{row['id']}": row
        for path in (PROJECTS, CONFIGS)
        for row in api("GET", path)["data"]
    }
