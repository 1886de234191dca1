"""A model step's `reply`: what the model said, in the same words for every API.

A reply is a passage (`text` and `tool_calls`), or a list of passages and of the provider's own
blocks, which are the mappings with a `type`. What a provider adds to a text or a call is a patch
under `extra`, so nothing is lost.
"""

from __future__ import annotations

from replayeval.cassette.fields import ANY, Shape, checked, within
from replayeval.cassette.patches import patch_between, patched
from replayeval.cassette.spelling import spelled, spelling_of
from replayeval.core import jsontext
from replayeval.core.errors import InvalidValue
from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.building import call_fields, call_part, text_part
from replayeval.providers.calls import ANTHROPIC, CHAT, Api
from replayeval.providers.shapes import mapping, mappings, string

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


def reply_data(api: Api, parts: list[JsonObject]) -> Json:
    """Return the `reply` for a Chat Completions message, Anthropic blocks or output items."""
    if api == CHAT:
        return _chat_passage(parts[0])
    entries: list[JsonObject] = []
    for part in parts:
        if (call := call_data(api, part)) is not None:
            if not entries or "type" in entries[-1]:
                entries.append({})
            entries[-1].setdefault("tool_calls", []).append(call)
        elif (text := _text_in(api, part)) is not None:
            entries.append(_with_extra(_text_data(text), text_part(api, text), part))
        else:
            entries.append(part)
    return entries[0] if len(entries) == 1 and "type" not in entries[0] else entries


def read_parts(api: Api, reply: Json, turn: int) -> list[JsonObject]:
    """Return what `reply_data` was given. `turn` makes ids for calls that were typed without."""
    if not isinstance(reply, list):
        return _read_passage(api, {"text": reply} if isinstance(reply, str) else reply, f"{turn}")
    if api == CHAT:
        raise InvalidValue("a Chat Completions reply is one mapping, not a list")
    parts: list[JsonObject] = []
    for index, entry in enumerate(reply):
        if "type" in mapping(entry):
            parts.append(entry)
        else:
            parts += within((index,), _read_passage, api, entry, f"{turn}_{index + 1}")
    return parts


def call_data(api: Api, part: Json) -> JsonObject | None:
    """Return a tool call as `{id, name, args}`, or None if the part is something else."""
    fields = call_fields(api, part)
    if fields is None or not isinstance(fields[1], str):
        return None
    call_id, name, arguments = fields
    data = {"id": call_id, "name": name, **_arguments_data(api, arguments)}
    return _with_extra(data, read_call(api, data, ""), part)


def read_call(api: Api, data: Json, default_id: str) -> JsonObject:
    if "type" in mapping(data):
        return dict(data)
    checked(data, _CALL, "a tool call")
    if "name" not in data:
        raise InvalidValue("a tool call needs a name")
    call = call_part(api, data.get("id", default_id), data["name"], _read_arguments(api, data))
    return _plus_extra(call, data)


def _chat_passage(message: JsonObject) -> JsonObject:
    text = string(message.get("content"))
    passage = _text_data(text) if text else {}
    if calls := mappings(message.get("tool_calls")):
        passage["tool_calls"] = [call_data(CHAT, call) or call for call in calls]
    if string((legacy := mapping(message.get("function_call"))).get("name")):
        arguments = _arguments_data(CHAT, legacy.get("arguments"))
        passage["function_call"] = {"name": legacy["name"], **arguments}
    return _with_extra(passage, _read_passage(CHAT, passage, "")[0], message)


def _read_passage(api: Api, data: Json, label: str) -> list[JsonObject]:
    checked(data, _PASSAGE, "a reply")
    if "json" in data and "text" in data:
        raise InvalidValue("a reply has text or json, not both", ("text",))
    text = spelled(data["json"], data.get("spelling", "")) if "json" in data else data.get("text")
    calls = [
        within(("tool_calls", index), read_call, api, call, f"call_{label}_{index + 1}")
        for index, call in enumerate(data.get("tool_calls", ()))
    ]
    if api != CHAT:
        return calls if text is None else [_plus_extra(text_part(api, text), data), *calls]
    message = text_part(api, text or "")
    if calls:
        message["tool_calls"] = calls
    if "function_call" in data:
        legacy = within(("function_call",), read_call, api, data["function_call"], "")
        message["function_call"] = legacy.get("function")
    return [_plus_extra(message, data)]


def _text_in(api: Api, part: JsonObject) -> str | None:
    if api != ANTHROPIC:
        content = mappings(part.get("content")) if part.get("type") == "message" else []
        part = content[0] if len(content) == 1 else {}
    text = part.get("text")
    return text if isinstance(text, str) and part.get("type") in ("text", "output_text") else None


def _text_data(text: str) -> JsonObject:
    value = jsontext.loads_container(text)
    if isinstance(value, str) or (spelling := spelling_of(text, value)) == text:
        return {"text": text}
    return {"json": value, "spelling": spelling} if spelling else {"json": value}


def _arguments_data(api: Api, arguments: Json) -> JsonObject:
    if api == ANTHROPIC or arguments is None:
        return {"args": arguments}
    if not isinstance(arguments, str):
        return {"args": arguments, "spelling": _UNQUOTED}
    value = jsontext.loads_container(arguments)
    spelling = "" if isinstance(value, str) else spelling_of(arguments, value)
    return {"args": value, "spelling": spelling} if spelling else {"args": value}


def _read_arguments(api: Api, data: JsonObject) -> Json:
    args, spelling = data.get("args", {}), data.get("spelling", "")
    if api == ANTHROPIC or spelling == _UNQUOTED or args is None or isinstance(args, str):
        return args
    return spelled(args, spelling)


def _with_extra(data: JsonObject, expected: JsonObject, actual: JsonObject) -> JsonObject:
    extra = patch_between(expected, actual)
    return {**data, "extra": extra} if extra else data


def _plus_extra(part: JsonObject, data: JsonObject) -> JsonObject:
    return mapping(patched(part, data["extra"])) if "extra" in data else part
