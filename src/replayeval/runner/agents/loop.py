"""The built-in agent: ask the model, run the tools that it calls, and ask again.

A request's body is built here whether it is sent or replayed, so the two cannot differ.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import NamedTuple

from replayeval.core.errors import InvalidValue, ReplayEvalError, suggestion
from replayeval.core.http import Response
from replayeval.core.jsontext import JsonObject
from replayeval.providers.calls import CHAT, RESPONSES, Api, ModelCall, ToolCall
from replayeval.providers.models import api_and_name, check_model
from replayeval.providers.replies import read_reply, reply_body
from replayeval.runner.agents import loop_sdk
from replayeval.runner.agents.loop_dialects import DIALECTS
from replayeval.runner.agents.loop_host import LoopHost
from replayeval.runner.agents.loop_sdk import ModelError
from replayeval.runner.agents.tools import Toolbox
from replayeval.runner.agents.tools_base import Tool, ToolResult, ToolSchema

_NOT_PARAMS = ("model", "messages", "input", "stream", "background")
# These reason unless told otherwise, and Chat Completions then refuses their function tools.
_TOOLS_ONLY_ON_RESPONSES = ("gpt-5.6", "gpt-6")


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
    recorded_api: Api | None = None
    """The API of the recording that is replayed."""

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
    return _Conversation(settings, messages, {}, host).ask_model().text


def ask_with_tools(
    settings: LoopSettings, messages: list[JsonObject], tools: Sequence[ToolSchema], host: LoopHost
) -> tuple[str, tuple[ToolCall, ...]]:
    """Return the text and the tool calls of one answer. No tool is run."""
    offered = {schema.name: Tool(schema) for schema in tools}
    answer = _Conversation(settings, messages, offered, host).ask_model()
    return answer.text, answer.calls


class Loop:
    """The built-in agent for one run. Close it after the last turn.

    It keeps the conversation in its API's own form, so thinking signatures and encrypted reasoning
    last from turn to turn. So do its connections to MCP servers.
    """

    def __init__(self, settings: LoopSettings, toolbox: Toolbox, host: LoopHost) -> None:
        self._settings, self._toolbox, self._host = settings, toolbox, host
        self._servers = ExitStack()
        self._tools: dict[str, Tool] = {}
        self._conversation: _Conversation | None = None

    def reply_to(self, messages: list[JsonObject]) -> str:
        """Return the model's reply. After the first turn, only the last message is new."""
        try:
            if self._conversation is None:
                self._tools = self._servers.enter_context(self._toolbox.open(self._host))
                self._conversation = _Conversation(
                    self._settings, messages, self._tools, self._host
                )
            else:
                self._conversation.dialect.add_message(messages[-1])
            return self._work(self._conversation)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._servers.close()

    def _work(self, conversation: _Conversation) -> str:
        """Run tools until the model replies, or calls a tool that has only a schema."""
        tools, max_steps = self._tools, self._settings.max_steps
        for step in range(1, max_steps + 1):
            text, calls, model_call = conversation.ask_model()
            body = reply_body(model_call)
            is_reply = not calls and not conversation.dialect.is_paused(body)
            calls_bare_schema = any(
                call.name in tools and not tools[call.name].run for call in calls
            )
            is_last = is_reply or calls_bare_schema
            if step == max_steps and not is_last:
                break  # The model would never hear these results, so the tools are not run.
            results = [(call, _result(call, tools, self._host)) for call in calls]
            if text or not is_reply:  # Providers refuse to be sent an empty message.
                conversation.dialect.add_turn(body, results)
            if is_last:
                return text
        raise StepLimit(
            f"the model was still calling tools after {max_steps} turns\n"
            "  If the task needs more, raise max_steps."
        )


class _ModelAnswer(NamedTuple):
    text: str
    calls: tuple[ToolCall, ...]
    model_call: ModelCall


class _Conversation:
    def __init__(
        self,
        settings: LoopSettings,
        messages: list[JsonObject],
        tools: Mapping[str, Tool],
        host: LoopHost,
    ) -> None:
        self._name = api_and_name(settings.model)[1]
        dialect = DIALECTS[_api_for(settings, has_tools=bool(tools))]
        system = [{"role": "system", "content": settings.system}] if settings.system else []
        self.dialect = dialect([*system, *messages])
        self._settings, self._host = settings, host
        self._tools = [dialect.tool(tool.schema) for tool in tools.values()]
        self._tools += settings.params.get("tools") or []

    def ask_model(self) -> _ModelAnswer:
        """Send the conversation so far, or replay its answer. Raises `ModelError`."""
        send = loop_sdk.send if self._settings.live else self._host.replay
        answer = send(self.dialect.api, self._body())
        reply = read_reply(answer)
        if reply.error:
            status = f" ({answer.response.status})" if isinstance(answer.response, Response) else ""
            raise ModelError(f"{self._settings.model} failed{status}: {reply.error}")
        if reply.unfinished:
            raise ModelError(f"the reply of {self._settings.model} {reply.unfinished}")
        return _ModelAnswer(reply.text, reply.tool_calls, answer)

    def _body(self) -> JsonObject:
        params = self._settings.params
        fields = self.dialect.fields(self._settings.seed, params)
        body = {"model": self._name, **fields, **params, "tools": self._tools or None}
        return {name: value for name, value in body.items() if value is not None}


def _api_for(settings: LoopSettings, has_tools: bool) -> Api:
    """Return the API of the model's provider, or Responses where only that one takes tools."""
    api, name = api_and_name(settings.model)
    refuses_tools = api == CHAT and name.startswith(_TOOLS_ONLY_ON_RESPONSES)
    keeps_to_chat = "reasoning_effort" in settings.params or settings.recorded_api == CHAT
    return RESPONSES if has_tools and refuses_tools and not keeps_to_chat else api


def _result(call: ToolCall, tools: Mapping[str, Tool], host: LoopHost) -> ToolResult:
    tool = tools.get(call.name)
    if tool is None:
        return ToolResult.failure(f'there is no tool "{call.name}"{suggestion(call.name, tools)}')
    if call.malformed is not None:
        return ToolResult.failure("the arguments must be a JSON object")
    if tool.run is None:
        return ToolResult("ok")  # The model hears this only if the user speaks again.
    with host.calling(call):
        return tool.run(call.args, host)
