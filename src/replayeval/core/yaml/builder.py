"""Values from a YAML parser's events, with aliases, merges and tags held to the limits.

A few lines of aliases can stand for billions of values. So an alias is at first only a second
reference to its value, and what it would expand to is counted. If the total stays within the limit,
the whole is copied at the end, so that no two places share a value.
"""

from __future__ import annotations

import base64
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from yaml.events import (
    AliasEvent,
    MappingEndEvent,
    MappingStartEvent,
    ScalarEvent,
    SequenceEndEvent,
    StreamEndEvent,
)

from replayeval.core import limits
from replayeval.core.diff import FieldPath
from replayeval.core.errors import InvalidFile
from replayeval.core.jsontext import Json, copied
from replayeval.core.yaml.mistakes import TOO_DEEP
from replayeval.core.yaml.parsers import LINE_BREAK
from replayeval.core.yaml.scalars import plain_scalar

_CORE_TAG = "tag:yaml.org,2002:"


@dataclass(frozen=True)
class Tagged:
    """A value under a tag that JSON lacks. Only files read with `foreign=True` hold these."""

    tag: str
    value: Json


class Builder:
    """Turns parser events straight into values, which is several times faster than PyYAML's way."""

    def __init__(
        self,
        parser: Any,
        path: Path,
        text: str,
        *,
        foreign: bool,
        lines: dict[FieldPath, int] | None,
    ) -> None:
        """`lines`, if given, is filled with the line of each value."""
        self._path, self._text, self._foreign, self._lines = path, text, foreign, lines
        self.respelled: dict[FieldPath, str] = {}
        """The text of each whole number that Python would write otherwise, such as `007`."""
        self._next: Callable[[], Any] = parser.get_event
        self._anchors: dict[str, Json] = {}
        self._measured: dict[int, tuple[int, int, Json]] = {}
        self._expansion = 0

    def document(self) -> Json:
        self._next()
        if type(self._next()) is StreamEndEvent:
            return None
        value = self._value(self._next(), ())
        self._next()
        while type(start := self._next()) is not StreamEndEvent:
            if self._value(self._next(), ()) is not None:
                raise self._error(start, "a second YAML document", "Keep one document to a file.")
            self._next()
        return copied(value) if self._expansion else value

    def _value(self, event: Any, where: FieldPath) -> Json:
        kind = type(event)
        if kind is AliasEvent:
            return self._alias(event, where)
        if kind is ScalarEvent:
            value = event.value if event.style or event.tag else plain_scalar(event.value)
            if type(value) is int and str(value) != event.value:
                self.respelled[where] = event.value
        elif len(where) >= limits.NESTING:
            raise self._error(event, TOO_DEEP)
        else:
            value = self._mapping(where) if kind is MappingStartEvent else self._sequence(where)
        if event.tag:
            value = self._tagged(event, value)
        if event.anchor:
            self._anchors[event.anchor] = value
        return value

    def _mapping(self, where: FieldPath) -> Json:
        mapping: dict[str, Json] = {}
        merged: dict[str, Json] = {}
        while type(event := self._next()) is not MappingEndEvent:
            key = event.value if type(event) is ScalarEvent else self._aliased_key(event, where)
            if key in mapping:
                raise self._error(event, f'duplicate key "{key}"', "Keep one of the two.")
            if self._lines is not None:
                self._lines[(*where, key)] = event.start_mark.line + 1
            if event.anchor:
                self._anchors.setdefault(event.anchor, key)
            value = self._value(held := self._next(), (*where, key))
            if value is None and not getattr(held, "value", True) and not self._foreign:
                self._require_colon(event, key)
            if key == "<<" and not getattr(event, "style", None):
                merged = {**self._merged(event, value), **merged}
            else:
                mapping[key] = value
        return {**merged, **mapping} if merged else mapping

    @cached_property
    def _rows(self) -> list[str]:
        return LINE_BREAK.split(self._text)

    def _require_colon(self, event: Any, key: str) -> None:
        """YAML takes `{timeout:60}` and the end of `{text: Hi, there}` for keys with no value."""
        rest = self._rows[event.end_mark.line][event.end_mark.column :]
        if not rest.lstrip().startswith(":"):
            hint = "Put a space after each colon, and quote text that holds a comma."
            raise self._error(event, f'"{key}" is not a key with a value', hint)

    def _aliased_key(self, event: Any, where: FieldPath) -> str:
        key = self._alias(event, where) if type(event) is AliasEvent else None
        if not isinstance(key, str):
            raise self._error(event, "a key must be text", "Quote text that starts with { or [.")
        return key

    def _merged(self, event: Any, value: Json) -> dict[str, Json]:
        sources = value if isinstance(value, list) else [value]
        if not all(isinstance(source, dict) for source in sources):
            raise self._error(event, "<< merges a mapping or a list of mappings")
        return {key: item for source in reversed(sources) for key, item in source.items()}

    def _sequence(self, where: FieldPath) -> Json:
        items: list[Json] = []
        while type(event := self._next()) is not SequenceEndEvent:
            if self._lines is not None:
                self._lines[(*where, len(items))] = event.start_mark.line + 1
            items.append(self._value(event, (*where, len(items))))
        return items

    def _alias(self, event: Any, where: FieldPath) -> Json:
        if event.anchor not in self._anchors:
            hint = "Define the anchor first, or quote text that starts with *."
            raise self._error(event, f"unknown alias *{event.anchor}", hint)
        value = self._anchors[event.anchor]
        size, depth = self._measure(value)
        self._expansion += size
        if self._expansion > limits.ALIAS_EXPANSION:
            cause = f"aliases expand to more than {limits.ALIAS_EXPANSION:,} values"
            raise self._error(event, cause)
        if len(where) + depth > limits.NESTING:
            raise self._error(event, TOO_DEEP)
        return value  # Copied only at the end, once the whole is known to be small enough.

    def _measure(self, value: Json) -> tuple[int, int]:
        """Return the size and depth that a value has with its aliases expanded."""
        if not isinstance(value, dict | list):
            # A long text counts as one more value for each 64 characters.
            return 1 + (len(value) // 64 if isinstance(value, str) else 0), 0
        if id(value) not in self._measured:
            parts = [self._measure(v) for v in (value.values() if type(value) is dict else value)]
            size = sum(part_size for part_size, _ in parts)
            depth = max((part_depth for _, part_depth in parts), default=0)
            # The value is kept, so that its id stays its own.
            self._measured[id(value)] = size + 1, depth + 1, value
        return self._measured[id(value)][:2]

    def _tagged(self, event: Any, value: Json) -> Json:
        name = event.tag.removeprefix(_CORE_TAG)
        if name in ("!", "str", "map", "seq", "timestamp"):
            return value
        if name in ("int", "float", "bool", "null") and isinstance(value, str):
            return plain_scalar(value)
        if not self._foreign:
            raise self._error(event, f"the tag {event.tag} is not supported", "Remove or quote it.")
        if name == "binary" and isinstance(value, str):
            return base64.b64decode(value)
        return Tagged(name, value)

    def _error(self, event: Any, cause: str, hint: str = "") -> InvalidFile:
        return InvalidFile(self._path, cause, line=event.start_mark.line + 1, hint=hint)
