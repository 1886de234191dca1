"""An ordinary LangGraph graph over Kinto, with no trace of replayeval in it."""

import json
import os

import httpx
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver

kinto = httpx.Client(
    base_url=os.environ["KINTO_URL"] + "/collections/configs/records",
    headers={"Authorization": os.environ["KINTO_AUTH"]},
)


def get_config(name: str) -> str:
    """Look up a config."""
    response = kinto.get(name)
    return "not found" if response.status_code == 404 else _data(response)


def create_config(name: str) -> str:
    """Create an empty config."""
    return _data(kinto.put(name, json={"data": {}}))


def configure(name: str, timeout: int) -> str:
    """Set a config's timeout, in seconds."""
    return _data(kinto.patch(name, json={"data": {"timeout": timeout}}))


def delete_config(name: str) -> str:
    """Delete a config."""
    return _data(kinto.delete(name))


def _data(response):
    return json.dumps(response.raise_for_status().json()["data"])


graph = create_agent(
    ChatOpenAI(model="gpt-6.1-terra", use_responses_api=True),
    tools=[get_config, create_config, configure, delete_config],
    system_prompt="You manage the configuration service. Look a config up before you change it.",
    middleware=[HumanInTheLoopMiddleware(interrupt_on={"delete_config": True})],
    checkpointer=InMemorySaver(),
)
