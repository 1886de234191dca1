"""Configs are stubs, with the timeout as their delay, and routes are stubs that redirect."""

import os

import httpx

client = httpx.Client(base_url=os.environ["WIREMOCK_URL"])


def api(method, path, **options):
    response = client.request(method, path, **options)
    if response.status_code == 404:
        return "not found"
    if response.is_error:
        raise RuntimeError(f"{response.status_code} {response.text.strip()}")
    return response.json() if response.content else "ok"


def stubs(status):
    return [
        stub for stub in api("GET", "/mappings")["mappings"] if stub["response"]["status"] == status
    ]


def find(name):
    return next((stub for stub in stubs(200) if stub["name"] == name), None)


def mapping(name, **response):
    return {"name": name, "request": {"method": "GET", "url": f"/{name}"}, "response": response}


def on_config(name, method, **options):
    config = find(name)
    return api(method, f"/mappings/{config['id']}", **options) if config else "not found"


def get(name: str):
    """Read a config."""
    return on_config(name, "GET")


def list_all():
    """List the configs."""
    return [stub["name"] for stub in stubs(200)]


def create(name: str, timeout: int):
    """Create a config."""
    return api("POST", "/mappings", json=mapping(name, status=200, fixedDelayMilliseconds=timeout))


def configure(name: str, timeout: int):
    """Set a config's timeout."""
    return on_config(name, "PUT", json=mapping(name, status=200, fixedDelayMilliseconds=timeout))


def delete(name: str):
    """Delete a config."""
    return on_config(name, "DELETE")


def link(name: str, config: str):
    """Add a route that uses a config."""
    return api(
        "POST", "/mappings", json=mapping(name, status=302, headers={"Location": f"/{config}"})
    )


def list_links():
    """List the routes."""
    return stubs(302)


TOOLS = [get, list_all, create, configure, delete, link, list_links]


def reset():
    for path, row in dump().items():
        if row["name"] != "legacy":
            api("DELETE", path)


def dump():
    return {f"/mappings/{stub['id']}": stub for stub in api("GET", "/mappings")["mappings"]}
