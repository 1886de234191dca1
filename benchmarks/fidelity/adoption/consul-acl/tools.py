"""Configs are ACL policies, with the timeout as their description, and routes are roles."""

import os

import httpx

client = httpx.Client(
    base_url=os.environ["CONSUL_URL"], headers={"X-Consul-Token": os.environ["CONSUL_TOKEN"]}
)


def api(method, path, **options):
    response = client.request(method, path, **options)
    if response.status_code == 404:
        return "not found"
    if response.is_error:
        raise RuntimeError(f"{response.status_code} {response.text.strip()}")
    return response.json() if response.content else "ok"


def policies():
    return [each for each in api("GET", "/policies") if each["Name"] != "global-management"]


def on_config(name, method, **options):
    config = next((each for each in policies() if each["Name"] == name), None)
    return api(method, f"/policy/{config['ID']}", **options) if config else "not found"


def get(name: str):
    """Read a config."""
    return on_config(name, "GET")


def list_all():
    """List the configs."""
    # The service lists them in the order of their random ids.
    return sorted(each["Name"] for each in policies())


def create(name: str, timeout: int):
    """Create a config."""
    return api("PUT", "/policy", json={"Name": name, "Description": str(timeout)})


def configure(name: str, timeout: int):
    """Set a config's timeout."""
    return on_config(name, "PUT", json={"Name": name, "Description": str(timeout)})


def delete(name: str):
    """Delete a config."""
    return on_config(name, "DELETE")


def link(name: str, config: str):
    """Add a route that uses a config."""
    return api("PUT", "/role", json={"Name": name, "Description": config})


def list_links():
    """List the routes."""
    return sorted(api("GET", "/roles"), key=lambda role: role["Name"])


TOOLS = [get, list_all, create, configure, delete, link, list_links]


def reset():
    for path, row in dump().items():
        if row["Name"] != "legacy":
            api("DELETE", path)


def dump():
    held = {f"/policy/{each['ID']}": each for each in policies()}
    return held | {f"/role/{each['ID']}": each for each in list_links()}
