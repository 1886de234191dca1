"""JSON values written as compact YAML that 1.1 and 1.2 readers take the same way."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

import yaml

from replayeval.core.jsontext import Json, dumps
from replayeval.core.yaml.scalars import plain_scalar

_WIDTH = 110
_OLD_RULES = yaml.resolver.Resolver()
_FLOAT = "tag:yaml.org,2002:float"
_UNUSUAL_BREAK = re.compile("[\r\x85\u2028\u2029]")
_RARE_CHARACTER = re.compile("[\ud800-\U0010ffff\x00]")
_FastDumper = getattr(yaml, "CDumper", yaml.Dumper)


class OneLine(dict[str, Json]):
    """A mapping that nobody reads, and so takes one line however long it is."""


def dump_yaml(value: Json) -> str:
    """Return YAML in which a collection takes one line if it fits, and long text is a block."""
    events = [
        yaml.StreamStartEvent(),
        yaml.DocumentStartEvent(),
        *_events(value, depth=0, used=0),
        yaml.DocumentEndEvent(),
        yaml.StreamEndEvent(),
    ]
    # The C emitter is ten times as fast, but escapes emoji and cannot take a lone surrogate.
    scalars = (event.value for event in events if isinstance(event, yaml.ScalarEvent))
    dumper = yaml.Dumper if any(map(_RARE_CHARACTER.search, scalars)) else _FastDumper
    text: str = yaml.emit(events, Dumper=dumper, allow_unicode=True, width=1 << 30)
    return text


def _events(value: Json, depth: int, used: int) -> Iterator[yaml.Event]:
    if not isinstance(value, dict | list | tuple):
        yield _scalar(value)
        return
    fits = depth > 0 and _room_after(value, _WIDTH - 2 * depth - used) >= 0
    inline = fits or isinstance(value, OneLine)
    if isinstance(value, dict):
        yield yaml.MappingStartEvent(None, None, True, flow_style=inline)
        for key, item in value.items():
            yield _scalar(str(key))
            yield from _events(item, depth + 1, len(str(key)))
        yield yaml.MappingEndEvent()
    else:
        yield yaml.SequenceStartEvent(None, None, True, flow_style=inline)
        for item in value:
            yield from _events(item, depth + 1, 0)
        yield yaml.SequenceEndEvent()


def _room_after(value: Json, room: int) -> int:
    if isinstance(value, dict | list | tuple):
        for item in value.items() if isinstance(value, dict) else value:
            if (room := _room_after(item, room)) < 0:
                break
        return room - (0 if isinstance(value, tuple) else 2)
    text = str(value)
    return -1 if "\n" in text else room - len(text) - 2


def _scalar(value: Json) -> yaml.ScalarEvent:
    if not isinstance(value, str):
        text = dumps(value)
        # YAML 1.1 takes 1e-07 for text, and respelling it would change what a client reads.
        needs_tag = isinstance(value, float) and _old_tag(text) != _FLOAT and text[-1].isdigit()
        return yaml.ScalarEvent(None, _FLOAT, (not needs_tag, False), text)
    style = '"' if _UNUSUAL_BREAK.search(value) else "|" if "\n" in value else None
    return yaml.ScalarEvent(None, None, (_reads_as_text(value), True), value, style=style)


@lru_cache(maxsize=4096)
def _reads_as_text(text: str) -> bool:
    return isinstance(plain_scalar(text), str) and _old_tag(text).endswith(":str")


def _old_tag(text: str) -> str:
    return str(_OLD_RULES.resolve(yaml.ScalarNode, text, (True, False)))  # type: ignore[no-untyped-call]
