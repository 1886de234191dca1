"""Two ordinary agents of the OpenAI Agents SDK over Kinto, with no trace of replayeval in them."""

import json
import os

import httpx
from agents import Agent, function_tool

kinto = httpx.Client(
    base_url=os.environ["KINTO_URL"] + "/collections/configs/records",
    headers={"Authorization": os.environ["KINTO_AUTH"]},
)


@function_tool
def get_config(name: str) -> str:
    """Look up a config."""
    response = kinto.get(name)
    return "not found" if response.status_code == 404 else _data(response)


@function_tool
def create_config(name: str) -> str:
    """Create an empty config."""
    return _data(kinto.put(name, json={"data": {}}))


@function_tool
def configure(name: str, timeout: int) -> str:
    """Set a config's timeout, in seconds."""
    return _data(kinto.patch(name, json={"data": {"timeout": timeout}}))


@function_tool(needs_approval=True)
def delete_config(name: str) -> str:
    """Delete a config."""
    return _data(kinto.delete(name))


def _data(response):
    return json.dumps(response.raise_for_status().json()["data"])


configs = Agent(
    name="configs",
    model="gpt-6.1-terra",
    instructions="You manage the configuration service. Look a config up before you change it.",
    tools=[get_config, create_config, configure, delete_config],
)
triage = Agent(
    name="triage",
    model="gpt-6.1-terra",
    instructions="Hand each request to the agent whose job it is.",
    handoffs=[configs],
)
