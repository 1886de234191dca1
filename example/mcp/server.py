"""An ordinary MCP server over Kinto. It speaks stdio, or HTTP when given a port."""

import os
import sys

import httpx
from mcp.server.mcpserver import MCPServer

server = MCPServer("configs", log_level="WARNING")
configs = httpx.Client(
    base_url=os.environ["KINTO_URL"] + "/collections/configs/records",
    headers={"Authorization": os.environ["KINTO_AUTH"]},
)


@server.tool()
def get_config(name: str) -> dict | str:
    """Look up a config."""
    response = configs.get(name)
    return "not found" if response.status_code == 404 else _data(response)


@server.tool()
def create_config(name: str) -> dict:
    """Create an empty config."""
    return _data(configs.put(name, json={"data": {}}))


@server.tool()
def configure(name: str, timeout: int) -> dict:
    """Set a config's timeout, in seconds."""
    return _data(configs.patch(name, json={"data": {"timeout": timeout}}))


def _data(response):
    return response.raise_for_status().json()["data"]


if __name__ == "__main__":
    if sys.argv[1:]:
        server.run("streamable-http", port=int(sys.argv[1]))
    else:
        server.run()
