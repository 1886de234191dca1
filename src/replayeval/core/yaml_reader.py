"""YAML read as JSON values: 1.2 scalars, text keys, no duplicate keys, and nothing executed."""

from __future__ import annotations

import base64
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml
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
from replayeval.core.files import read_text
from replayeval.core.jsontext import Json, copied, loads_container
from replayeval.core.yaml_lines import read_lines
from replayeval.core.yaml_mistakes import TOO_DEEP, syntax_error
from replayeval.core.yaml_scalars import plain_scalar

_FastParser = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_CORE_TAG = "tag:yaml.org,2002:"
_MERGE_MARKER = re.compile(r"^(?:<{7}|>{7})(?: |$)", re.MULTILINE)
# JSON text may hold these as they are; YAML refuses them, or takes them for line breaks.
_JSON_ONLY = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


@dataclass(frozen=True)
class Tagged:
    """A value under a tag that JSON lacks. Only files read with `foreign=True` hold these."""

    tag: str
    value: Json


class YamlFile:
    """A parsed file that can name the line of any value in it."""

    def __init__(self, path: Path, text: str | None = None, *, foreign: bool = False) -> None:
        """Parse `text`, or else the file. `foreign` admits other tools' tags and binary values."""
        self.path = path
        self.text = read_text(path) if text is None else text
        self.foreign = foreign
        self.respelled: dict[FieldPath, str] = {}
        """Whole numbers that would not be written as they were typed, such as `007`."""
        self._refuse_merge_markers()
        self.data: Json = read_lines(self.text) or self._parse(None)

    def line_of(self, where: FieldPath) -> int:
        """Return the line of a value, or of the nearest enclosing one that the file spells out."""
        while where and where not in self._lines:
            where = where[:-1]
        return self._lines.get(where, 1)

    def error(self, where: FieldPath, cause: str, hint: str = "") -> InvalidFile:
        return InvalidFile(self.path, cause, line=self.line_of(where), hint=hint)

    def check_format(self, newest: int) -> None:
        """Refuse a file whose `format` this version does not read."""
        version = self.data.get("format", 1) if isinstance(self.data, dict) else 1
        if type(version) is not int or version < 1:
            raise self.error(("format",), f"format must be a whole number such as {newest}")
        if version > newest:
            cause = f"written in format {version}, and this replayeval reads up to format {newest}"
            raise self.error(("format",), cause, "Upgrade replayeval.")

    @cached_property
    def _lines(self) -> dict[FieldPath, int]:
        # A second pass, so that files without mistakes never pay for line numbers.
        lines: dict[FieldPath, int] = {}
        self._parse(lines)
        return lines

    def _refuse_merge_markers(self) -> None:
        # Before parsing, because in some places they are valid YAML.
        suspect = "<<<<<<<" in self.text or ">>>>>>>" in self.text
        if suspect and (marker := _MERGE_MARKER.search(self.text)):
            line = self.text.count("\n", 0, marker.start()) + 1
            hint = "Keep one side, and remove the markers."
            raise InvalidFile(self.path, "an unresolved merge conflict", line=line, hint=hint)

    def _parse(self, lines: dict[FieldPath, int] | None) -> Json:
        text = _json_as_yaml(self.text)
        try:
            try:
                return _Builder(self, _FastParser(text), lines).document()
            except yaml.MarkedYAMLError as error:
                if "Unicode character escape" not in str(error.problem):
                    raise
            # JSON writes an emoji as two surrogate escapes, which only the Python parser takes.
            parser = _SurrogateParser(text)
            return _Builder(self, parser, lines).document()
        except yaml.MarkedYAMLError as error:
            raise syntax_error(self.path, self.text, error) from None
        except yaml.reader.ReaderError as error:
            line = self.text.encode()[: error.position].count(b"\n") + 1
            hint = "Remove it, and save the file as UTF-8."
            raise InvalidFile(self.path, "a control character", line=line, hint=hint) from None
        except (ValueError, OverflowError) as error:
            raise InvalidFile(self.path, f"not valid YAML: {error}") from None


def _json_as_yaml(text: str) -> str:
    """Return JSON respelled, line for line, so that YAML reads it the same; other text as it is."""
    if text[:200].lstrip()[:1] not in ("{", "["):
        return text
    respelled = _JSON_ONLY.sub(lambda match: f"\\u{ord(match[0]):04x}", text).replace("\t", " ")
    return text if respelled == text or isinstance(loads_container(text), str) else respelled


class _SurrogateParser(yaml.BaseLoader):
    def get_event(self) -> Any:
        event = super().get_event()  # type: ignore[no-untyped-call]
        if isinstance(event, ScalarEvent):
            units = event.value.encode("utf-16", "surrogatepass")
            event.value = units.decode("utf-16", "surrogatepass")
        return event


class _Builder:
    """Turns parser events straight into values, which is several times faster than PyYAML's way."""

    def __init__(self, file: YamlFile, parser: Any, lines: dict[FieldPath, int] | None) -> None:
        self._path, self._foreign, self._lines = file.path, file.foreign, lines
        self._text, self._respelled = file.text, file.respelled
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
                self._respelled[where] = event.value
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
        return re.split("\r\n|[\r\n\x85\u2028\u2029]", self._text)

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
            return 1 + (len(value) >> 6 if isinstance(value, str) else 0), 0
        if id(value) not in self._measured:
            parts = [self._measure(v) for v in (value.values() if type(value) is dict else value)]
            size, depth = sum(p[0] for p in parts), max((p[1] for p in parts), default=0)
            self._measured[id(value)] = (
                size + 1,
                depth + 1,
                value,
            )  # Kept, so its id stays its own.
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
