"""An `Agent` of the OpenAI Agents SDK as a suite's agent."""

from __future__ import annotations

from typing import Any

from replayeval.core import jsontext
from replayeval.core.jsontext import JsonObject
from replayeval.providers.shapes import mapping
from replayeval.runner.agents.frameworks.base import FrameworkReply, FrameworkRun
from replayeval.runner.agents.loop_dialects import Responses

_OPENAI_PROVIDERS = ("openai", "openai-responses")


class OpenAiAgentsRun(FrameworkRun):
    agent_class = "agents.agent.Agent"

    async def reply_to(self, messages: list[JsonObject]) -> FrameworkReply:
        from agents import ItemHelpers, RunConfig, RunHooks, Runner

        handoffs: set[str] = set()

        # The run's items would not do, since a handoff's input filter may remove its own call.
        class HandoffWatcher(RunHooks):  # type: ignore[misc]
            async def on_handoff(self, context: Any, from_agent: Any, to_agent: Any) -> None:
                handoffs.update(map(_handoff_tool, from_agent.handoffs))

        result = await Runner.run(
            self.agent,
            _input(messages),
            context=self.deps,
            hooks=HandoffWatcher(),
            run_config=RunConfig(model=self._model_name(), tracing_disabled=True),
        )
        items = result.new_items
        if not result.interruptions:
            return FrameworkReply(result.final_output, handoffs | _final_answer_tools(result))
        names = {item.call_id: item.tool_name for item in items if item.type == "tool_call_item"}
        ended = [item.call_id for item in items if item.type == "tool_call_output_item"]
        ran = {call_id: names.get(call_id, "") for call_id in ended}
        return FrameworkReply(ItemHelpers.text_message_outputs(items), handoffs, ran)

    def _model_name(self) -> str | None:
        """The SDK takes OpenAI's models by their bare names, and others as `litellm/...`."""
        provider, _, name = (self.model or "").partition(":")
        return name if name and provider in _OPENAI_PROVIDERS else self.model


def _input(messages: list[JsonObject]) -> list[JsonObject]:
    request = Responses(messages).fields(seed=None, params={})
    items: list[JsonObject] = request["input"]
    if request["instructions"]:
        return [{"role": "system", "content": request["instructions"]}, *items]
    return items


def _handoff_tool(target: Any) -> str:
    from agents import Handoff

    return str(
        target.tool_name if isinstance(target, Handoff) else Handoff.default_tool_name(target)
    )


def _final_answer_tools(result: Any) -> set[str]:
    """Return the tools that ended the run by handing one of their arguments over as its output.

    An agent may stop at any tool, so stopping alone does not show that the tool did nothing else.
    """
    if result.last_agent.tool_use_behavior == "run_llm_again":
        return set()
    calls = [item for item in result.raw_responses[-1].output if item.type == "function_call"]
    return {call.name for call in calls if _hands_over(call, result.final_output)}


def _hands_over(call: Any, output: object) -> bool:
    if call.name.startswith("final_"):
        return True
    arguments = mapping(jsontext.loads_container(call.arguments))
    return output in arguments.values()
