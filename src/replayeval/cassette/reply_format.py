"""A model step's `reply`: what the model said, in the same words for every API.

A reply is a passage (`text` and `tool_calls`), or a list of passages and of the provider's own
blocks, which have a `type` or stand under `verbatim`. What a provider adds to a text or a call is a
patch under `extra`, so nothing is lost.
"""

from __future__ import annotations

from replayeval.cassette.fields import ANY, Shape, checked, within
from replayeval.cassette.patches import patch_between, patched
from replayeval.cassette.spelling import spelled, spelling_of
from replayeval.core import jsontext
from replayeval.core.errors import InvalidValue
from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.calls import CallFields
from replayeval.providers.shapes import mapping, mappings, string
from replayeval.providers.wire_format import WireFormat

_PASSAGE: Shape = {
    "text": (str,),
    "json": (dict, list),
    "spelling": (str,),
    "tool_calls": (list,),
    "function_call": (dict,),
    "extra": (dict,),
}
_CALL: Shape = {"id": ANY, "name": (str,), "args": ANY, "spelling": (str,), "extra": (dict,)}
_UNQUOTED = "object"  # The spelling of arguments that a vendor sent as an object, not as text.


def reply_data(wire: WireFormat, parts: list[JsonObject]) -> Json:
    """Return the `reply` for the parts that `WireFormat.split_reply` gives."""
    if wire.reply_is_one_message:
        return _message_passage(wire, parts[0])
    entries: list[JsonObject] = []
    for part in parts:
        if (call := call_data(wire, part)) is not None:
            if not entries or _is_block(entries[-1]):
                entries.append({})
            entries[-1].setdefault("tool_calls", []).append(call)
        elif (text := wire.text_in(part)) is not None:
            entries.append(_with_extra(_text_data(text), wire.text_part(text), part))
        else:
            entries.append(part if "type" in part else {"verbatim": part})
    return entries[0] if len(entries) == 1 and not _is_block(entries[0]) else entries


def read_parts(wire: WireFormat, reply: Json, turn: int) -> list[JsonObject]:
    """Return what `reply_data` was given. `turn` makes ids for calls that were typed without."""
    if not isinstance(reply, list):
        return _read_passage(wire, {"text": reply} if isinstance(reply, str) else reply, f"{turn}")
    if wire.reply_is_one_message:
        raise InvalidValue(f"a reply of {wire.api} is one mapping, not a list")
    parts: list[JsonObject] = []
    for index, entry in enumerate(reply):
        if _is_block(entry):
            parts.append(entry if "type" in entry else entry["verbatim"])
        else:
            parts += within((index,), _read_passage, wire, entry, f"{turn}_{index + 1}")
    return parts


def call_data(wire: WireFormat, part: JsonObject) -> JsonObject | None:
    """Return a tool call as `{id, name, args}`, or None if the part is something else."""
    fields = wire.call_fields(part)
    if fields is None or not isinstance(fields.name, str):
        return None
    call_id = {"id": fields.id} if fields.id or wire.calls_need_ids else {}
    data = {**call_id, "name": fields.name, **_arguments_data(wire, fields.arguments)}
    return _with_extra(data, read_call(wire, data, ""), part)


def read_call(wire: WireFormat, data: Json, default_id: str) -> JsonObject:
    if "type" in mapping(data):
        return dict(data)
    checked(data, _CALL, "a tool call")
    if "name" not in data:
        raise InvalidValue("a tool call needs a name")
    call_id = data.get("id", default_id if wire.calls_need_ids else None)
    call = wire.call_part(CallFields(call_id, data["name"], _read_arguments(wire, data)))
    return _plus_extra(call, data)


def _is_block(entry: Json) -> bool:
    fields = mapping(entry)
    return "type" in fields or (len(fields) == 1 and isinstance(fields.get("verbatim"), dict))


def _message_passage(wire: WireFormat, message: JsonObject) -> JsonObject:
    text = string(message.get("content"))
    passage = _text_data(text) if text else {}
    if calls := mappings(message.get("tool_calls")):
        passage["tool_calls"] = [call_data(wire, call) or call for call in calls]
    if string((legacy := mapping(message.get("function_call"))).get("name")):
        arguments = _arguments_data(wire, legacy.get("arguments"))
        passage["function_call"] = {"name": legacy["name"], **arguments}
    return _with_extra(passage, _read_passage(wire, passage, "")[0], message)


def _read_passage(wire: WireFormat, data: Json, label: str) -> list[JsonObject]:
    checked(data, _PASSAGE, "a reply")
    if "json" in data and "text" in data:
        raise InvalidValue("a reply has text or json, not both", ("text",))
    text = spelled(data["json"], data.get("spelling", "")) if "json" in data else data.get("text")
    calls = [
        within(("tool_calls", index), read_call, wire, call, f"call_{label}_{index + 1}")
        for index, call in enumerate(data.get("tool_calls", ()))
    ]
    if not wire.reply_is_one_message:
        return calls if text is None else [_plus_extra(wire.text_part(text), data), *calls]
    message = wire.text_part(text or "")
    if calls:
        message["tool_calls"] = calls
    if "function_call" in data:
        legacy = within(("function_call",), read_call, wire, data["function_call"], "")
        message["function_call"] = legacy.get("function")
    return [_plus_extra(message, data)]


def _text_data(text: str) -> JsonObject:
    value = jsontext.loads_container(text)
    if isinstance(value, str) or (spelling := spelling_of(text, value)) == text:
        return {"text": text}
    return {"json": value, "spelling": spelling} if spelling else {"json": value}


def _arguments_data(wire: WireFormat, arguments: Json) -> JsonObject:
    if not wire.arguments_are_text or arguments is None:
        return {"args": arguments}
    if not isinstance(arguments, str):
        return {"args": arguments, "spelling": _UNQUOTED}
    value = jsontext.loads_container(arguments)
    spelling = "" if isinstance(value, str) else spelling_of(arguments, value)
    return {"args": value, "spelling": spelling} if spelling else {"args": value}


def _read_arguments(wire: WireFormat, data: JsonObject) -> Json:
    args, spelling = data.get("args", {}), data.get("spelling", "")
    is_sent_as_text = wire.arguments_are_text and spelling != _UNQUOTED
    if not is_sent_as_text or args is None or isinstance(args, str):
        return args
    return spelled(args, spelling)


def _with_extra(data: JsonObject, expected: JsonObject, actual: JsonObject) -> JsonObject:
    extra = patch_between(expected, actual)
    return {**data, "extra": extra} if extra else data


def _plus_extra(part: JsonObject, data: JsonObject) -> JsonObject:
    return mapping(patched(part, data["extra"])) if "extra" in data else part
