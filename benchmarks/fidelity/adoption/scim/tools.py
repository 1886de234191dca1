"""Configs are SCIM users, with the timeout as their title, and routes are groups."""

import os

import httpx

client = httpx.Client(base_url=os.environ["SCIM_URL"])


def api(method, path, **options):
    response = client.request(method, path, **options)
    if response.status_code == 404:
        return "not found"
    if response.is_error:
        raise RuntimeError(f"{response.status_code} {response.text.strip()}")
    return response.json() if response.content else "ok"


USER, GROUP = (f"urn:ietf:params:scim:schemas:core:2.0:{kind}" for kind in ("User", "Group"))


def rows(path, **query):
    return api("GET", path, params=query).get("Resources", [])


def find(name):
    return next(iter(rows("/Users", filter=f'userName eq "{name}"')), None)


def user(name, timeout):
    return {"schemas": [USER], "userName": name, "title": str(timeout)}


def get(name: str):
    """Read a config."""
    return find(name) or "not found"


def list_all():
    """List the configs."""
    # The service lists them in the order of their random ids, which differs from run to run.
    return sorted(each["userName"] for each in rows("/Users"))


def create(name: str, timeout: int):
    """Create a config."""
    return api("POST", "/Users", json=user(name, timeout))


def configure(name: str, timeout: int):
    """Set a config's timeout."""
    config = find(name)
    return api("PUT", f"/Users/{config['id']}", json=user(name, timeout)) if config else "not found"


def delete(name: str):
    """Delete a config."""
    config = find(name)
    return api("DELETE", f"/Users/{config['id']}") if config else "not found"


def link(name: str, config: str):
    """Add a route that uses a config."""
    return api(
        "POST", "/Groups", json={"schemas": [GROUP], "displayName": name, "externalId": config}
    )


def list_links():
    """List the routes."""
    return sorted(
        rows("/Groups"), key=lambda group: (group["displayName"], group["meta"]["created"])
    )


TOOLS = [get, list_all, create, configure, delete, link, list_links]


def reset():
    for path, row in dump().items():
        if row.get("userName") != "legacy":
            api("DELETE", path)


def dump():
    return {f"{kind}/{row['id']}": row for kind in ("/Users", "/Groups") for row in rows(kind)}
