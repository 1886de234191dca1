"""The built-in agent: ask the model, run the tools that it calls, and ask again.

A request's body is built here whether it is sent or replayed, so the two cannot differ.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from replayeval.core.errors import InvalidValue, ReplayEvalError, suggestion
from replayeval.core.http import Response
from replayeval.core.jsontext import JsonObject
from replayeval.providers.calls import ANTHROPIC, ModelCall, ToolCall
from replayeval.providers.models import api_and_name, check_model
from replayeval.providers.replies import content_of, read_reply, reply_body
from replayeval.runner.agents import loop_sdk
from replayeval.runner.agents.loop_dialects import (
    DIALECTS,
)
from replayeval.runner.agents.loop_host import LoopHost
from replayeval.runner.agents.loop_sdk import ModelError
from replayeval.runner.agents.tools import Toolbox
from replayeval.runner.agents.tools_base import Tool, ToolResult

_NOT_PARAMS = ("model", "messages", "input", "stream", "background")


class StepLimit(ReplayEvalError):
    """The model was still calling tools when it ran out of turns."""


@dataclass(frozen=True)
class LoopSettings:
    """Raises `InvalidValue` for an unknown provider, or a parameter that the loop sets itself."""

    model: str
    system: str | None = None
    max_steps: int = 20
    seed: int | None = None
    params: JsonObject = field(default_factory=dict)
    """Further fields of each request. Null leaves a field out; `tools` adds to the toolbox's."""
    live: bool = False

    def __post_init__(self) -> None:
        check_model(self.model)
        for name in _NOT_PARAMS:
            if self.params.get(name):
                cause = f'params cannot set "{name}": the built-in loop decides that'
                raise InvalidValue(cause, ("params", name))


def check_credentials(model: str) -> None:
    """Raise `UsageError` unless the environment has a key for this model's provider."""
    loop_sdk.require_key(api_and_name(model)[0], model)


def ask(settings: LoopSettings, messages: list[JsonObject], host: LoopHost) -> str:
    """Return the text of one call that offers no tools."""
    return _Conversation(settings, messages, {}, host).next_turn()[0]


def run_loop(
    settings: LoopSettings, toolbox: Toolbox, messages: list[JsonObject], host: LoopHost
) -> str:
    """Return the model's reply. A call to a tool that has only a schema ends the run too."""
    with toolbox.open(host) as tools:
        conversation = _Conversation(settings, messages, tools, host)
        for step in range(1, settings.max_steps + 1):
            text, calls, answer = conversation.next_turn()
            if not calls and not _is_paused(answer):
                return text
            final = any(call.name in tools and not tools[call.name].run for call in calls)
            if step == settings.max_steps and not final:
                break
            results = [(call, _result(call, tools, host)) for call in calls]
            if final:
                return text
            conversation.dialect.add_turn(content_of(answer.api, reply_body(answer)), results)
    raise StepLimit(
        f"the model was still calling tools after {settings.max_steps} turns\n"
        "  If the task needs more, raise max_steps."
    )


class _Conversation:
    def __init__(
        self,
        settings: LoopSettings,
        messages: list[JsonObject],
        tools: Mapping[str, Tool],
        host: LoopHost,
    ) -> None:
        api, self._name = api_and_name(settings.model)
        dialect = DIALECTS[api]
        system = [{"role": "system", "content": settings.system}] if settings.system else []
        self.dialect = dialect([*system, *messages])
        self._settings, self._host = settings, host
        self._tools = [dialect.tool(tool.schema) for tool in tools.values()]
        self._tools += settings.params.get("tools") or []

    def next_turn(self) -> tuple[str, tuple[ToolCall, ...], ModelCall]:
        send = loop_sdk.send if self._settings.live else self._host.replay
        answer = send(self.dialect.api, self._body())
        reply = read_reply(answer)
        if reply.error:
            status = f" ({answer.response.status})" if isinstance(answer.response, Response) else ""
            raise ModelError(f"{self._settings.model} failed{status}: {reply.error}")
        return reply.text, reply.tool_calls, answer

    def _body(self) -> JsonObject:
        params = self._settings.params
        fields = self.dialect.fields(self._settings.seed, params)
        body = {"model": self._name, **fields, **params, "tools": self._tools or None}
        return {name: value for name, value in body.items() if value is not None}


def _is_paused(answer: ModelCall) -> bool:
    """Anthropic breaks off a long run of its own tools, and goes on when asked again."""
    return answer.api == ANTHROPIC and reply_body(answer).get("stop_reason") == "pause_turn"


def _result(call: ToolCall, tools: Mapping[str, Tool], host: LoopHost) -> ToolResult:
    tool = tools.get(call.name)
    if tool is None:
        return ToolResult.failure(f'there is no tool "{call.name}"{suggestion(call.name, tools)}')
    if call.incomplete:
        return ToolResult.failure("the call was cut off before its arguments ended")
    if call.malformed is not None:
        return ToolResult.failure("the arguments must be a JSON object")
    if tool.run is None:
        return ToolResult.failure("the tool has no implementation")
    with host.calling(call):
        return tool.run(call.args, host)
