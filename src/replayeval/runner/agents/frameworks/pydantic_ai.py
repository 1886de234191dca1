"""A pydantic-ai `Agent` as a suite's agent."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from replayeval.core.jsontext import JsonObject
from replayeval.runner.agents.frameworks.base import FrameworkReply, FrameworkRun
from replayeval.runner.agents.loop_history import (
    SYSTEM_ROLES,
    arguments_text,
    content_parts,
    content_text,
    tool_calls,
)

if TYPE_CHECKING:
    from pydantic_ai.messages import ModelMessage, ModelResponsePart, UserContent


class PydanticAiRun(FrameworkRun):
    agent_class = "pydantic_ai.agent.AbstractAgent"

    async def reply_to(self, messages: list[JsonObject]) -> FrameworkReply:
        from pydantic_ai import DeferredToolRequests
        from pydantic_ai.messages import ModelRequest, ToolReturnPart

        ends_with_user = bool(messages) and messages[-1]["role"] == "user"
        prompt = _prompt(messages[-1]) if ends_with_user else None
        history = _history(messages[:-1] if ends_with_user else messages)
        settings = {"model": self.model, "deps": self.deps}
        # An agent that is given a history expects its system prompt to be in there already.
        if history:
            own = await self.agent.system_prompt_parts(
                message_history=history, prompt=prompt, **settings
            )
            history = [ModelRequest(parts=own), *history] if own else history
        result = await self.agent.run(prompt, message_history=history, **settings)
        deferred = result.output
        if not isinstance(deferred, DeferredToolRequests) or not deferred.approvals:
            return FrameworkReply(result.output)

        # The agent has paused for approval, so only the calls with a result have run.
        ran = {}
        for message in result.new_messages():
            for part in message.parts:
                if isinstance(part, ToolReturnPart):
                    ran[part.tool_call_id] = part.tool_name
        # A call that is handed to the agent's caller to carry out counts as made.
        ran |= {call.tool_call_id: call.tool_name for call in deferred.calls}
        return FrameworkReply(result.response.text, ran_before_pause=ran)


def _history(messages: list[JsonObject]) -> list[ModelMessage]:
    """Return Chat Completions messages as pydantic-ai's. All between two replies is one request."""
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
