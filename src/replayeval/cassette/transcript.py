"""A cassette as something to read: lines for people, or a summary of model calls for scripts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from replayeval.cassette.message_format import shared_length
from replayeval.cassette.recording import Cassette, HttpStep, ModelStep, Recording, ServiceStep
from replayeval.core import jsontext
from replayeval.core.http import NoResponse, Request, Response, status_of
from replayeval.core.http_format import parse_body
from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.calls import ModelCall, ToolCall
from replayeval.providers.formats import FORMATS
from replayeval.providers.replies import read_reply
from replayeval.providers.requests import tool_name
from replayeval.providers.shapes import mappings, string
from replayeval.providers.wire_format import WireFormat
from replayeval.service.state import ABSENT, Given

_SPEAKER_NOTES = {"agent": "", "judge": "judge", "user": "simulated user"}


class Line(NamedTuple):
    label: str
    """Who speaks, or what the line is about."""
    text: str


def model_calls(cassette: Cassette) -> list[JsonObject]:
    steps = (step for run in cassette.runs for step in run.steps)
    return [_summary(step.call) for step in steps if isinstance(step, ModelStep)]


def _summary(call: ModelCall) -> JsonObject:
    reply = read_reply(call)
    return {
        "api": call.api,
        "stream": bool(call.request.get("stream")),
        "status": None if isinstance(call.response, NoResponse) else call.response.status,
        "text": reply.text,
        "tool_calls": [_call_summary(tool_call) for tool_call in reply.tool_calls],
    }


def _call_summary(call: ToolCall) -> JsonObject:
    malformed = {} if call.malformed is None else {"malformed": call.malformed}
    incomplete = {"incomplete": True} if call.incomplete else {}
    return {"name": call.name, "args": call.args, **malformed, **incomplete}


def state_lines(label: str, state: Given) -> Iterator[Line]:
    return (Line(label, f"{address}: {_text(held)}") for address, held in state.items())


def run_lines(run: Recording) -> Iterator[Line]:
    yield from state_lines("given", run.given)
    conversations: defaultdict[str, _ShownConversation] = defaultdict(_ShownConversation)
    for step in run.steps:
        if isinstance(step, ModelStep) and step.speaker == "user":
            yield from _from_the_agents_side(conversations[step.speaker].lines(step))
        elif isinstance(step, ModelStep):
            yield from conversations[step.speaker].lines(step)
        else:
            yield from _request_lines(step)


def _from_the_agents_side(lines: Iterator[Line]) -> Iterator[Line]:
    """Relabel the simulated user's lines, whose model has the roles the other way round.

    Its "user" lines are left out. They are the agent's replies, which have just been shown.
    """
    for line in lines:
        if line.label in ("assistant", "call"):
            yield Line("simulator", line.text)
        elif line.label != "user":
            yield line


class _ShownConversation:
    """Says each thing once, although every request repeats the ones before."""

    def __init__(self) -> None:
        self._setup: dict[str, str] = {}
        self._asked: list[Json] = []
        self._replied: set[Line] = set()

    def lines(self, step: ModelStep) -> Iterator[Line]:
        call, reply = step.call, read_reply(step.call)
        for label, text in _setup(step).items():
            if text and self._setup.get(label) != text:
                yield Line(label, text)
            self._setup[label] = text
        wire = FORMATS[call.api]
        messages = list(map(wire.plain_message, wire.messages(call.request)))
        for message in mappings(messages[shared_length(self._asked, messages) :]):
            yield from (line for line in _said(wire, message) if line not in self._replied)
        said = list(_assistant(reply.text, reply.tool_calls))
        self._asked, self._replied = messages, set(said)
        yield from said
        if reply.error:
            yield Line("error", f"{status_of(call.response)}: {reply.error}")


def _setup(step: ModelStep) -> dict[str, str]:
    call, request, wire = step.call, step.call.request, FORMATS[step.call.api]
    model = call.deployment or string(request.get("model"))
    notes = [call.api, "streamed" if request.get("stream") else "", _SPEAKER_NOTES[step.speaker]]
    return {
        "model": f"{model} ({', '.join(filter(None, notes))})",
        "tools": ", ".join(map(tool_name, wire.tools(request))),
        # A system prompt that is a message is shown among the messages.
        "system": wire.system_text(request) if request.get(wire.system_key or "") else "",
    }


def _said(wire: WireFormat, message: JsonObject) -> Iterator[Line]:
    role = string(message.get("role"))
    for output in wire.outputs(message):
        yield Line("result", _text(jsontext.parsed_if_text(wire.returned_value(output.content))))
    if role in ("user", "system", "developer"):
        attachments = [f"[{kind}]" for kind in wire.attachments(message)]
        if text := " ".join(filter(None, (wire.text(message), *attachments))):
            yield Line(role, text)
    elif role not in ("tool", "function"):
        yield from _assistant(wire.text(message), tuple(wire.calls(message)))


def _assistant(text: str, calls: tuple[ToolCall, ...]) -> Iterator[Line]:
    if text.strip():
        yield Line("assistant", text)
    for call in calls:
        arguments = _text(call.args) if call.malformed is None else f"{call.malformed} (malformed)"
        note = " (incomplete)" if call.incomplete else ""
        yield Line("call", f"{call.name} {arguments}{note}")


def _request_lines(step: ServiceStep | HttpStep) -> Iterator[Line]:
    asked = f"{step.request} {_body(step.request)}".rstrip()
    answered = f"{status_of(step.response)} {_body(step.response)}".rstrip()
    if isinstance(step, HttpStep):
        yield Line("http", f"{asked}\n-> {answered}")
        return
    notes: list[str] = []
    if step.source != "live":
        notes.append(step.source)
    if step.edited:
        notes.append("edited by hand")
    changes = [
        f"\n{address} is now {ABSENT if document is None else _text(document)}"
        for address, document in step.changes.items()
    ]
    note = f" ({', '.join(notes)})" if notes else ""
    yield Line(step.service, f"{asked}{note}\n-> {answered}{''.join(changes)}")


def _body(message: Request | Response | NoResponse) -> str:
    if isinstance(message, NoResponse) or not message.body:
        return ""
    form, value = parse_body(message.body, message.headers)
    return f"({len(message.body)} bytes)" if form == "base64" else _text(value)


def _text(value: Json) -> str:
    return value if isinstance(value, str) else jsontext.dumps(value)
