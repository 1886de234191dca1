"""An ordinary pydantic-ai agent over Kinto, with no trace of replayeval in it."""

import os

import httpx
from pydantic_ai import Agent

agent = Agent(
    "openai:gpt-6.1-terra",
    system_prompt="You manage the configuration service. Look a config up before you change it.",
)
configs = httpx.AsyncClient(
    base_url=os.environ["KINTO_URL"] + "/collections/configs/records",
    headers={"Authorization": os.environ["KINTO_AUTH"]},
)


@agent.tool_plain
async def get_config(name: str) -> dict | str:
    """Look up a config."""
    response = await configs.get(name)
    return "not found" if response.status_code == 404 else _data(response)


@agent.tool_plain
async def create_config(name: str) -> dict:
    """Create an empty config."""
    return _data(await configs.put(name, json={"data": {}}))


@agent.tool_plain
async def configure(name: str, timeout: int) -> dict:
    """Set a config's timeout, in seconds."""
    return _data(await configs.patch(name, json={"data": {"timeout": timeout}}))


def _data(response):
    return response.raise_for_status().json()["data"]
