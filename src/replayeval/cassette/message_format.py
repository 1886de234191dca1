"""A model step's `new_messages`, and the echo of the last reply that they leave out.

Messages are only ever compared, so they are stored in plain form. One that the short entries
cannot express stands in its API's own shape, known by its `role` or `type`.
"""

from __future__ import annotations

from typing import Final

from replayeval.cassette.fields import ANY, Shape, checked, within
from replayeval.cassette.reply_format import read_call
from replayeval.core import jsontext
from replayeval.core.diff import same
from replayeval.core.errors import InvalidValue
from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.calls import CallFields, CallOutput
from replayeval.providers.shapes import mapping
from replayeval.providers.wire_format import WireFormat

ECHOES: Final = ("whole", "plain", "streamed")
"""How a client sends a reply back: all of it, text and calls only, or from the `done` events."""

_SPEAKERS = ("user", "system", "developer")
_RESULT: Shape = {"tool": ANY, "result": ANY, "is_error": (bool,), "name": (str,)}
_SAID: Shape = {"assistant": (str,), "tool_calls": (list,)}
_ENTRY: Shape = {**dict.fromkeys((*_SPEAKERS, "role", "type"), ANY), **_RESULT, **_SAID}


def echo_of(wire: WireFormat, body: JsonObject, echo: str) -> list[JsonObject]:
    """Return the messages by which a client repeats a reply."""
    messages = wire.reply_messages(body)
    if echo != "plain":
        return [wire.echoed(message, from_events=echo == "streamed") for message in messages]
    calls: list[JsonObject] = []
    for message in messages:
        calls += [wire.call_part(fields) for fields in _calls(wire, message)]
    return wire.assistant_messages("".join(map(wire.text, messages)), calls)


def _calls(wire: WireFormat, message: JsonObject) -> list[CallFields]:
    return [fields for part in wire.parts(message) if (fields := wire.call_fields(part))]


def shared_length(left: list[Json], right: list[Json]) -> int:
    """Return how many items two conversations have in common at their start."""
    pairs = enumerate(zip(left, right, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(left), len(right)))


def message_entries(wire: WireFormat, messages: list[Json]) -> list[Json]:
    """Return each message in the shortest form that reads back as the same message."""
    entries: list[Json] = []
    for message in messages:
        plain = wire.plain_message(message)
        forms = [*_short_forms(wire, mapping(plain)), [plain], [message]]
        follows_output = bool(entries) and "tool" in mapping(entries[-1])
        if wire.outputs_share_a_message and follows_output and "tool" in mapping(forms[0][0]):
            del forms[0]  # In the short form, the two messages would be read back as one.
        fitting = (form for form in forms if _reads_as(wire, form, plain))
        entries += next(fitting, [{"verbatim": message}])
    return entries


def _reads_as(wire: WireFormat, entries: list[Json], plain: Json) -> bool:
    """Return whether these entries read back as exactly this one message."""
    try:
        return same(list(map(wire.plain_message, read_messages(wire, entries))), [plain])
    except InvalidValue:
        return False


def _short_forms(wire: WireFormat, plain: JsonObject) -> list[list[Json]]:
    """Return the lists of short entries that might stand for a message."""
    if outputs := wire.outputs(plain):
        return [[_output_entry(output) for output in outputs]]
    text = wire.text(plain)
    if (role := plain.get("role")) in _SPEAKERS:
        return [[{role: text}], [{role: plain.get("content", "")}]]
    entry: JsonObject = {"assistant": text} if text else {}
    if calls := _calls(wire, plain):
        entry["tool_calls"] = [_call_entry(fields) for fields in calls]
    return [[entry]]


def _call_entry(fields: CallFields) -> JsonObject:
    call_id = {"id": fields.id} if fields.id else {}
    return {**call_id, "name": fields.name, "args": fields.arguments or {}}


def _output_entry(output: CallOutput) -> JsonObject:
    result = "" if output.content is None else output.content
    notes = {"is_error": output.is_error, "name": output.name}
    return {"tool": output.call_id, "result": result, **{k: v for k, v in notes.items() if v}}


def read_messages(wire: WireFormat, entries: list[Json]) -> list[Json]:
    messages: list[Json] = []
    outputs: list[Json] = []  # The parts of the last message, while outputs follow each other.
    for index, entry in enumerate(entries):
        read = within((index,), _read_entry, wire, entry)
        if not wire.outputs_share_a_message or "tool" not in mapping(entry):
            outputs = []
            messages += read
            continue
        if not outputs:
            messages.append(wire.message("user", outputs))
        outputs += read
    return messages


def _read_entry(wire: WireFormat, entry: Json) -> list[Json]:
    if isinstance(entry, dict):
        if len(entry) == 1 and (role := next(iter(entry))) in (*_SPEAKERS, "verbatim"):
            content = entry[role]
            return [content if role == "verbatim" else wire.message(role, content)]
        if "role" in entry or "type" in entry:
            return [wire.wire_message(entry)]
        if "tool" in entry:
            return [_read_output(wire, checked(entry, _RESULT, "a tool result"))]
    checked(checked(entry, _ENTRY, "a message"), _SAID, "an assistant message")
    calls = [
        within(("tool_calls", index), read_call, wire, call, "")
        for index, call in enumerate(entry.get("tool_calls", ()))
    ]
    return wire.assistant_messages(entry.get("assistant", ""), calls)


def _read_output(wire: WireFormat, entry: JsonObject) -> JsonObject:
    result = entry.get("result", "")
    text = result if type(result) is str else jsontext.dumps(result)
    name, is_error = entry.get("name", ""), entry.get("is_error", False)
    return wire.output_part(CallOutput(entry["tool"], text, name, is_error))
