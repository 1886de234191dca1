"""YAML read as JSON values: 1.2 scalars, text keys, no duplicate keys, and nothing executed."""

from __future__ import annotations

import re
from functools import cached_property
from pathlib import Path

import yaml

from replayeval.core.diff import FieldPath
from replayeval.core.errors import InvalidFile
from replayeval.core.files import read_text
from replayeval.core.jsontext import Json
from replayeval.core.yaml.builder import Builder
from replayeval.core.yaml.mistakes import syntax_error
from replayeval.core.yaml.parsers import FastParser, SurrogateParser, json_as_yaml

_MERGE_MARKER = re.compile(r"^(?:<{7}|>{7})(?: |$)", re.MULTILINE)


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
        self.data: Json = self._parse(None)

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
        text = json_as_yaml(self.text)
        try:
            try:
                return self._build(FastParser(text), lines)
            except yaml.MarkedYAMLError as error:
                if "Unicode character escape" not in str(error.problem):
                    raise
            # JSON writes an emoji as two surrogate escapes, which only the Python parser takes.
            return self._build(SurrogateParser(text), lines)
        except yaml.MarkedYAMLError as error:
            raise syntax_error(self.path, self.text, error) from None
        except yaml.reader.ReaderError as error:
            line = self.text.encode()[: error.position].count(b"\n") + 1
            hint = "Remove it, and save the file as UTF-8."
            raise InvalidFile(self.path, "a control character", line=line, hint=hint) from None
        except (ValueError, OverflowError) as error:
            raise InvalidFile(self.path, f"not valid YAML: {error}") from None

    def _build(self, parser: object, lines: dict[FieldPath, int] | None) -> Json:
        builder = Builder(parser, self.path, self.text, foreign=self.foreign, lines=lines)
        data = builder.document()
        self.respelled = builder.respelled
        return data
