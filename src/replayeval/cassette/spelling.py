"""JSON text that a model wrote, stored as a value and a note of its spacing.

The text `{"a": 1}` is stored as the value `{a: 1}` with the spelling `spaced`. The file stays
easy to read and edit, and replay still gives back the very same text.
"""

from __future__ import annotations

import json
import re

from replayeval.core import jsontext
from replayeval.core.diff import same
from replayeval.core.errors import InvalidValue
from replayeval.core.jsontext import Json

_STYLE = re.compile(r"(?:compact|(?P<spaced>spaced)|indent (?P<indent>\d))(?P<ascii> ascii)?")
_LAYOUTS = ("compact", "spaced", "indent 2", "indent 4", "indent 0", "indent 1")
_STYLES = (*_LAYOUTS, *(f"{layout} ascii" for layout in _LAYOUTS))
_STRING_OR_MARK = re.compile(r'"(?:\\.|[^"\\])*"|\{\}|\[\]|[{}\[\],:]')


def spelling_of(text: str, value: Json) -> str:
    """Return what `spelled` needs to give this text back: a style, or else the text itself."""
    style = next((style for style in _STYLES if spelled(value, style) == text), text)
    return "" if style == "compact" else style


def spelled(value: Json, spelling: str = "") -> str:
    """Return a value as JSON text, in a spelling that `spelling_of` gave."""
    text = jsontext.dumps(value)
    if not spelling:
        return text
    if style := _STYLE.fullmatch(spelling):
        if style["ascii"]:
            text = re.sub(r"[^\x00-\x7f]+", lambda match: json.dumps(match[0])[1:-1], text)
        if style["spaced"]:
            return _STRING_OR_MARK.sub(lambda m: m[0] + " " if m[0] in ",:" else m[0], text)
        return _indented(text, " " * int(style["indent"])) if style["indent"] else text
    original = jsontext.loads_container(spelling)
    if isinstance(original, str):
        raise InvalidValue('spelling must be compact, spaced or "indent N"', ("spelling",))
    return spelling if same(original, value) else text  # An edit to the value wins.


def _indented(text: str, indent: str) -> str:
    depth = 0

    def lay_out(match: re.Match[str]) -> str:
        nonlocal depth
        mark = match[0]
        depth += (mark in ("{", "[")) - (mark in ("}", "]"))
        if mark in ("{", "[", ","):
            return f"{mark}\n{indent * depth}"
        if mark in ("}", "]"):
            return f"\n{indent * depth}{mark}"
        return ": " if mark == ":" else mark

    return _STRING_OR_MARK.sub(lay_out, text)
