"""Reading a run's model steps, each of which says only what is new since an earlier one.

A step builds on the one before it, or on the one that `continues` names, unless it starts afresh
with an `api`. Its request has that step's settings, system prompt and tools, unless it gives its
own. Its messages are that step's, then that step's reply, and then its own `new_messages`; `keeps`
cuts the inherited ones short. model_writer.py has an example.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from replayeval.cassette.answer_format import ANSWER_SHAPE, read_answer
from replayeval.cassette.fields import ANY, Shape, checked, within
from replayeval.cassette.message_format import ECHOES, echo_of, read_messages
from replayeval.cassette.patches import patched
from replayeval.cassette.recording import ModelStep, Speaker
from replayeval.core.errors import InvalidValue, suggestion
from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.calls import CHAT, Api, ModelCall
from replayeval.providers.formats import FORMATS
from replayeval.providers.replies import remember_body
from replayeval.providers.shapes import mapping
from replayeval.providers.wire_format import WireFormat

SPEAKER_KEYS: dict[Speaker, str] = {"judge": "judge", "user": "simulated_user"}
"""A step that is not the agent's has one of these keys, set to true."""

_STEP: Shape = {
    "api": (str,),
    "continues": (int,),
    **dict.fromkeys(SPEAKER_KEYS.values(), (bool,)),
    "deployment": (str,),
    "query": (str,),
    "settings": (dict,),
    "system": ANY,
    "tools": (list,),
    "echo": (str,),
    "keeps": (int,),
    "new_messages": (list,),
    **ANSWER_SHAPE,
}


@dataclass(slots=True)
class StoredTurn:
    """What a model step hands down to the steps that continue it."""

    api: Api
    deployment: str = ""
    settings: JsonObject = field(default_factory=dict)
    system: Json = None
    tools: list[Json] = field(default_factory=list)
    messages: list[Json] = field(default_factory=list)
    reply: JsonObject = field(default_factory=dict)
    envelope: JsonObject | None = None
    query: str = ""

    @property
    def wire(self) -> WireFormat:
        return FORMATS[self.api]

    def request(self) -> JsonObject:
        wire = self.wire
        body = {**self.settings, wire.messages_key: self.messages}
        if self.system is not None and wire.system_key:
            body[wire.system_key] = self.system
        elif self.system is not None:
            body[wire.messages_key] = [wire.message("system", self.system), *self.messages]
        if self.tools:
            body["tools"] = self.tools
        return body

    def history(self, echo: str) -> list[Json]:
        """Return the conversation so far, as a client would send it next."""
        return self.messages + echo_of(self.wire, self.reply, echo) if self.reply else self.messages


class ModelReader:
    def __init__(self, tools: JsonObject) -> None:
        """`tools` are the cassette's tool definitions, by the names that steps use."""
        self.turns: list[StoredTurn] = []
        self._tools = tools

    def read(self, data: Json) -> ModelStep:
        checked(data, _STEP, "a model step")
        base = self._base(data)
        turn = StoredTurn(base.api, data.get("deployment", base.deployment), base.settings)
        if "settings" in data:
            turn.settings = mapping(patched(base.settings, data["settings"]))
        turn.query = data.get("query", base.query)
        turn.system = data.get("system", base.system)
        turn.tools = self._named_tools(data["tools"]) if "tools" in data else base.tools
        new = within(("new_messages",), read_messages, turn.wire, data.get("new_messages", []))
        turn.messages = _kept(base, data) + new
        request = turn.request()
        answer = read_answer(turn.wire, request, data, len(self.turns) + 1, base.envelope)
        turn.reply, turn.envelope = answer.body, answer.envelope
        self.turns.append(turn)
        call = ModelCall(turn.api, request, answer.response, turn.deployment)
        if "reply" in data:
            remember_body(call, answer.body)
        usage = data.get("usage", {})
        cost = float(usage["cost"]) if "cost" in usage else None
        speaker: Speaker = next((s for s, key in SPEAKER_KEYS.items() if data.get(key)), "agent")
        return ModelStep(call, float(usage.get("seconds", 0)), speaker, cost, turn.query)

    def _base(self, data: JsonObject) -> StoredTurn:
        if "api" in data:
            if data["api"] not in FORMATS:
                hint = suggestion(data["api"], FORMATS)
                raise InvalidValue(f'unknown api "{data["api"]}"{hint}', ("api",))
            if "continues" in data:
                raise InvalidValue("a step with an api starts afresh", ("continues",))
            return StoredTurn(data["api"])
        if "continues" not in data:
            return self.turns[-1] if self.turns else StoredTurn(CHAT)
        if not 1 <= data["continues"] <= len(self.turns):
            cause = f"continues must name one of the {len(self.turns)} model steps before this one"
            raise InvalidValue(cause, ("continues",))
        return self.turns[int(data["continues"]) - 1]

    def _named_tools(self, names: list[Json]) -> list[Json]:
        for index, name in enumerate(names):
            if isinstance(name, str) and name not in self._tools:
                cause = f'the tool "{name}" is not under tools at the end of the file'
                raise InvalidValue(cause + suggestion(name, self._tools), ("tools", index))
        return [self._tools[name] if isinstance(name, str) else name for name in names]


def _kept(base: StoredTurn, data: JsonObject) -> list[Json]:
    echo = data.get("echo", ECHOES[0])
    if echo not in ECHOES:
        raise InvalidValue(f'unknown echo "{echo}"{suggestion(echo, ECHOES)}', ("echo",))
    history = base.history(echo)
    keeps = data.get("keeps", len(history))
    if not 0 <= keeps <= len(history):
        raise InvalidValue(
            f"keeps must be from 0 to {len(history)}, the messages so far", ("keeps",)
        )
    return history[:keeps]
