"""Configs are zones, with the timeout as their account, and routes are TSIG keys."""

import os

import httpx

client = httpx.Client(
    base_url=os.environ["PDNS_URL"], headers={"X-API-Key": os.environ["PDNS_KEY"]}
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
    return api("GET", f"/zones/{name}.")


def list_all():
    """List the configs."""
    return [zone["name"] for zone in api("GET", "/zones")]


def create(name: str, timeout: int):
    """Create a config."""
    return api(
        "POST", "/zones", json={"name": f"{name}.", "kind": "Slave", "account": str(timeout)}
    )


def configure(name: str, timeout: int):
    """Set a config's timeout."""
    return api("PUT", f"/zones/{name}.", json={"account": str(timeout)})


def delete(name: str):
    """Delete a config."""
    return api("DELETE", f"/zones/{name}.")


def link(name: str, config: str):
    """Add a route that uses a config."""
    return api("POST", "/tsigkeys", json={"name": name, "algorithm": "hmac-sha256"})


def list_links():
    """List the routes."""
    return api("GET", "/tsigkeys")


TOOLS = [get, list_all, create, configure, delete, link, list_links]


def reset():
    for path in dump().keys() - {"/zones/legacy."}:
        api("DELETE", path)


def dump():
    kinds = ("zones", "tsigkeys")
    return {f"/{kind}/{row['id']}": row for kind in kinds for row in api("GET", f"/{kind}")}
