"""The frameworks whose agent objects a suite's `agent` may name, unchanged.

An agent object and a conversation go in, and a `FrameworkReply` comes out. Model calls and tool
calls are still read off the wire. Start at `base.py`. No module here imports its framework until
it meets one of that framework's agents.
"""

from __future__ import annotations

from replayeval.runner.agents.frameworks.base import FrameworkRun
from replayeval.runner.agents.frameworks.langgraph import LangGraphRun
from replayeval.runner.agents.frameworks.openai_agents import OpenAiAgentsRun
from replayeval.runner.agents.frameworks.pydantic_ai import PydanticAiRun

_FRAMEWORKS: tuple[type[FrameworkRun], ...] = (PydanticAiRun, OpenAiAgentsRun, LangGraphRun)


def framework_of(agent: object) -> type[FrameworkRun] | None:
    return next((framework for framework in _FRAMEWORKS if framework.made(agent)), None)
