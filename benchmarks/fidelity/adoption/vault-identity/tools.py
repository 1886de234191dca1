"""Configs are entities, with the timeout in their metadata, and routes are groups."""

import os

import httpx

client = httpx.Client(
    base_url=os.environ["VAULT_URL"], headers={"X-Vault-Token": os.environ["VAULT_TOKEN"]}
)


def api(method, path, **options):
    response = client.request(method, path, **options)
    if response.status_code == 404:
        return "not found"
    if response.is_error:
        raise RuntimeError(f"{response.status_code} {response.text.strip()}")
    return response.json() if response.content else "ok"


def data(path):
    answer = api("GET", path)
    return answer if answer == "not found" else answer["data"]


def names(kind):
    found = data(f"/{kind}/name?list=true")
    # The service lists them in the order of their random ids, which differs from run to run.
    return [] if found == "not found" else sorted(found["keys"])


def get(name: str):
    """Read a config."""
    return data(f"/entity/name/{name}")


def list_all():
    """List the configs."""
    return names("entity")


def create(name: str, timeout: int):
    """Create a config."""
    return api("POST", f"/entity/name/{name}", json={"metadata": {"timeout": str(timeout)}})


def configure(name: str, timeout: int):
    """Set a config's timeout."""
    return "not found" if get(name) == "not found" else create(name, timeout)


def delete(name: str):
    """Delete a config."""
    return api("DELETE", f"/entity/name/{name}")


def link(name: str, config: str):
    """Add a route that uses a config."""
    return api("POST", f"/group/name/{name}", json={"metadata": {"config": config}})


def list_links():
    """List the routes."""
    return [data(f"/group/name/{name}") for name in names("group")]


TOOLS = [get, list_all, create, configure, delete, link, list_links]


def reset():
    for path in dump().keys() - {"/entity/name/legacy"}:
        api("DELETE", path)


def dump():
    paths = [f"/{kind}/name/{name}" for kind in ("entity", "group") for name in names(kind)]
    return {path: data(path) for path in paths}
