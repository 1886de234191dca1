"""A recorded run, reduced to what a reviewer compares: what the agent was told, did and said.

Call ids, the service's timestamps and the order of parallel calls are left out here, since they
differ in every recording.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from replayeval.cassette.comparable import masked
from replayeval.cassette.layout import cassette_data
from replayeval.cassette.recording import Cassette, ModelStep, Recording, ServiceStep, Step
from replayeval.core import jsontext
from replayeval.core.diff import MISSING, FieldPath, differences
from replayeval.core.http import Response
from replayeval.core.http_format import parse_body
from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.replies import read_reply
from replayeval.providers.shapes import mapping, mappings
from replayeval.report.usage import Usage
from replayeval.runner.routing.side_traffic import is_sign_in
from replayeval.service.state import Address, Document

# These settings say how a request travels or what it continues, and not what the model is told.
_PLUMBING = frozenset({"stream", "previous_response_id", "conversation", "container", "$drop"})


@dataclass(frozen=True, slots=True)
class Noise:
    """What a suite knows to be made afresh in each recording."""

    generated: Mapping[str, frozenset[str]]
    """By kind, the fields that the service makes up. Nested ones are dotted."""
    volatile: Sequence[re.Pattern[str]] = ()


class Action(NamedTuple):
    """A tool call, or a request that writes to something other than a resource."""

    name: str
    args: Json
    turn: int
    """The user's message that led to it, counted from 1."""


class StateEffect(NamedTuple):
    """What a run did to one resource, all its requests taken together."""

    fate: Literal["created", "changed", "deleted"]
    fields: dict[FieldPath, Json]
    """The new value of each field that changed; MISSING for one that was removed."""


@dataclass(slots=True)
class RunBehaviour:
    setup: JsonObject = field(default_factory=dict)
    """The prompt, tools, settings and start state, each under a label such as `tool configure`."""
    asked: list[Json] = field(default_factory=list)
    """The user's message in each turn."""
    calls: list[Action] = field(default_factory=list)
    other_writes: list[Action] = field(default_factory=list)
    effects: dict[Address, StateEffect] = field(default_factory=dict)
    effects_before_teardown: dict[Address, StateEffect] = field(default_factory=dict)
    """Those up to the last model call. A hook's cleanup afterwards would hide them."""
    replies: dict[int, str] = field(default_factory=dict)
    """The agent's last words in each turn."""
    usage: Usage = field(default_factory=Usage)


def behaviour_of(cassette: Cassette, run: Recording, noise: Noise) -> RunBehaviour:
    # In the file's own words, a model step says only what is new, in the same way for every API.
    written = cassette_data(Cassette([run]))
    behaviour, last_model_step = RunBehaviour(), 0
    for index, (step, data) in enumerate(zip(run.steps, written["runs"][0]["steps"], strict=True)):
        if isinstance(step, ModelStep) and step.speaker == "agent":
            last_model_step = index
            told = masked(data["model"], noise.volatile)
            _note_setup(behaviour.setup, told, masked(written.get("tools"), noise.volatile))
            _note_user(behaviour, told)
            _note_answer(behaviour, step, noise)
        elif write := _other_write(step, len(behaviour.asked), noise):
            behaviour.other_writes.append(write)
    for address, declared in run.given.items():
        behaviour.setup[f"given {address}"] = declared
    start = {**cassette.found, **run.seeded}
    behaviour.effects = _effects(start, run.steps, noise)
    behaviour.effects_before_teardown = _effects(start, run.steps[:last_model_step], noise)
    return behaviour


def _note_setup(setup: JsonObject, step: JsonObject, tools: JsonObject) -> None:
    """Add what a step is the first to tell the model. A second agent's prompt is numbered."""
    for label, value in _setup_in(step, tools):
        numbered, number = label, 1
        while numbered in setup and setup[numbered] != value:
            number += 1
            numbered = f"{label} {number}"
        setup[numbered] = value


