"""Configs are policies, and routes are operator policies."""

import os

import httpx

client = httpx.Client(
    base_url=os.environ["RABBIT_URL"], headers={"Authorization": os.environ["RABBIT_AUTH"]}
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
    return api("GET", f"/policies/shop/{name}")


def list_all():
    """List the configs."""
    return [policy["name"] for policy in api("GET", "/policies/shop")]


def create(name: str, timeout: int):
    """Create a config."""
    policy = {"pattern": "^orders", "definition": {"message-ttl": timeout}}
    return api("PUT", f"/policies/shop/{name}", json=policy)


def configure(name: str, timeout: int):
    """Set a config's timeout."""
    return "not found" if get(name) == "not found" else create(name, timeout)


def delete(name: str):
    """Delete a config."""
    return api("DELETE", f"/policies/shop/{name}")


def link(name: str, config: str):
    """Add a route that uses a config."""
    policy = {"pattern": config, "definition": {"max-length": 100}}
    return api("PUT", f"/operator-policies/shop/{name}", json=policy)


def list_links():
    """List the routes."""
    return api("GET", "/operator-policies/shop")


TOOLS = [get, list_all, create, configure, delete, link, list_links]


def reset():
    for path in dump().keys() - {"/policies/shop/legacy"}:
        api("DELETE", path)


def dump():
    lists = ("/policies/shop", "/operator-policies/shop")
    return {f"{path}/{row['name']}": row for path in lists for row in api("GET", path)}
