"""Record an agent once, then evaluate it offline against a stateful mock of its service.

Only the names here are public. Each is imported on first use, which keeps the command line quick.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from replayeval.adapters.adapter import Adapter
    from replayeval.core.errors import ReplayEvalError
    from replayeval.integrations.mock_service import MockService
    from replayeval.runner.api import record, record_async, run, run_async
    from replayeval.runner.case.context import Context, HookContext
    from replayeval.runner.result import Result
    from replayeval.scoring.functions import AgentRun
    from replayeval.suite.case import Case
    from replayeval.suite.conversation import Conversation
    from replayeval.suite.suite import Suite

__all__ = [
    "Adapter",
    "AgentRun",
    "Case",
    "Context",
    "Conversation",
    "HookContext",
    "MockService",
    "ReplayEvalError",
    "Result",
    "Suite",
    "record",
    "record_async",
    "run",
    "run_async",
]

_MODULES = {
    "Adapter": "adapters.adapter",
    "AgentRun": "scoring.functions",
    "Case": "suite.case",
    "Context": "runner.case.context",
    "Conversation": "suite.conversation",
    "HookContext": "runner.case.context",
    "MockService": "integrations.mock_service",
    "ReplayEvalError": "core.errors",
    "Result": "runner.result",
    "Suite": "suite.suite",
    **dict.fromkeys(("record", "record_async", "run", "run_async"), "runner.api"),
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