def _setup_in(step: JsonObject, tools: JsonObject) -> Iterator[tuple[str, Json]]:
    settings = mapping(step.get("settings"))
    if "api" in step:
        yield "api", step["api"]
    if "deployment" in step:
        # Gemini and Bedrock name the model in the URL alone.
        yield "deployment" if "model" in settings else "model", step["deployment"]
    if step.get("system") is not None:
        yield "system prompt", step["system"]
    for message in mappings(step.get("new_messages")):
        if message.keys() in ({"system"}, {"developer"}):
            yield "system prompt", next(iter(message.values()))
    for name, value in settings.items():
        if name not in _PLUMBING:
            yield name if name == "model" else f"setting {name}", value
    for name in step.get("tools", ()):
        # Chat Completions wraps a tool in a mapping that would only lengthen each field's path.
        yield f"tool {name.partition('#')[0]}", mapping(tools[name]).get("function", tools[name])


def _note_user(behaviour: RunBehaviour, step: JsonObject) -> None:
    """Begin a turn if the step is the first, or goes on with the user's answer to a reply."""
    said = [message["user"] for message in mappings(step.get("new_messages")) if "user" in message]
    if not behaviour.asked:
        behaviour.asked.append(said[-1] if said else "")
    elif said and len(behaviour.asked) in behaviour.replies:
        behaviour.asked.append(said[-1])


def _note_answer(behaviour: RunBehaviour, step: ModelStep, noise: Noise) -> None:
    reply, turn = read_reply(step.call), len(behaviour.asked)
    calls = []
    for call in (*reply.tool_calls, *reply.other_calls):
        args = call.args if call.malformed is None else call.malformed
        calls.append(Action(call.name, masked(args, noise.volatile), turn))
    behaviour.calls += sorted(calls, key=jsontext.canonical)
    if not calls:
        text = f"(error: {reply.error})" if reply.error else reply.text
        behaviour.replies[turn] = masked(text, noise.volatile)
    is_unknown = step.cost is None and not reply.error
    tokens = reply.input_tokens, reply.output_tokens
    behaviour.usage += Usage(*tokens, step.seconds, step.cost or 0.0, is_unknown)


def _other_write(step: Step, turn: int, noise: Noise) -> Action | None:
    """Return a write that was accepted and that no resource shows, such as a notification."""
    if isinstance(step, ModelStep) or step.is_read or is_sign_in(step):
        return None
    if isinstance(step, ServiceStep) and (step.changes or step.source == "fault"):
        return None
    if not (isinstance(step.response, Response) and step.response.ok):
        return None
    _, body = parse_body(step.request.body, step.request.headers)
    request, body = masked([str(step.request), body], noise.volatile)
    return Action(request, body, max(turn, 1))


def _effects(
    start: Mapping[Address, Json], steps: Sequence[Step], noise: Noise
) -> dict[Address, StateEffect]:
    end: dict[Address, Document | None] = {}
    for step in steps:
        if isinstance(step, ServiceStep):
            end |= step.changes
    effects = {}
    for address, after in end.items():
        before = start.get(address)
        if after is None:
            if isinstance(before, dict) or not _was_created(address, steps):
                effects[address] = StateEffect("deleted", {})
            continue
        fields = _changed_fields(mapping(before), after, address.kind, noise)
        if not isinstance(before, dict):
            effects[address] = StateEffect("created", fields)
        elif fields:
            effects[address] = StateEffect("changed", fields)
    return effects


def _was_created(address: Address, steps: Sequence[Step]) -> bool:
    writes = (step.changes for step in steps if isinstance(step, ServiceStep))
    return any(changes.get(address) is not None for changes in writes)


def _changed_fields(
    before: Document, after: Document, kind: str, noise: Noise
) -> dict[FieldPath, Json]:
    generated = noise.generated.get(kind, frozenset())
    fields = {}
    for change in differences(before, after):
        for path, value in _leaves(change.new, change.path):
            names = [part for part in path if isinstance(part, str)]
            enclosing = (".".join(names[:length]) for length in range(1, len(names) + 1))
            if generated.isdisjoint(enclosing):
                key = names[-1]
                fields[path] = value if value is MISSING else masked(value, noise.volatile, key)
    return fields


def _leaves(value: Json, path: FieldPath) -> Iterator[tuple[FieldPath, Json]]:
    """Open up mappings and lists, since a generated field may lie deep inside a new one."""
    if not value or not isinstance(value, dict | list):
        yield path, value
        return
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield from _leaves(item, (*path, key))
