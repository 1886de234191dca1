"""What the built-in loop needs from the run of a case."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar

from replayeval.core.jsontext import JsonObject
from replayeval.providers.calls import Api, ModelCall, ToolCall

if TYPE_CHECKING:
    from replayeval.runner.agents.case_server import CaseServer
    from replayeval.runner.case.context import Context

T = TypeVar("T")


class LoopHost(Protocol):
    @property
    def directory(self) -> Path:
        """The suite's folder."""

    @property
    def context(self) -> Context:
        """What a tool gets if it has a parameter for it."""

    def replay(self, api: Api, body: JsonObject) -> ModelCall:
        """Return the recorded call that answers a request. Raises `Halt` if none is left."""

    def calling(self, call: ToolCall) -> AbstractContextManager[None]:
        """Attribute the requests made inside to a tool call."""

    def wait(self, awaitable: Awaitable[T]) -> T:
        """Run something on the shared event loop, in the caller's context."""

    def at_close(self, callback: Callable[[], None]) -> None:
        """Call this when the run is over, even if the loop was abandoned at its time limit."""

    def subprocess_server(self) -> CaseServer:
        """Return the running server through which a subprocess reaches this case."""
