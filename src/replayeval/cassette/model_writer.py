"""Writing a run's model steps, so that nothing is said twice.

Every request repeats the conversation so far, so a step holds only what it adds to the earlier
step that shares the most messages with it:

    request 1: system, user                      stored: the system prompt and the user's message
    request 2: system, user, reply 1, result     stored: the result

The writer reads back each step that it writes, and builds the next on what a reader then knows.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from replayeval.cassette.answer_format import answer_data
from replayeval.cassette.message_format import ECHOES, message_entries, shared_length
from replayeval.cassette.model_reader import SPEAKER_KEYS, ModelReader, StoredTurn
from replayeval.cassette.patches import patch_between
from replayeval.cassette.recording import ModelStep
from replayeval.core import jsontext
from replayeval.core.diff import same
from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.calls import ModelCall
from replayeval.providers.formats import FORMATS
from replayeval.providers.requests import tool_name
from replayeval.providers.shapes import mapping, mappings
from replayeval.providers.wire_format import WireFormat


class ToolTable:
    """A cassette's tool definitions. A second one of the same name is `name#2`."""

    def __init__(self) -> None:
        self.by_name: JsonObject = {}
        self._names: dict[str, str] = {}

    def name_of(self, tool: Json) -> str:
        text = jsontext.canonical(tool)
        if text not in self._names:
            name = stem = tool_name(tool) or "tool"
            number = 1
            while name in self.by_name:
                number += 1
                name = f"{stem}#{number}"
            self._names[text], self.by_name[name] = name, tool
        return self._names[text]


@dataclass(slots=True)
class _Branch:
    """A node in the tree of all requests so far, which branches where their messages differ."""

    latest: int | None = None
    children: dict[str, _Branch] = field(default_factory=dict)


class ModelWriter:
    def __init__(self, tools: ToolTable) -> None:
        self._tools = tools
        self._reader = ModelReader(tools.by_name)
        self._roots: dict[tuple[str, str], _Branch] = {}

    def data(self, step: ModelStep) -> JsonObject:
        turn, turns = _turn_of(step.call), self._reader.turns
        keys = _keys(turn.wire, turn.messages)
        earlier = self._closest(step, keys)
        base = StoredTurn(turn.api) if earlier is None else turns[earlier]
        data: JsonObject = {} if step.speaker == "agent" else {SPEAKER_KEYS[step.speaker]: True}
        if earlier is None:
            data["api"] = turn.api
        elif earlier != len(turns) - 1:
            data["continues"] = earlier + 1
        if step.query != base.query:
            data["query"] = step.query
        data |= self._changed_setup(base, turn) | _changed_messages(base, turn, keys)
        data |= answer_data(replace(step.call, request=turn.request()), step.seconds, base.envelope)
        if step.cost is not None:
            data["usage"] = {**data.get("usage", {}), "cost": _in_plain_digits(step.cost)}
        self._reader.read(data)
        return data

    def _closest(self, step: ModelStep, keys: list[str]) -> int | None:
        """Return the latest of the steps that share the most messages with this one."""
        branch = self._roots.setdefault((step.call.api, step.speaker), _Branch())
        closest, branch.latest = branch.latest, len(self._reader.turns)
        for key in keys:
            branch = branch.children.setdefault(key, _Branch())
            closest = closest if branch.latest is None else branch.latest
            branch.latest = len(self._reader.turns)
        return closest

    def _changed_setup(self, base: StoredTurn, turn: StoredTurn) -> JsonObject:
        data: JsonObject = {}
        if turn.deployment != base.deployment:
            data["deployment"] = turn.deployment
        if settings := patch_between(base.settings, turn.settings):
            data["settings"] = settings
        if not same(turn.system, base.system):
            data["system"] = turn.system
        if not same(turn.tools, base.tools):
            data["tools"] = [self._tools.name_of(tool) for tool in turn.tools]
        return data


def _in_plain_digits(cost: float) -> float:
    """Return a cost that is written as 0.000045, where Python would write 4.5e-05."""
    return jsontext.parse_float(f"{cost:.8f}".rstrip("0").removesuffix(".")) if cost else 0


def _turn_of(call: ModelCall) -> StoredTurn:
    """Split a request into its settings, system prompt, tools and messages."""
    wire = FORMATS[call.api]
    settings, messages = wire.plain_settings(call.request), wire.messages(call.request)
    turn = StoredTurn(call.api, call.deployment, settings, messages=messages)
    if stream := call.request.get("stream"):
        settings["stream"] = stream
    if mappings(settings.get("tools")) == settings.get("tools"):
        turn.tools = settings.pop("tools")
    first = mapping(wire.plain_message(messages[0])) if messages else {}
    if wire.system_key:
        turn.system = settings.pop(wire.system_key, None)
    elif first.keys() == {"role", "content"} and first["role"] == "system":
        turn.system, turn.messages = first["content"], messages[1:]
    return turn


def _changed_messages(base: StoredTurn, turn: StoredTurn, keys: list[str]) -> JsonObject:
    """Return how a request's messages differ from those of the step that it continues.

    `echo` names the way in which the client sent the last reply back, `keeps` counts the
    messages that stay if not all do, and `new_messages` follow them.
    """
    asked = _keys(base.wire, base.messages)
    histories = {
        echo: asked + _keys(base.wire, base.history(echo)[len(asked) :]) for echo in ECHOES
    }
    echo = max(ECHOES, key=lambda echo: shared_length(histories[echo], keys))
    keeps = shared_length(histories[echo], keys)
    data: JsonObject = {} if echo == ECHOES[0] else {"echo": echo}
    if keeps < len(histories[echo]):
        data["keeps"] = keeps
    if new := turn.messages[keeps:]:
        data["new_messages"] = message_entries(turn.wire, new)
    return data


def _keys(wire: WireFormat, messages: list[Json]) -> list[str]:
    return [jsontext.canonical(wire.plain_message(message)) for message in messages]
