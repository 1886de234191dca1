"""A pydantic-ai `Agent` as a suite's agent."""

from __future__ import annotations

import functools
import sys
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from replayeval.core.jsontext import JsonObject
from replayeval.runner.agents.loop_history import (
    SYSTEM_ROLES,
    arguments_text,
    content_parts,
    content_text,
    tool_calls,
)

if TYPE_CHECKING:
    from pydantic_ai.agent import AbstractAgent
    from pydantic_ai.messages import ModelMessage, ModelResponsePart, UserContent


def adapt(value: object) -> Callable[..., Awaitable[object]] | None:
    """Return a `FrameworkAgent` if `value` is a pydantic-ai agent, and else None."""
    # Whoever made such an agent has imported its module; nobody else should pay for that.
    module = sys.modules.get("pydantic_ai.agent")
    if module is None or not isinstance(value, module.AbstractAgent):
        return None
    return functools.partial(_run, value)


async def _run(
    agent: AbstractAgent[Any, Any],
    messages: list[JsonObject],
    *,
    model: str | None = None,
    deps: Any = None,
) -> object:
    from pydantic_ai.messages import ModelRequest

    asks = bool(messages) and messages[-1]["role"] == "user"
    prompt = _prompt(messages[-1]) if asks else None
    history = _history(messages[:-1] if asks else messages)
    # An agent that is given a history expects its system prompt to be in there already.
    if history:
        own = await agent.system_prompt_parts(
            deps=deps, model=model, message_history=history, prompt=prompt
        )
        history = [ModelRequest(parts=own), *history] if own else history
    result = await agent.run(prompt, message_history=history, model=model, deps=deps)
    return result.output


def _history(messages: list[JsonObject]) -> list[ModelMessage]:
    from pydantic_ai import messages as ai

    history: list[ModelMessage] = []
    names: dict[str, str] = {}
    for message in messages:
        if message["role"] == "assistant":
            text = content_text(message)
            said: list[ModelResponsePart] = [ai.TextPart(text)] if text else []
            for call in tool_calls(message):
                names[call.id] = call.name
                said.append(ai.ToolCallPart(call.name, arguments_text(call), call.id))
            history.append(ai.ModelResponse(parts=said))
            continue
        part: ai.ModelRequestPart
        if message["role"] in SYSTEM_ROLES:
            part = ai.SystemPromptPart(content_text(message))
        elif message["role"] == "tool":
            call_id = message["tool_call_id"]
            part = ai.ToolReturnPart(names.get(call_id, ""), content_text(message), call_id)
        else:
            part = ai.UserPromptPart(_prompt(message))
        joins = bool(history) and isinstance(history[-1], ai.ModelRequest)
        earlier: list[Any] = list(history.pop().parts) if joins else []
        history.append(ai.ModelRequest(parts=[*earlier, part]))
    return history


def _prompt(message: JsonObject) -> str | list[UserContent]:
    parts = content_parts(message)
    if all(part["type"] == "text" for part in parts):
        return content_text(message)
    return [_content(part) for part in parts]


def _content(part: JsonObject) -> UserContent:
    from pydantic_ai.messages import BinaryContent, ImageUrl

    if part["type"] == "text":
        return str(part["text"])
    if part["type"] != "image_url":
        raise ValueError(f"a pydantic-ai agent can be given text and images, not {part['type']}")
    url = part["image_url"]["url"]
    return BinaryContent.from_data_uri(url) if url.startswith("data:") else ImageUrl(url)
