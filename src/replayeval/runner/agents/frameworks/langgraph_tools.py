"""Watching a graph's tools, those of its subgraphs too. Importing this imports LangGraph."""

from __future__ import annotations

from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler
from langgraph.errors import GraphInterrupt
from langgraph.types import Command


class ToolWatcher(BaseCallbackHandler):  # type: ignore[misc]
    run_inline = True

    def __init__(self) -> None:
        self.ended: dict[str, str] = {}
        """The tool's name, by id, of each call that ran to its end or to an error."""
        self.handoffs: set[str] = set()
        """The tools that sent the graph on to another node."""
        self._started: dict[UUID, tuple[str, str]] = {}

    def on_tool_start(
        self, serialized: dict[str, Any], input_str: str, *, run_id: UUID, **details: Any
    ) -> None:
        self._started[run_id] = details.get("tool_call_id") or "", serialized.get("name", "")

    def on_tool_end(self, output: Any, *, run_id: UUID, **details: Any) -> None:
        call_id, name = self._started.pop(run_id)
        self.ended[call_id] = name
        if isinstance(output, Command) and output.goto:
            self.handoffs.add(name)

    def on_tool_error(self, error: BaseException, *, run_id: UUID, **details: Any) -> None:
        if not isinstance(error, GraphInterrupt):
            self.on_tool_end(None, run_id=run_id)
