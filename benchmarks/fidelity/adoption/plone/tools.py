"""Configs are collections, with the timeout as their limit; routes are pages related to them."""

import os

import httpx

client = httpx.Client(
    base_url=os.environ["PLONE_URL"],
    headers={"Accept": "application/json", "Authorization": os.environ["PLONE_AUTH"]},
    timeout=30,
)
CONFIGS, ROUTES = "/Plone/configs", "/Plone/routes"


def api(method, path, **options):
    response = client.request(method, path, **options)
    if response.status_code == 404:
        return "not found"
    if response.is_error:
        raise RuntimeError(f"{response.status_code} {response.text.strip()}")
    return response.json() if response.content else "ok"


def names(folder):
    return [row["@id"].rpartition("/")[2] for row in api("GET", folder)["items"]]


def get(name: str):
    """Read a config."""
    return api("GET", f"{CONFIGS}/{name}")


def list_all():
    """List the configs."""
    return names(CONFIGS)


def create(name: str, timeout: int):
    """Create a config."""
    collection = {"@type": "Collection", "id": name, "title": "Config", "query": []}
    return api("POST", CONFIGS, json={**collection, "limit": timeout})


def configure(name: str, timeout: int):
    """Set a config's timeout."""
    return api("PATCH", f"{CONFIGS}/{name}", json={"limit": timeout})


def delete(name: str):
    """Delete a config."""
    return api("DELETE", f"{CONFIGS}/{name}")


def link(name: str, config: str):
    """Add a route that uses a config."""
    page = {"@type": "Document", "id": name, "title": "Route", "description": f"Uses {config}"}
    return api("POST", ROUTES, json={**page, "relatedItems": [f"/configs/{config}"]})


def list_links():
    """List the routes."""
    return api("GET", ROUTES)["items"]


TOOLS = [get, list_all, create, configure, delete, link, list_links]


def reset():
    for path in dump():
        if path != f"{CONFIGS}/legacy":
            api("DELETE", path)


def dump():
    paths = [f"{folder}/{name}" for folder in (ROUTES, CONFIGS) for name in names(folder)]
    # An item also shows its neighbours, which are no part of it.
    neighbours = {"next_item": None, "previous_item": None}
    return {path: api("GET", path) | neighbours for path in paths}
