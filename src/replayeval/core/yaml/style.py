"""Values spelled for a file that a person keeps: in its indentation, and short where they fit."""

from __future__ import annotations

import re
from dataclasses import dataclass

from replayeval.core.jsontext import Json, dumps
from replayeval.core.yaml.writer import dump_yaml

_WIDTH = 100
_SAFE_UNQUOTED = re.compile(r"[\w$][\w$ ./@'!-]*")
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class Style:
    indent: int = 2
    dash_indent: int = 2
    """How far a list's dashes stand to the right of its key."""
    is_json: bool = False
    always_block: tuple[str, ...] = ()
    """Keys whose entries get a line each, however short."""

    def flow(self, value: Json) -> str:
        """Return a value on one line."""
        if isinstance(value, dict):
            return "{" + ", ".join(self.pair(key, item) for key, item in value.items()) + "}"
        if isinstance(value, list):
            return "[" + ", ".join(map(self.flow, value)) + "]"
        if isinstance(value, str) and not self.is_json and _can_go_unquoted(value):
            return value
        return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", dumps(value))

    def pair(self, key: str, value: Json) -> str:
        return f"{self.flow(key)}: {self.flow(value)}"

    def entry(self, key: str, value: Json, column: int, *, spread: bool = True) -> list[str]:
        """Return the indented lines of a key and its value. `spread` honours `always_block`."""
        line = " " * column + self.pair(key, value)
        is_short = len(line) <= _WIDTH and not (spread and key in self.always_block)
        if is_short or not value or not isinstance(value, dict | list):
            return [line]
        heading = f"{' ' * column}{self.flow(key)}:"
        if isinstance(value, list):
            return [heading, *self.items(value, column + self.dash_indent)]
        spread = spread and key in self.always_block
        return [heading, *self.entries(value, column + self.indent, spread=spread)]

    def entries(self, mapping: Json, column: int, *, spread: bool = True) -> list[str]:
        lines = []
        for key, item in mapping.items():
            lines += self.entry(key, item, column, spread=spread)
        return lines

    def items(self, items: list[Json], column: int) -> list[str]:
        lines = []
        for item in items:
            lines += self._item(item, column)
        return lines

    def _item(self, item: Json, column: int) -> list[str]:
        dash = " " * column + "- "
        if len(line := dash + self.flow(item)) <= _WIDTH or not isinstance(item, dict) or not item:
            return [line]
        first, *rest = self.entries(item, len(dash), spread=False)
        return [dash + first[len(dash) :], *rest]


def _can_go_unquoted(text: str) -> bool:
    return bool(_SAFE_UNQUOTED.fullmatch(text)) and dump_yaml([text]) == f"- {text}\n"
