"""Chat Completions streams: from chunks to a completion, and back.

Each chunk has a `delta`, which is shaped like the message and is added to it. Texts are joined,
mappings are merged key by key, and a tool call is continued by its `index`:

    {"role": "assistant", "content": "Hel"}  +  {"content": "lo"}
    =  {"role": "assistant", "content": "Hello"}

A stream is *regular* if a client would make the same of `stream_of(body)` as it did of the stream.
The others have to be stored as events.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Final

from replayeval.core import jsontext
from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.events import DONE, STOPPED_EARLY, Assembled, Event, error_message
from replayeval.providers.shapes import count, is_empty, mapping, mappings, string, text_of

ROLE_REPEATS: Final = "$role_repeats"
"""On an assembled choice: how many later chunks gave the role again. The SDK joins them all."""

_MOST_REPEATS = 100_000
# Values that some vendors send again in every chunk, and that are never sent in pieces.
_LABELS = frozenset({"role", "type", "id", "index", "format", "channel"})


def assemble(events: Sequence[Event]) -> Assembled:
    completion = _Completion()
    for event in events:
        completion.add(event)
    return completion.result()


def stream_of(body: JsonObject) -> Iterator[Event]:
    head = {key: value for key, value in body.items() if key not in ("choices", "usage")}
    head["object"] = "chat.completion.chunk"
    for choice in mappings(body.get("choices")):
        end = {key: value for key, value in choice.items() if key not in ("message", ROLE_REPEATS)}
        start = {**dict.fromkeys(end), "index": choice.get("index", 0), "finish_reason": None}
        for delta in _deltas(mapping(choice.get("message"))):
            yield Event("", {**head, "choices": [{**start, "delta": delta}]})
        again = {**start, "delta": {"role": mapping(choice.get("message")).get("role")}}
        for _ in range(min(count(choice.get(ROLE_REPEATS)), _MOST_REPEATS)):
            yield Event("", {**head, "choices": [again]})
        yield Event("", {**head, "choices": [{**end, "delta": {}}]})
    if "usage" in body:
        yield Event("", {**head, "choices": [], "usage": body["usage"]})
    yield Event("", DONE)


def _deltas(message: JsonObject) -> Iterator[JsonObject]:
    """Yield reasoning, then text, then each call, as providers do and as clients expect."""
    text, calls = string(message.get("content")), mappings(message.get("tool_calls"))
    opening = {**message, "content": ""} if text else dict(message)
    if calls:
        del opening["tool_calls"]
    yield opening
    if text:
        yield {"content": text}
    for index, call in enumerate(calls):
        function = mapping(call.get("function"))
        if arguments := string(function.get("arguments")):
            named = {**call, "function": {**function, "arguments": ""}}
            yield {"tool_calls": [{"index": index, **named}]}
            yield {"tool_calls": [{"index": index, "function": {"arguments": arguments}}]}
        else:
            yield {"tool_calls": [{"index": index, **call}]}


class _Completion:
    def __init__(self) -> None:
        self._head: JsonObject = {}
        self._choices: dict[int, JsonObject] = {}
        self._calls: dict[int, list[JsonObject]] = {}  # By choice.
        self._open_calls: dict[tuple[int, int], JsonObject] = {}  # By choice and index.
        self._error = ""
        self._done = False
        self._regular = True

    def add(self, event: Event) -> None:
        name, chunk = event
        if name == "error" or mapping(chunk).get("error"):
            self._error = self._error or error_message(chunk)
        if chunk == DONE:
            self._done = True
        elif self._done or name not in ("", "message") or not isinstance(chunk, dict):
            self._regular = False
        else:
            self._head.pop("system_fingerprint", None)  # The SDK goes by the last chunk's.
            _update(self._head, chunk, leaving=("choices", "obfuscation"))
            for choice in mappings(chunk.get("choices")):
                self._add_choice(choice)

    def _add_choice(self, piece: JsonObject) -> None:
        index = count(piece.get("index"))
        choice = self._choices.setdefault(index, {"index": index, "message": {}})
        _update(choice, piece, leaving=("index", "delta", "message", "logprobs"))
        if "logprobs" in piece:
            _extend(choice, {"logprobs": piece["logprobs"]})
        delta = dict(mapping(piece.get("delta")))
        if isinstance(delta.get("content"), list):  # Mistral sends reasoning and text as parts.
            self._regular, delta["content"] = False, text_of(delta["content"])
        if delta.get("role") and choice["message"].get("role"):
            choice[ROLE_REPEATS] = count(choice.get(ROLE_REPEATS)) + 1
        for call in mappings(delta.pop("tool_calls", None)):
            self._add_call(index, call)
        _extend(choice["message"], delta)

    def _add_call(self, choice: int, piece: JsonObject) -> None:
        calls = self._calls.setdefault(choice, [])
        place = choice, count(piece.get("index"))
        call = self._open_calls.get(place)
        function = dict(mapping(piece.get("function")))
        # Some vendors give every call the same index, or none, so that only ids tell them apart.
        if call is None or _starts_another(call, piece):
            self._regular &= piece.get("index") == len(calls)
            call = self._open_calls[place] = {}
            calls.append(call)
        elif function.get("name") and function["name"] == mapping(call.get("function")).get("name"):
            self._regular = False  # The SDK doubles such a name, and must do so on replay too.
            del function["name"]
        rest = {key: value for key, value in piece.items() if key != "index"}
        _extend(call, {**rest, "function": function} if function else rest)

    def result(self) -> Assembled:
        choices = [self._choices[index] for index in sorted(self._choices)]
        ended = self._done or all(choice.get("finish_reason") for choice in choices)
        error = self._error or ("" if choices and ended else STOPPED_EARLY)
        for choice in choices:
            if calls := self._calls.get(choice["index"]):
                choice["message"]["tool_calls"] = calls
                if error and not choice.get("finish_reason"):
                    calls[-1]["status"] = "incomplete"
        body = {**self._head, "object": "chat.completion", "choices": choices}
        return Assembled(body, error, self._regular and not error)


def _starts_another(call: JsonObject, piece: JsonObject) -> bool:
    """Return whether a piece begins a new call, although it has the index of an open one."""
    if not mapping(piece.get("function")).get("name"):
        return False
    if piece.get("id") and call.get("id"):
        return bool(piece["id"] != call["id"])
    arguments = string(mapping(call.get("function")).get("arguments"))
    is_whole = isinstance(jsontext.loads_container(arguments), dict)
    return is_whole and bool(piece["function"].get("arguments"))


def _update(whole: JsonObject, piece: JsonObject, leaving: Sequence[str]) -> None:
    """Take each field's last value that says something."""
    for key, value in piece.items():
        if key not in leaving and (key not in whole or not is_empty(value)):
            whole[key] = value


def _extend(whole: JsonObject, piece: JsonObject) -> None:
    """Add a delta to what has come so far."""
    for key, value in piece.items():
        held = whole.get(key)
        if held is None or (key in _LABELS and not held):
            whole[key] = jsontext.copied(value)
        elif key in _LABELS or value is None:
            continue
        elif isinstance(held, dict) and isinstance(value, dict):
            _extend(held, value)
        elif isinstance(held, list) and isinstance(value, list):
            _extend_list(held, value)
        elif isinstance(held, str) and isinstance(value, str):
            whole[key] = held + value
        elif value != "":
            whole[key] = jsontext.copied(value)


def _extend_list(whole: list[Json], pieces: list[Json]) -> None:
    for piece in pieces:
        last, new = mapping(whole[-1] if whole else None), mapping(piece)
        if "index" in new and all(last.get(key) == new.get(key) for key in ("index", "type")):
            _extend(last, new)
        else:
            whole.append(jsontext.copied(piece))
