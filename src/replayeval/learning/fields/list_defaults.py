"""Defaults inside lists: `ports: [{port: 80}]` comes back as `[{port: 80, protocol: TCP}]`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from replayeval.core.diff import MISSING, same
from replayeval.core.jsontext import Json, JsonObject
from replayeval.learning.hints import spread, style_of
from replayeval.learning.histories.timeline import Step
from replayeval.service.fields import below
from replayeval.service.templates import literal


def defaults_in_lists(steps: Sequence[Step]) -> dict[str, JsonObject]:
    """Return, by place, the fields that the service always gave the same value when left out."""
    pairs: defaultdict[str, list[tuple[JsonObject, JsonObject]]] = defaultdict(list)
    for step in spread([step for step in steps if step.wrote and step.new]):
        for place, sent, shown in _mappings_in_lists(step.call.sent, step.new, "", False):
            pairs[place].append((sent, shown))
    found: dict[str, JsonObject] = {}
    for place, rows in pairs.items():
        fields: JsonObject = {}
        for _, shown in rows:
            fields |= shown
        for name in fields:
            values = [shown.get(name, MISSING) for sent, shown in rows if name not in sent]
            is_constant = all(same(value, values[0]) for value in values)
            if values and is_constant and values[0] is not MISSING and not style_of(values[0]):
                found.setdefault(place, {})[name] = literal(values[0])
    return found


def _mappings_in_lists(
    sent: Json, shown: Json, place: str, is_in_list: bool
) -> Iterator[tuple[str, JsonObject, JsonObject]]:
    """Yield the place of each mapping inside a list, as it was sent and as it was shown."""
    if isinstance(sent, dict) and isinstance(shown, dict):
        if is_in_list:
            yield place, sent, shown
        for name in sent:
            inner = below(place, name)
            yield from _mappings_in_lists(sent[name], shown.get(name), inner, is_in_list)
    elif isinstance(sent, list) and isinstance(shown, list) and len(sent) == len(shown):
        for row, shown_row in zip(sent, shown, strict=True):
            yield from _mappings_in_lists(row, shown_row, below(place, "*"), True)
