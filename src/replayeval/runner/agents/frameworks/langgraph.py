"""A compiled LangGraph graph as a suite's agent. Its state must have `messages`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from replayeval.core.errors import UsageError
from replayeval.core.jsontext import JsonObject
from replayeval.providers.shapes import text_of
from replayeval.runner.agents.frameworks.base import FrameworkReply, FrameworkRun

_INTERRUPT = "__interrupt__"


class LangGraphRun(FrameworkRun):
    agent_class = "langgraph.pregel.Pregel"
    takes_model = False

    _thread: Any = None
    """The graph with this run's own checkpoints, while the next turn can go on from them."""

    async def reply_to(self, messages: list[JsonObject]) -> FrameworkReply:
        from langgraph.channels import LastValue

        from replayeval.runner.agents.frameworks.langgraph_tools import ToolWatcher

        graph = self._thread or self._with_fresh_checkpoints()
        watcher = ToolWatcher()
        # Without a reducer, new messages replace those in the checkpoint.
        messages_add_up = not isinstance(graph.channels.get("messages"), LastValue | None)
        unseen = messages[-1:] if self._thread and messages_add_up else messages
        state, interrupts = await self._run(graph, unseen, watcher)
        # Nothing is ever approved, so after a pause the next turn starts from the history.
        self._thread = graph if graph.checkpointer and interrupts is None else None
        if interrupts is None:
            return FrameworkReply(_output(state), watcher.handoffs)

        results = (message for message in _messages(state) if message.type == "tool")
        ran = {message.tool_call_id: message.name or "" for message in results} | watcher.ended
        questions = [each.value for each in interrupts if isinstance(each.value, str)]
        return FrameworkReply("\n".join(questions) or _last_text(state), watcher.handoffs, ran)

    def _with_fresh_checkpoints(self) -> Any:
        """Return the graph with checkpoints in memory, since its own may be in a real database."""
        from langgraph.checkpoint.memory import InMemorySaver

        # An `entrypoint` has no `builder` and no state, and takes whatever it is given.
        if hasattr(self.agent, "builder") and "messages" not in self.agent.channels:
            raise UsageError(
                "the graph's state has no `messages`, so it cannot be given a conversation\n"
                "  Name a function as the `agent`, and let it build the graph's input."
            )
        if not self.agent.checkpointer:
            return self.agent
        return self.agent.copy({"checkpointer": InMemorySaver()})

    async def _run(
        self, graph: Any, messages: list[JsonObject], watcher: Any
    ) -> tuple[Any, Sequence[Any] | None]:
        """Return the graph's last state, and its interrupts if it paused."""
        from langchain_core.messages import convert_to_messages
        from langsmith import tracing_context

        state, interrupts = {}, None
        with tracing_context(enabled=False):
            # Unlike `ainvoke`, the stream also shows a pause that `interrupt_before` asked for.
            async for mode, update in graph.astream(
                {"messages": convert_to_messages(messages)},
                {"configurable": {"thread_id": "replayeval"}, "callbacks": [watcher]},
                context=self.deps,
                stream_mode=["values", "updates"],
                output_keys=graph.output_channels,
            ):
                is_pause = isinstance(update, Mapping) and _INTERRUPT in update
                if mode == "updates" and is_pause:
                    interrupts = [*(interrupts or ()), *update[_INTERRUPT]]
                elif mode == "values" and not is_pause:
                    state = update
        return state, interrupts


def _output(state: Any) -> object:
    if isinstance(state, Mapping) and state.get("structured_response") is not None:
        return state["structured_response"]
    return _last_text(state) if _messages(state) else state


def _messages(state: Any) -> list[Any]:
    from langchain_core.messages import convert_to_messages

    held = state.get("messages") if isinstance(state, Mapping) else None
    return list(convert_to_messages(held)) if isinstance(held, list) else []


def _last_text(state: Any) -> str:
    """Return what the last message says, unless that is still the user's own."""
    messages = _messages(state)
    if not messages or messages[-1].type == "human":
        return ""
    return text_of(messages[-1].content)
