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
from replayeval.providers.building import assistant_messages, call_fields, call_part, result_part
from replayeval.providers.calls import ANTHROPIC, Api
from replayeval.providers.plain import payload_key, plain_message, wire_message
from replayeval.providers.replies import content_of, said_in
from replayeval.providers.requests import result_id
from replayeval.providers.responses_stream import WHEN_DONE
from replayeval.providers.shapes import mapping, mappings, text_of

ECHOES: Final = ("whole", "plain", "streamed")
"""How a client sends a reply back: all of it, text and calls only, or from the `done` events."""

_SPEAKERS = ("user", "system", "developer")
_RESULT_NOTES: Shape = {"is_error": (bool,), "name": (str,)}
_RESULT: Shape = {"tool": ANY, "result": ANY, **_RESULT_NOTES}
_SAID: Shape = {"assistant": (str,), "tool_calls": (list,)}
_ENTRY: Shape = {**dict.fromkeys((*_SPEAKERS, "role", "type"), ANY), **_RESULT, **_SAID}


def echo_of(api: Api, body: JsonObject, echo: str) -> list[JsonObject]:
    """Return the messages by which a client repeats a reply."""
    messages = content_of(api, body)
    if echo == "plain":
        calls = [call_part(api, *fields) for message in messages for fields in _calls(api, message)]
        return assistant_messages(api, said_in(api, messages)[0], calls)
    return [_as_sent(item, echo) if WHEN_DONE in item else item for item in messages]


def _as_sent(item: JsonObject, echo: str) -> JsonObject:
    final = {key: value for key, value in item.items() if key != WHEN_DONE}
    return {**final, **mapping(item[WHEN_DONE])} if echo == "streamed" else final


def _calls(api: Api, message: JsonObject) -> list[tuple[Json, Json, Json]]:
    parts = (message, *mappings(message.get("tool_calls")), *mappings(message.get("content")))
    return [fields for part in parts if (fields := call_fields(api, part))]


def shared_length(left: list[Json], right: list[Json]) -> int:
    """Return how many items two conversations have in common at their start."""
    pairs = enumerate(zip(left, right, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(left), len(right)))


def message_entries(api: Api, messages: list[Json]) -> list[Json]:
    entries: list[Json] = []
    for message in messages:
        plain = plain_message(message)
        short = _short_entries(api, mapping(plain))
        if api == ANTHROPIC and entries and "tool" in mapping(entries[-1]) and "tool" in short[0]:
            short = [plain]  # Or the two messages would be read as one.
        fitting = (form for form in (short, [plain], [message]) if _reads_as(api, form, plain))
        entries += next(fitting, [{"verbatim": message}])
    return entries


def _reads_as(api: Api, entries: list[Json], plain: Json) -> bool:
    try:
        return same([plain_message(message) for message in read_messages(api, entries)], [plain])
    except InvalidValue:
        return False


def _short_entries(api: Api, plain: JsonObject) -> list[JsonObject]:
    parts = [plain, *mappings(plain.get("content"))]
    if results := [part for part in parts if result_id(part) is not None]:
        return [_result_entry(part) for part in results[: 1 if results[0] is plain else None]]
    if (role := plain.get("role")) in _SPEAKERS:
        return [{role: plain.get("content", "")}]
    text = text_of(plain.get("content"))
    calls = [{"id": i, "name": name, "args": args or {}} for i, name, args in _calls(api, plain)]
    return [{**({"assistant": text} if text else {}), **({"tool_calls": calls} if calls else {})}]


def _result_entry(part: JsonObject) -> JsonObject:
    notes = {key: part[key] for key in _RESULT_NOTES if key in part}
    return {"tool": result_id(part), "result": part.get(payload_key(part), ""), **notes}


def read_messages(api: Api, entries: list[Json]) -> list[Json]:
    messages: list[Json] = []
    results: list[JsonObject] = []  # Anthropic takes neighbouring results in one message.
    for index, entry in enumerate(entries):
        if api != ANTHROPIC or "tool" not in mapping(entry):
            results = []
            messages += within((index,), _read_entry, api, entry)
            continue
        if not results:
            messages.append({"role": "user", "content": results})
        results += within((index,), _read_entry, api, entry)
    return messages


def _read_entry(api: Api, entry: Json) -> list[Json]:
    if isinstance(entry, dict):
        if len(entry) == 1 and (role := next(iter(entry))) in (*_SPEAKERS, "verbatim"):
            content = entry[role]
            return [content if role == "verbatim" else {"role": role, "content": content}]
        if "role" in entry or "type" in entry:
            return [wire_message(entry)]
        if "tool" in entry:
            return [_read_result(api, checked(entry, _RESULT, "a tool result"))]
    checked(checked(entry, _ENTRY, "a message"), _SAID, "an assistant message")
    calls = [
        within(("tool_calls", index), read_call, api, call, "")
        for index, call in enumerate(entry.get("tool_calls", ()))
    ]
    return assistant_messages(api, entry.get("assistant", ""), calls)


def _read_result(api: Api, entry: JsonObject) -> JsonObject:
    result = entry.get("result", "")
    part = result_part(
        api, entry["tool"], result if type(result) is str else jsontext.dumps(result)
    )
    return {**part, **{key: entry[key] for key in _RESULT_NOTES if key in entry}}
