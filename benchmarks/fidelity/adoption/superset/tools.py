"""Configs are databases, with the timeout as their cache's, and routes are saved queries."""

import os

import httpx

client = httpx.Client(
    base_url=os.environ["SUPERSET_URL"],
    headers={"Authorization": os.environ["SUPERSET_AUTH"]},
    timeout=30,
)


def api(method, path, **options):
    response = client.request(method, path, **options)
    if response.status_code == 404:
        return "not found"
    if response.is_error:
        raise RuntimeError(f"{response.status_code} {response.text.strip()}")
    return response.json() if response.content else "ok"


def databases():
    return api("GET", "/database/")["result"]


def find(name):
    return next((row for row in databases() if row["database_name"] == name), None)


def on_config(name, method, **options):
    config = find(name)
    return api(method, f"/database/{config['id']}", **options) if config else "not found"


def get(name: str):
    """Read a config."""
    return on_config(name, "GET")


def list_all():
    """List the configs."""
    return [row["database_name"] for row in databases()]


def create(name: str, timeout: int):
    """Create a config."""
    database = {"database_name": name, "sqlalchemy_uri": "sqlite://", "cache_timeout": timeout}
    return api("POST", "/database/", json=database)


def configure(name: str, timeout: int):
    """Set a config's timeout."""
    return on_config(name, "PUT", json={"cache_timeout": timeout})


def delete(name: str):
    """Delete a config."""
    return on_config(name, "DELETE")


def link(name: str, config: str):
    """Add a route that uses a config."""
    target = find(config)
    if not target:
        return "not found"
    return api(
        "POST", "/saved_query/", json={"label": name, "db_id": target["id"], "sql": "SELECT 1"}
    )


def list_links():
    """List the routes."""
    return api("GET", "/saved_query/")


TOOLS = [get, list_all, create, configure, delete, link, list_links]


def reset():
    for path, row in dump().items():
        if row.get("database_name") != "legacy":
            api("DELETE", path)


def dump():
    held = {}
    for kind in ("saved_query", "database"):
        for number in api("GET", f"/{kind}/", params={"q": "(page_size:100)"})["ids"]:
            row = api("GET", f"/{kind}/{number}")["result"]
            # Texts such as "2 seconds ago" change by themselves.
            held[f"/{kind}/{number}"] = {k: v for k, v in row.items() if "humanized" not in k}
    return held
