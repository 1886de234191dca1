"""How a model request differs from the recorded one, field by field.

The aim is the shortest true account. Tools and messages are lined up before they are compared, so
a tool that is added in front is one difference, and not one for each tool after it. JSON inside a
text is opened, so a tool result that goes from `{"timeout": 30}` to `{"timeout": 60}` differs in
`timeout` alone.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest

from replayeval.core import jsontext
from replayeval.core.diff import MISSING, Difference, differences, same
from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.calls import Api
from replayeval.providers.formats import FORMATS
from replayeval.providers.requests import tool_name
from replayeval.providers.wire_format import WireFormat


@dataclass(frozen=True, slots=True)
class Drift:
    turn: int
    """The recorded model step, counted from 1."""
    differences: list[Difference]
    """Those that no earlier turn showed; `old` was recorded and `new` was sent."""


def each_once(drift: list[Drift], scrub: Callable[[Json], Json]) -> list[Drift]:
    """Return drift, scrubbed, without the differences that an earlier turn has shown."""
    shown: set[str] = set()
    turns = []
    for turn in drift:
        new = []
        for change in turn.differences:
            old = MISSING if change.old is MISSING else scrub(change.old)
            sent = MISSING if change.new is MISSING else scrub(change.new)
            key = repr((change.path, old, sent))
            if key not in shown:
                shown.add(key)
                new.append(Difference(change.path, old, sent))
        if new:
            turns.append(Drift(turn.turn, new))
    return turns


def plainly_same(api: Api, recorded: JsonObject, sent: JsonObject) -> bool:
    """Return whether two requests are equal as they stand, with no id mapped and nothing masked."""
    wire = FORMATS[api]
    old, new = wire.messages(recorded), wire.messages(sent)
    if len(old) != len(new):
        return False
    # From the end, since the requests of one conversation start alike.
    for left, right in zip(reversed(old), reversed(new), strict=True):
        if not (same(left, right) or _same_when_plain(wire, left, right)):
            return False
    return same(wire.plain_settings(recorded), wire.plain_settings(sent))


def _same_when_plain(wire: WireFormat, left: Json, right: Json) -> bool:
    """Return whether two messages are equal in their plain form.

    Clients mostly differ only in the nulls that they send, so that cheaper test comes first.
    """
    if isinstance(left, dict) and isinstance(right, dict):
        left = {key: value for key, value in left.items() if value is not None}
        right = {key: value for key, value in right.items() if value is not None}
    return same(left, right) or same(wire.plain_message(left), wire.plain_message(right))


def request_differences(api: Api, recorded: JsonObject, sent: JsonObject) -> Iterator[Difference]:
    """Compare two comparable forms. One more tool or message does not shift all the others."""
    for change in _field_differences(api, recorded, sent):
        yield from _inside_json_text(change)


def _inside_json_text(change: Difference) -> Iterator[Difference]:
    """Narrow a difference between two JSON texts down to the fields that differ."""
    if isinstance(change.old, str) and isinstance(change.new, str):
        old, new = jsontext.loads_container(change.old), jsontext.loads_container(change.new)
        if not isinstance(old, str) and not isinstance(new, str):
            for inner in differences(old, new, change.path):
                yield from _inside_json_text(inner)
            return
    yield change


def _field_differences(api: Api, recorded: JsonObject, sent: JsonObject) -> Iterator[Difference]:
    for key in {**recorded, **sent}:
        old, new = recorded.get(key, MISSING), sent.get(key, MISSING)
        if not (isinstance(old, list) and isinstance(new, list)):
            yield from differences(old, new, (key,))
        elif key == "tools":
            yield from _tool_differences(old, new)
        elif key == FORMATS[api].messages_key and len(old) != len(new):
            yield from _aligned(key, old, new, jsontext.canonical)
        else:
            yield from differences(old, new, (key,))


def _tool_differences(old: list[Json], new: list[Json]) -> Iterator[Difference]:
    old_names, new_names = list(map(tool_name, old)), list(map(tool_name, new))
    if old_names != new_names and sorted(old_names) == sorted(new_names):
        yield Difference(("tools",), old_names, new_names)
        old = sorted(old, key=lambda tool: new_names.index(tool_name(tool)))
    yield from _aligned("tools", old, new, tool_name)


def _aligned(
    key: str, old: list[Json], new: list[Json], identity: Callable[[Json], str]
) -> Iterator[Difference]:
    """Line two lists up by `identity`, as a text diff does with lines, and compare the pairs."""
    matcher = SequenceMatcher(None, list(map(identity, old)), list(map(identity, new)))
    for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        for left, right in zip_longest(range(old_start, old_end), range(new_start, new_end)):
            was = MISSING if left is None else old[left]
            now = MISSING if right is None else new[right]
            yield from differences(was, now, (key, left if right is None else right))
