"""Changing the values in JSON text, or in a stream of it, and leaving the rest as it was typed."""

from __future__ import annotations

import json
import re
from collections.abc import Callable

from replayeval.core import jsontext
from replayeval.core.jsontext import Json, scalars
from replayeval.core.stream_pieces import edited_whole

_SCALAR = re.compile(r'"(?:[^"\\]++|\\.)*+"|[^\s"{}\[\],:]++')
_JSON_LINE = re.compile(r"(?:^|(?<=^data:)|(?<=^data: ))([{\[].*[}\]])(?=\r?$)", re.MULTILINE)


def edit_text(
    text: str, edit_value: Callable[[Json], Json], edit_plain: Callable[[str], str]
) -> str:
    """Return text with its JSON put through `edit_value`, and anything else through `edit_plain`.

    The JSON may be the whole text, or lines of it as in an event stream. Text that a stream
    sends in pieces is edited whole. `edit_value` must keep a value's shape.
    """
    if not isinstance(value := jsontext.loads_container(text), str):
        return _respelled(text, value, edit_value(value))
    parts = _JSON_LINE.split(text) if "\n" in text else [text]
    lines = {i: jsontext.loads_container(parts[i]) for i in range(1, len(parts), 2)}
    events = {i: event for i, event in lines.items() if not isinstance(event, str)}
    if not events:
        return edit_plain(text)
    edited = edited_whole(list(events.values()), edit_value)
    for (i, event), new in zip(events.items(), edited, strict=True):
        parts[i] = _respelled(parts[i], event, new)
    return "".join(part if i in events else edit_plain(part) for i, part in enumerate(parts))


def _respelled(text: str, old: Json, new: Json) -> str:
    """Return the text of `old` with only the scalars that differ in `new` written afresh.

    `{ "a": 1.10, "b": "x" }` with `b` set to "y" becomes `{ "a": 1.10, "b": "y" }`.
    """
    if new == old:
        return text
    before, after = list(scalars(old)), list(scalars(new))
    if not len(_SCALAR.findall(text)) == len(before) == len(after):
        return jsontext.dumps(new)  # A repeated key means that the scalars do not line up.
    pairs = zip(before, after, strict=True)

    def spell(match: re.Match[str]) -> str:
        was, now = next(pairs)
        return match[0] if was == now else json.dumps(now, ensure_ascii=match[0].isascii())

    return _SCALAR.sub(spell, text)
